package nav

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// level is a level as navigation meets it: the doors that open on approach are open, and the lifts are at rest.
type level struct {
	*maps.Map // empty in a game without one
	tracer    physics.Tracer
	// world is nil for a game's own tracer, whose cells cannot merge.
	world    *physics.World
	bounds   physics.Box
	move     physics.MoveConfig
	blocking physics.Layers
	// fixed are the indexes of the movers that are in the way.
	fixed []int
	// features has a box for each place where something happens to a walker, on one of the layers below.
	features *physics.World
}

const (
	doorLayer physics.Layers = 1 << iota
	moverLayer
	triggerLayer
	hurtLayer
)

func newLevel(tracer physics.Tracer, m *maps.Map, move physics.MoveConfig) *level {
	l := &level{Map: cmp.Or(m, &maps.Map{}), tracer: tracer, move: move, blocking: move.Layers &^ physics.LayerBody}
	l.world, _ = tracer.(*physics.World)
	if bounded, ok := tracer.(interface{ Bounds() physics.Box }); ok {
		l.bounds = bounded.Bounds()
	} else {
		l.bounds = physics.Box{}.Grow(unboundedUnits)
	}

	var features []physics.Brush
	add := func(box physics.Box, layer physics.Layers) { features = append(features, physics.BoxBrush(box, layer)) }
	for i := range l.Movers {
		mover := &l.Movers[i]
		atRest := mover.Bounds.Translate(mover.Rest)
		isDoor := mover.Kind == maps.Door || mover.Kind == maps.RotatingDoor
		remote := mover.Kind == maps.Door && !mover.Trigger.Overlaps(atRest.Grow(move.StepHeight))
		if remote || l.carries(mover) {
			l.fixed = append(l.fixed, i)
			add(atRest.Union(mover.Bounds.Translate(mover.Active)), moverLayer)
		} else if isDoor {
			add(atRest, doorLayer)
		}
	}
	for i := range l.Pads {
		add(l.Pads[i].Volume.Bounds, triggerLayer)
	}
	for i := range l.Teleporters {
		add(l.Teleporters[i].Volume.Bounds, triggerLayer)
	}
	for i := range l.Hurts {
		add(l.Hurts[i].Volume.Bounds, hurtLayer)
	}
	l.features = physics.NewWorld(features)
	return l
}

// unboundedUnits is how far from the origin a game's own tracer is mapped, unless it has a method Bounds() physics.Box.
const unboundedUnits = 4096

// carries reports whether a mover takes up those who stand on it: a lift, or a flat door built to serve as one.
func (l *level) carries(mover *maps.Mover) bool {
	size := mover.Bounds.Max.Sub(mover.Bounds.Min)
	platform := mover.Kind == maps.Door && min(size.X, size.Y) >= max(4*l.halfWidth(), size.Z)
	return (mover.Kind == maps.Lift || platform) && mover.Active.Z > mover.Rest.Z
}

func (l *level) halfWidth() float64 {
	hull := &l.move.Standing
	return max(hull.Max.X, hull.Max.Y, -hull.Min.X, -hull.Min.Y)
}

func (l *level) hasFeature(area physics.Box, layers physics.Layers) bool {
	for range l.features.BrushesIn(area, layers) {
		return true
	}
	return false
}

// passes reports whether a walker that goes between two points touches the bounds of some kinds of feature.
func (l *level) passes(from, to vec, layers physics.Layers) bool {
	hit := l.features.Trace(physics.Sweep{From: from, To: to, Box: l.move.Standing, Layers: layers})
	return hit.StartSolid || hit.Fraction < 1
}

func (l *level) hurtsWithin(box physics.Box) bool {
	return l.hasFeature(box, hurtLayer) && slices.ContainsFunc(l.Hurts, func(h maps.Hurt) bool { return h.Volume.Touches(box) })
}

// triggerAt returns the teleporter or else the pad that a walker touches. Either or both are nil.
func (l *level) triggerAt(origin vec) (*maps.Teleporter, *maps.Pad) {
	box := l.move.Standing.Translate(origin)
	if !l.hasFeature(box, triggerLayer) {
		return nil, nil
	}
	for i := range l.Teleporters {
		if l.Teleporters[i].Volume.Touches(box) {
			return &l.Teleporters[i], nil
		}
	}
	for i := range l.Pads {
		if l.Pads[i].Volume.Touches(box) {
			return nil, &l.Pads[i]
		}
	}
	return nil, nil
}

func (l *level) triggers(origin vec) bool {
	gate, pad := l.triggerAt(origin)
	return gate != nil || pad != nil
}
