package prop

import (
	"github.com/hindsight/hindsight/components"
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
		r.bounds = hitbox.Shape.Bounds(transform.Origin, transform.Angles)
	}
}

// Vacate wakes the props around where a prop or an obstacle last was.
func (p *Props) Vacate(id components.ID) {
	w := p.world
	slot := world.SlotOf(id)
	if slot >= len(p.rows) || p.rows[slot].id != id {
		return
	}
	room := p.rows[slot].bounds.Grow(1)
	for i := range p.rows {
		if e, alive := w.Entity(p.rows[i].id); alive && w.Prop.Has(e) && p.rows[i].bounds.Overlaps(room) {
			wake(w.Prop.Get(e))
		}
	}
}

func wake(prop *components.Prop) {
	prop.Asleep = false
	prop.RestSeconds = 0
}
