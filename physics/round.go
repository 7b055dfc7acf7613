package physics

// TraceSphere sweeps a sphere, which rounds edges and corners as a box does not. It follows the rules of [Hit].
func (w *World) TraceSphere(from, to Vec3, radius float64, layers Layers) Hit {
	s := Sweep{From: from, To: to, Box: Box{}.Grow(radius), Layers: layers}
	if !w.hasAny(layers) {
		return Hit{Fraction: 1, End: to}
	}
	c := caster{radius: radius}
	w.cast(&c, &s, false)
	return c.finish(&s)
}

func (c *caster) meetRound(b *Brush) {
	c.approach(b.layers, func(center Vec3) (Vec3, float64) {
		away := center.Sub(b.nearest(center))
		return away.Normalize(), away.Len() - c.radius
	})
}

// approach sweeps by conservative advancement: each step goes to where the solid's nearest point would be touched.
// The distance to a convex solid is convex along a line, so no step goes too far.
func (c *caster) approach(layers Layers, apart func(center Vec3) (normal Vec3, gap float64)) {
	const (
		steps            = 24
		closeEnoughUnits = 1e-4
		minClosingUnits  = 1e-9
	)
	travel := c.to.Sub(c.from)
	at := 0.0
	for step := range steps {
		normal, gap := apart(c.from.AddScaled(travel, at))
		if gap <= 0 && step == 0 {
			_, gap = apart(c.to)
			c.startInside(layers, gap <= 0)
			return
		}
		closing := 0 - normal.Dot(travel)
		if closing <= minClosingUnits {
			return
		}
		if gap <= Gap+closeEnoughUnits || step == steps-1 {
			c.hit.Fraction = at
			c.hit.Normal = normal
			c.hit.Layers = layers
			return
		}
		at += (gap - Gap) / closing
		if at >= c.hit.Fraction {
			return
		}
	}
}

// plane returns one of the planes that bound the brush: six of its bounds, and then the slanted ones.
func (b *Brush) plane(i int) Plane {
	if i >= len(boxNormals) {
		return b.slanted[i-len(boxNormals)]
	} else if i%2 == 0 {
		return Plane{boxNormals[i], boxNormals[i].Dot(b.bounds.Min)}
	}
	return Plane{boxNormals[i], boxNormals[i].Dot(b.bounds.Max)}
}

// nearest returns the point of the brush that is closest to another. It takes the planes in turn: if the answer so
// far is in front of one, the new answer lies in that plane.
func (b *Brush) nearest(point Vec3) Vec3 {
	best := b.bounds.Nearest(point)
	for i, face := range b.slanted {
		if face.height(best) <= onPlane {
			continue
		}
		onFace := point.AddScaled(face.Normal, -face.height(point))
		best = onFace
		for j := range len(boxNormals) + i {
			if other := b.plane(j); other.height(best) > onPlane {
				best = b.nearestOnEdge(onFace, face, other, j)
			}
		}
	}
	return best
}

// nearestOnEdge slides a point of a face to the edge where another plane cuts the face. It then slides the point along
// that edge until it is behind the brush's first few planes.
func (b *Brush) nearestOnEdge(onFace Vec3, face, other Plane, planes int) Vec3 {
	const parallelSineSquared = 1e-18
	along := face.Normal.Cross(other.Normal)
	if along.Dot(along) < parallelSineSquared {
		return onFace
	}
	across := along.Cross(face.Normal)
	point := onFace.AddScaled(across, -other.height(onFace)/across.Dot(other.Normal))
	for k := range planes {
		if end := b.plane(k); end.height(point) > onPlane && along.Dot(end.Normal) != 0 {
			point = point.AddScaled(along, -end.height(point)/along.Dot(end.Normal))
		}
	}
	return point
}
