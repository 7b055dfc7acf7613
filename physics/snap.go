package physics

import "math"

// Snap rounds origin to the nearest multiple of step at which hull is clear of
// layers. It looks one step around the nearest multiple, and returns that one
// if none is clear. Keep step well below [Gap].
func Snap(origin Vec3, step float64, hull Box, layers Layers, t Tracer) Vec3 {
	if !(step > 0) {
		return origin
	}

	// Adding 0 turns a negative zero into the zero that a decoder would produce.
	cell := Vec3{math.Round(origin.X/step) + 0, math.Round(origin.Y/step) + 0, math.Round(origin.Z/step) + 0}
	best := cell.Scale(step)
	bestDistance := infinity
	if fits(best, hull, layers, t) {
		return best
	}

	const neighbours = 3 * 3 * 3
	for i := range neighbours {
		offset := Vec3{float64(i%3 - 1), float64(i/3%3 - 1), float64(i/9 - 1)}
		spot := cell.Add(offset).Scale(step)
		if distance := spot.Dist(origin); distance < bestDistance && fits(spot, hull, layers, t) {
			best = spot
			bestDistance = distance
		}
	}
	return best
}
