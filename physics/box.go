package physics

// Box is an axis-aligned box that includes its faces.
type Box struct{ Min, Max Vec3 }

// Translate returns b moved by an offset.
func (b Box) Translate(by Vec3) Box { return Box{b.Min.Add(by), b.Max.Add(by)} }

// Union returns the smallest box that holds both b and other.
func (b Box) Union(other Box) Box { return Box{b.Min.lower(other.Min), b.Max.upper(other.Max)} }

// Grow returns b with every face moved outwards.
func (b Box) Grow(by float64) Box {
	margin := Vec3{by, by, by}
	return Box{b.Min.Sub(margin), b.Max.Add(margin)}
}

// Overlaps reports whether the boxes share a point.
func (b Box) Overlaps(other Box) bool { return overlap(&b, &other) }

// overlap takes pointers because copying the boxes would be most of a trace's time.
func overlap(b, other *Box) bool {
	return b.Min.X <= other.Max.X && b.Max.X >= other.Min.X &&
		b.Min.Y <= other.Max.Y && b.Max.Y >= other.Min.Y &&
		b.Min.Z <= other.Max.Z && b.Max.Z >= other.Min.Z
}

// Contains reports whether point is in b.
func (b Box) Contains(point Vec3) bool { return b.Overlaps(Box{point, point}) }

// Center returns the middle of b.
func (b Box) Center() Vec3 { return b.Min.Add(b.Max).Scale(0.5) }

// Nearest returns the point of b that is closest to point.
func (b Box) Nearest(point Vec3) Vec3 { return point.upper(b.Min).lower(b.Max) }

func (b Box) halfSize() Vec3 { return b.Max.Sub(b.Min).Scale(0.5) }

// Ray is a line of limited length. Dir must have length 1.
type Ray struct {
	From, Dir Vec3
	Length    float64
}

// At returns the point at a distance along r.
func (r Ray) At(distance float64) Vec3 { return r.From.AddScaled(r.Dir, distance) }

// End returns the last point of r.
func (r Ray) End() Vec3 { return r.At(r.Length) }

// Bounds returns the smallest box that holds r.
func (r Ray) Bounds() Box {
	end := r.End()
	return Box{r.From.lower(end), r.From.upper(end)}
}

// RayThrough returns the ray of some length that starts at one point and passes through another.
func RayThrough(from, through Vec3, length float64) Ray {
	return Ray{from, through.Sub(from).Normalize(), length}
}
