package sight

import (
	"math"

	"github.com/hindsight/hindsight/physics"
)

// A beam is a set of lines that pass through two volumes. The proof follows one of its lines to a wall, takes away
// all the lines that meet the same face, and does the same with what is left, until nothing is or a line gets through.
// It works in a frame in which the lines run along x and do not fall in y or z, so a beam is a fan in each of those.
type beam [2]fan

// maxProofRays bounds one proof.
const maxProofRays = 24

// A line flatter than grazingSlope runs along a face for long enough to deceive a trace.
const grazingSlope = 1.0 / 64

// frame turns the world's axes into a proof's.
type frame struct {
	axes  [3]int
	signs coords
}

func (f *frame) of(v vec) (c coords) {
	world := coordsOf(v)
	for i, axis := range f.axes {
		c[i] = float64(world[axis] * f.signs[i])
	}
	return c
}

func (f *frame) world(c coords) vec {
	var world coords
	for i, axis := range f.axes {
		world[axis] = c[i] * f.signs[i]
	}
	return vecOf(world)
}

func (f *frame) turn(s, turned *span) {
	for i, axis := range f.axes {
		turned.low[i], turned.high[i] = s.low[axis], s.high[axis]
		if f.signs[i] < 0 {
			turned.low[i], turned.high[i] = -s.high[axis], -s.low[axis]
		}
	}
}

type proof struct {
	frame
	scene    *Scene
	viewer   *Viewer
	from, to span
	rays     int
}

// beamsEnd reports whether every line from the viewer to a target meets a wall.
func (v *Viewer) beamsEnd(s *Scene, target *Volume) bool {
	p := proof{scene: s, viewer: v, rays: maxProofRays}
	widest := 0.0
	for axis := range 3 {
		for side, gap := range [...]float64{target.low[axis] - v.high[axis], v.low[axis] - target.high[axis]} {
			if gap > widest {
				widest = gap
				p.axes = [3]int{axis, (axis + 1) % 3, (axis + 2) % 3}
				p.signs[0] = 1 - 2*float64(side)
			}
		}
	}
	if widest < seamUnits {
		return false
	}

	for _, signs := range [...][2]float64{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
		p.signs[1], p.signs[2] = signs[0], signs[1]
		p.turn(&v.span, &p.from)
		p.turn(&target.span, &p.to)
		var b beam
		var some [2]bool
		b[0], some[0] = rising(&p.from, &p.to, 1)
		b[1], some[1] = rising(&p.from, &p.to, 2)
		if some[0] && some[1] && !p.ends(b) {
			return false
		}
	}
	return true
}

// ends reports whether all of a beam's lines meet walls.
func (p *proof) ends(whole beam) bool {
	b := &whole
	p.rays--
	if p.rays < 0 {
		return false
	}

	ray := p.between(b)
	if !(ray.fromX < ray.toX) {
		return false
	}

	var limits [4]beamLimit
	found := false
	for i := 0; i < len(p.viewer.walls) && !found; i++ {
		found = p.face(&p.viewer.walls[i], &ray, b, &limits)
	}
	if !found && !p.meet(&ray, b, &limits) {
		return false
	}

	for _, l := range limits {
		var rest beam
		if !b[l.fan].keep(l.opposite(), &rest[l.fan]) {
			continue
		}
		rest[1-l.fan] = b[1-l.fan]
		if !p.ends(rest) {
			return false
		}
		if !b[l.fan].keep(l.limit, &b[l.fan]) {
			break
		}
	}
	return true
}

// meet follows a ray through the scene, and finds the limits of a face that it meets. A trace also stops at what it
// only grazes, so each kind of wall gets its turn.
func (p *proof) meet(r *ray, b *beam, limits *[4]beamLimit) bool {
	p.viewer.Rays--
	if p.viewer.Rays < 0 {
		return false
	}

	from, to := p.world(r.at(r.fromX)), p.world(r.at(r.toX))
	meets := func(w wall) bool {
		p.viewer.remember(&w)
		return p.face(&w, r, b, limits)
	}
	for _, tier := range p.scene.tiers {
		if meets(wallOf(tier.Obstacle(from, to, physics.LayerSolid), vec{})) {
			return true
		}
	}
	if meets(p.scene.doorBetween(from, to, p.viewer.Sent)) {
		return true
	}

	// A trace misses a wall that it is leaving from just inside, as along the jamb of a door. One beside it does not.
	for axis := 1; axis < 3; axis++ {
		if r.lines[axis].slope < grazingSlope {
			var back coords
			back[axis] = -2 * physics.Gap
			if meets(p.scene.wallBetween(from.Add(p.world(back)), to.Add(p.world(back)), p.viewer.Sent)) {
				return true
			}
		}
	}
	return false
}

// ray is the part of a beam's line that lies between the two volumes.
type ray struct {
	lines      [3]line // the first gives x itself
	fromX, toX float64
	// room is the space between the volumes: beyond the side by which the ray leaves the first, and short of the side
	// by which it enters the second. Only a wall in there can block the beam.
	room span
}

func (r *ray) at(x float64) coords { return coords{x, r.lines[1].at(x), r.lines[2].at(x)} }

func (p *proof) between(b *beam) ray {
	far := math.Inf(1)
	r := ray{
		lines: [3]line{{0, 1}, b[0].middle(), b[1].middle()},
		fromX: far,
		toX:   -far,
		room:  span{coords{-far, -far, -far}, coords{far, far, far}},
	}

	var leaves, enters int
	for axis, l := range r.lines {
		if x := (p.from.high[axis] - l.height) / l.slope; x < r.fromX {
			r.fromX = x
			leaves = axis
		}
		if x := (p.to.low[axis] - l.height) / l.slope; x > r.toX {
			r.toX = x
			enters = axis
		}
	}
	r.room.low[leaves], r.room.high[enters] = p.from.high[leaves], p.to.low[enters]
	return r
}
