package rewind

import (
	"cmp"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/history"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/spatial"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/physics"
)

// Extents is a server's index of everywhere that a rewind can put each shiftable entity.
type Extents struct {
	Extent world.Column[Extent]

	space *space.Space
	boxes spatial.Index
	// unbounded lists what no box bounds: where a rider or a path is drawn depends on the viewer's own eye time.
	unbounded []uint32
	ids       []uint32
}

// Extent is what the index remembers of one entity.
type Extent struct {
	// Each of these bounds the entity in a third of the rewind window. One more is being filled.
	boxes [4]physics.Box
	// period numbers the one being filled, from 1.
	period int64
	// digest is of the History that the boxes were made from, up to tick.
	tick           int64
	digest         history.Digest
	unboundedUntil int64
	// The entity has had these layers since layersTick.
	layers     physics.Layers
	layersTick int64
	// partsReach is the furthest that its limbs or zones have ever reached: a rewind may meet past ones.
	partsReach float64
}

// NewExtents returns an empty index.
func NewExtents(s *space.Space) *Extents {
	x := &Extents{space: s, Extent: world.Private[Extent](s.World)}
	s.World.Unbound.Listen(x.Drop)
	return x
}

// Drop forgets an entity.
func (x *Extents) Drop(id components.ID) { x.boxes.Remove(uint32(id)) }

// Begin starts a tick, in which Update or Always is called for every entity that a rewind moves.
func (x *Extents) Begin() { x.unbounded = x.unbounded[:0] }

// Always makes every rewound query of the next tick test an entity.
func (x *Extents) Always(id components.ID) { x.unbounded = append(x.unbounded, uint32(id)) }

func (x *Extents) windowTicks() int64 {
	w := x.space.World
	return w.Ticks(w.MaxRewind+world.LagAllowance) + w.IntervalTicks()
}

// Update takes in what an entity's History has gained. A History that a game has rewritten is read afresh.
func (x *Extents) Update(e world.Entity, id components.ID, extent *Extent, past *history.Ring, layers physics.Layers) {
	w := x.space.World
	now := w.Tick()
	window := x.windowTicks()
	first := extent.tick + 1
	rewritten := extent.tick == 0 || past.Digest(extent.tick) != extent.digest
	if rewritten || first < now-window {
		first = now - window
		extent.period = 0
	}
	if layers != extent.layers && extent.tick != 0 {
		extent.layersTick = now
	}
	extent.tick = now
	extent.digest = past.Digest(now)
	extent.layers = layers
	extent.partsReach = max(extent.partsReach, x.space.PartsReach(e))

	var pose history.Pose
	for tick := first; tick <= now; tick++ {
		held := past.At(tick, &pose)
		if held && pose.Parent == 0 && !w.Trajectory.Has(e) {
			radius := max(pose.Shape.Reach(), extent.partsReach) + extrapolationUnits(&pose)
			extent.widen(space.Around(pose.Origin, radius+1), tick, window)
		} else if held || tick == now {
			extent.unboundedUntil = max(extent.unboundedUntil, tick+window)
		}
	}
	if boxes := &extent.boxes; extent.period != 0 {
		x.boxes.Set(uint32(id), boxes[0].Union(boxes[1]).Union(boxes[2]).Union(boxes[3]))
	}
	if extent.unboundedUntil >= now {
		x.Always(id)
	}
}

// extrapolationUnits returns how far from a pose a client may draw its entity while it waits for the next.
func extrapolationUnits(pose *history.Pose) float64 {
	return float64(pose.Velocity.Len() * world.MaxExtrapolation.Seconds())
}

func (e *Extent) widen(box physics.Box, tick, windowTicks int64) {
	count := int64(len(e.boxes))
	period := tick/(windowTicks/(count-1)+1) + 1
	filling := &e.boxes[period%count]
	switch e.period {
	case 0:
		e.boxes = [...]physics.Box{box, box, box, box}
	case period:
		*filling = filling.Union(box)
	default:
		*filling = box
	}
	e.period = period
}

// alwaysHad reports whether an entity has had some layers in every picture that a stamp of a tick can name.
func (x *Extents) alwaysHad(e world.Entity, layers physics.Layers, tick int64) bool {
	extent := x.Extent.Get(e)
	return extent != nil && extent.layers == layers && extent.layersTick < tick-2*x.space.World.Format().KeepTicks
}

// Near appends the entities that any rewind could put in a box.
func (x *Extents) Near(box physics.Box, found []world.Entity) []world.Entity {
	return x.near(&View{}, &space.Probe{Box: box}, found)
}

func (x *Extents) near(view *View, probe *space.Probe, found []world.Entity) []world.Entity {
	x.ids = append(x.ids[:0], x.unbounded...)
	if view.Exact {
		x.ids = append(x.ids, view.Sender.Lagging...)
	}
	x.ids = probe.In(&x.boxes, x.ids)
	for _, id := range x.ids {
		e, alive := x.space.World.Entity(components.ID(id))
		if alive && (!probe.IsRay || !x.passesWide(view, e, components.ID(id), probe)) {
			found = append(found, e)
		}
	}
	return found
}

// passesWide spares the shift an entity whose two samples are both plainly clear of a ray. The index knows only
// where the entity has been in the whole window, so most of its candidates end here.
func (x *Extents) passesWide(view *View, e world.Entity, id components.ID, probe *space.Probe) bool {
	w := x.space.World
	past := (*history.Ring)(w.History.Get(e))
	extent := x.Extent.Get(e)
	if past == nil || extent == nil || w.Mover.Has(e) {
		return false
	}
	firstViewTick := cmp.Or(probe.FirstView, view.View).Tick()
	lastViewTick := cmp.Or(probe.LastView, view.View).Tick()
	b := view.Samples(id, firstViewTick)
	if lastViewTick >= b.Newer.Tick && lastViewTick != firstViewTick {
		b.Newer = view.Samples(id, lastViewTick).Newer
	}
	wasControlled := b.Older.Class == schema.Owner || b.Newer.Class == schema.Owner
	if !b.Older.Shows(uint32(id)) || b.Older.Version.Has(w.Trajectory.Index) || wasControlled {
		return false
	}
	lastTick := max(b.Newer.Tick, b.Older.Tick, min(lastViewTick, view.PresentTick-1))
	from, to, plain := past.Stride(b.Older.Tick, lastTick)
	if !plain {
		return false
	}

	radius := probe.Radius + max(from.Shape.Reach(), extent.partsReach) + from.Origin.Dist(to) + 1
	radius += extrapolationUnits(&from)
	across := from.Origin.Sub(probe.Ray.From).Cross(probe.Ray.Dir)
	return across.Dot(across) > radius*radius
}
