// Package gltf reads glTF 2.0, as .glb or .gltf, into plain lists whose every index has been checked. Axes and units
// stay the file's own.
package gltf

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"io/fs"
)

// The limits of one file.
const (
	MaxBytes      = 128 << 20 // of all its files together
	MaxNodes      = 4096      // of a model
	MaxLevelNodes = 1 << 16
	MaxInstances  = 1 << 18 // of all its nodes together
	MaxDepth      = 128
	MaxClips      = 200
	MaxVertices   = 1 << 20
	MaxTriangles  = 2 << 20
	MaxPixels     = 64 << 20 // of all its images together
	MaxSide       = 8192     // of one image
	// maxNumbers bounds what accessors expand to, as many can name the same bytes, or none.
	maxNumbers = 32 << 20
	// maxJSONValues bounds what the JSON expands to.
	maxJSONValues = 1 << 20
	// maxMagnitude keeps every number far from overflow.
	maxMagnitude = 1e9
)

// None stands for an index that the file leaves out.
const None = -1

// File is a model or a level.
type File struct {
	Nodes []Node
	// Order lists the nodes of the scene and the joints of skins, each before its children and straight after its
	// elder sibling's last descendant.
	Order     []int
	Meshes    [][]Primitive
	Skins     []Skin
	Clips     []Clip
	Materials []Material
	Lights    []Light
	// Keys are the custom properties of the scene.
	Keys Keys
	// Warnings name what was left out. A file may lack any image but a base colour.
	Warnings []string
	// Digest is of every byte that was read.
	Digest [sha256.Size]byte
}

// Beside returns a file that a glTF file names, given its clean path from that file's folder.
type Beside func(name string) ([]byte, error)

// Read reads a model. The files that it names must lie in its own folder, or below that.
func Read(files fs.FS, name string) (*File, error) {
	data, beside, err := Open(files, name)
	if err != nil {
		return nil, err
	}
	r := newReader(beside, MaxNodes)
	return r.read(data, r.readClips)
}

// ReadLevel reads a file for what stands still in it. It leaves out the clips, and allows more nodes.
func ReadLevel(data []byte, beside Beside) (*File, error) {
	r := newReader(beside, MaxLevelNodes)
	return r.read(data, r.readInstances)
}

func newReader(beside Beside, maxNodes int) *reader {
	return &reader{beside: beside, maxNodes: maxNodes, digest: sha256.New()}
}

func (r *reader) read(data []byte, lastStep func() error) (*File, error) {
	r.digest.Write(data)
	if err := r.parse(data); err != nil {
		return nil, err
	}
	steps := []func() error{r.readBuffers, r.readLights, r.readNodes, r.readSkins, r.orderNodes, r.readMaterials, r.readMeshes, lastStep}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	r.digest.Sum(r.out.Digest[:0])
	out := r.out // so that the reader's buffers can be freed
	return &out, nil
}

type reader struct {
	beside   Beside
	maxNodes int
	digest   hash.Hash

	doc     document
	chunk   []byte // a .glb's own buffer
	buffers [][]byte
	out     File

	// What has been spent of the limits.
	imageBytes, numbers, vertices, triangles, pixels int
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
	return fmt.Errorf("it has over %d %s, which is the limit", limit, what)
}

func checkNumbers[T float32 | float64](numbers []T) error {
	for _, n := range numbers {
		if !(n >= -maxMagnitude && n <= maxMagnitude) {
			return fmt.Errorf("%g is no number within ±%g", n, float64(maxMagnitude))
		}
	}
	return nil
}
