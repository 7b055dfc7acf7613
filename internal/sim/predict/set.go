// Package predict runs a player's commands, on the server and in that player's prediction. It keeps the predicted
// set, which is all that those commands control, borrow or spawn, and the events that they raise.
package predict

import (
	"cmp"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync"
)

// Set is one player's predicted set, on either side. It is a rewind.Viewer.
type Set struct {
	// Player is the player's own entity.
	Player      Member
	Preferences control.Preferences
	// Seed gives the random numbers of the player's commands.
	Seed uint64
	// Controlled is what the player controls, in the order given.
	Controlled []*Member
	// Touched is what its recent commands have borrowed or spawned.
	Touched []*Member
	// Props is what package proppredict has listed for it.
	Props []*Member
}

// Controlling returns the member of an entity that the player controls, or nil.
func (s *Set) Controlling(id components.ID) *Member { return find(s.Controlled, id) }

// Touching returns the member of an entity that the player's commands have lately borrowed or spawned, or nil.
func (s *Set) Touching(id components.ID) *Member { return find(s.Touched, id) }

// Prop returns the member of an entity in Props, or nil.
func (s *Set) Prop(id components.ID) *Member { return find(s.Props, id) }

func find(members []*Member, id components.ID) *Member {
	for _, m := range members {
		if m.ID == id && id != 0 {
			return m
		}
	}
	return nil
}

// First returns the first entity that the player controls, or the zero entity.
func (s *Set) First() world.Entity {
	if len(s.Controlled) == 0 {
		return world.Entity{}
	}
	return s.Controlled[0].Entity
}

// Simulates reports whether an entity is a prop that the player's client moves for itself.
func (s *Set) Simulates(w *world.World, e world.Entity) bool {
	return w.Alive(e) && w.Prop.Has(e) && (s.Prop(w.ID(e)) != nil || s.Controlling(w.ID(e)) != nil)
}

// PlayerID implements rewind.Viewer.
func (s *Set) PlayerID() components.ID { return s.Player.ID }

// TrailOf implements rewind.Viewer.
func (s *Set) TrailOf(id components.ID) *rewind.Trail {
	if m := s.Controlling(id); m != nil {
		return &m.Trail
	}
	if m := s.Touching(id); m != nil {
		return &m.Trail
	}
	if m := s.Prop(id); m != nil {
		return &m.Trail
	}
	return nil
}

// AppendPredicted implements rewind.Viewer.
func (s *Set) AppendPredicted(list []world.Entity) []world.Entity {
	for _, members := range [...][]*Member{s.Controlled, s.Touched, s.Props} {
		for _, m := range members {
			list = append(list, m.Entity)
		}
	}
	return list
}

// Rides implements rewind.Viewer.
func (s *Set) Rides(id components.ID, at netsync.Time) bool {
	for _, m := range s.Controlled {
		point := cmp.Or(m.Find(at.Tick()), m.Find(at.Tick()+1))
		if point != nil && (point.Ground == id || point.Mount.Parent == id) {
			return true
		}
	}
	return false
}

// Unconfirmed returns, on a client, the member of an entity that a command has made and the server has yet to send, or nil.
func (s *Set) Unconfirmed(key components.Spawned) *Member {
	for _, m := range s.Touched {
		if m.ID == 0 && m.Key == key {
			return m
		}
	}
	return nil
}
