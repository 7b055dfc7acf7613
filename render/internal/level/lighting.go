package level

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
	"github.com/hindsight/hindsight/render/internal/assets"
)

// Limits on the lights of a bake.
const (
	maxLamps       = 4096 // in a level
	maxNearbyLamps = 24   // on one spot
)

// lamp is a point of light. Its colour, like all light until it is stored, is linear.
type lamp struct {
	at    physics.Vec3
	color mgl32.Vec3
	reach float64
}

// skyPlane tells sky brushes from the others, which traces do not.
type skyPlane struct{ x, y, z, distance int }

func planeOf(point, normal physics.Vec3) skyPlane {
	round := func(x float64) int { return int(math.Round(x)) }
	return skyPlane{round(16 * normal.X), round(16 * normal.Y), round(16 * normal.Z), round(point.Dot(normal))}
}

// lighting answers how much light falls on a spot.
type lighting struct {
	world                      *physics.World // nil for no shadows
	sun                        physics.Vec3
	sunlight, skylight, indoor mgl32.Vec3
	lamps                      []lamp
	openings                   map[skyPlane]physics.Box
}

func vec(v mgl32.Vec3) physics.Vec3 {
	return physics.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}

func linear(c mgl32.Vec3) mgl32.Vec3 { return mgl32.Vec3{c[0] * c[0], c[1] * c[1], c[2] * c[2]} }

// stored turns linear light into half of its display value. Bright light rolls off.
func stored(c mgl32.Vec3) mgl32.Vec3 {
	c = c.Mul(1 / (1 + 0.2*max(c[0], c[1], c[2])))
	for i, x := range c {
		c[i] = float32(math.Sqrt(float64(max(0, x)))) / 2
	}
	return c
}

func newLighting(m *maps.Map, sky Sky, pieces []*piece) *lighting {
	const (
		lampGain          = 1.8
		reachPerIntensity = 1.35
		maxReachUnits     = 4096
	)
	l := &lighting{
		world:    m.Collision,
		sun:      sky.Sun,
		sunlight: linear(sky.Sunlight).Mul(3),
		skylight: linear(sky.Ambient).Mul(1.25),
		indoor:   mgl32.Vec3{0.13, 0.135, 0.17},
		openings: map[skyPlane]physics.Box{},
	}
	if len(m.Lights) == 0 {
		l.indoor = l.indoor.Mul(3) // a map that was never lit must still be playable
	}

	for _, light := range m.Lights[:min(len(m.Lights), maxLamps)] {
		color := mgl32.Vec3{float32(light.Color.X), float32(light.Color.Y), float32(light.Color.Z)}
		if light.Intensity > 0 {
			reach := min(reachPerIntensity*light.Intensity, maxReachUnits)
			l.lamps = append(l.lamps, lamp{light.Origin, linear(color).Mul(lampGain), reach})
		}
	}

	for _, p := range pieces {
		if p.material.Blend == assets.Sky {
			low, high := bounds(p.vertices, p.indices)
			key := planeOf(vec(p.vertices[0].Position), vec(p.vertices[0].Normal))
			box := physics.Box{Min: vec(low), Max: vec(high)}.Grow(1)
			if known, ok := l.openings[key]; ok {
				box = box.Union(known)
			}
			l.openings[key] = box
		} else if p.flat && p.model == 0 && p.material.emits != (mgl32.Vec3{}) {
			l.addGlow(p)
		}
	}
	return l
}

// addGlow spreads lamps over a glowing face.
func (l *lighting) addGlow(p *piece) {
	const (
		apart           = 96 // units between lamps
		mostOnASide     = 12
		leastGirthUnits = 8 // of the part of the face that one lamp stands for
	)
	c := newChart(p)
	size := c.high.Sub(c.low)
	across := min(1+int(size[0]/apart), mostOnASide)
	down := min(1+int(size[1]/apart), mostOnASide)
	girth := math.Sqrt(float64(size[0]*size[1]) / float64(across*down))

	for i := 0; i < across*down && len(l.lamps) < maxLamps && girth >= leastGirthUnits; i++ {
		x, y := (float32(i%across)+0.5)/float32(across), (float32(i/across)+0.5)/float32(down)
		at := c.point(c.low[0]+x*size[0], c.low[1]+y*size[1])
		if !l.buried(at) {
			l.lamps = append(l.lamps, lamp{
				at:    at.AddScaled(c.normal, 8+min(girth, apart)/6),
				color: p.material.emits.Mul(float32(min(0.6+girth/60, 1.4))),
				reach: 80 + 2*min(girth, apart),
			})
		}
	}
}

// near returns the lamps that reach a box, strongest first if there are over limit.
func near(lamps []lamp, box physics.Box, limit int) []lamp {
	gap := func(l lamp) float64 { return box.Nearest(l.at).Dist(l.at) / l.reach }
	var found []lamp
	for _, l := range lamps {
		if gap(l) < 1 {
			found = append(found, l)
		}
	}
	if len(found) > limit {
		slices.SortStableFunc(found, func(a, b lamp) int { return cmp.Compare(gap(a), gap(b)) })
		found = found[:limit]
	}
	return found
}

func (l *lighting) trace(from, to physics.Vec3) physics.Hit {
	return l.world.Trace(physics.Sweep{From: from, To: to, Layers: physics.LayerSolid})
}

func (l *lighting) buried(at physics.Vec3) bool { return l.trace(at, at).StartSolid }

// open reports whether a ray ended in the air or on the sky.
func (l *lighting) open(hit *physics.Hit) bool {
	if hit.Fraction == 1 {
		return true
	}
	box, ok := l.openings[planeOf(hit.End.AddScaled(hit.Normal, -physics.Gap), hit.Normal)]
	return ok && box.Contains(hit.End)
}

// direct returns the light of the sun and some lamps.
func (l *lighting) direct(at, normal physics.Vec3, lamps []lamp) (sum mgl32.Vec3) {
	const (
		sunDistanceUnits = 16384
		leastShare       = 0.04 // of a lamp's reach that must be left, for its light to be worth a trace
		fittingUnits     = 4
	)
	if facing := normal.Dot(l.sun); facing > 0 {
		if hit := l.trace(at, at.AddScaled(l.sun, sunDistanceUnits)); l.open(&hit) {
			sum = l.sunlight.Mul(float32(facing))
		}
	}

	for i := range lamps {
		lamp := &lamps[i]
		to := lamp.at.Sub(at)
		distance := to.Len()
		left := 1 - distance/lamp.reach
		facing := normal.Dot(to) / max(distance, 1)
		if left < leastShare || facing <= 0 {
			continue
		}
		// Stopping short lets a lamp that is set into its fitting shine.
		if l.trace(at, lamp.at.AddScaled(to, -fittingUnits/max(distance, fittingUnits))).Fraction == 1 {
			sum = sum.Add(lamp.color.Mul(float32(left * left * (0.35 + 0.65*facing))))
		}
	}
	return sum
}

// fan returns directions about a normal, denser towards it.
func fan(normal physics.Vec3, n int) []physics.Vec3 {
	_, x, y := physics.AnglesOf(normal).Axes()
	rays := make([]physics.Vec3, n)
	for i := range rays {
		const goldenAngle = 2.399963
		out := (float64(i) + 0.5) / float64(n)
		sin, cos := math.Sincos(goldenAngle * float64(i))
		rays[i] = normal.Scale(math.Sqrt(1-out)).AddScaled(x, cos*math.Sqrt(out)).AddScaled(y, sin*math.Sqrt(out))
	}
	return rays
}

// ambient returns the light of the sky and, in place of bounces, of the room.
func (l *lighting) ambient(at physics.Vec3, rays []physics.Vec3) (sum mgl32.Vec3) {
	const reach = 1024
	for _, ray := range rays {
		hit := l.trace(at, at.AddScaled(ray, reach))
		if l.open(&hit) {
			sum = sum.Add(l.indoor).Add(l.skylight.Mul(float32(0.7 + 0.3*ray.Z)))
		} else {
			sum = sum.Add(l.indoor.Mul(float32(0.6 + min(4*hit.Fraction, 0.7))))
		}
	}
	return sum.Mul(1 / float32(len(rays)))
}

// openness is 1 on a bare plane, and less in corners.
func (l *lighting) openness(at physics.Vec3, feelers *[4]physics.Vec3) float32 {
	open := 1.0
	for _, feeler := range feelers {
		if hit := l.trace(at, at.Add(feeler)); !l.open(&hit) {
			open *= 1 - 0.5*(1-hit.Fraction)*(1-hit.Fraction)
		}
	}
	return float32(open)
}
