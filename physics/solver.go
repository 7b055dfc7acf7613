package physics

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Level stands for the level where a [Joint] or a [Contact] names a solid. Any other solid is named by its index among
// a step's bodies, followed by its obstacles.
const Level = -1

// Solver steps rigid bodies. It holds only scratch space, and the corners of the brushes that bodies have come near,
// so once that has grown a step does not allocate. The zero Solver is ready for one goroutine to use.
//
// Bodies that touch or are joined are solved together, and apart from all others. So a step of some of a scene's bodies,
// in the same order, gives them the same bits as a step of all, as long as they touch none that were left out.
type Solver struct {
	// Gravity is downwards, in units a second squared.
	Gravity float64
	// Joints hold the next step's bodies together. A step sets Broken in those that give way.
	Joints []Joint
	// HardSpeed, if over zero, makes [Solver.Contacts] list the contacts that close at least that fast.
	HardSpeed float64

	seconds float64
	ground  solid
	solids  []solid  // the bodies, and then the obstacles
	parts   []convex // of all those
	pairs   pairs
	links   []uint64 // each joint under each of its solids, in order
	prisms  []*prism
	near    []convex
	hulls   map[*Brush]*hull
	clipper clipper
	patches []patch
	// ownPatches is the first of those that belongs to the part of a body being met.
	ownPatches int
	island     island
	contacts   []Contact
	softened   bool
}

// contactMargin is how far apart two solids at rest can be and still get a contact.
const contactMargin = 0.5

// Step moves bodies through a span of at most a tenth of a second, among obstacles and the solid parts of a level,
// which may be nil. A body that fails [Body.Check] is left out, as is a joint that fails [Joint.Check] or names no
// solid, and the error of the first is returned.
func (s *Solver) Step(bodies []Body, obstacles []Obstacle, level *World, seconds float64) error {
	if !(seconds > 0 && seconds <= 0.1) || !finite(s.Gravity) {
		return fmt.Errorf("a step must be of over 0 and at most 0.1 seconds, under a finite gravity, not of %v under %v", seconds, s.Gravity)
	}
	s.seconds = seconds
	s.contacts = s.contacts[:0]
	if s.hulls == nil || s.ground.brushes != level {
		s.hulls = map[*Brush]*hull{}
	}
	s.ground = solid{index: Level, brushes: level, axes: worldAxes, rotation: Quat{W: 1}}

	err := s.setSolids(bodies, obstacles)
	err = cmp.Or(err, s.linkJoints())
	s.softened = s.pairs.find(s.solids)
	for i := range obstacles {
		s.stir(&s.solids[len(bodies)+i])
	}
	for i := range bodies {
		if first := &s.solids[i]; first.state == astir {
			s.gather(first)
			s.stepIsland()
		}
	}
	return err
}

// Softened reports whether the last step met a limit on its work, and so left some bodies less stiffly apart than usual.
// That takes a heap of over [MaxStiffContacts], or a crowd of bodies deep inside each other.
func (s *Solver) Softened() bool { return s.softened }

func (s *Solver) setSolids(bodies []Body, obstacles []Obstacle) (err error) {
	count := len(bodies) + len(obstacles)
	s.solids = slices.Grow(s.solids[:0], count)[:count]
	s.parts = s.parts[:0]
	for i := range s.solids {
		d := &s.solids[i]
		*d = (solid{index: int32(i)})
		if i >= len(bodies) {
			s.setObstacle(d, &obstacles[i-len(bodies)])
		} else if refusal := bodies[i].Check(); refusal == nil {
			s.setBody(d, &bodies[i])
		} else {
			d.state, err = refused, cmp.Or(err, refusal)
		}
	}
	return err
}

func (s *Solver) margin() float64 {
	return contactMargin + float64(math.Abs(s.Gravity)*s.seconds*s.seconds)
}

// stir wakes the bodies that a moving obstacle touches.
func (s *Solver) stir(obstacle *solid) {
	if obstacle.state != astir {
		return
	}
	for _, pair := range s.pairs.of(obstacle) {
		if d := &s.solids[int32(pair)]; d.state == dormant && (s.findPatches(d, obstacle) || s.wheelsReach(d, obstacle)) {
			d.state = astir
		}
	}
}

// gather makes the island of a body: all that it touches or is joined to, all that those do, and their constraints.
func (s *Solver) gather(first *solid) {
	is := &s.island
	is.reset()
	is.queue(first)
	for next := 0; next < len(is.bodies); next++ {
		d := is.bodies[next]
		d.state = finished
		s.gatherJoints(d)
		for _, pair := range s.pairs.of(d) {
			if other := &s.solids[int32(pair)]; other.obstacle != nil {
				s.meetObstacle(d, other)
			} else if other.state != finished {
				s.meetBody(d, other)
			}
		}
		s.meetObstacle(d, &s.ground) // last, so that the level wins against a mover
	}
	for _, d := range is.bodies {
		if d.body.Vehicle != nil {
			s.setTyres(d)
		}
	}
}

func (s *Solver) stepIsland() {
	is := &s.island
	is.listenFor(s.HardSpeed)
	before := is.begin(s.Gravity, s.seconds)
	is.move(s.Gravity, s.seconds)
	for _, d := range is.bodies {
		s.keepOutOfWalls(d)
	}
	is.limitEnergy(s.Gravity, before)
	is.finish(s.seconds)
	s.contacts = is.appendContacts(s.contacts)
	s.softened = s.softened || is.isHeap()
}
