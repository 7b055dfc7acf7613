package model

import (
	"fmt"
	"hash/fnv"
	"io/fs"
	"path"
	"strings"

	"github.com/hindsight/hindsight/internal/plumbing/gltf"
)

// Model is a file made ready for a game. It never changes, so any number of servers and clients may share it.
type Model struct {
	name string
	hash uint64
	// root takes the file's axes and units to the entity's.
	root     Matrix
	tilts    bool
	joints   []joint
	clips    []clip
	limbs    []limb
	bones    []bone
	meshes   []Mesh
	shadings []*Shading
	reach    float64
}

// Open reads a .glb or a .gltf. Whatever the file names must lie in its folder, or below that. Morph targets are ignored,
// and a compressed file is an error. docs/models.md lists what else is read, and the limits.
func Open(files fs.FS, name string, config Config) (*Model, error) {
	file, err := gltf.Read(files, name)
	if err != nil {
		return nil, fmt.Errorf("model %s: %w", name, err)
	}

	b := &builder{Model: &Model{name: path.Base(name), tilts: config.Tilts}, file: file, config: &config}
	for _, step := range []func() error{b.addJoints, b.addClips, b.addGaits, b.addBends, b.addMeshes, b.addLimbs, b.measureReach} {
		if err := step(); err != nil {
			return nil, fmt.Errorf("model %s: %w", name, err)
		}
	}

	digest := fnv.New64a()
	fmt.Fprintf(digest, "%x %#v", file.Digest, config)
	b.hash = digest.Sum64()
	return b.Model, nil
}

// builder is a model while it is being made.
type builder struct {
	*Model
	file   *gltf.File
	config *Config
	// jointOf is by the file's index of a node, and none for one outside the scene.
	jointOf []int
	// rest has each joint relative to the entity.
	rest []Matrix

	bakedNumbers, bakingSteps int
}

const none = gltf.None

// Name returns that of the model's file.
func (m *Model) Name() string { return m.name }

// Hash identifies the model's files and its config.
func (m *Model) Hash() uint64 { return m.hash }

// Reach returns a radius about the entity's origin that holds every limb in every pose, or zero if there are none.
func (m *Model) Reach() float64 { return m.reach }

// missing is the error for a name that the model lacks. It lists the first of those that it has.
func missing[T any](kind, name string, list []T, nameOf func(*T) string) error {
	const mostListed = 80
	var names []string
	for i := range list[:min(len(list), mostListed)] {
		names = append(names, fmt.Sprintf("%.64q", nameOf(&list[i])))
	}
	return fmt.Errorf("there is no %s %q: there are [%s]", kind, name, strings.Join(names, ", "))
}
