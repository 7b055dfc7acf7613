package window

import (
	"io/fs"
	"log/slog"

	"github.com/hindsight/hindsight/physics/maps"
	"github.com/hindsight/hindsight/render"
)

// levelLoader prepares a map for drawing on another goroutine, so that the client keeps its connection meanwhile.
type levelLoader struct {
	source  *maps.Map
	pending chan *render.Level
	// level is nil for a game without maps, and for a map that cannot be drawn.
	level *render.Level
}

func (l *levelLoader) ready(m *maps.Map) bool { return l.source == m && l.pending == nil }

// load starts to prepare a map, or collects the result. It never blocks, so call it in each frame. One map is prepared
// at a time.
func (l *levelLoader) load(m *maps.Map, assets fs.FS, log *slog.Logger) {
	if len(l.pending) > 0 {
		l.level = <-l.pending
		l.pending = nil
	}
	if l.source == m || l.pending != nil {
		return
	}

	if l.level != nil {
		l.level.Close()
	}
	*l = levelLoader{source: m}
	if m == nil {
		return
	}

	done := make(chan *render.Level, 1)
	l.pending = done
	go func() {
		level, err := render.NewLevel(m, render.LevelConfig{Assets: assets})
		if err != nil {
			log.Error("the map cannot be drawn", "map", m.Name, "error", err)
		} else if warnings := level.Warnings(); len(warnings) > 0 {
			log.Warn("some of the map's textures cannot be used", "count", len(warnings), "first", warnings[0])
		}
		done <- level
	}()
}
