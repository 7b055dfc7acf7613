package pattern

import "math"

// Sprites returns the layers that billboards use: glow, disc, ring, smoke, star
// and scorch. Alpha is the shape, and red a core that burns white.
func Sprites(side int) [][]byte {
	shapes := []func(u, v, r float64) (shape, core float64){
		func(_, _, r float64) (float64, float64) { return math.Pow(step(1, 0, r), 1.6), step(0.42, 0, r) },
		func(_, _, r float64) (float64, float64) { return step(0.98, 0.92, r), 0 },
		func(_, _, r float64) (float64, float64) { return step(0.98, 0.9, r) * step(0.66, 0.88, r), 0 },
		func(u, v, r float64) (float64, float64) {
			return step(1, 0.15, r) * step(0.1+0.35*r, 0.7, cloud(u, v, 4, 3)), 0
		},
		func(u, v, r float64) (float64, float64) {
			rays := math.Pow(math.Abs(math.Cos(3*math.Atan2(v-0.5, u-0.5))), 8)
			return step(0.5+0.5*rays, 0, r), step(0.3, 0, r)
		},
		func(u, v, r float64) (float64, float64) {
			streaks := noise(math.Atan2(v-0.5, u-0.5)/(2*math.Pi), 0, 32, 1, 5)
			return step(0.72+0.28*streaks, 0.2, r) * mix(1, 1.5*cloud(u, v, 8, 2), r), 0
		},
	}
	layers := make([][]byte, len(shapes))
	for i, shape := range shapes {
		layers[i] = paint(side, func(u, v float64) (r, g, b, a float64) {
			a, r = shape(u, v, 2*math.Hypot(u-0.5, v-0.5))
			return r, 0, 0, a
		})
	}
	return layers
}
