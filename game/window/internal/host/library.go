package host

import (
	"errors"
	"fmt"
	"log/slog"
	stdmaps "maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/physics/maps"
)

// Library knows the maps in a folder. A name from a server is only ever looked up in it, never used as a path.
type Library struct{ files map[string]string }

// OpenLibrary lists the levels in a folder and in its "maps" folder. An empty name gives an empty library.
func OpenLibrary(folder string, log *slog.Logger) (Library, error) {
	library := Library{files: map[string]string{}}
	if folder == "" {
		return library, nil
	}
	for _, dir := range []string{folder, filepath.Join(folder, "maps")} {
		entries, err := os.ReadDir(dir)
		if err != nil && dir == folder {
			return library, fmt.Errorf("the map folder cannot be read: %w", err)
		}
		slices.SortStableFunc(entries, func(a, b os.DirEntry) int {
			return strings.Compare(strings.ToLower(a.Name()), strings.ToLower(b.Name()))
		})
		for _, entry := range entries {
			if extension := strings.ToLower(filepath.Ext(entry.Name())); extension != ".pk3" && !slices.Contains(level.Extensions, extension) {
				continue
			}
			file := filepath.Join(dir, entry.Name())
			names, err := maps.List(file)
			if err != nil {
				log.Warn("skipping a file in the map folder", "error", err)
			}
			for _, name := range names {
				library.files[strings.ToLower(name)] = file
			}
		}
	}
	return library, nil
}

// Names lists the maps in order.
func (l Library) Names() []string { return slices.Sorted(stdmaps.Keys(l.files)) }

// Find is a game.ClientConfig.FindMap.
func (l Library) Find(name string) (maps.Source, bool) {
	file, found := l.files[strings.ToLower(name)]
	if !found {
		return maps.Source{}, false
	}
	source, err := maps.Open(file, name)
	return source, err == nil
}

// Locate returns what a server calls a map of the library, or else the name as it is.
func (l Library) Locate(name string) string {
	switch file, found := l.files[strings.ToLower(name)]; {
	case !found:
		return name
	case strings.EqualFold(filepath.Ext(file), ".pk3"):
		return file + ":" + name
	default:
		return file
	}
}

// MapNames lists the game's own maps, then the library's.
func (h *Host[I]) MapNames() []string {
	return append(h.Game.MapNames(), slices.DeleteFunc(h.Library.Names(), h.ownMap)...)
}

func (h *Host[I]) ownMap(name string) bool {
	return slices.ContainsFunc(h.Game.MapNames(), func(own string) bool { return strings.EqualFold(own, name) })
}

// CheckMap says why a match could not start on a map, without touching the one in play.
func (h *Host[I]) CheckMap(name string) error {
	if name == "" || h.ownMap(name) {
		return nil
	}
	source, err := (&level.Shelf{}).FindMap(h.Library.Locate(name))
	if errors.Is(err, level.ErrNoMap) {
		return fmt.Errorf("the map %.80q is neither a file nor one of %s", name, strings.Join(h.MapNames(), ", "))
	} else if err == nil {
		_, err = maps.Read(source.Name, source.Data)
	}
	return err
}
