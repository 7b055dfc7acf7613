package predict

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// touchSpan is how long after its last change an entity stays in the predicted set: until no view can still show a
// state from before that.
const touchSpan = 1500 * time.Millisecond

// Borrow puts an entity that the player does not control in the predicted set, ahead of a change by the running
// command. It does nothing for an entity that has no place there.
func (r *Runner) Borrow(e world.Entity) {
	w := r.world
	run := r.Running()
	if run == nil || run.Bot || !w.Alive(e) {
		return
	}
	id := w.ID(e)
	if alreadyPredicted := id == run.Set.PlayerID() || run.Set.Controlling(id) != nil || run.Set.Simulates(w, e); alreadyPredicted {
		return
	}

	var m *Member
	switch at := slices.IndexFunc(run.Set.Touched, func(m *Member) bool { return m.Entity == e }); {
	case at >= 0:
		m = run.Set.Touched[at]
	case id != 0:
		m = r.Touch(id, e)
	default: // a client's own
		return
	}
	number := run.Command.Number
	if m.ChangedCommand != number {
		m.beforeCommand = components.Transform{}
		if transform := w.Transform.Get(e); transform != nil {
			m.beforeCommand = *transform
		}
	}
	m.ChangedCommand = number
	m.Ahead = cmp.Or(m.Ahead, number)
}

// Touch adds an entity to those that the running command's player has touched.
func (r *Runner) Touch(id components.ID, e world.Entity) *Member {
	m := r.members.New(id, e)
	m.FirstCommand = r.run.Command.Number
	r.run.Set.Touched = append(r.run.Set.Touched, m)
	return m
}

// Spawn makes an entity for the running command. It is predicted, and merges with the server's.
func (r *Runner) Spawn() world.Entity {
	run := &r.run
	number := run.Command.Number
	key := components.Spawned{Player: run.Set.PlayerID(), Command: uint16(number), Index: run.spawns}
	run.spawns++

	e, m := r.side.NewSpawn(run, key)
	*r.world.Spawned.Ensure(e) = key
	if m != nil {
		m.Key = key
		m.ChangedCommand = number
		m.Ahead = number
	}
	return e
}

// Spent reports whether a touched member is of no more use once a command has run.
func (s *Set) Spent(w *world.World, m *Member, command int64) bool {
	longUnchanged := command-m.ChangedCommand > w.Ticks(touchSpan)
	return longUnchanged || s.Controlling(m.ID) != nil || w.Alive(m.Entity) && missile.FliesAlone(w, m.Entity)
}

// markTouched extends the trails of what a command, or an earlier one, has moved.
func (r *Runner) markTouched(set *Set, command int64) {
	w := r.world
	for _, m := range set.Touched {
		if !w.Alive(m.Entity) || !w.Transform.Has(m.Entity) || missile.FliesAlone(w, m.Entity) {
			continue
		}
		made := m.Key.Player != 0 && m.FirstCommand == command
		moved := m.ChangedCommand == command && *w.Transform.Get(m.Entity) != m.beforeCommand
		if made || moved {
			m.MovedCommand = command
			m.Reserve(r.members.trailCommands)
		}
		m.Mark(r.space, command)
	}
}
