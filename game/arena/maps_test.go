package arena

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// playBots runs eight bots on a map, and checks every body after every tick.
func playBots(t *testing.T, name string, span time.Duration) (frags, deaths int64) {
	t.Helper()
	g := New()
	last := map[game.Entity]components.Transform{}
	faults := 0
	g.Server.Add("Inspect", func(s *game.Server) {
		for body, fighter := range game.Each[Fighter](s) {
			now := *game.Get[components.Transform](s, body)
			shape := game.Get[components.Hitbox](s, body).Shape
			before, known := last[body]
			last[body] = now
			if fighter.Dead || faults > 3 {
				continue
			}
			sweep := physics.Sweep{From: now.Origin, To: now.Origin, Box: physics.Box{Min: shape.A, Max: shape.B}, Layers: physics.LayerSolid | physics.LayerClip}
			if s.Map().Collision.Trace(sweep).StartSolid {
				faults++
				t.Errorf("tick %d: a body is inside a solid at %v", s.Tick(), now.Origin)
			}
			sweep.From = before.Origin
			sweep.Box = (physics.Box{})
			if known && before.Teleports == now.Teleports && s.Map().Collision.Trace(sweep).Fraction < 1 {
				faults++
				t.Errorf("tick %d: a body went through a solid from %v to %v", s.Tick(), before.Origin, now.Origin)
			}
		}
	})
	m := start(t, g, game.ServerConfig{Map: name, Bots: 8})
	m.Run(span)
	for _, score := range game.Each[Score](m.Server) {
		deaths += int64(score.Deaths)
	}
	frags = Frags(m.Server)
	t.Logf("%d frags in %d deaths", frags, deaths)
	return frags, deaths
}

func TestBotsPlayOwnMaps(t *testing.T) {
	for _, name := range New().MapNames() {
		t.Run(name, func(t *testing.T) {
			if frags, deaths := playBots(t, name, time.Minute); frags < 15 || 4*frags < 3*deaths {
				t.Errorf("%d frags in %d deaths: want at least 15, and few deaths by the level", frags, deaths)
			}
		})
	}
}

// packedLevels returns each level in the .pk3 files of a folder as ARCHIVE.pk3:NAME. A later archive's copy wins.
func packedLevels(t testing.TB) (levels []string) {
	folder := os.Getenv("HINDSIGHT_PK3_DIR")
	if folder == "" {
		t.Skip("set HINDSIGHT_PK3_DIR to a folder of .pk3 files, such as OpenArena's baseoa")
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "*.pk3"))
	for _, path := range paths {
		names, err := maps.List(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range names {
			levels = slices.DeleteFunc(levels, func(level string) bool { return strings.HasSuffix(level, ":"+name) })
			levels = append(levels, path+":"+name)
		}
	}
	if len(levels) == 0 {
		t.Fatalf("no level in the .pk3 files of %s", folder)
	}
	return levels
}

func TestBotsPlayPackedLevels(t *testing.T) {
	for _, level := range packedLevels(t) {
		t.Run(levelName(level), func(t *testing.T) {
			if frags, _ := playBots(t, level, 5*time.Minute); frags == 0 {
				t.Error("no frag was scored")
			}
		})
	}
}

// BenchmarkTick is a whole tick of a server with 24 bots. A tick of 167 µs is 1% of a core.
func BenchmarkTick(b *testing.B) {
	run := func(b *testing.B, level string) {
		m := start(b, New(), game.ServerConfig{Map: level, Bots: 24}, "time-limit=0")
		m.Run(30 * time.Second)
		b.ReportAllocs()
		for b.Loop() {
			m.Run(time.Second / 60)
		}
		var deaths int32
		for _, score := range game.Each[Score](m.Server) {
			deaths += score.Deaths
		}
		b.ReportMetric(float64(deaths)/m.Now().Minutes(), "deaths/min")
	}
	b.Run("foundry", func(b *testing.B) { run(b, "foundry") })
	b.Run("oa_dm4", func(b *testing.B) {
		for _, level := range packedLevels(b) {
			if levelName(level) == "oa_dm4" {
				run(b, level)
			}
		}
	})
}
