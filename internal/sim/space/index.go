package space

import (
	"slices"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/spatial"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// index finds the colliders near a probe in the present. It catches up with the world's changes before every query,
// so a query sees every write that was made before it.
type index struct {
	space *Space
	// A rewind has an index of its own for what is shiftable, so that is kept apart.
	shiftable, others spatial.Index
	// timed holds what no one box bounds, as a query chooses the time of a path; and what has no id yet.
	timed  []Entity
	rows   []row // by slot
	ids    []uint32
	placed *arche.CachedFilter
}

// row is what the index knows of one slot.
type row struct {
	filed filing
	// An entity's children are linked, so that they are filed anew when it is.
	parent, firstChild, nextSibling components.ID
	// As it was last filed.
	entity Entity
	origin physics.Vec3
	hitbox components.Hitbox
	reach  float64
}

type filing uint8

const (
	nowhere filing = iota
	inShiftable
	inOthers
	inTimed
)

func (x *index) init(s *Space) {
	w := s.World
	x.space = s
	x.ids = make([]uint32, 0, 128)
	x.placed = w.With(w.Identity.ID, w.Transform.ID)
	w.Unbound.Listen(x.forget)
}

// near appends the colliders that may touch a probe, with or without the shiftable ones that have a box.
func (x *index) near(probe *Probe, shiftableToo bool, found []Entity) []Entity {
	w := x.space.World
	x.catchUp()
	x.ids = probe.In(&x.others, x.ids[:0])
	if shiftableToo {
		x.ids = probe.In(&x.shiftable, x.ids)
	}
	for _, id := range x.ids {
		if e, alive := w.Entity(components.ID(id)); alive {
			found = append(found, e)
		}
	}
	for _, e := range x.timed {
		if w.Arche.Alive(e) {
			found = append(found, e)
		}
	}
	return found
}

// catchUp files what has changed.
func (x *index) catchUp() {
	w := x.space.World
	if !w.Changes.Pending() || !w.Changes.Drain(x.file) {
		return
	}
	for query := w.Arche.Query(x.placed); query.Next(); {
		if !x.unchanged(&query) {
			x.file(query.Entity())
		}
	}
}

func (x *index) unchanged(query *arche.Query) bool {
	w := x.space.World
	r := world.Row(&x.rows, w.Identity.In(query).ID)
	plain := r.firstChild == 0 && r.parent == 0 && r.filed != inTimed && !query.Has(w.Attached.ID) && !query.Has(w.Trajectory.ID)
	hitbox := w.Hitbox.In(query)
	if !plain || hitbox == nil {
		return plain && r.filed == nowhere
	}
	return r.filed != nowhere && r.origin == w.Transform.In(query).Origin && r.hitbox == *hitbox &&
		r.reach == x.space.Reach(query.Entity(), hitbox.Shape)
}

func (x *index) file(e Entity) {
	w := x.space.World
	if !w.Arche.Alive(e) {
		return
	}
	if id := w.ID(e); id != 0 {
		x.fileTree(e, id, 0)
	} else if w.Spawned.Has(e) && x.space.collides(e) && !slices.Contains(x.timed, e) {
		x.timed = append(slices.DeleteFunc(x.timed, func(old Entity) bool { return !w.Arche.Alive(old) }), e)
	}
}

func (x *index) fileTree(e Entity, id components.ID, depth int) {
	s := x.space
	w := x.space.World
	var parent components.ID
	if attached := w.Attached.Get(e); attached != nil {
		parent = attached.Parent
	}
	x.adopt(parent, id)
	r := &x.rows[world.SlotOf(id)]
	filed := x.filingOf(e, id)
	if filed != r.filed || r.entity != e {
		r.entity = e
		x.unfile(r, id)
		r.filed = filed
		if filed == inTimed {
			x.timed = append(x.timed, e)
		}
	}
	if grid := x.grid(filed); grid != nil {
		r.origin = w.Transform.Get(e).Origin
		r.hitbox = *w.Hitbox.Get(e)
		if parent != 0 {
			pose, _ := s.PoseAt(e, netsync.AtTick(w.Tick()))
			r.origin = pose.Origin
		}
		r.reach = s.Reach(e, r.hitbox.Shape)
		// The margin is for the rounding that follows a command.
		grid.Set(uint32(id), Around(r.origin, r.reach+world.PublishedStep))
	}
	for child := r.firstChild; child != 0 && depth < world.MaxParents; {
		next := x.rows[world.SlotOf(child)].nextSibling
		if e, alive := w.Entity(child); alive {
			x.fileTree(e, child, depth+1)
		}
		child = next
	}
}

func (x *index) filingOf(e Entity, id components.ID) filing {
	s := x.space
	w := x.space.World
	if !s.collides(e) || w.Slots[world.SlotOf(id)].Departed {
		return nowhere
	}
	for above, depth := e, 0; !above.IsZero() && depth <= world.MaxParents; above, depth = s.ParentOf(above), depth+1 {
		if OnPath(w.Trajectory.Get(above)) || s.IsMover(above) || w.OnJoint.Has(above) {
			return inTimed
		}
	}
	if w.SavedState.Has(e) {
		return inShiftable
	}
	return inOthers
}

func (x *index) grid(filed filing) *spatial.Index {
	switch filed {
	case inShiftable:
		return &x.shiftable
	case inOthers:
		return &x.others
	default:
		return nil
	}
}

func (x *index) unfile(r *row, id components.ID) {
	if grid := x.grid(r.filed); grid != nil {
		grid.Remove(uint32(id))
	}
	w := x.space.World
	x.timed = slices.DeleteFunc(x.timed, func(e Entity) bool { return e == r.entity || !w.Arche.Alive(e) })
	r.filed = nowhere
}

// adopt moves a child to the list of another parent, or of none.
func (x *index) adopt(parent, child components.ID) {
	r := world.Row(&x.rows, child)
	if r.parent == parent {
		return
	}
	if r.parent != 0 {
		link := &x.rows[world.SlotOf(r.parent)].firstChild
		for world.SlotOf(*link) != world.SlotOf(child) {
			link = &x.rows[world.SlotOf(*link)].nextSibling
		}
		*link = r.nextSibling
	}
	r.parent = parent
	r.nextSibling = 0
	if parent != 0 {
		above := world.Row(&x.rows, parent)
		x.rows[world.SlotOf(child)].nextSibling = above.firstChild
		above.firstChild = child
	}
}

// forget drops a removed entity. Its children stay listed under its slot, which does no harm.
func (x *index) forget(id components.ID) {
	w := x.space.World
	x.adopt(0, id)
	r := &x.rows[world.SlotOf(id)]
	if r.filed != nowhere {
		x.unfile(r, id)
	}
	for child := r.firstChild; child != 0; child = x.rows[world.SlotOf(child)].nextSibling {
		if e, alive := w.Entity(child); alive {
			w.Changes.Note(e)
		}
	}
}
