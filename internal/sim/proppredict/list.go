// Package proppredict holds all that it takes for a player to predict the props near it.
//
// The server chooses those props ([Chooser]), and lists them on the player's entity. The client then simulates them
// along with its commands ([Simulator]). Both sides draw a listed prop between the view's time and the player's own,
// by a share that follows from the stamp ([Fader]), so a shot meets the prop where it was drawn.
package proppredict

import (
	"time"

	"github.com/hindsight/hindsight/internal/sim/prop"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
)

// fadeSpan is how long an entity takes to go over from the view's time to the player's own, or back.
const fadeSpan = 500 * time.Millisecond

// find returns an entity's entry in a list, which may be nil, or else nil. Zero finds a free entry.
func find(list *world.PredictedProps, id components.ID) *world.PredictedProp {
	if list == nil {
		return nil
	}
	for i := range list.Entries {
		if list.Entries[i].ID == id {
			return &list.Entries[i]
		}
	}
	return nil
}

// shareOf returns how far over to its player's time an entity is in a view, from 0 to 1.
func shareOf(w *world.World, entry *world.PredictedProp, view netsync.Time) float64 {
	faded := float64(view-netsync.AtTick(entry.Tick)) / float64(netsync.AtTick(w.Ticks(fadeSpan)))
	faded = min(max(faded, 0), 1)
	if entry.Leaving {
		return 1 - faded
	}
	return faded
}

// Predicts reports whether a server's player predicts a prop. It is false for one that the player is letting go of,
// which may have gone anywhere.
func Predicts(w *world.World, set *predict.Set, id components.ID) bool {
	if set.Prop(id) == nil {
		return false
	}
	entry := find(w.PredictedProps.Get(set.Player.Entity), id)
	return entry != nil && !entry.Leaving
}

// exactOf returns what those who predict a prop are sent of its transform.
func exactOf(t *components.Transform) world.ExactTransform {
	return world.ExactTransform{Velocity: t.Velocity, Origin: t.Origin, Angles: t.Angles}
}

// markTrails notes where a tick's step has left a player's props, and the walkers that they move. A prop's trail goes by
// ticks, however late its player's commands are; commandsAreCurrent says that those have reached this tick.
func markTrails(s *space.Space, props *prop.Props, set *predict.Set, tick int64, commandsAreCurrent bool) {
	w := s.World
	for _, m := range set.Props {
		m.Mark(s, tick)
	}
	for _, m := range set.Controlled {
		if w.Alive(m.Entity) && (w.Prop.Has(m.Entity) || commandsAreCurrent && props.Moves(m.Entity, tick)) {
			m.Mark(s, tick)
		}
	}
}
