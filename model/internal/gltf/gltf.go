// Package gltf reads glTF 2.0, as .glb or .gltf, into plain lists whose every index has been checked. Axes and units
// stay the file's own.
package gltf

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"io/fs"
	"path"
)

// The limits of one model.
const (
	MaxBytes     = 128 << 20 // of all its files together
	MaxNodes     = 4096
	MaxDepth     = 128
	MaxClips     = 200
	MaxVertices  = 1 << 20
	MaxTriangles = 2 << 20
	MaxPixels    = 64 << 20 // of all its images together
	MaxSide      = 8192     // of one image
	// maxNumbers bounds what accessors expand to, as many can name the same bytes, or none.
	maxNumbers = 32 << 20
	// maxJSONValues bounds what the JSON expands to.
	maxJSONValues = 1 << 20
	// maxMagnitude keeps every number far from overflow.
	maxMagnitude = 1e9
)

// None stands for an index that the file leaves out.
const None = -1

// File is a model.
type File struct {
	Nodes []Node
	// Order lists the nodes of the scene and the joints of skins, each before its children and straight after its
	// elder sibling's last descendant.
	Order     []int
	Meshes    [][]Primitive
	Skins     []Skin
	Clips     []Clip
	Materials []Material
	// Digest is of every byte that was read.
	Digest [sha256.Size]byte
}

// Read reads a model. The files that it names must lie in its own folder, or below that.
func Read(files fs.FS, name string) (*File, error) {
	r := &reader{files: files, folder: path.Dir(name), digest: sha256.New()}
	data, err := r.readFile(name)
	if err != nil {
		return nil, err
	}
	if err := r.parse(data); err != nil {
		return nil, err
	}
	for _, step := range []func() error{r.readBuffers, r.readNodes, r.readSkins, r.orderNodes, r.readMaterials, r.readMeshes, r.readClips} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	r.digest.Sum(r.out.Digest[:0])
	return &r.out, nil
}

type reader struct {
	files  fs.FS
	folder string
	digest hash.Hash

	doc     document
	chunk   []byte // a .glb's own buffer
	buffers [][]byte
	out     File

	// What has been spent of the limits.
	bytes, imageBytes, numbers, vertices, triangles, pixels int
}

// at returns the item that an index of the file names.
func at[T any](list []T, index int, kind string) (*T, error) {
	if index < 0 || index >= len(list) {
		return nil, fmt.Errorf("%s %d does not exist: there are %d", kind, index, len(list))
	}
	return &list[index], nil
}

// optional checks an index that may be left out.
func optional[T any](list []T, index *int, kind string) (int, error) {
	if index == nil {
		return None, nil
	}
	_, err := at(list, *index, kind)
	return *index, err
}

func overLimit(what string, limit int) error {
	return fmt.Errorf("the model has over %d %s, which is the limit", limit, what)
}

func checkNumbers[T float32 | float64](numbers []T) error {
	for _, n := range numbers {
		if !(n >= -maxMagnitude && n <= maxMagnitude) {
			return fmt.Errorf("%g is no number within ±%g", n, float64(maxMagnitude))
		}
	}
	return nil
}
