package physics

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Solver steps rigid bodies. It holds only scratch space, and the corners of the brushes that bodies have come near,
// so once that has grown a step does not allocate. The zero Solver is ready for one goroutine to use.
//
// Bodies that touch are solved together, and apart from all others. So a step of some of a scene's bodies, in the same
// order, gives them the same bits as a step of all, as long as they touch none that were left out.
type Solver struct {
	// Gravity is downwards, in units a second squared.
	Gravity float64

	seconds float64
	level   *World
	ground  solid
	solids  []solid // the bodies, and then the obstacles
	sweep   []extent
	pairs   []uint64 // of solids whose bounds overlap, each way round, in order
	brushes []*Brush
	hulls   map[*Brush]*hull
	hullsOf *World
	clipper clipper
	island  island
}

// solid is a body or an obstacle during a step.
type solid struct {
	// spin is in radians a second, about the center.
	velocity, spin Vec3
	inverseMass    float64
	inverseInertia tensor
	falls          float64 // 1 for a body and 0 for an obstacle
	convex
	body     *Body
	obstacle *Obstacle
	bounds   Box     // of all that it can reach in the step
	swing    float64 // how far its turning can move its surface in the step
	// firstPair is where its pairs start.
	firstPair int32
	state     solidState
	progress
}

type solidState uint8

const (
	dormant solidState = iota // asleep, or an obstacle that stands still
	astir
	queued   // in the island being gathered
	finished // all its contacts are known
	refused
)

type extent struct {
	low   float64
	solid int32
}

// contactMargin is how far apart two solids at rest can be and still get a contact.
const contactMargin = 0.5

// Step moves bodies through a span of at most a tenth of a second, among obstacles and the solid brushes of a level,
// which may be nil. A body that fails [Body.Check] is left out, and the error of the first is returned.
func (s *Solver) Step(bodies []Body, obstacles []Obstacle, level *World, seconds float64) (err error) {
	if !(seconds > 0 && seconds <= 0.1) || !finite(s.Gravity) {
		return fmt.Errorf("a step must be of over 0 and at most 0.1 seconds, under a finite gravity, not of %v under %v", seconds, s.Gravity)
	}
	s.seconds = seconds
	s.level = level
	if s.hulls == nil || s.hullsOf != level {
		s.hulls = map[*Brush]*hull{}
		s.hullsOf = level
	}
	count := len(bodies) + len(obstacles)
	s.solids = slices.Grow(s.solids[:0], count)[:count]
	s.sweep = s.sweep[:0]
	for i := range s.solids {
		d := &s.solids[i]
		*d = (solid{})
		if i >= len(bodies) {
			s.setObstacle(d, &obstacles[i-len(bodies)])
		} else if refusal := bodies[i].Check(); refusal == nil {
			s.setBody(d, &bodies[i])
		} else {
			d.state, err = refused, cmp.Or(err, refusal)
		}
		if d.state != refused {
			s.sweep = append(s.sweep, extent{d.bounds.Min.X, int32(i)})
		}
	}
	s.findPairs()
	for i := range obstacles {
		s.stir(int32(len(bodies) + i))
	}
	for i := range bodies {
		if s.solids[i].state == astir {
			s.gather(int32(i))
			s.island.step(s.Gravity, seconds, level)
		}
	}
	return err
}

func (s *Solver) setBody(d *solid, b *Body) {
	d.setShape(&b.Shape, b.Origin, b.Rotation.Normalize().frame())
	d.body = b
	d.inverseMass = 1 / b.Mass
	d.falls = 1
	mostSpin := float64(MaxBodySpin)
	if b.Shape.Kind == ShapeSphere {
		mostSpin *= 8
	}
	d.velocity, d.spin = shorten(b.Velocity, MaxBodySpeed), shorten(b.Spin, mostSpin).Scale(radiansPerDegree)
	if !b.Asleep || !b.Velocity.IsZero() || !b.Spin.IsZero() {
		d.state = astir
	}
	s.bound(d, d.convex.bounds(), d.half.Len())
}

func shorten(v Vec3, most float64) Vec3 {
	if v.Dot(v) > most*most {
		return v.Scale(most / v.Len())
	}
	return v
}

func (s *Solver) setObstacle(d *solid, o *Obstacle) {
	shape := o.Shape
	if o.Brushes != nil {
		shape = OrientedBox(o.Brushes.bounds.Min, o.Brushes.bounds.Max)
	}
	d.setShape(&shape, o.Origin, o.Rotation.frame())
	d.obstacle, d.spin = o, o.Spin.Scale(radiansPerDegree)
	d.velocity = o.Velocity.Add(d.spin.Cross(d.center.Sub(o.Origin)))
	if !d.velocity.IsZero() || !d.spin.IsZero() {
		d.state = astir
	}
	s.bound(d, d.convex.bounds(), d.half.Len())
	if shape.Kind == ShapeNone || !finite(d.bounds.Min.Dot(d.bounds.Max)) {
		d.state = refused
	}
}

func (s *Solver) bound(d *solid, now Box, reach float64) {
	d.swing = float64(d.spin.Len() * reach * s.seconds)
	// A bounce can send it back the way that it came.
	d.bounds = now.Grow(float64(d.velocity.Len()*s.seconds) + d.swing + s.margin())
}

func (s *Solver) margin() float64 {
	return contactMargin + float64(math.Abs(s.Gravity)*s.seconds*s.seconds)
}

// findPairs sweeps along X.
func (s *Solver) findPairs() {
	slices.SortFunc(s.sweep, func(a, b extent) int { return cmp.Compare(a.low, b.low) })
	s.pairs = s.pairs[:0]
	for i, first := range s.sweep {
		a := &s.solids[first.solid]
		for _, second := range s.sweep[i+1:] {
			if second.low > a.bounds.Max.X {
				break
			}
			if b := &s.solids[second.solid]; overlap(&a.bounds, &b.bounds) && (a.body != nil || b.body != nil) {
				s.pairs = append(s.pairs, uint64(first.solid)<<32|uint64(second.solid), uint64(second.solid)<<32|uint64(first.solid))
			}
		}
	}
	slices.Sort(s.pairs)
	for i, pair := range slices.Backward(s.pairs) {
		s.solids[pair>>32].firstPair = int32(i)
	}
}

// pairsOf returns the pairs that name a solid first. The low half of each is its neighbour.
func (s *Solver) pairsOf(index int32) []uint64 {
	pairs := s.pairs[s.solids[index].firstPair:]
	for i, pair := range pairs {
		if int32(pair>>32) != index {
			return pairs[:i]
		}
	}
	return pairs
}

// stir wakes the bodies that a moving obstacle touches.
func (s *Solver) stir(index int32) {
	if s.solids[index].state != astir {
		return
	}
	for _, pair := range s.pairsOf(index) {
		if d := &s.solids[int32(pair)]; d.state == dormant {
			s.island.manifolds = s.island.manifolds[:0]
			s.meetObstacle(int32(pair), &s.solids[index])
			if len(s.island.manifolds) > 0 {
				d.state = astir
			}
		}
	}
}

// gather makes the island of a body: all that it touches, all that those touch, and their contacts.
func (s *Solver) gather(first int32) {
	is := &s.island
	is.indices = append(is.indices[:0], first)
	is.bodies = is.bodies[:0]
	is.manifolds = is.manifolds[:0]
	s.solids[first].state = queued
	for next := 0; next < len(is.indices); next++ {
		index := is.indices[next]
		d := &s.solids[index]
		d.state, d.inverseInertia, is.bodies = finished, d.body.inverseInertia(d.axes), append(is.bodies, d)
		s.meetBrushes(d, &s.ground, s.level, Vec3{}, worldAxes)
		for _, pair := range s.pairsOf(index) {
			switch other := &s.solids[int32(pair)]; {
			case other.obstacle != nil:
				s.meetObstacle(index, other)
			case other.state != finished:
				if other.state != queued {
					other.inverseInertia = other.body.inverseInertia(other.axes)
				}
				if s.meet(d, other, &other.convex) && other.state != queued {
					other.state = queued
					is.indices = append(is.indices, int32(pair))
				}
			}
		}
	}
}

func (s *Solver) meetObstacle(index int32, other *solid) {
	switch d, o := &s.solids[index], other.obstacle; {
	case o.Rides == int(index)+1:
	case o.Brushes != nil:
		s.meetBrushes(d, other, o.Brushes, o.Origin, other.axes)
	default:
		s.meet(d, other, &other.convex)
	}
}

func (s *Solver) meetBrushes(d, owner *solid, w *World, origin Vec3, axes frame) {
	near := d.bounds
	if owner != &s.ground {
		middle := axes.toLocal(near.Center().Sub(origin))
		half := frame{axes.x.abs(), axes.y.abs(), axes.z.abs()}.toLocal(near.halfSize())
		near = Box{middle.Sub(half), middle.Add(half)}.Grow(float64(owner.velocity.Len()*s.seconds) + owner.swing)
	}
	s.brushes = w.appendNear(s.brushes[:0], &near, LayerSolid)
	for _, b := range s.brushes {
		shape := convex{center: origin.Add(axes.toWorld(b.bounds.Center())), axes: axes, half: b.bounds.halfSize()}
		if len(b.slanted) > 0 {
			if s.hulls[b] == nil {
				s.hulls[b] = newHull(b)
			}
			shape.center = origin
			shape.hull = s.hulls[b]
			if len(shape.hull.faces) < 4 {
				continue
			}
		}
		s.meet(d, owner, &shape)
	}
}

// meet adds the manifold of a body and a part of another solid, if they can touch within the step.
func (s *Solver) meet(a, b *solid, part *convex) bool {
	friction := a.body.Friction
	bounce := a.body.Bounce
	if b.body != nil {
		friction = math.Sqrt(friction * b.body.Friction)
		bounce = max(bounce, b.body.Bounce)
	}
	travel := a.velocity.Sub(b.velocity)
	margin := s.margin() + a.swing + b.swing
	if b.obstacle != nil {
		travel = travel.Sub(b.spin.Cross(a.center.Sub(b.center)))
	}
	first := a.convex
	if part.round() && !first.round() {
		a, b, first, part, travel = b, a, *part, &a.convex, travel.Scale(-1)
	}
	travel = travel.Scale(s.seconds)
	plane, moved, near := firstTouch(&first, part, travel, margin)
	if !near {
		return false
	}
	touches := s.clipper.patch(&first, part, &plane, margin+max(0-travel.Dot(plane.normal), 0))
	if len(touches) == 0 {
		return false
	}
	is := &s.island
	is.manifolds = slices.Grow(is.manifolds, 1)[:len(is.manifolds)+1]
	m := &is.manifolds[len(is.manifolds)-1]
	m.set(a, b, plane.normal, touches, moved)
	m.friction = friction
	m.bounce = bounce
	return true
}

// appendNear appends the brushes on some layers whose bounds overlap a box.
func (w *World) appendNear(found []*Brush, box *Box, layers Layers) []*Brush {
	if w == nil || len(w.nodes) == 0 {
		return found
	}
	bounds := w.grid.pack(box)
	var pending [maxDepth + 1]int32
	for count := 1; count > 0; {
		count--
		at := pending[count]
		switch n := &w.nodes[at]; {
		case n.layers&layers == 0 || !n.bounds.overlaps(bounds):
		case n.count == 0:
			pending[count], pending[count+1] = n.index, at+1
			count += 2
		default:
			for i := range int32(n.count) {
				if b := &w.brushes[n.index+i]; b.layers&layers != 0 && overlap(&b.bounds, box) {
					found = append(found, b)
				}
			}
		}
	}
	return found
}
