package level

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/physics/maps"
)

// ErrNoMap is why a name finds no map.
var ErrNoMap = errors.New("neither a file nor one of the game's own")

// Shelf finds and reads a game's maps.
type Shelf struct {
	Maps  fs.FS
	Cache *Cache
}

// Cache holds the level that was read last, so that the worlds of a process that play one map share it.
type Cache struct {
	mutex sync.Mutex
	last  *Level
}

// MapNames lists the game's own maps.
func (s *Shelf) MapNames() (names []string) {
	if s.Maps == nil {
		return nil
	}
	entries, _ := fs.ReadDir(s.Maps, ".") // a folder that cannot be read holds no maps
	for _, entry := range entries {
		if extension := path.Ext(entry.Name()); extension == ".map" || extension == ".bsp" {
			names = append(names, strings.TrimSuffix(entry.Name(), extension))
		}
	}
	return names
}

// OwnMap returns one of the game's own maps by name, in any letter case.
func (s *Shelf) OwnMap(name string) (maps.Source, bool) {
	names := s.MapNames()
	at := slices.IndexFunc(names, func(own string) bool { return strings.EqualFold(own, name) })
	if at >= 0 && !slices.Contains(names, name) {
		name = names[at]
	}
	for _, extension := range []string{".map", ".bsp"} {
		if s.Maps != nil {
			if data, err := fs.ReadFile(s.Maps, name+extension); err == nil {
				return maps.Source{Name: name, Data: data, Assets: s.Maps}, true
			}
		}
	}
	return maps.Source{}, false
}

// FindMap takes the name of one of the game's maps, a file, or ARCHIVE.pk3:NAME.
func (s *Shelf) FindMap(name string) (maps.Source, error) {
	if source, found := s.OwnMap(name); found {
		return source, nil
	}

	file := name
	inner := ""
	if at := strings.LastIndex(strings.ToLower(name), ".pk3:"); at >= 0 {
		file = name[:at+len(".pk3")]
		inner = name[at+len(".pk3:"):]
	}

	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		return maps.Source{}, fmt.Errorf("the map %q is %w (%s)", name, ErrNoMap, strings.Join(s.MapNames(), ", "))
	}
	return maps.Open(file, inner)
}

// LoadLevel reads a map.
func (s *Shelf) LoadLevel(source maps.Source) (*Level, error) {
	if len(source.Data) > control.MaxMapBytes {
		return nil, fmt.Errorf("the map %s is over %d MiB", source.Name, control.MaxMapBytes>>20)
	}

	digest := Digest(source.Data)
	s.Cache.mutex.Lock()
	defer s.Cache.mutex.Unlock()
	if last := s.Cache.last; last != nil && last.SHA256 == digest && last.Name == source.Name {
		return last, nil
	}

	read, err := maps.Read(source.Name, source.Data)
	if err != nil {
		return nil, err
	}

	s.Cache.last = &Level{
		Name:      source.Name,
		Assets:    source.Assets,
		Bytes:     len(source.Data),
		SHA256:    digest,
		Map:       read,
		Collision: read.Collision,
		Packed:    sync.OnceValue(func() []byte { return pack(source.Data) }),
	}
	return s.Cache.last, nil
}

// LoadedLevel returns the level with a digest if another world of this game has just read it.
func (s *Shelf) LoadedLevel(digest string) *Level {
	s.Cache.mutex.Lock()
	defer s.Cache.mutex.Unlock()
	if s.Cache.last != nil && s.Cache.last.SHA256 == digest {
		return s.Cache.last
	}
	return nil
}
