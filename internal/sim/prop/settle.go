package prop

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// Settle ends a server's tick for a prop. It rounds what the game has written since the step. If that has moved the
// prop, it wakes it and what rested on it. A prop whose parent has gone is let go.
func (p *Props) Settle(e world.Entity, id components.ID) {
	r := world.Row(&p.rows, id)
	transform := p.Transform.Get(e)
	prop := p.Prop.Get(e)
	if attached := p.Attached.Get(e); attached != nil && attached.Parent != 0 {
		if _, current := p.Current(attached.Parent); !current {
			attached.Parent = 0
			prop.Asleep = false
			prop.RestSeconds = 0
		}
	}
	if p.placed(e) { // or it would be drawn turning on
		prop.Spin = physics.Vec3{}
	}
	if *transform != r.left || r.id != id {
		p.round(e)
		if moved := transform.Origin != r.left.Origin || transform.Angles != r.left.Angles; moved && !prop.OwnRules && r.id == id {
			prop.Asleep = false
			prop.RestSeconds = 0
			p.Vacate(id)
		}
	} else if prop.Asleep {
		return
	}
	r.id = id
	r.left = *transform
	if hitbox := p.Hitbox.Get(e); hitbox != nil {
		r.bounds = hitbox.Shape.Bounds(transform.Origin, transform.Angles)
	}
}

// Vacate wakes the props around where a prop or an obstacle last was.
func (p *Props) Vacate(id components.ID) {
	if world.SlotOf(id) >= len(p.rows) || p.rows[world.SlotOf(id)].id != id {
		return
	}
	room := p.rows[world.SlotOf(id)].bounds.Grow(1)
	for i := range p.rows {
		if e, alive := p.Entity(p.rows[i].id); alive && p.Prop.Has(e) && p.rows[i].bounds.Overlaps(room) {
			p.Prop.Get(e).Asleep, p.Prop.Get(e).RestSeconds = false, 0
		}
	}
}
