package sight

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/physics"
)

// Proofs need solids. So each large, flat, opaque face of a mesh becomes a thin slab, if it is upright or level. Curved and
// tilted faces hide nothing.

const (
	slabUnits = 1.0 / 16
	// maxSlabs bounds the time that a level takes to prepare. The largest faces are kept.
	maxSlabs = 8192
	// leastFaceArea is in square units.
	leastFaceArea = 24 * 24
	// maxFaceCorners bounds the triangles that join into one face.
	maxFaceCorners = 12
	// squareSine is how far a face may be from upright or level.
	squareSine = 1e-5
)

// polygon is flat and convex, and runs counter-clockwise from its front.
type polygon []vec

// areaNormal is twice as long as the area.
func (p polygon) areaNormal() (sum vec) {
	for i := 2; i < len(p); i++ {
		sum = sum.Add(p[i-1].Sub(p[0]).Cross(p[i].Sub(p[0])))
	}
	return sum
}

func meshSlabs(level *physics.World) (slabs []physics.Brush) {
	var faces []polygon
	joined := map[*physics.Mesh][]polygon{}
	var placed polygon
	for copied := range level.Meshes() {
		if _, known := joined[copied.Mesh]; !known {
			joined[copied.Mesh] = facesOf(copied.Mesh)
		}
		for _, face := range joined[copied.Mesh] {
			placed = placed[:0]
			for _, corner := range face {
				placed = append(placed, copied.At.Point(corner))
			}
			if copied.At.Determinant() < 0 {
				slices.Reverse(placed)
			}
			normal := placed.areaNormal()
			tilt := math.Abs(normal.Normalize().Z)
			if normal.Len() >= 2*leastFaceArea && (tilt < squareSine || tilt > 1-squareSine*squareSine) {
				faces = append(faces, slices.Clone(placed))
			}
		}
	}
	slices.SortStableFunc(faces, func(a, b polygon) int { return cmp.Compare(b.areaNormal().Len(), a.areaNormal().Len()) })
	for _, face := range faces[:min(len(faces), maxSlabs)] {
		if slab, err := face.slab(); err == nil { // one that is too thin to be a brush hides nothing
			slabs = append(slabs, slab)
		}
	}
	return slabs
}

// facesOf joins a mesh's opaque triangles into convex faces.
func facesOf(mesh *physics.Mesh) (faces []polygon) {
	type edge struct{ from, to vec }
	var triangles []physics.Triangle
	for t := range mesh.Triangles() {
		if t.Layers&physics.LayerSolid != 0 && t.Layers&physics.LayerSeeThrough == 0 {
			triangles = append(triangles, t)
		}
	}
	const maxTriangles = 1 << 17
	slices.SortStableFunc(triangles, func(a, b physics.Triangle) int { return cmp.Compare(b.Area(), a.Area()) })
	triangles = triangles[:min(len(triangles), maxTriangles)]
	// apexes has the third corner of each triangle that is not yet part of a face, by each of its edges.
	apexes := make(map[edge]vec, 3*len(triangles))
	for _, t := range triangles {
		apexes[edge{t.A, t.B}], apexes[edge{t.B, t.C}], apexes[edge{t.C, t.A}] = t.C, t.A, t.B
	}
	take := func(a, b, c vec) {
		for _, e := range [...]edge{{a, b}, {b, c}, {c, a}} {
			delete(apexes, e)
		}
	}

	for _, t := range triangles {
		if _, free := apexes[edge{t.A, t.B}]; !free {
			continue
		}
		take(t.A, t.B, t.C)
		face := polygon{t.A, t.B, t.C}
		for i := 0; i < len(face) && len(face) < maxFaceCorners; {
			from, to := face[i], face[(i+1)%len(face)]
			if apex, free := apexes[edge{to, from}]; free && face.staysConvex(i, apex, t.Normal()) {
				take(to, from, apex)
				face = slices.Insert(face, i+1, apex)
			} else {
				i++
			}
		}
		faces = append(faces, face)
	}
	return faces
}

// staysConvex reports whether a corner can be added after the one at an index.
func (p polygon) staysConvex(index int, apex, normal vec) bool {
	const flatUnits = 1e-3
	for i, from := range p {
		along := p[(i+1)%len(p)].Sub(from).Normalize()
		inside := along.Cross(apex.Sub(from)).Dot(normal) > -flatUnits
		if inside == (i == index) {
			return false
		}
	}
	return math.Abs(apex.Sub(p[0]).Dot(normal)) < flatUnits
}

func (p polygon) slab() (physics.Brush, error) {
	normal := squared(p.areaNormal().Normalize())
	planes := []physics.Plane{{Normal: normal, Dist: normal.Dot(p[0])}, {Normal: vec{}.Sub(normal), Dist: slabUnits - normal.Dot(p[0])}}
	for i, from := range p {
		outwards := squared(p[(i+1)%len(p)].Sub(from).Cross(normal).Normalize())
		planes = append(planes, physics.Plane{Normal: outwards, Dist: outwards.Dot(from)})
	}
	return physics.NewBrush(planes, physics.LayerSolid)
}

// squared drops the noise from a direction that runs along an axis, as boxes prove the most.
func squared(direction vec) vec {
	c := coordsOf(direction)
	for axis := range c {
		if math.Abs(c[axis]) < squareSine {
			c[axis] = 0
		}
	}
	return vecOf(c).Normalize()
}
