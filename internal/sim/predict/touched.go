package predict

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// touchSpan is how long after its last change an entity stays in the predicted set: until no view can still show a
// state from before that.
const touchSpan = 1500 * time.Millisecond

// Drive returns a new member for an entity that a player controls.
func (r *Runner) Drive(id components.ID, e world.Entity) *Member {
	m := &Member{}
	m.Reset(id, e)
	m.Driven = true
	m.Reserve(r.TrailCommands)
	return m
}

// Reset readies a member for another entity, and keeps its storage.
func (m *Member) Reset(id components.ID, e world.Entity) {
	m.Trail.Reset(id, e)
	*m = Member{Trail: m.Trail}
}

// Borrow puts an entity that the player does not control in the predicted set, ahead of a change by the running
// command. It returns nil if the entity has no place there.
func (r *Runner) Borrow(e world.Entity) *Member {
	w := r.world
	pilot := r.Run.Pilot
	id := w.ID(e)
	if !r.Run.Active || r.Run.Instant || !w.Alive(e) || id == pilot.ID || pilot.Driving(id) != nil || pilot.Steps(w, e) {
		return nil
	}
	var m *Member
	if at := slices.IndexFunc(pilot.Touched, func(m *Member) bool { return m.Entity == e }); at >= 0 {
		m = pilot.Touched[at]
	} else if id == 0 { // a client's own
		return nil
	} else {
		m = r.Enlist(id, e)
	}
	if m.ChangedCommand != w.Tick {
		m.before = (components.Transform{})
		if w.Transform.Has(e) {
			m.before = *w.Transform.Get(e)
		}
	}
	m.ChangedCommand, m.Ahead = w.Tick, cmp.Or(m.Ahead, w.Tick)
	return m
}

// Enlist adds an entity to the predicted set of the running command's player.
func (r *Runner) Enlist(id components.ID, e world.Entity) *Member {
	m := r.newMember(id, e)
	m.FirstCommand = r.world.Tick
	r.Run.Pilot.Touched = append(r.Run.Pilot.Touched, m)
	return m
}

func (r *Runner) newMember(id components.ID, e world.Entity) (m *Member) {
	if last := len(r.spare) - 1; last >= 0 {
		m = r.spare[last]
		r.spare = r.spare[:last]
	} else {
		m = &Member{}
	}
	m.Reset(id, e)
	return m
}

// Release takes the touched members for which done is true out of a predicted set.
func (r *Runner) Release(p *Pilot, done func(*Member) bool) { p.Touched = r.without(p.Touched, done) }

func (r *Runner) without(members []*Member, done func(*Member) bool) []*Member {
	return slices.DeleteFunc(members, func(m *Member) bool {
		if !done(m) {
			return false
		}
		r.spare = append(r.spare, m)
		return true
	})
}

// Spent reports whether a touched member is of no more use once a command has run.
func (r *Runner) Spent(p *Pilot, m *Member, command int64) bool {
	w := r.world
	return command-m.ChangedCommand > w.Ticks(touchSpan) || p.Driving(m.ID) != nil || w.Alive(m.Entity) && FliesAlone(w, m.Entity)
}

// FliesAlone reports whether an entity is a missile that each client flies for itself. One that can be shot is
// drawn where it will be rewound to.
func FliesAlone(w *world.World, e world.Entity) bool {
	return w.Missile.Has(e) && w.Trajectory.Has(e) && !w.Shiftable.Has(e)
}

// markTouched extends the trails of what the running command, or an earlier one, has moved.
func (r *Runner) markTouched(p *Pilot) {
	w := r.world
	for _, m := range p.Touched {
		if !w.Alive(m.Entity) || !w.Transform.Has(m.Entity) || FliesAlone(w, m.Entity) {
			continue
		}
		made := m.Key.Player != 0 && m.FirstCommand == w.Tick
		if made || m.ChangedCommand == w.Tick && *w.Transform.Get(m.Entity) != m.before {
			m.MovedCommand = w.Tick
			m.Reserve(r.TrailCommands)
		}
		m.Mark(r.space, w.Tick)
	}
}
