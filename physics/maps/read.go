package maps

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/physics"
)

// MaxFileBytes limits a map, and any one file unpacked from an archive.
const MaxFileBytes = 128 << 20

// The other limits, which docs/maps.md states.
const (
	maxEntities     = 1 << 15
	maxKeys         = 1 << 10 // of one entity
	maxTextBytes    = 1 << 16 // of a key, a value or a name
	maxBrushes      = 1 << 18 // counting each flat piece of a curved patch
	maxPlanePairs   = 1 << 25 // summed over brushes; the time to build them grows with it
	maxVertices     = 1 << 22
	maxTriangles    = 1 << 22
	maxPatchSide    = 129     // control points
	maxCopies       = 1 << 18 // of meshes
	maxMovers       = 1 << 10
	maxSpotSearches = 1 << 22 // overlap tests, in looking for room around spawns and destinations
	maxNamesakes    = 32      // entities that one target sets off
	maxWarnings     = 200
	maxArchiveFiles = 1 << 17
)

// Read builds the level in data, which is what [Open] found. The name labels the
// result and any error. Faults that leave the level playable become Warnings.
func Read(name string, data []byte) (*Map, error) { return Options{}.Read(name, data) }

// Options say how to read a glTF level.
type Options struct {
	// Layers gives a game's own layers the names by which a material's custom property "layers" can ask for them.
	// Letter case is ignored.
	Layers map[string]physics.Layers
	// MetresPerUnit, if not zero, takes the place of the scale that the file states.
	MetresPerUnit float64
}

// Read is the function [Read], with options.
func (o Options) Read(name string, data []byte) (*Map, error) {
	b := newBuilder(name, o)
	if err := b.read(data); err != nil {
		return nil, fmt.Errorf("map %q: %w", name, err)
	}
	return b.Map, nil
}

func (o Options) layer(name string) (layers physics.Layers, known bool) {
	for own, named := range o.Layers {
		if strings.EqualFold(own, name) {
			layers |= named
			known = true
		}
	}
	return layers, known
}

func newBuilder(name string, options Options) *builder {
	return &builder{
		Map: &Map{Name: name, Unsupported: map[string]int{}, SpawnItems: map[int][]string{}}, options: options,
		solids: map[solidsKey]*meshSolids{}, unknownLayers: map[string]bool{}, flaws: flaws{files: map[*gltf.File]bool{}},
	}
}

func (b *builder) read(data []byte) (err error) {
	switch {
	case len(data) > MaxFileBytes:
		return fmt.Errorf("%d bytes; the limit is %d", len(data), MaxFileBytes)
	case bytes.HasPrefix(data, []byte(bspMagic)):
		b.dialect = compiled
		b.entities, err = b.readBSP(data)
	case isBundle(data) || isGLTF(data):
		return b.readGLTF(data)
	case bytes.HasPrefix(data, []byte("BLENDER")):
		return errors.New("this is Blender's own file; export it as glTF 2.0")
	case bytes.HasPrefix(data, []byte(zipMagic)):
		return errors.New("this is an archive; take the map out of it with maps.Open")
	case isOtherBSP(data):
		return errors.New("this is a compiled map for another game; use its .map, or a Quake III .bsp")
	default:
		b.entities, err = parseText(data)
	}
	if err != nil {
		return err
	}
	return b.assemble()
}

func isOtherBSP(data []byte) bool {
	switch string(data[:min(len(data), 4)]) {
	case "\x1d\x00\x00\x00", "\x1e\x00\x00\x00", "BSP2", "2PSB", "QBSP", "RBSP", "FBSP", "VBSP":
		return true
	}
	return false
}

// budget counts what a map asks to have built, which sharing can make far more
// than its file holds.
type budget struct{ brushes, planePairs, vertices, triangles int }

func (b *budget) spend(more budget) error {
	b.brushes += more.brushes
	b.planePairs += more.planePairs
	b.vertices += more.vertices
	b.triangles += more.triangles

	switch {
	case b.brushes > maxBrushes:
		return fmt.Errorf("more than %d brushes and pieces of patches", maxBrushes)
	case b.planePairs > maxPlanePairs:
		return fmt.Errorf("too many brushes with many faces: the squares of their face counts sum to more than %d", maxPlanePairs)
	case b.vertices > maxVertices:
		return fmt.Errorf("more than %d vertices", maxVertices)
	case b.triangles > maxTriangles:
		return fmt.Errorf("more than %d triangles", maxTriangles)
	}
	return nil
}

// place is a line of a .map, a record of a .bsp, or a node.
type place struct {
	unit   string
	number int
}

func (p place) String() string { return fmt.Sprintf("%s %d", p.unit, p.number) }

func (b *builder) warn(at place, format string, args ...any) {
	switch {
	case len(b.Warnings) < maxWarnings:
		b.Warnings = append(b.Warnings, fmt.Sprintf("%v: %s", at, fmt.Sprintf(format, args...)))
	case len(b.Warnings) == maxWarnings:
		b.Warnings = append(b.Warnings, "further warnings are left out")
	}
}
