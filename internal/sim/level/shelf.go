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
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// ErrNoMap is why a name finds no map.
var ErrNoMap = errors.New("neither a file nor one of the game's own")

// Shelf finds and reads a game's maps.
type Shelf struct {
	Maps    fs.FS
	Options maps.Options
	// Made and Collision are the level of a game without map files. Either or both are nil.
	Made      *maps.Map
	Collision physics.Tracer
	Move      physics.MoveConfig
	Cache     *Cache
}

// Cache holds the level that was read last, so that the worlds of a process that play one map share it.
type Cache struct {
	mutex      sync.Mutex
	last, bare *Level
}

// Extensions are those of the files that hold one map each. Of two with one name, the first wins.
var Extensions = []string{".map", ".bsp", ".glb", ".gltf"}

// BareLevel returns the level that is no file.
func (s *Shelf) BareLevel() *Level {
	made := Bare(s.Collision)
	if s.Made != nil {
		made.Name = s.Made.Name
		made.Map = s.Made
		made.Collision = s.Made.Collision
	}
	world, shareable := made.Collision.(*physics.World)
	if !shareable || s.Cache == nil {
		return made
	}
	s.Cache.mutex.Lock()
	defer s.Cache.mutex.Unlock()
	if last := s.Cache.bare; last == nil || last.Collision != world || last.Map != made.Map {
		s.Cache.bare = made
	}
	return s.Cache.bare
}

// MapNames lists the game's own maps.
func (s *Shelf) MapNames() (names []string) {
	if s.Maps == nil {
		return nil
	}
	entries, _ := fs.ReadDir(s.Maps, ".") // a folder that cannot be read holds no maps
	for _, entry := range entries {
		if extension := path.Ext(entry.Name()); slices.Contains(Extensions, extension) {
			names = append(names, strings.TrimSuffix(entry.Name(), extension))
		}
	}
	return names
}

// OwnMap returns one of the game's own maps by name, in any letter case.
func (s *Shelf) OwnMap(name string) (maps.Source, bool) {
	source, err := s.openOwn(name)
	return source, err == nil
}

func (s *Shelf) openOwn(name string) (maps.Source, error) {
	names := s.MapNames()
	at := slices.IndexFunc(names, func(own string) bool { return strings.EqualFold(own, name) })
	if at >= 0 && !slices.Contains(names, name) {
		name = names[at]
	}
	for i := 0; i < len(Extensions) && s.Maps != nil; i++ {
		if _, err := fs.Stat(s.Maps, name+Extensions[i]); err == nil {
			source, err := maps.OpenFS(s.Maps, name+Extensions[i])
			source.Name = name
			return source, err
		}
	}
	return maps.Source{}, ErrNoMap
}

// FindMap takes the name of one of the game's maps, a file, or ARCHIVE.pk3:NAME.
func (s *Shelf) FindMap(name string) (maps.Source, error) {
	if source, err := s.openOwn(name); !errors.Is(err, ErrNoMap) {
		return source, err
	}

	file := name
	inner := ""
	if at := strings.LastIndex(strings.ToLower(name), ".pk3:"); at >= 0 {
		file = name[:at+len(".pk3")]
		inner = name[at+len(".pk3:"):]
	}

	_, err := os.Stat(file)
	hasNoFiles := errors.Is(err, errors.ErrUnsupported) // as in a browser
	if hasNoFiles || errors.Is(err, fs.ErrNotExist) {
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

	read, err := s.Options.Read(source.Name, source.Data)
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
	if len(read.Spawns) == 0 && read.Brushes+read.Patches == 0 {
		s.Cache.last.findSpawns(s.Move)
	}
	return s.Cache.last, nil
}

func (l *Level) findSpawns(move physics.MoveConfig) {
	l.Map.Spawns = l.Graph(move).Spawns()
	l.SpawnsFound = true
	if len(l.Map.Spawns) == 0 {
		l.Map.Warnings = append(l.Map.Warnings, "the level has no spawn, and no floor with room for one: is it in metres, with Y up?")
	}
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
