package model

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/physics"
)

// Hit is where a query met a figure.
type Hit struct {
	// Limb counts from 1: see [Model.LimbName].
	Limb     uint8
	Zone     components.ZoneName
	Distance float64
	Normal   physics.Vec3
}

// query looks for the nearest limb, relative to the entity. It poses a joint only if a limb on or beyond that could
// be nearer than the nearest so far.
type query struct {
	poser
	// A sphere is swept along the ray, which is cut short at each hit. If the ray has no direction the sphere stays
	// put, and shrinks to each limb that it touches.
	ray    physics.Ray
	radius float64
	hit    Hit
}

// Cast sweeps a sphere, or a point if the radius is 0, along a ray, and returns the first limb that it meets.
func (f *Figure) Cast(ray physics.Ray, radius float64) (Hit, bool) {
	if f.Model.reach == 0 || !touches(&ray, f.Origin, f.Model.reach+radius) {
		return Hit{}, false
	}

	var q query
	q.init(f)
	q.ray = physics.Ray{From: q.entity.toLocal(ray.From.Sub(f.Origin)), Dir: q.entity.toLocal(ray.Dir), Length: ray.Length}
	q.radius = radius
	q.search(0, len(q.joints), &q.root)
	q.hit.Normal = q.entity.vector(q.hit.Normal)
	return q.hit, q.hit.Limb != 0
}

// Nearest returns the limb that is nearest to a point, if any is within a radius. The hit has no normal.
func (f *Figure) Nearest(point physics.Vec3, radius float64) (Hit, bool) {
	return f.Cast(physics.Ray{From: point}, radius)
}

// touches reports whether a ray enters a sphere.
func touches(ray *physics.Ray, centre physics.Vec3, radius float64) bool {
	offset := centre.Sub(ray.From)
	if along := offset.Dot(ray.Dir); along > ray.Length {
		offset = offset.AddScaled(ray.Dir, -ray.Length)
	} else if along > 0 {
		offset = offset.AddScaled(ray.Dir, -along)
	}
	return offset.Dot(offset) <= radius*radius
}

func (q *query) search(first, end int, parent *Matrix) {
	var m Matrix
	for index := first; index < end; index = q.joints[index].end {
		j := &q.joints[index]
		if j.reach == 0 {
			continue
		}
		m.Origin = q.origin(index, parent)
		if !touches(&q.ray, m.Origin, j.reach+q.radius) {
			continue
		}

		q.orient(index, parent, &m)
		for _, i := range j.limbs {
			if l := &q.limbs[i]; touches(&q.ray, m.Point(l.place.Origin), l.radius+q.radius) {
				q.test(i, j, &m)
			}
		}
		q.search(index+1, j.end, &m)
	}
}

func (q *query) test(index int, j *joint, m *Matrix) {
	l := &q.limbs[index]
	shape, frame := l.on(j, m)
	from := frame.toLocal(q.ray.From.Sub(frame.Origin))
	hit := Hit{Limb: uint8(index + 1), Zone: l.zone}
	limit := &q.ray.Length
	var met bool

	if q.ray.Dir.IsZero() {
		hit.Distance = shape.Distance(physics.Vec3{}, physics.Angles{}, from)
		limit = &q.radius
		met = hit.Distance <= q.radius
	} else {
		ray := physics.Ray{From: from, Dir: frame.toLocal(q.ray.Dir), Length: q.ray.Length}
		hit.Distance, hit.Normal, met = shape.Cast(physics.Vec3{}, physics.Angles{}, ray, q.radius)
	}

	if met && (q.hit.Limb == 0 || hit.Distance < q.hit.Distance) {
		hit.Normal = frame.vector(hit.Normal)
		q.hit = hit
		*limit = hit.Distance
	}
}
