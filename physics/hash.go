package physics

import "math"

// Hash identifies the world's brushes, in any order. A server refuses a client whose world has another hash. Lengths
// count to a 4,096th of a unit, so a level that is made with math.Sin, whose last bit differs between CPUs, still matches.
func (w *World) Hash() (sum uint64) {
	const stepsPerUnit, stepsPerNormal = 1 << 12, 1 << 20
	for brush := range w.Brushes(^Layers(0)) {
		hash := mixInto(0, float64(brush.layers))
		hash = mixVector(hash, brush.bounds.Min.Scale(stepsPerUnit))
		hash = mixVector(hash, brush.bounds.Max.Scale(stepsPerUnit))
		for _, plane := range brush.slanted {
			hash = mixVector(hash, plane.Normal.Scale(stepsPerNormal))
			hash = mixInto(hash, plane.Dist*stepsPerUnit)
		}
		sum += hash
	}
	return sum
}

func mixVector(hash uint64, v Vec3) uint64 { return mixInto(mixInto(mixInto(hash, v.X), v.Y), v.Z) }

// mixInto takes the nearest whole number into a hash.
func mixInto(hash uint64, value float64) uint64 {
	random := NewRand(hash, uint64(int64(math.Round(value))))
	return random.Uint64()
}

// Hash identifies the compound's parts, as [World.Hash] does a world's brushes.
func (c *Compound) Hash() (hash uint64) {
	const stepsPerUnit = 1 << 12
	for _, part := range c.parts {
		hash = mixVector(hash, part.center.Scale(stepsPerUnit))
		hash = mixVector(hash, part.half.Scale(stepsPerUnit))
		hash = mixInto(hash, part.radius*stepsPerUnit)
		if part.hull == nil {
			continue
		}
		for _, corner := range part.hull.corners {
			hash += mixVector(0, corner.Scale(stepsPerUnit))
		}
	}
	return hash
}
