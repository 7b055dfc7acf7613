package maps

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// store is a place that holds assets. It takes folded paths.
type store interface {
	open(name string) (fs.File, error)
	list(folder string) []fs.DirEntry
}

// assets searches several stores in order. Archives are opened on first use,
// which a server never makes, and are closed when they are garbage collected.
type assets struct{ stores func() []store }

func newAssets(levelPath string, own archive) *assets {
	if absolute, err := filepath.Abs(levelPath); err == nil {
		levelPath = absolute
	}
	folders := []string{filepath.Dir(levelPath)}
	if strings.EqualFold(filepath.Base(folders[0]), "maps") {
		folders = append(folders, filepath.Dir(folders[0]))
	}

	return &assets{sync.OnceValue(func() []store {
		stores := []store{own}
		for _, root := range folders {
			stores = append(stores, folder(root))
			entries := folder(root).list(".")
			slices.SortStableFunc(entries, byFoldedName)
			for _, entry := range slices.Backward(entries) {
				if sibling := filepath.Join(root, entry.Name()); isArchiveName(sibling) && sibling != levelPath {
					// A broken neighbour costs only its textures.
					if _, pack, err := openLevelFile(sibling); err == nil {
						stores = append(stores, pack)
					}
				}
			}
		}
		return stores
	})}
}

// Open implements fs.FS for files. Folders are read with ReadDir.
func (a *assets) Open(name string) (fs.File, error) {
	folded := foldPath(name)
	if !fs.ValidPath(folded) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	for _, s := range a.stores() {
		if file, err := s.open(folded); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

// ReadDir implements fs.ReadDirFS. Of an archive it lists files only.
func (a *assets) ReadDir(name string) ([]fs.DirEntry, error) {
	folded := foldPath(name)
	if !fs.ValidPath(folded) {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: fs.ErrInvalid}
	}
	var entries []fs.DirEntry
	for _, s := range a.stores() {
		entries = append(entries, s.list(folded)...)
	}
	slices.SortStableFunc(entries, byFoldedName)
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return byFoldedName(a, b) == 0 }), nil
}

func byFoldedName(a, b fs.DirEntry) int {
	return strings.Compare(foldPath(a.Name()), foldPath(b.Name()))
}

// folder is a directory on disk.
type folder string

// find returns the path on disk, built only from names that the folder lists.
func (f folder) find(name string) (string, bool) {
	found := string(f)
	if name == "." {
		return found, true
	}
	for element := range strings.SplitSeq(name, "/") {
		entries, _ := os.ReadDir(found) // what cannot be listed holds nothing
		at := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return foldPath(e.Name()) == element })
		if at < 0 {
			return "", false
		}
		found = filepath.Join(found, entries[at].Name())
	}
	return found, true
}

func (f folder) open(name string) (fs.File, error) {
	found, ok := f.find(name)
	if !ok {
		return nil, fs.ErrNotExist
	}
	file, err := os.Open(found)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (f folder) list(name string) []fs.DirEntry {
	found, ok := f.find(name)
	if !ok {
		return nil
	}
	entries, _ := os.ReadDir(found)
	return entries
}
