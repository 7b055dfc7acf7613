package physics

// Affine places one set of axes in another: it says where the three unit vectors and the origin go. It may scale,
// mirror and shear.
type Affine struct{ X, Y, Z, Origin Vec3 }

// Place returns the transform that enlarges by a scale, turns by some angles, and then moves to an origin.
func Place(origin Vec3, angles Angles, scale float64) Affine {
	f := Shape{Kind: ShapeOrientedBox}.frame(angles)
	return Affine{f.x.Scale(scale), f.y.Scale(scale), f.z.Scale(scale), origin}
}

// Point transforms a point.
func (a *Affine) Point(p Vec3) Vec3 { return a.Origin.Add(a.vector(p)) }

func (a *Affine) vector(v Vec3) Vec3 { return a.X.Scale(v.X).AddScaled(a.Y, v.Y).AddScaled(a.Z, v.Z) }

// Times returns the transform that is inner and then a.
func (a *Affine) Times(inner Affine) Affine {
	return Affine{a.vector(inner.X), a.vector(inner.Y), a.vector(inner.Z), a.Point(inner.Origin)}
}

// Determinant returns the factor by which a changes volumes. It is negative if a mirrors.
func (a *Affine) Determinant() float64 { return a.X.Cross(a.Y).Dot(a.Z) }

// Box returns the smallest box that holds a transformed box.
func (a *Affine) Box(b Box) Box {
	center := a.Point(b.Center())
	half := a.reach(b.halfSize())
	return Box{center.Sub(half), center.Add(half)}
}

// reach returns the half size of the box that holds a transformed box of some half size.
func (a *Affine) reach(half Vec3) Vec3 { return frame{a.X.abs(), a.Y.abs(), a.Z.abs()}.toWorld(half) }

func (a *Affine) inverse() Affine {
	k := 1 / a.Determinant()
	rows := frame{a.Y.Cross(a.Z).Scale(k), a.Z.Cross(a.X).Scale(k), a.X.Cross(a.Y).Scale(k)}
	return Affine{rows.toLocal(unitAxes[0]), rows.toLocal(unitAxes[1]), rows.toLocal(unitAxes[2]), rows.toLocal(a.Origin.Scale(-1))}
}
