package predict

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// PlayerID implements rewind.Viewer.
func (p *Pilot) PlayerID() components.ID { return p.ID }

// Foreseeing returns the member of an entity in the player's world.Foresight, or nil.
func (p *Pilot) Foreseeing(id components.ID) *Member { return find(p.Foreseen, id) }

// Steps reports whether the player predicts a prop.
func (p *Pilot) Steps(w *world.World, e world.Entity) bool {
	return w.Alive(e) && w.Prop.Has(e) && (p.Foreseeing(w.ID(e)) != nil || p.Driving(w.ID(e)) != nil)
}

// Foresee adds an entity to a player's foreseen members. The trail of a prop remembers so many ticks.
func (r *Runner) Foresee(p *Pilot, id components.ID, e world.Entity, ticks int) *Member {
	m := r.newMember(id, e)
	m.Foreseen, p.Foreseen = true, append(p.Foreseen, m)
	if r.world.Prop.Has(e) {
		m.Reserve(ticks)
		r.Release(p, func(touched *Member) bool { return touched.ID == id })
	}
	return m
}

// Forget takes the foreseen members for which done is true out of a predicted set.
func (r *Runner) Forget(p *Pilot, done func(*Member) bool) { p.Foreseen = r.without(p.Foreseen, done) }

// MarkStep notes where a tick's step has left a player's props, and the walkers that ride them. A prop's trail goes by
// ticks, however late its player's commands are; current says that those have reached this tick.
func (r *Runner) MarkStep(p *Pilot, tick int64, current bool) {
	w := r.world
	for _, m := range p.Foreseen {
		m.Mark(r.space, tick)
	}
	for _, m := range p.Driven {
		if !w.Alive(m.Entity) {
			continue
		}
		var ground world.Entity
		if walker := w.Walker.Get(m.Entity); walker != nil && current {
			ground, _ = w.Entity(walker.Ground)
		}
		if w.Prop.Has(m.Entity) || w.Alive(ground) && w.Prop.Has(ground) {
			m.Mark(r.space, tick)
		}
	}
}
