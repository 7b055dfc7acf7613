package physics

import "math"

// contact is where a ray that starts outside a shape first touches it.
type contact struct {
	distance float64
	normal   Vec3
}

var (
	infinity  = math.Inf(1)
	noContact = contact{distance: infinity}
)

func (c contact) earlier(other contact) contact {
	if other.distance < c.distance {
		return other
	}
	return c
}

func nearestOnSegment(a, b, point Vec3) Vec3 {
	along := b.Sub(a)
	if along.Dot(along) == 0 {
		return a
	}
	return a.Lerp(b, min(max(point.Sub(a).Dot(along)/along.Dot(along), 0), 1))
}

// castBall finds when offset + t*dir shrinks to radius. dir may have any length.
func castBall(offset, dir Vec3, radius float64) contact {
	const minDirSquared = 1e-24
	approach := -offset.Dot(dir)
	if approach <= 0 || dir.Dot(dir) < minDirSquared {
		return noContact
	}

	// Working from the closest point keeps precision on long rays.
	closestAt := approach / dir.Dot(dir)
	closest := offset.AddScaled(dir, closestAt)
	depth := float64(radius*radius) - closest.Dot(closest)
	if depth < 0 {
		return noContact
	}

	at := max(closestAt-math.Sqrt(depth/dir.Dot(dir)), 0)
	return contact{at, offset.AddScaled(dir, at).Normalize()}
}

func castCapsule(from, dir, a, b Vec3, radius float64) contact {
	offset := from.Sub(a)
	first := castBall(offset, dir, radius)
	if a == b {
		return first
	}

	axis := b.Sub(a).Normalize()
	height := offset.Dot(axis)
	climb := dir.Dot(axis)
	if side := castBall(offset.AddScaled(axis, -height), dir.AddScaled(axis, -climb), radius); side != noContact {
		height += float64(climb * side.distance)
		if height >= 0 && height <= a.Dist(b) {
			return side
		}
	}

	return first.earlier(castBall(from.Sub(b), dir, radius))
}

// castBox also returns the axis of the face met, which is -1 for a start inside.
func castBox(from, dir Vec3, box Box) (first contact, axis int) {
	start := from.array()
	step := dir.array()
	low := box.Min.array()
	high := box.Max.array()
	leave := infinity
	axis = -1

	for i := range 3 {
		if step[i] == 0 {
			if start[i] < low[i] || start[i] > high[i] {
				return noContact, -1
			}
			continue
		}
		near := (low[i] - start[i]) / step[i]
		far := (high[i] - start[i]) / step[i]
		face := 2 * i
		if step[i] < 0 {
			near, far = far, near
			face++
		}
		if near > first.distance {
			first = contact{near, boxNormals[face]}
			axis = i
		}
		leave = min(leave, far)
	}

	if first.distance > leave {
		return noContact, -1
	}
	return first, axis
}

// castRoundedBox casts against all points within radius of a box.
func castRoundedBox(from, dir Vec3, box Box, radius float64) contact {
	first, axis := castBox(from, dir, box.Grow(radius))
	if first == noContact || radius == 0 {
		return first
	}

	if axis >= 0 {
		point := from.AddScaled(dir, first.distance)
		outside := point.Sub(box.Nearest(point)).array()
		if outside[(axis+1)%3] == 0 && outside[(axis+2)%3] == 0 {
			return first
		}
	}

	// The ray came in beside an edge, and cannot reach a face except through one.
	first = noContact
	ends := [2][3]float64{box.Min.array(), box.Max.array()}
	for along := range 3 {
		for corner := range 4 {
			a := ends[0]
			b := ends[1]
			u := (along + 1) % 3
			v := (along + 2) % 3
			a[u], a[v] = ends[corner&1][u], ends[corner>>1][v]
			b[u], b[v] = a[u], a[v]
			first = first.earlier(castCapsule(from, dir, Vec3{a[0], a[1], a[2]}, Vec3{b[0], b[1], b[2]}, radius))
		}
	}
	return first
}
