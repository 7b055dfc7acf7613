package maps

import (
	"cmp"
	"fmt"

	"github.com/hindsight/hindsight/physics"
)

// model gathers the collision and the surfaces of entities, in map coordinates.
type model struct {
	parts    []part
	surfaces []Surface
	batches  map[batch]int // indexes surfaces
	solids   []physics.PlacedMesh
	scenery  []Placement
}

type part struct {
	physics.Brush
	matter matter
}

// batch is what the triangles of one Surface share.
type batch struct {
	texture                 string
	lightmap                int
	sky, liquid, uvInTexels bool
}

// use says which aspects of an entity's geometry are wanted.
type use uint8

const (
	collides use = 1 << iota
	drawn
	// encloses asks for a mesh as the region inside it.
	encloses
)

// spend charges the budget, and reports whether building may go on.
func (b *builder) spend(at place, cost budget) bool {
	if err := b.budget.spend(cost); err != nil && b.err == nil {
		b.err = fmt.Errorf("%v: %w", at, err)
	}
	return b.err == nil
}

func (b *builder) addGeometry(to *model, e *entity, wanted use) {
	for i := range e.brushes {
		b.addBrush(to, &e.brushes[i], e.offset, wanted)
	}
	for i := range e.patches {
		b.addPatch(to, &e.patches[i], e.offset, wanted)
	}
	for i := 0; i < len(e.copies) && b.err == nil; i++ {
		b.addCopy(to, &e.copies[i], e.offset, wanted)
	}
	for _, m := range e.meshes {
		if wanted&drawn != 0 {
			b.addMesh(to, e.place, m, e.offset)
		}
	}
}

func (b *builder) addBrush(to *model, source *brush, offset physics.Vec3, wanted use) {
	if err := b.addPart(to, source.place, source.planes, source.matter, offset, wanted); err != nil {
		b.warn(source.place, "skipped: %v", err)
		return
	}
	if source.flawed {
		b.warn(source.place, "ignored a face whose three points are in a line")
	}
	if wanted&drawn == 0 || source.faces == nil || source.matter == clip || b.err != nil {
		return
	}

	var m mesh
	for i, outline := range physics.Outlines(source.planes) {
		f := &source.faces[i]
		m = mesh{material: f.material, lightmap: -1, vertices: m.vertices[:0], indices: m.indices[:0]}
		m.matter = source.matter
		for corner, point := range outline {
			m.vertices = append(m.vertices, Vertex{
				Position: single(point),
				Normal:   single(source.planes[i].Normal),
				UV:       f.projection.at(point),
				Color:    [4]uint8{255, 255, 255, 255},
			})
			if corner >= 2 {
				m.indices = append(m.indices, 0, uint32(corner-1), uint32(corner))
			}
		}
		b.addMesh(to, source.place, m, offset)
	}
}

// addPart returns an error if the planes are no brush, whether or not it is wanted.
func (b *builder) addPart(to *model, at place, planes []physics.Plane, fill matter, offset physics.Vec3, wanted use) error {
	if !b.spend(at, budget{brushes: 1, planePairs: len(planes) * len(planes)}) {
		return nil
	}

	b.moved = b.moved[:0]
	for _, plane := range planes {
		b.moved = append(b.moved, physics.Plane{Normal: plane.Normal, Dist: plane.Dist + plane.Normal.Dot(offset)})
	}

	built, err := physics.NewBrush(b.moved, fill.layers())
	if err == nil && wanted&collides != 0 {
		to.parts = append(to.parts, part{built, fill})
	}
	return err
}

func (b *builder) addPatch(to *model, source *patch, offset physics.Vec3, wanted use) {
	if b.err != nil {
		return
	}
	if !source.wellFormed() {
		b.warn(source.place, "skipped: a patch needs an odd number of points each way, 3 or more, all within %d units",
			physics.MaxCoordinate)
		return
	}

	flat := source.flatten()
	if wanted&drawn != 0 && !flat.hidden {
		b.addMesh(to, source.place, flat.mesh(), offset)
	} else {
		b.spend(source.place, budget{vertices: len(flat.points)})
	}

	if wanted&collides != 0 && (flat.matter == solid || flat.matter == clip) {
		flat.slabs(func(planes []physics.Plane) {
			// A piece too thin to be a brush leaves no gap that anything fits through.
			_ = b.addPart(to, source.place, planes, flat.matter, offset, wanted)
		})
	}
}

func (b *builder) addMesh(to *model, at place, m mesh, offset physics.Vec3) {
	if m.hidden || !b.spend(at, budget{vertices: len(m.vertices), triangles: len(m.indices) / 3}) || len(m.indices) == 0 {
		return
	}

	key := batch{m.texture, m.lightmap, m.sky, m.matter.layers() == physics.LayerWater, m.uvInTexels}
	index, ok := to.batches[key]
	if !ok {
		if to.batches == nil {
			to.batches = map[batch]int{}
		}
		index = len(to.surfaces)
		to.batches[key] = index
		to.surfaces = append(to.surfaces, Surface{
			Texture: key.texture, Lightmap: key.lightmap, Sky: key.sky, Liquid: key.liquid, UVInTexels: key.uvInTexels,
		})
	}

	surface := &to.surfaces[index]
	for _, corner := range m.indices {
		surface.Indices = append(surface.Indices, uint32(len(surface.Vertices))+corner)
	}
	for _, vertex := range m.vertices {
		vertex.Position = single(double(vertex.Position).Add(offset))
		surface.Vertices = append(surface.Vertices, vertex)
	}
}

// collision returns the parts that block or hold liquid.
func (b *builder) collision(m *model, terrain *physics.Terrain) *physics.World {
	brushes := make([]physics.Brush, 0, len(m.parts))
	for _, p := range m.parts {
		if p.matter.layers() != layerVolume {
			brushes = append(brushes, p.Brush)
		}
	}
	world, err := physics.NewWorld(brushes).With(m.solids, terrain)
	b.err = cmp.Or(b.err, err)
	return world
}

// volume returns the region of all parts, whatever they are made of.
func (m *model) volume() Volume {
	brushes := make([]physics.Brush, len(m.parts))
	for i, p := range m.parts {
		brushes[i] = p.Brush
	}
	shape := physics.NewWorld(brushes)
	return Volume{shape.Bounds(), shape}
}

func single(v physics.Vec3) [3]float32 { return [3]float32{float32(v.X), float32(v.Y), float32(v.Z)} }

func double(v [3]float32) physics.Vec3 {
	return physics.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}
