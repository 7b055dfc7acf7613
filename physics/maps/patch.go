package maps

import (
	"math"

	"github.com/hindsight/hindsight/physics"
)

const (
	curveTolerance = 2   // how far flat pieces may stray from a curve
	maxCurvePieces = 8   // for each three control points
	patchThickness = 0.5 // of the solid behind a patch
)

// patch is a grid of points, row by row: first the control points of quadratic
// Bézier curves, and after flattening, points on the surface.
type patch struct {
	material
	place         place
	lightmap      int // one more than an index into Map.Lightmaps
	width, height int
	points        []patchPoint
}

type patchPoint struct{ position, uv, lightUV, color physics.Vec3 }

func (p patchPoint) lerp(to patchPoint, t float64) patchPoint {
	return patchPoint{
		position: p.position.Lerp(to.position, t),
		uv:       p.uv.Lerp(to.uv, t),
		lightUV:  p.lightUV.Lerp(to.lightUV, t),
		color:    p.color.Lerp(to.color, t),
	}
}

func (p *patch) wellFormed() bool {
	for _, point := range p.points {
		if !(point.position.Len() <= physics.MaxCoordinate) {
			return false
		}
	}
	return p.width >= 3 && p.height >= 3 && p.width%2 == 1 && p.height%2 == 1
}

// flatten returns the points on the surface. Drawing and collision share them.
func (p *patch) flatten() *patch { return p.flattenRows().flattenRows() }

// flattenRows evaluates each row's curves and returns them as columns.
func (p *patch) flattenRows() *patch {
	flat := *p
	flat.points = nil
	for x := 0; x+2 < p.width; x += 2 {
		bulge := 0.0
		for y := range p.height {
			c := p.points[y*p.width+x:]
			bulge = max(bulge, c[1].position.Dist(c[0].position.Lerp(c[2].position, 0.5)))
		}

		// The curve strays half as far as its control point, and n pieces stray n² times less.
		pieces := min(int(math.Sqrt(bulge/(2*curveTolerance)))+1, maxCurvePieces)
		for i := min(x, 1); i <= pieces; i++ {
			t := float64(i) / float64(pieces)
			for y := range p.height {
				c := p.points[y*p.width+x:]
				flat.points = append(flat.points, c[0].lerp(c[1], t).lerp(c[1].lerp(c[2], t), t))
			}
		}
	}

	flat.width, flat.height = p.height, len(flat.points)/p.height
	return &flat
}

// cells calls visit with the corners of each cell, counter-clockwise from the front.
func (p *patch) cells(visit func(corners [4]int)) {
	for y := range p.height - 1 {
		for x := range p.width - 1 {
			at := y*p.width + x
			visit([4]int{at, at + 1, at + p.width + 1, at + p.width})
		}
	}
}

// areaNormal is perpendicular to a triangle, and twice as long as its area.
func areaNormal(a, b, c physics.Vec3) physics.Vec3 { return b.Sub(a).Cross(c.Sub(a)) }

const leastArea = 1e-3

func (p *patch) mesh() mesh {
	m := mesh{material: p.material, lightmap: p.lightmap - 1}
	// Summing by position also smooths the seam of a cylinder and the tip of a cone.
	normals := make(map[physics.Vec3]physics.Vec3, len(p.points))
	p.cells(func(c [4]int) {
		for _, t := range [2][3]int{{c[0], c[1], c[2]}, {c[0], c[2], c[3]}} {
			normal := areaNormal(p.points[t[0]].position, p.points[t[1]].position, p.points[t[2]].position)
			if normal.Len() < leastArea {
				continue
			}
			for _, corner := range t {
				at := p.points[corner].position
				normals[at] = normals[at].Add(normal)
				m.indices = append(m.indices, uint32(corner))
			}
		}
	})

	for _, point := range p.points {
		m.vertices = append(m.vertices, Vertex{
			Position: single(point.position),
			Normal:   single(normals[point.position].Normalize()),
			UV:       [2]float32{float32(point.uv.X), float32(point.uv.Y)},
			LightUV:  [2]float32{float32(point.lightUV.X), float32(point.lightUV.Y)},
			Color:    [4]uint8{uint8(point.color.X), uint8(point.color.Y), uint8(point.color.Z), 255},
		})
	}
	return m
}

// slabs calls visit with the planes of a thin solid behind each flat piece.
func (p *patch) slabs(visit func([]physics.Plane)) {
	planes := make([]physics.Plane, 0, 6)
	slab := func(corners ...physics.Vec3) {
		normal := areaNormal(corners[0], corners[1], corners[2])
		if normal.Len() < leastArea {
			return
		}
		normal = normal.Normalize()
		front := normal.Dot(corners[0])
		planes = append(planes[:0],
			physics.Plane{Normal: normal, Dist: front},
			physics.Plane{Normal: normal.Scale(-1), Dist: patchThickness - front})
		for i, from := range corners {
			outwards := corners[(i+1)%len(corners)].Sub(from).Cross(normal).Normalize()
			planes = append(planes, physics.Plane{Normal: outwards, Dist: outwards.Dot(from)})
		}
		visit(planes)
	}

	p.cells(func(at [4]int) {
		a := p.points[at[0]].position
		b := p.points[at[1]].position
		c := p.points[at[2]].position
		d := p.points[at[3]].position
		if flatAndConvex(a, b, c, d) {
			slab(a, b, c, d)
		} else {
			slab(a, b, c)
			slab(a, c, d)
		}
	})
}

func flatAndConvex(a, b, c, d physics.Vec3) bool {
	const flatUnits = 0.01
	first := areaNormal(a, b, c)
	normal := first.Normalize()
	flat := math.Abs(normal.Dot(d.Sub(a))) < flatUnits
	leastCorner := min(first.Len(), areaNormal(b, c, d).Dot(normal), areaNormal(c, d, a).Dot(normal), areaNormal(d, a, b).Dot(normal))
	return flat && leastCorner >= leastArea
}
