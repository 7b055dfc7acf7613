package sim

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"

	"github.com/hindsight/hindsight/internal/netsync/control"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// Level is the part of the world that never changes.
type Level struct {
	Name   string
	Assets fs.FS
	// Bytes and SHA256 are those of the map's file.
	Bytes     int
	SHA256    string
	Map       *maps.Map // nil in a game without maps
	Collision physics.Tracer
	// Packed returns the file deflated, as downloads and demos carry it. From then on only that is kept.
	Packed func() []byte
}

func pack(data []byte) []byte {
	var packed bytes.Buffer
	packer, _ := flate.NewWriter(&packed, flate.BestSpeed) // fails only for a bad level of compression
	_, _ = packer.Write(data)                              // nor can a buffer fail
	_ = packer.Close()
	return bytes.Clone(packed.Bytes())
}

// Unpack undoes Level.Packed, for a map of at most limitBytes.
func Unpack(packed []byte, limitBytes int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(packed)), int64(limitBytes)+1))
	if err == nil && len(data) > limitBytes {
		err = fmt.Errorf("it unpacks to more than %d bytes", limitBytes)
	}
	return data, err
}

// BareLevel returns the level of a game without maps.
func (d *Definition) BareLevel() *Level {
	return &Level{Collision: d.Collision, Packed: sync.OnceValue(func() []byte { return pack(nil) })}
}

// Trace sweeps through the level alone.
func (l *Level) Trace(sweep physics.Sweep) physics.Hit {
	if l.Collision == nil {
		return physics.Hit{Fraction: 1, End: sweep.To}
	}
	return l.Collision.Trace(sweep)
}

// Digest names a map's bytes.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// MapNames lists the game's own maps.
func (d *Definition) MapNames() (names []string) {
	if d.Maps == nil {
		return nil
	}
	entries, _ := fs.ReadDir(d.Maps, ".") // a folder that cannot be read holds no maps
	for _, entry := range entries {
		if extension := path.Ext(entry.Name()); extension == ".map" || extension == ".bsp" {
			names = append(names, strings.TrimSuffix(entry.Name(), extension))
		}
	}
	return names
}

// OwnMap returns one of the game's own maps by name.
func (d *Definition) OwnMap(name string) (maps.Source, bool) {
	for _, extension := range []string{".map", ".bsp"} {
		if d.Maps != nil {
			if data, err := fs.ReadFile(d.Maps, name+extension); err == nil {
				return maps.Source{Name: name, Data: data, Assets: d.Maps}, true
			}
		}
	}
	return maps.Source{}, false
}

// FindMap takes the name of one of the game's maps, a file, or ARCHIVE.pk3:NAME.
func (d *Definition) FindMap(name string) (maps.Source, error) {
	if source, found := d.OwnMap(name); found {
		return source, nil
	}
	file, inner := name, ""
	if at := strings.LastIndex(strings.ToLower(name), ".pk3:"); at >= 0 {
		file, inner = name[:at+len(".pk3")], name[at+len(".pk3:"):]
	}
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		return maps.Source{}, fmt.Errorf("the map %q is neither a file nor one of the game's own (%s)", name, strings.Join(d.MapNames(), ", "))
	}
	return maps.Open(file, inner)
}

// LoadLevel reads a map.
func (d *Definition) LoadLevel(source maps.Source) (*Level, error) {
	if len(source.Data) > control.MaxMapBytes {
		return nil, fmt.Errorf("the map %s is over %d MiB", source.Name, control.MaxMapBytes>>20)
	}
	digest := Digest(source.Data)
	d.levelsMutex.Lock()
	defer d.levelsMutex.Unlock()
	if last := d.lastLevel; last != nil && last.SHA256 == digest && last.Name == source.Name {
		return last, nil
	}
	read, err := maps.Read(source.Name, source.Data)
	if err != nil {
		return nil, err
	}
	d.lastLevel = &Level{Name: source.Name, Assets: source.Assets, Bytes: len(source.Data), SHA256: digest, Map: read, Collision: read.Collision}
	d.lastLevel.Packed = sync.OnceValue(func() []byte { return pack(source.Data) })
	return d.lastLevel, nil
}

// LoadedLevel returns the level with a digest if another world of this game has just read it.
func (d *Definition) LoadedLevel(digest string) *Level {
	d.levelsMutex.Lock()
	defer d.levelsMutex.Unlock()
	if d.lastLevel != nil && d.lastLevel.SHA256 == digest {
		return d.lastLevel
	}
	return nil
}
