package maps

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/plumbing/files"
)

// Source is a level as it was found on disk.
type Source struct {
	Name string // with no folder or extension
	Data []byte // for Read and for sending to clients: the file, bundled with any others that a glTF file names

	// Assets finds files such as "textures/stone/wall.jpg", in any letter case.
	// It looks in the level's own archive, in its folder (and the one above, if
	// that is named "maps"), and in the .pk3 files there, last name first.
	// It may be nil.
	Assets fs.FS
}

// Open finds a level in a .glb, .gltf, .map, .bsp or .pk3 file. In a .pk3, mapName picks the
// level, and may be empty if there is only one; otherwise it is ignored.
func Open(path, mapName string) (Source, error) {
	file, pack, err := openLevelFile(path)
	if err != nil {
		return Source{}, err
	}

	if isGLTFName(path) {
		file.Close()
		return OpenFS(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	}

	source := Source{Name: stem(filepath.Base(path)), Assets: newAssets(path, pack)}
	if pack == nil {
		defer file.Close()
		source.Data, err = files.ReadAll(file, MaxFileBytes)
	} else {
		source.Name, source.Data, err = pack.level(mapName)
		if err != nil { // otherwise the archive stays open for Assets
			file.Close()
		}
	}
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", path, err)
	}
	return source, nil
}

// OpenFS is Open for a .glb, .gltf, .map or .bsp among some files, such as those that a game embeds.
func OpenFS(folder fs.FS, name string) (source Source, err error) {
	source = Source{Name: stem(path.Base(name)), Assets: folder}
	if isGLTFName(name) {
		source.Data, err = bundle(folder, name)
	} else {
		source.Data, err = fs.ReadFile(folder, name)
	}
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", name, err)
	}
	return source, nil
}

// List returns the names that [Open] accepts for a file, in order.
func List(path string) ([]string, error) {
	file, pack, err := openLevelFile(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if pack == nil {
		return []string{stem(filepath.Base(path))}, nil
	}
	return slices.Sorted(maps.Keys(pack.levels())), nil
}

// openLevelFile also returns the file's index if it is an archive.
func openLevelFile(path string) (*os.File, archive, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}

	var pack archive
	var magic [len(zipMagic)]byte
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = errors.New("this is a folder; name a .glb, .gltf, .map, .bsp or .pk3 file")
	default:
		_, _ = file.ReadAt(magic[:], 0) // a file too short for it is no archive
		if string(magic[:]) == zipMagic || isArchiveName(path) {
			pack, err = readArchive(file, info.Size())
		}
	}
	if err != nil {
		file.Close()
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, pack, nil
}

func isArchiveName(name string) bool { return strings.EqualFold(filepath.Ext(name), ".pk3") }

func stem(name string) string { return validText(strings.TrimSuffix(name, path.Ext(name))) }
