package sight

import (
	"math"

	"github.com/hindsight/hindsight/physics"
)

// beamLimit is a limit on one of a beam's fans.
type beamLimit struct {
	limit
	fan int
}

// solid is a wall in a proof's frame, as far as it lies between the volumes.
type solid struct {
	span
	slanted []physics.Plane // in the world, less the offset
	frame   frame
	offset  vec
}

// chord returns how far a point can go each way along a direction and stay in a solid, and the normal at the near end.
func (s *solid) chord(point, along coords) (near, far float64, normal coords) {
	const parallel = 1e-12
	near, far = math.Inf(-1), math.Inf(1)
	side := -1
	for axis := range 3 {
		behind := s.low[axis] - point[axis]
		ahead := s.high[axis] - point[axis]
		rate := along[axis]
		if math.Abs(rate) < parallel {
			if behind > thinUnits || ahead < -thinUnits {
				far = math.Inf(-1)
			}
			continue
		} else if rate < 0 {
			behind, ahead = ahead, behind
		}
		behind /= rate
		if behind > near {
			near = behind
			side = axis
		}
		ahead /= rate
		if ahead < far {
			far = ahead
		}
	}
	if side >= 0 {
		normal[side] = -1
	}

	if len(s.slanted) == 0 {
		return near, far, normal
	}
	from := s.frame.world(point).Sub(s.offset)
	dir := s.frame.world(along)
	for _, p := range s.slanted {
		room := p.Dist + seamUnits - p.Normal.Dot(from)
		rate := p.Normal.Dot(dir)
		switch reach := room / rate; {
		case math.Abs(rate) < parallel:
			if room < -thinUnits {
				far = math.Inf(-1)
			}
		case rate > 0:
			far = min(far, reach)
		case reach > near:
			near = reach
			normal = s.frame.of(p.Normal)
		}
	}
	return near, far, normal
}

// carve clips a wall to the room between the volumes, writes that to s, and reports whether a ray may meet it.
func (p *proof) carve(s *solid, w *wall, r *ray) bool {
	s.slanted = w.Slanted()
	if len(s.slanted) > 0 {
		s.frame = p.frame
		s.offset = w.offset
	}
	p.turn(&w.span, &s.span)

	meets := true
	for axis := range 3 {
		if r.room.low[axis] > s.low[axis] {
			s.low[axis] = r.room.low[axis]
		}
		if r.room.high[axis] < s.high[axis] {
			s.high[axis] = r.room.high[axis]
		}
		l := r.lines[axis]
		meets = meets && s.low[axis] <= s.high[axis] && l.at(s.high[0]) >= s.low[axis] && l.at(s.low[0]) <= s.high[axis]
	}
	return meets
}

// pane is a rectangle about a point, which lies wholly inside walls. Of y and z, upright is the axis that the wall's
// normal points along least. A line meets the pane if it passes between the two upright sides, and stays within the
// pane's height from one of those to the other.
type pane struct {
	point, along, normal coords
	across, upright      int
	// It reaches from first to last times along.
	first, last float64
}

// maxPaneWalls bounds the walls that a pane goes through, each way.
const maxPaneWalls = 4

// flatCosine is the size below which a component of a unit normal counts as zero.
const flatCosine = 1e-9

// face finds where a ray enters a wall, and is false if it misses. It writes four limits that the ray obeys, such that
// every line of the beam that obeys them meets a wall too.
func (p *proof) face(w *wall, r *ray, b *beam, limits *[4]beamLimit) bool {
	var s solid
	if w.Brush == nil || !p.carve(&s, w, r) {
		return false
	}

	enterX, leaveX, normal := s.chord(r.at(0), coords{1, r.lines[1].slope, r.lines[2].slope})
	depth := (leaveX - enterX) / 2
	if !(depth > thinUnits) {
		return false
	}
	if min(math.Abs(normal[1]), math.Abs(normal[2])) < flatCosine {
		// The pane can lie just inside the face, and so leave no gap to the pane of the next face.
		depth = min(depth, seamUnits/16)
	}

	n := pane{point: r.at(enterX + depth), normal: normal, across: 1, upright: 2}
	if math.Abs(normal[2]) > math.Abs(normal[1]) {
		n.across = 2
		n.upright = 1
	}
	n.along[0], n.along[n.across] = normal[n.across], -normal[0]
	n.first, n.last, _ = s.chord(n.point, n.along)
	n.narrow(&b[n.across-1])
	low, high := n.heights(&b[n.upright-1])
	low, high = p.stretch(&n, s, r, low), p.stretch(&n, s, r, high)

	if n.along[0] != 0 { // the ray itself must stay level, with room to spare
		toAlong := func(height float64) float64 {
			return (height - n.point[n.upright]) / r.lines[n.upright].slope / n.along[0]
		}
		first, last := min(toAlong(low), toAlong(high)), max(toAlong(low), toAlong(high))
		if first > n.first || last < n.last {
			n.first, n.last = max(n.first, first/2), min(n.last, last/2)
		}
	}

	x0, x1 := n.end(n.first, 0), n.end(n.last, 0)
	*limits = [4]beamLimit{
		{limit{x0, n.end(n.first, n.across), 1}, n.across - 1},
		{limit{x1, n.end(n.last, n.across), -1}, n.across - 1},
		{limit{min(x0, x1), low, 1}, n.upright - 1},
		{limit{max(x0, x1), high, -1}, n.upright - 1},
	}
	return n.last-n.first > thinUnits
}

func (n *pane) end(times float64, axis int) float64 {
	return n.point[axis] + float64(times*n.along[axis])
}

// narrow makes a pane no wider than a fan.
func (n *pane) narrow(f *fan) {
	first, last := 0.0, 0.0
	for _, l := range f.corners[:f.count] {
		closing := n.along[n.across] - float64(l.slope*n.along[0])
		if closing < thinUnits {
			return
		}
		times := (l.at(n.point[0]) - n.point[n.across]) / closing
		first, last = min(first, times), max(last, times)
	}
	n.first, n.last = max(n.first, first-seamUnits), min(n.last, last+seamUnits)
}

// heights returns how low and how high a fan passes a pane.
func (n *pane) heights(f *fan) (low, high float64) {
	x0, x1 := n.end(n.first, 0), n.end(n.last, 0)
	low, high = n.point[n.upright], n.point[n.upright]
	for _, l := range f.corners[:f.count] {
		low, high = min(low, l.at(min(x0, x1))), max(high, l.at(max(x0, x1)))
	}
	return low - seamUnits, high + seamUnits
}

// stretch extends a pane towards a height, narrowing it to stay inside walls, and returns the height that it reached.
// A pane that slants away from the beam goes on into the next wall, as two such panes would leave a gap at the seam.
func (p *proof) stretch(n *pane, s solid, r *ray, goal float64) float64 {
	var towards coords
	at := n.point
	v := n.upright
	towards[v] = math.Copysign(1, goal-at[v])
	for walls := 0; ; walls++ {
		_, room, _ := s.chord(at, towards)
		end := at
		end[v] += float64(min(room-thinUnits, math.Abs(goal-at[v])) * towards[v])
		sloped := room < math.Abs(goal-at[v]) && end[v] > s.low[v]+seamUnits && end[v] < s.high[v]-seamUnits
		if sloped { // further on it would have no width
			end[v] = (at[v] + end[v]) / 2
		}

		near0, far0, _ := s.chord(at, n.along)
		near1, far1, _ := s.chord(end, n.along)
		first, last := max(n.first, near0, near1), min(n.last, far0, far1)
		if !(room > thinUnits && first <= 0 && last >= 0) {
			return at[v]
		}
		n.first = first
		n.last = last
		at = end
		arrived := math.Abs(goal-at[v]) < thinUnits
		slantsAway := !(math.Abs(n.along[0]) < flatCosine)
		if sloped || arrived || !slantsAway || walls == maxPaneWalls {
			return at[v]
		}

		beyond := vecOf(at).AddScaled(vecOf(towards), seamUnits).AddScaled(vecOf(n.normal), -2*seamUnits)
		inside := p.world(coordsOf(beyond))
		next := p.viewer.wallBetween(p.scene, inside, inside)
		if next.Brush == nil {
			return at[v]
		}
		p.carve(&s, &next, r)
	}
}
