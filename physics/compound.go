package physics

import (
	"fmt"
	"slices"
)

// Limits on a [Compound].
const (
	MaxCompoundParts = 16
	MaxHullPoints    = 32
)

// Compound is a rigid solid of several convex parts. It never changes, so any number of bodies may share one.
type Compound struct {
	shapes []Shape
	parts  []convex // in its own axes: the shapes, and then the hulls
	bounds Box
	// center is that of its volume, and inverseInertia is about there, for a mass of 1.
	center         Vec3
	inverseInertia tensor
}

// NewCompound returns a solid of spheres, capsules, oriented boxes and convex hulls. Each hull is the least convex solid
// that holds its points. Parts may overlap; what they share then weighs twice. There are at most [MaxCompoundParts] parts,
// and [MaxHullPoints] points in a hull.
func NewCompound(shapes []Shape, hulls ...[]Vec3) (*Compound, error) {
	if count := len(shapes) + len(hulls); count < 1 || count > MaxCompoundParts {
		return nil, fmt.Errorf("a compound has from 1 to %d parts, not %d", MaxCompoundParts, count)
	}
	c := &Compound{shapes: slices.Clone(shapes)}
	var whole massSum
	for i := range shapes {
		shape := &shapes[i]
		if err := shape.checkSolid(); err != nil {
			return nil, fmt.Errorf("shape %d of a compound: %w", i+1, err)
		}
		var part convex
		part.setShape(shape, Vec3{}, worldAxes)
		c.parts = append(c.parts, part)
		whole.add(shape.volume(), part.center, shape.inverseInertia(shape.volume(), worldAxes).inverse())
	}
	for i, points := range hulls {
		part, err := hullPart(points)
		if err != nil {
			return nil, fmt.Errorf("hull %d of a compound: %w", i+1, err)
		}
		c.parts = append(c.parts, part)
		whole.add(part.hull.mass())
	}

	c.bounds = c.parts[0].bounds()
	for i := range c.parts {
		c.bounds = c.bounds.Union(c.parts[i].bounds())
	}
	whole.finish(c)
	around := c.Bounds()
	if err := around.checkSolid(); err != nil {
		return nil, fmt.Errorf("a compound: %w", err)
	}
	return c, nil
}

func hullPart(points []Vec3) (convex, error) {
	if len(points) < 4 || len(points) > MaxHullPoints {
		return convex{}, fmt.Errorf("it needs from 4 to %d points, not %d", MaxHullPoints, len(points))
	}
	for _, point := range points {
		if !(point.Len() <= MaxBodySize) {
			return convex{}, fmt.Errorf("its point %v is not within %d units of the origin", point, MaxBodySize)
		}
	}
	h, err := hullAround(points)
	if err != nil {
		return convex{}, err
	}
	part := convex{axes: worldAxes, half: h.brush.bounds.halfSize(), hull: h}
	narrowest := infinity
	for _, f := range h.faces {
		low, high := part.span(f.Normal)
		narrowest = min(narrowest, high-low)
	}
	return part, checkAcross(narrowest, float64(2*max(part.half.X, part.half.Y, part.half.Z)))
}

// massSum adds up parts of a density of 1.
type massSum struct {
	volume  float64
	moment  Vec3
	inertia tensor // about the origin
}

func (m *massSum) add(volume float64, center Vec3, inertia tensor) {
	m.volume += volume
	m.moment = m.moment.AddScaled(center, volume)
	m.inertia = m.inertia.add(inertia, 1).add(pointInertia(center, volume), 1)
}

func (m *massSum) finish(c *Compound) {
	c.center = m.moment.Scale(1 / m.volume)
	c.inverseInertia = tensor{}.add(m.inertia, 1/m.volume).add(pointInertia(c.center, 1), -1).inverse()
}

// Bounds returns the smallest box, along its own axes, that holds it.
func (c *Compound) Bounds() Shape { return OrientedBox(c.bounds.Min, c.bounds.Max) }

// HullFaces returns the outline of each face of each hull, counter-clockwise from outside, for drawing.
func (c *Compound) HullFaces() (outlines [][]Vec3) {
	for _, part := range c.hulls() {
		for _, f := range part.hull.faces {
			outlines = append(outlines, slices.Clone(f.outline))
		}
	}
	return outlines
}

func (c *Compound) hulls() []convex { return c.parts[len(c.shapes):] }

func axesOf(angles Angles) frame { return Shape{Kind: ShapeOrientedBox}.frame(angles) }

// Distance is [Shape.Distance] for the nearest part.
func (c *Compound) Distance(origin Vec3, angles Angles, point Vec3) float64 {
	local := axesOf(angles).toLocal(point.Sub(origin))
	least := infinity
	for _, shape := range c.shapes {
		least = min(least, shape.localDistance(local))
	}
	for _, part := range c.hulls() {
		least = min(least, local.Dist(part.hull.brush.nearest(local)))
	}
	return least
}

// Cast is [Shape.Cast] for the first part that is met.
func (c *Compound) Cast(origin Vec3, angles Angles, ray Ray, radius float64) (distance float64, normal Vec3, ok bool) {
	axes := axesOf(angles)
	local := Ray{axes.toLocal(ray.From.Sub(origin)), axes.toLocal(ray.Dir), ray.Length}
	first := noContact
	for _, shape := range c.shapes {
		if distance, normal, met := shape.Cast(Vec3{}, Angles{}, local, radius); met {
			first = first.earlier(contact{distance, normal})
		}
	}
	for _, part := range c.hulls() {
		first = first.earlier(part.hull.brush.castRounded(local, radius))
	}
	if first == noContact {
		return 0, Vec3{}, false
	}
	return first.distance, axes.toWorld(first.normal), true
}

// castRounded casts against all points within a radius of a brush, by conservative advancement.
func (b *Brush) castRounded(ray Ray, radius float64) contact {
	const (
		steps            = 32
		closeEnoughUnits = 1e-5
	)
	met := contact{normal: Vec3{}.Sub(ray.Dir)}
	for range steps {
		point := ray.At(met.distance)
		away := point.Sub(b.nearest(point))
		gap := away.Len() - radius
		if gap <= closeEnoughUnits {
			break
		}
		met.normal = away.Normalize()
		closing := 0 - met.normal.Dot(ray.Dir)
		if closing <= 0 || gap > (ray.Length-met.distance)*closing {
			return noContact
		}
		met.distance += gap / closing
	}
	return met
}

// Trace is [Shape.Trace] for all the parts.
func (c *Compound) Trace(origin Vec3, angles Angles, sweep Sweep) Hit {
	hit := Hit{Fraction: 1, End: sweep.To}
	for _, shape := range c.shapes {
		hit = hit.First(shape.Trace(origin, angles, sweep))
	}
	for _, own := range c.hulls() {
		part := own.placed(origin, axesOf(angles))
		var swept caster
		swept.start(&sweep)
		swept.approach(sweep.Layers, func(center Vec3) (Vec3, float64) {
			apart := separateBoxAndHull(&convex{center: center, axes: worldAxes, half: swept.half}, &part, infinity)
			return apart.normal, apart.gap
		})
		hit = hit.First(swept.finish(&sweep))
	}
	return hit
}
