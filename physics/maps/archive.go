package maps

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/plumbing/files"
)

const zipMagic = "PK\x03\x04"

// archive holds the files of a .pk3 by folded path. Nothing is ever unpacked to
// disk, and a path that would lead out of the archive is left out.
type archive map[string]*zip.File

func readArchive(r io.ReaderAt, size int64) (archive, error) {
	index, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("the archive is broken or cut short: %w", err)
	}
	if len(index.File) > maxArchiveFiles {
		return nil, fmt.Errorf("the archive has %d files; the limit is %d", len(index.File), maxArchiveFiles)
	}

	files := archive{}
	for _, file := range index.File {
		if name := strings.TrimPrefix(foldPath(file.Name), "./"); fs.ValidPath(name) && file.Mode().IsRegular() {
			files[name] = file
		}
	}
	return files, nil
}

// levels returns the path of each level by its name. A .bsp wins over a .map of the same name.
func (a archive) levels() map[string]string {
	levels := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(a)) {
		level := stem(path.Base(name))
		extension := path.Ext(name)
		isMacTwin := strings.HasPrefix(level, "._") // archives made on a Mac hold one for each file
		wins := extension == ".bsp" || (extension == ".map" && levels[level] == "")
		if wins && !isMacTwin {
			levels[level] = name
		}
	}
	return levels
}

func (a archive) level(wanted string) (name string, data []byte, err error) {
	levels := a.levels()
	names := slices.Sorted(maps.Keys(levels))
	name = path.Base(foldPath(wanted))
	if levels[name] == "" {
		name = strings.TrimSuffix(strings.TrimSuffix(name, ".bsp"), ".map")
	}

	switch {
	case len(names) == 0:
		return "", nil, errors.New("the archive holds no .bsp or .map")
	case wanted == "" && len(names) == 1:
		name = names[0]
	case wanted == "":
		return "", nil, fmt.Errorf("the archive holds %d maps; name one of %q", len(names), names)
	case levels[name] == "":
		return "", nil, fmt.Errorf("the archive holds no map %q; name one of %q", wanted, names)
	}

	file, err := a.open(levels[name])
	if err != nil {
		return "", nil, err
	}
	defer file.Close()
	data, err = files.ReadAll(file, MaxFileBytes)
	if err != nil {
		return "", nil, fmt.Errorf("%q: %w", levels[name], err)
	}
	return name, data, nil
}

func (a archive) open(name string) (fs.File, error) {
	file := a[name]
	if file == nil {
		return nil, fs.ErrNotExist
	}
	// Package zip fails a read that goes past the declared size.
	if file.UncompressedSize64 > MaxFileBytes {
		return nil, fmt.Errorf("%q unpacks to %d bytes; the limit is %d", name, file.UncompressedSize64, MaxFileBytes)
	}

	content, err := file.Open()
	if err != nil {
		return nil, fmt.Errorf("%q: %w", name, err)
	}
	return packedFile{content, file.FileInfo()}, nil
}

// list returns the files directly in a folder.
func (a archive) list(folder string) (entries []fs.DirEntry) {
	for name, file := range a {
		if path.Dir(name) == folder {
			entries = append(entries, fs.FileInfoToDirEntry(file.FileInfo()))
		}
	}
	return entries
}

type packedFile struct {
	io.ReadCloser
	info fs.FileInfo
}

func (f packedFile) Stat() (fs.FileInfo, error) { return f.info, nil }
