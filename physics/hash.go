package physics

import "math"

const stepsPerUnit, stepsPerNormal = 1 << 12, 1 << 20

// Hash identifies all that is in the world, in any order. A server refuses a client whose world has another hash. Lengths
// count to a 4,096th of a unit, so a level that is made with math.Sin, whose last bit differs between CPUs, still matches.
func (w *World) Hash() (sum uint64) {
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
	for placed := range w.Meshes() {
		hash := mixVector(placed.Mesh.hash, placed.At.Origin.Scale(stepsPerUnit))
		for _, axis := range [...]Vec3{placed.At.X, placed.At.Y, placed.At.Z} {
			hash = mixVector(hash, axis.Scale(stepsPerNormal))
		}
		sum += hash
	}
	if terrain := w.Terrain(); terrain != nil {
		sum += terrain.hash()
	}
	return sum
}

func (t *Triangle) hash() uint64 {
	hash := mixInto(0, float64(t.Layers))
	for _, corner := range [...]Vec3{t.A, t.B, t.C} {
		hash = mixVector(hash, corner.Scale(stepsPerUnit))
	}
	return hash
}

func (t *Terrain) hash() uint64 {
	hash := mixVector(uint64(t.layers), t.origin.Scale(stepsPerUnit))
	hash = mixVector(hash, Vec3{float64(t.columns), float64(t.rows), float64(t.cellUnits * stepsPerUnit)})
	for _, height := range t.heights {
		hash = mixInto(hash, float64(height)*stepsPerUnit)
	}
	for _, bits := range t.holes {
		hash = mixInto(hash^bits, 0)
	}
	return hash
}

func mixVector(hash uint64, v Vec3) uint64 { return mixInto(mixInto(mixInto(hash, v.X), v.Y), v.Z) }

// mixInto takes the nearest whole number into a hash.
func mixInto(hash uint64, value float64) uint64 {
	random := NewRand(hash, uint64(int64(math.Round(value))))
	return random.Uint64()
}

// Hash identifies the compound's parts, as [World.Hash] does a world's brushes.
func (c *Compound) Hash() (hash uint64) {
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
