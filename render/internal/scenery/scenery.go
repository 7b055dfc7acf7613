// Package scenery turns the meshes and terrain of a map into what the graphics card needs, and picks what to draw of them.
// It uses no OpenGL.
//
// Far things are drawn with less detail, but never further from their true shape than maps.TerrainDrawnError allows. That
// is the same at every quality, so no setting changes who can be seen.
package scenery

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// Rows is an affine transform, as a shader reads it.
type Rows [3]mgl32.Vec4

type instance struct {
	Box
	rows   Rows
	mesh   int32
	radius float32
	scale  float32 // the most that it enlarges by
}

// bucket is neighbouring instances, which are culled together.
type bucket struct {
	Box
	instances []instance
}

// Level is a map's scenery.
type Level struct {
	Lights  []maps.Light
	Meshes  []*Mesh
	Terrain *Terrain // may be nil
	fixed   []bucket
	movers  [][]instance
}

// meshKey tells apart the copies of a mesh that are drawn in different ways.
type meshKey struct {
	source          *maps.Mesh
	solid, mirrored bool
}

// Build prepares a map.
func Build(m *maps.Map) *Level {
	l := &Level{Lights: m.Lights}
	known := map[meshKey]int32{}
	place := func(p maps.Placement) instance {
		key := meshKey{p.Mesh, p.Solid, p.At.Determinant() < 0}
		if _, made := known[key]; !made {
			known[key] = int32(len(l.Meshes))
			l.Meshes = append(l.Meshes, newMesh(key))
		}
		return instanceOf(&p, known[key])
	}

	var fixed []instance
	for _, p := range mergeLoners(m.Scenery) {
		fixed = append(fixed, place(p))
	}
	l.addBuckets(fixed)
	l.movers = make([][]instance, len(m.Movers))
	for i := range m.Movers {
		for _, p := range m.Movers[i].Scenery {
			l.movers[i] = append(l.movers[i], place(p))
		}
	}
	if m.Terrain != nil {
		l.Terrain = newTerrain(m.Terrain)
	}
	return l
}

func instanceOf(p *maps.Placement, mesh int32) instance {
	at := &p.At
	matrix := mgl32.Mat4FromCols(single(at.X).Vec4(0), single(at.Y).Vec4(0), single(at.Z).Vec4(0), single(at.Origin).Vec4(1))
	box := boxOf(at.Box(p.Mesh.Bounds))
	return instance{box, Rows{matrix.Row(0), matrix.Row(1), matrix.Row(2)}, mesh, box.Half.Len(), float32(max(at.X.Len(), at.Y.Len(), at.Z.Len()))}
}

// mergeLoners joins the meshes that have few copies, by material and by neighbourhood, so that a level of a thousand
// objects does not take a thousand draw calls.
func mergeLoners(placements []maps.Placement) (merged []maps.Placement) {
	const mostCopies, cellUnits = 2, 4096
	copies := map[*maps.Mesh]int{}
	for _, p := range placements {
		copies[p.Mesh]++
	}
	type group struct {
		x, y    int
		shading *maps.Shading
		solid   bool
	}
	groups := map[group]*maps.Mesh{}
	for _, p := range placements {
		if copies[p.Mesh] > mostCopies {
			merged = append(merged, p)
			continue
		}
		bounds := p.At.Box(p.Mesh.Bounds)
		for i := range p.Mesh.Parts {
			part := &p.Mesh.Parts[i]
			key := group{int(bounds.Center().X / cellUnits), int(bounds.Center().Y / cellUnits), part.Shading, p.Solid}
			if groups[key] == nil {
				groups[key] = &maps.Mesh{Parts: []maps.MeshPart{{Shading: part.Shading}}, Bounds: bounds}
				merged = append(merged, maps.Placement{Mesh: groups[key], At: physics.Place(physics.Vec3{}, physics.Angles{}, 1), Solid: p.Solid})
			}
			groups[key].Bounds = groups[key].Bounds.Union(bounds)
			appendPlaced(&groups[key].Parts[0], part, &p.At)
		}
	}
	return merged
}

func double(v [3]float32) physics.Vec3 {
	return physics.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}

func appendPlaced(to, part *maps.MeshPart, at *physics.Affine) {
	firstVertex, firstIndex := len(to.Vertices), len(to.Indices)
	forNormals := physics.Affine{X: at.Y.Cross(at.Z), Y: at.Z.Cross(at.X), Z: at.X.Cross(at.Y)}
	for _, v := range part.Vertices {
		v.Position = single(at.Point(double(v.Position)))
		v.Normal = single(forNormals.Point(double(v.Normal)).Scale(at.Determinant()).Normalize())
		to.Vertices = append(to.Vertices, v)
	}
	for _, index := range part.Indices {
		to.Indices = append(to.Indices, uint32(firstVertex)+index)
	}
	if at.Determinant() < 0 {
		slices.Reverse(to.Indices[firstIndex:])
	}
}

// addBuckets halves some instances until they are few.
func (l *Level) addBuckets(instances []instance) {
	const bucketInstances = 48
	if len(instances) == 0 {
		return
	}
	var bounds physics.Box
	for i := range instances {
		b := &instances[i].Box
		own := physics.Box{Min: double(b.Centre.Sub(b.Half)), Max: double(b.Centre.Add(b.Half))}
		bounds = cmp.Or(bounds, own).Union(own)
	}
	box := boxOf(bounds)
	if len(instances) <= bucketInstances {
		l.fixed = append(l.fixed, bucket{box, instances})
		return
	}
	axis := slices.Index(box.Half[:], slices.Max(box.Half[:]))
	slices.SortFunc(instances, func(a, b instance) int { return cmp.Compare(a.Centre[axis], b.Centre[axis]) })
	l.addBuckets(instances[:len(instances)/2])
	l.addBuckets(instances[len(instances)/2:])
}

// Forget empties every mesh's lists.
func (l *Level) Forget() {
	for _, m := range l.Meshes {
		for i := range m.Shown {
			m.Shown[i] = m.Shown[i][:0]
		}
	}
}

// ShowFixed adds what a view sees of the fixed level to its meshes' lists.
func (l *Level) ShowFixed(v *View) {
	for i := range l.fixed {
		if b := &l.fixed[i]; v.Sees(&b.Box) {
			for n := range b.instances {
				l.show(v, &b.instances[n])
			}
		}
	}
}

// ShowMover is ShowFixed for a mover, which a matrix takes from where it was built.
func (l *Level) ShowMover(v *View, index int, moved *mgl32.Mat4) {
	for _, in := range l.movers[index] {
		matrix := moved.Mul4(mgl32.Mat4FromRows(in.rows[0], in.rows[1], in.rows[2], mgl32.Vec4{3: 1}))
		in.rows = Rows{matrix.Row(0), matrix.Row(1), matrix.Row(2)}
		in.Box = Box{moved.Mul4x1(in.Centre.Vec4(1)).Vec3(), mgl32.Vec3{in.radius, in.radius, in.radius}}
		l.show(v, &in)
	}
}

func (l *Level) show(v *View, in *instance) {
	if in.radius < v.LeastRadius || !v.Sees(&in.Box) {
		return
	}
	allowed := maps.TerrainDrawnError * v.distance(&in.Box)
	if in.radius < allowed {
		return
	}
	m := l.Meshes[in.mesh]
	detail := 0
	for detail+1 < len(m.errors) && m.errors[detail+1]*in.scale <= allowed {
		detail++
	}
	m.Shown[detail] = append(m.Shown[detail], in.rows)
}

// Material returns a part's.
func (p *Part) Material() *gltf.Material { return (*gltf.Material)(p.Shading) }
