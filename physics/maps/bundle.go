package maps

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/plumbing/files"
	"github.com/hindsight/hindsight/internal/plumbing/gltf"
)

// A level is one run of bytes, which servers send, clients cache and demos keep. So a glTF level that names other files
// is bundled with them, as a zip with no compression and no dates. The name of its first file carries its version.
const (
	bundlePrefix = "hindsight-level-"
	bundleMain   = bundlePrefix + "1"
	// besideFolder holds the other files.
	besideFolder = "files/"
)

func isGLTFName(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".glb" || extension == ".gltf"
}

// isGLTF tells glTF's JSON from a .map, which also starts with a brace, by the colon after its first key.
func isGLTF(data []byte) bool {
	const sniffedBytes = 1024
	start := strings.TrimSpace(files.Text(data[:min(len(data), sniffedBytes)]))
	inside, braced := strings.CutPrefix(start, "{")
	_, afterKey, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(inside), `"`), `"`)
	return bytes.HasPrefix(data, []byte("glTF")) || braced && strings.HasPrefix(strings.TrimSpace(afterKey), ":")
}

func isBundle(data []byte) bool {
	const nameOffset = 30 // in a zip's first header
	return bytes.HasPrefix(data, []byte(zipMagic)) && bytes.HasPrefix(data[min(len(data), nameOffset):], []byte(bundlePrefix))
}

// bundle returns a glTF level with all that it names. A file that cannot be read is left for Read to report, if that
// turns out to need it.
func bundle(folder fs.FS, name string) ([]byte, error) {
	data, beside, err := gltf.Open(folder, name)
	if err != nil {
		return nil, err
	}
	uris, err := gltf.Needs(data, heightmapKey)
	if err != nil || len(uris) == 0 {
		return data, err
	}

	var packed bytes.Buffer
	out := zip.NewWriter(&packed)
	store := func(name string, content []byte) {
		file, _ := out.CreateHeader(&zip.FileHeader{Name: name}) // a buffer cannot fail, and a name is as short as a path
		_, _ = file.Write(content)
	}
	store(bundleMain, data)
	stored := map[string]bool{}
	slices.Sort(uris)
	for _, uri := range uris {
		name, err := gltf.CleanName(blenderPath(uri))
		if err != nil || stored[name] {
			continue
		}
		stored[name] = true
		if content, err := beside(name); err == nil {
			store(besideFolder+name, content)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	err = out.Close()
	return packed.Bytes(), err
}

// blenderPath drops the two slashes with which Blender starts a path that is relative to its file.
func blenderPath(typed string) string {
	return strings.TrimPrefix(strings.ReplaceAll(strings.TrimSpace(typed), `\`, "/"), "//")
}

// unbundle takes a bundle, or a glTF file that stands alone.
func unbundle(data []byte) (main []byte, beside gltf.Beside, err error) {
	missing := func(name string) error { return fmt.Errorf("%.200q is missing: put it beside the level's file", name) }
	if !isBundle(data) {
		return data, func(name string) ([]byte, error) { return nil, missing(name) }, nil
	}
	index, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, nil, fmt.Errorf("its bundle is broken or cut short: %w", err)
	}
	leftBytes := MaxFileBytes
	read := func(name string) ([]byte, error) {
		file, err := index.Open(name)
		if err != nil {
			return nil, missing(strings.TrimPrefix(name, besideFolder))
		}
		defer file.Close()
		content, err := files.ReadAll(file, leftBytes)
		leftBytes -= len(content)
		return content, err
	}
	if _, err := fs.Stat(index, bundleMain); err != nil {
		return nil, nil, errors.New("its bundle is from a newer version of the engine")
	}
	main, err = read(bundleMain)
	return main, func(name string) ([]byte, error) { return read(besideFolder + name) }, err
}
