package physics

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Limits on a brush.
const (
	MaxBrushPlanes = 512     // planes given to NewBrush
	MaxCoordinate  = 1 << 20 // distance of a corner from the origin, on any axis
)

// onPlane is the distance within which a corner counts as lying in a plane.
const onPlane = 1e-6

const (
	// normalLengthTolerance is how far from 1 the length of a plane's normal may be.
	normalLengthTolerance = 1e-3
	// parallelCosine is the cosine above which two unit vectors count as one direction.
	parallelCosine = 1 - 1e-9
	// minCrossSquared is the least squared length of a cross product that gives a usable direction.
	minCrossSquared = 1e-6
)

// Plane bounds the half of space where Normal.Dot(p) <= Dist. Normal has length 1.
type Plane struct {
	Normal Vec3
	Dist   float64
}

func (p Plane) height(point Vec3) float64 { return p.Normal.Dot(point) - p.Dist }

// Brush is a convex solid.
type Brush struct {
	bounds  Box
	slanted []Plane // faces and bevels that bounds does not cover
	layers  Layers
}

// BoxBrush returns a brush that fills a box.
func BoxBrush(box Box, layers Layers) Brush { return Brush{bounds: box, layers: layers} }

// NewBrush returns the solid behind all of planes, with the bevels that keep a
// swept box from catching on air beside sharp corners and edges. Repeated and
// needless planes are dropped. It fails unless the planes enclose a volume.
func NewBrush(planes []Plane, layers Layers) (Brush, error) {
	if len(planes) > MaxBrushPlanes {
		return Brush{}, fmt.Errorf("brush has %d planes; the limit is %d", len(planes), MaxBrushPlanes)
	}
	for i, p := range planes {
		if !(math.Abs(p.Normal.Len()-1) < normalLengthTolerance && finite(p.Dist)) {
			return Brush{}, fmt.Errorf("plane %d needs a normal of length 1 and a finite distance", i+1)
		}
	}

	outlines := Outlines(planes)
	corners := distinctCorners(outlines)
	if len(corners) < 4 {
		return Brush{}, errNoVolume
	}

	b := Brush{bounds: Box{corners[0], corners[0]}, layers: layers}
	for _, corner := range corners {
		b.bounds = b.bounds.Union(Box{corner, corner})
	}
	if reach := b.bounds.Min.abs().upper(b.bounds.Max.abs()); !(max(reach.X, reach.Y, reach.Z) <= MaxCoordinate) {
		return Brush{}, fmt.Errorf("brush is open on one side, or reaches beyond %d units", MaxCoordinate)
	}

	for i, p := range planes {
		if outlines[i] == nil {
			continue
		}
		if !slices.ContainsFunc(corners, func(c Vec3) bool { return p.height(c) < -onPlane }) {
			return Brush{}, errNoVolume
		}
		b.addFace(p)
	}

	if len(b.slanted) > 0 {
		b.addEdgeBevels(outlines, corners)
	}
	return b, nil
}

var errNoVolume = errors.New("brush encloses no volume")

// Bounds returns the smallest box that holds b.
func (b Brush) Bounds() Box { return b.bounds }

func distinctCorners(outlines [][]Vec3) []Vec3 {
	corners := make([]Vec3, 0, 8)
	for _, outline := range outlines {
		for _, point := range outline {
			same := func(corner Vec3) bool {
				apart := corner.Sub(point)
				return apart.Dot(apart) < onPlane*onPlane
			}
			if !slices.ContainsFunc(corners, same) {
				corners = append(corners, point)
			}
		}
	}
	return corners
}

// addFace adds a bounding plane. One that faces along an axis sets the bounds, as it is more exact than the corners.
func (b *Brush) addFace(p Plane) {
	switch p.Normal {
	case Vec3{X: -1}:
		b.bounds.Min.X = -p.Dist
	case Vec3{X: 1}:
		b.bounds.Max.X = p.Dist
	case Vec3{Y: -1}:
		b.bounds.Min.Y = -p.Dist
	case Vec3{Y: 1}:
		b.bounds.Max.Y = p.Dist
	case Vec3{Z: -1}:
		b.bounds.Min.Z = -p.Dist
	case Vec3{Z: 1}:
		b.bounds.Max.Z = p.Dist
	default:
		b.slanted = append(b.slanted, p)
	}
}

// addEdgeBevels adds the planes that touch the brush along an edge and are
// parallel to an axis. With the faces and the bounds, they are all the planes
// that can separate the brush from a box.
func (b *Brush) addEdgeBevels(outlines [][]Vec3, corners []Vec3) {
	for _, outline := range outlines {
		for i, from := range outline {
			// Every edge runs once in each direction, which yields both signs.
			edge := outline[(i+1)%len(outline)].Sub(from)
			for _, axis := range unitAxes {
				if across := edge.Cross(axis); across.Dot(across) > minCrossSquared {
					b.addBevel(across.Normalize(), from, corners)
				}
			}
		}
	}
}

func (b *Brush) addBevel(normal, through Vec3, corners []Vec3) {
	const maxCutUnits = 1e-4
	if size := normal.abs(); size.X > parallelCosine || size.Y > parallelCosine || size.Z > parallelCosine {
		return // the bounds are this plane already
	}

	bevel := Plane{normal, normal.Dot(through)}
	cutsOff := func(corner Vec3) bool { return bevel.height(corner) > maxCutUnits }
	repeats := func(p Plane) bool { return p.Normal.Dot(normal) > parallelCosine }
	if slices.ContainsFunc(corners, cutsOff) || slices.ContainsFunc(b.slanted, repeats) {
		return
	}
	b.slanted = append(b.slanted, bevel)
}
