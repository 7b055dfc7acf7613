package physics

import "math"

// tensor is a symmetric matrix, by its rows.
type tensor struct{ x, y, z Vec3 }

func (t tensor) times(v Vec3) Vec3 { return Vec3{t.x.Dot(v), t.y.Dot(v), t.z.Dot(v)} }

// plus adds the outer product of a vector with itself, scaled.
func (t tensor) plus(axis Vec3, scale float64) tensor {
	v := axis.Scale(scale)
	return tensor{t.x.AddScaled(v, axis.X), t.y.AddScaled(v, axis.Y), t.z.AddScaled(v, axis.Z)}
}

// inverse returns the inverse matrix, by cofactors.
func (t tensor) inverse() tensor {
	x, y, z := t.y.Cross(t.z), t.z.Cross(t.x), t.x.Cross(t.y)
	scale := 1 / t.x.Dot(x)
	return tensor{x.Scale(scale), y.Scale(scale), z.Scale(scale)}
}

func (t tensor) add(other tensor, scale float64) tensor {
	return tensor{t.x.AddScaled(other.x, scale), t.y.AddScaled(other.y, scale), t.z.AddScaled(other.z, scale)}
}

// evenTensor scales every direction alike.
func evenTensor(scale float64) tensor { return tensor{Vec3{X: scale}, Vec3{Y: scale}, Vec3{Z: scale}} }

// turned returns in the world's axes a tensor that is given in some others.
func (t tensor) turned(axes frame) tensor {
	row := func(unit Vec3) Vec3 { return axes.toWorld(t.times(axes.toLocal(unit))) }
	return tensor{row(unitAxes[0]), row(unitAxes[1]), row(unitAxes[2])}
}

// pointInertia returns that of a mass at an offset.
func pointInertia(offset Vec3, mass float64) tensor {
	return evenTensor(float64(offset.Dot(offset)*mass)).plus(offset, -mass)
}

func (b *Body) inverseInertia(axes frame) tensor {
	if b.Compound != nil {
		return tensor{}.add(b.Compound.inverseInertia.turned(axes), 1/b.Mass)
	}
	return b.Shape.inverseInertia(b.Mass, axes)
}

func (s *Shape) volume() float64 {
	size := s.otherEnd().Sub(s.A)
	if s.Kind == ShapeOrientedBox {
		return float64(size.X * size.Y * size.Z)
	}
	return float64(math.Pi * s.Radius * s.Radius * (size.Len() + float64(s.Radius*4/3)))
}

func (s *Shape) inverseInertia(mass float64, axes frame) tensor {
	size := s.otherEnd().Sub(s.A)
	if s.Kind == ShapeOrientedBox {
		xx := float64(size.X * size.X)
		yy := float64(size.Y * size.Y)
		zz := float64(size.Z * size.Z)
		scale := 12 / mass
		return tensor{}.plus(axes.x, scale/(yy+zz)).plus(axes.y, scale/(xx+zz)).plus(axes.z, scale/(xx+yy))
	}

	// A capsule is a cylinder and the two halves of a ball, and a sphere is one with no cylinder.
	length := size.Len()
	rr := float64(s.Radius * s.Radius)
	cylinder := float64(mass*length) / (length + float64(s.Radius*4/3))
	ball := mass - cylinder
	ll := float64(length * length)
	// The moments of inertia about the capsule's axis, and about any line across it.
	along := float64(rr * (float64(cylinder*0.5) + float64(ball*0.4)))
	cylinderAcross := float64(cylinder * (float64(rr*0.25) + ll/12))
	ballAcross := float64(ball * (float64(rr*0.4) + float64(ll*0.25) + float64(length*s.Radius*0.375)))
	across := cylinderAcross + ballAcross

	return evenTensor(1/across).plus(axes.toWorld(size.Normalize()), 1/along-1/across)
}

// mass returns a hull's volume, its centre, and its inertia about there at a density of 1. It sums the tetrahedra
// between one corner and each face.
func (h *hull) mass() (volume float64, center Vec3, inertia tensor) {
	apex := h.corners[0]
	var moment Vec3
	var spread tensor // the integral of each point's outer product with itself
	for _, f := range h.faces {
		for i := 2; i < len(f.outline); i++ {
			a, b, c := f.outline[0].Sub(apex), f.outline[i-1].Sub(apex), f.outline[i].Sub(apex)
			part := a.Cross(b).Dot(c) / 6
			sum := a.Add(b).Add(c)
			volume += part
			moment = moment.AddScaled(sum, part/4)
			spread = spread.plus(a, part/20).plus(b, part/20).plus(c, part/20).plus(sum, part/20)
		}
	}
	offset := moment.Scale(1 / volume)
	spread = spread.plus(offset, -volume)
	return volume, apex.Add(offset), evenTensor(spread.x.X+spread.y.Y+spread.z.Z).add(spread, -1)
}
