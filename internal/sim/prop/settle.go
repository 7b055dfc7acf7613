package prop

import (
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/plumbing/digest"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// Settle ends a server's tick for a prop. It rounds what the game has written since the step. If that has moved the
// prop, it wakes it and what rested on it. A prop whose parent has gone is let go.
func (p *Props) Settle(e world.Entity, id components.ID) {
	w := p.world
	r := world.Row(&p.rows, id)
	transform := w.Transform.Get(e)
	prop := w.Prop.Get(e)
	if attached := w.Attached.Get(e); attached != nil && attached.Parent != 0 {
		if _, current := w.Current(attached.Parent); !current {
			attached.Parent = 0
			wake(prop)
		}
	}
	if p.placed(e) { // or it would be drawn turning on
		prop.Spin = physics.Vec3{}
	}
	p.breakLooseJoints(e)
	p.noteSettings(e, r, id)

	written := *transform != r.left || r.id != id
	if !written && prop.Asleep {
		return
	}
	if written {
		p.round(e)
		moved := transform.Origin != r.left.Origin || transform.Angles != r.left.Angles
		if moved && !prop.OwnRules && r.id == id {
			wake(prop)
			p.Vacate(id)
		}
	}
	r.id = id
	r.left = *transform
	if hitbox := w.Hitbox.Get(e); hitbox != nil {
		r.bounds = p.withWheels(e, hitbox.Shape.Bounds(transform.Origin, transform.Angles))
	}
}

// settings is what decides, besides its pose, whether a prop can stay at rest.
type settings struct {
	hitbox   components.Hitbox
	prop     components.Prop // without its motion
	vehicle  components.Vehicle
	joints   uint64 // a digest
	joinedTo [components.MaxJoints]components.ID
}

// noteSettings wakes a prop that the game has changed, with what it touched and what it was joined to.
func (p *Props) noteSettings(e world.Entity, r *row, id components.ID) {
	w := p.world
	now := settings{prop: *w.Prop.Get(e)}
	now.prop.Spin, now.prop.RestSeconds, now.prop.Asleep = physics.Vec3{}, 0, false
	if hitbox := w.Hitbox.Get(e); hitbox != nil {
		now.hitbox = *hitbox
	}
	if vehicle := w.Vehicle.Get(e); vehicle != nil {
		now.vehicle = *vehicle
	}
	if joints := w.Joints.Get(e); joints != nil {
		now.joints = digest.Of(unsafe.Pointer(joints), unsafe.Sizeof(*joints))
		for i := range joints.List {
			now.joinedTo[i] = joints.List[i].Other
		}
	}

	if r.id == id && now != r.settings {
		p.rouse(id)
		for _, other := range r.settings.joinedTo {
			p.rouse(other)
		}
		if now.hitbox != r.settings.hitbox {
			p.Vacate(id)
		}
	}
	r.settings = now
}

// rouse wakes a prop if it sleeps. One that is awake keeps its time at rest, as those who predict it do.
func (p *Props) rouse(id components.ID) {
	if e, alive := p.world.Entity(id); alive && p.world.Prop.Has(e) && p.world.Prop.Get(e).Asleep {
		wake(p.world.Prop.Get(e))
	}
}

// Vacate wakes the props around where a prop last was, and those that it was joined to.
func (p *Props) Vacate(id components.ID) {
	slot := world.SlotOf(id)
	if slot >= len(p.rows) || p.rows[slot].id != id {
		return
	}
	room := p.rows[slot].bounds.Grow(1)
	for i := range p.rows {
		if p.rows[i].bounds.Overlaps(room) {
			p.rouse(p.rows[i].id)
		}
	}
	for _, other := range p.rows[slot].settings.joinedTo {
		p.rouse(other)
	}
}

func wake(prop *components.Prop) {
	prop.Asleep = false
	prop.RestSeconds = 0
}
