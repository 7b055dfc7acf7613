package maps

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/physics"
)

// meshCopy is a mesh that an entity has.
type meshCopy struct {
	mesh  *Mesh
	at    physics.Affine
	use   use
	place place
}

// meshSolids is a mesh's collision, which all its copies share.
type meshSolids struct {
	triangles *physics.Mesh
	// liquids are the parts that are swum in. They become brushes, as they need an inside.
	liquids []liquidPart
	// blocksShots is set if every part is solid.
	blocksShots bool
}

type liquidPart struct {
	part   *MeshPart
	matter matter
}

// solidsKey tells a mesh that is drawn from one that only collides, as the second hides no one.
type solidsKey struct {
	mesh  *Mesh
	drawn bool
}

func (b *builder) addCopy(to *model, c *meshCopy, offset physics.Vec3, wanted use) {
	at := c.at
	at.Origin = at.Origin.Add(offset)
	if wanted&encloses != 0 {
		b.addHull(to, c.place, c.mesh.Parts, &at, air)
		return
	}

	wanted &= c.use
	solid := false
	if wanted&collides != 0 {
		solids := b.solidsOf(c, wanted&drawn != 0)
		solid = solids.blocksShots
		to.solids = append(to.solids, physics.PlacedMesh{Mesh: solids.triangles, At: at})
		for _, liquid := range solids.liquids {
			b.addHull(to, c.place, []MeshPart{*liquid.part}, &at, liquid.matter)
		}
	}
	if wanted&drawn != 0 {
		to.scenery = append(to.scenery, Placement{c.mesh, at, solid})
	}
}

func (b *builder) solidsOf(c *meshCopy, isDrawn bool) *meshSolids {
	key := solidsKey{c.mesh, isDrawn}
	if known := b.solids[key]; known != nil {
		return known
	}
	solids := &meshSolids{blocksShots: true}
	b.solids[key] = solids

	var triangles []physics.Triangle
	for i := range c.mesh.Parts {
		part := &c.mesh.Parts[i]
		layers, liquid := b.layersOf(part.Shading, c.place)
		solids.blocksShots = solids.blocksShots && layers&physics.LayerSolid != 0
		if liquid != undecided {
			solids.liquids = append(solids.liquids, liquidPart{part, liquid})
		}
		if layers == 0 {
			continue
		}
		if !isDrawn || part.Shading.Alpha != gltf.Opaque {
			layers |= physics.LayerSeeThrough
		}
		for t := range part.triangles {
			t.Layers = layers
			triangles = append(triangles, t)
		}
	}
	if !b.spend(c.place, budget{triangles: len(triangles)}) {
		return solids
	}
	var err error
	solids.triangles, err = physics.NewMesh(triangles)
	if err != nil {
		b.err = fmt.Errorf("%v: %w", c.place, err)
	} else if dropped := len(triangles) - solids.triangles.Len(); dropped > 0 {
		b.flaws.noArea.add(dropped, c.place)
	}
	return solids
}

// layersOf reads a material's custom property "layers". It is solid, unless that names another of the engine's layers.
func (b *builder) layersOf(material *Shading, at place) (layers physics.Layers, liquid matter) {
	implied := physics.LayerSolid
	for _, name := range strings.Fields(strings.ToLower(strings.ReplaceAll(material.Keys["layers"], ",", " "))) {
		switch name {
		case "solid":
			layers |= physics.LayerSolid
		case "clip":
			layers |= physics.LayerClip
			implied = 0
		case "none":
			implied = 0
		case "water", "slime", "lava":
			return 0, liquidNamed(name)
		default:
			own, known := b.options.layer(name)
			layers |= own
			if !known && !b.unknownLayers[name] {
				b.unknownLayers[name] = true
				b.warn(at, "ignored the layer %.40q of the material %.40q: add it to the game's MapLayers", name, material.Name)
			}
		}
	}
	return layers | implied, undecided
}

// addHull adds a brush round some parts of a mesh. It is their very shape if that is convex, and otherwise larger.
func (b *builder) addHull(to *model, here place, parts []MeshPart, at *physics.Affine, fill matter) {
	const (
		maxTriangles = 256 // of a mesh whose faces are tried
		onFaceUnits  = 0.01
	)
	var corners []physics.Vec3
	var normals []physics.Vec3
	for i := range parts {
		for t := range parts[i].triangles {
			t = physics.Triangle{A: at.Point(t.A), B: at.Point(t.B), C: at.Point(t.C)}
			corners = append(corners, t.A, t.B, t.C)
			normals = append(normals, t.Normal().Scale(math.Copysign(1, at.Determinant())))
		}
	}
	if !b.spend(here, budget{triangles: len(normals)}) {
		return
	}
	if len(normals) > maxTriangles {
		normals = nil
	}

	var planes []physics.Plane
	for _, normal := range slices.Concat(boxNormals[:], normals) {
		known := func(p physics.Plane) bool { return p.Normal.Dist(normal) < onFaceUnits }
		if normal.IsZero() || slices.ContainsFunc(planes, known) {
			continue
		}
		plane := physics.Plane{Normal: normal, Dist: normal.Dot(corners[0])}
		for _, corner := range corners {
			plane.Dist = max(plane.Dist, normal.Dot(corner))
		}
		planes = append(planes, plane)
	}
	if err := b.addPart(to, here, planes, fill, physics.Vec3{}, collides); err != nil {
		b.warn(here, "skipped: a liquid or a trigger needs a mesh with some depth, such as a cube")
	}
}

var boxNormals = [...]physics.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}}

// cube reaches a metre each way, as Blender draws an empty. Its first face is the top.
var cube = func() *Mesh {
	var part MeshPart
	for _, normal := range slices.Backward(boxNormals[:]) {
		normal = normal.Scale(-1)
		u := physics.Vec3{X: normal.Z, Y: normal.X, Z: normal.Y}
		v := normal.Cross(u)
		first := uint32(len(part.Vertices))
		for _, corner := range []physics.Vec3{normal.Sub(u).Sub(v), normal.Add(u).Sub(v), normal.Add(u).Add(v), normal.Sub(u).Add(v)} {
			part.Vertices = append(part.Vertices, Vertex{
				Position: single(corner.Scale(UnitsPerMetre)), Normal: single(normal), Color: [4]uint8{255, 255, 255, 255},
			})
		}
		part.Indices = append(part.Indices, first, first+1, first+2, first, first+2, first+3)
	}
	part.Shading = &Shading{
		Name: "water", Color: [4]float64{0.01, 0.11, 0.16, 0.82}, Roughness: 0.12, Alpha: gltf.Blend, DoubleSided: true,
		Keys: gltf.Keys{"layers": "water"},
	}
	return &Mesh{[]MeshPart{part}, physics.Box{}.Grow(UnitsPerMetre)}
}()

// waterTop is the top of the cube alone.
var waterTop = &Mesh{[]MeshPart{{cube.Parts[0].Vertices[:4], cube.Parts[0].Indices[:6], cube.Parts[0].Shading}}, cube.Bounds}

// waterIn returns the copies that fill a box with water, and draw its surface.
func waterIn(box physics.Box, here place) []meshCopy {
	half := box.Max.Sub(box.Center()).Scale(1.0 / UnitsPerMetre)
	at := physics.Affine{X: physics.Vec3{X: half.X}, Y: physics.Vec3{Y: half.Y}, Z: physics.Vec3{Z: half.Z}, Origin: box.Center()}
	return []meshCopy{{cube, at, collides, here}, {waterTop, at, drawn, here}}
}
