// Package predict runs a player's commands, on the server and in that player's prediction, and keeps the predicted
// set: all that those commands control, borrow or spawn, and the events that they raise.
package predict

import (
	"cmp"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/netsync"
)

// Pilot is a player as commands see one, on either side. It is a rewind.Viewer.
type Pilot struct {
	Member // the player's own entity
	control.Preferences
	Seed uint64
	// Driven is what the player controls, in the order given. Touched is what its recent commands have borrowed or
	// spawned. With the player's own entity they are the predicted set.
	Driven, Touched []*Member
	// Foreseen is what its world.Foresight lists. Released is what it has let go since the server last wrote that.
	Foreseen []*Member
	Released []components.ID
}

// Member is one entity of a player's predicted set.
type Member struct {
	rewind.Trail
	// Key pairs an entity that a command made with the server's.
	Key components.Spawned
	// Ahead, on a client, is the first command since the last replay that changed a touched entity, or zero. The
	// server's states then wait for a replay. SampleSeq is the datagram whose state that command changed.
	Ahead, SampleSeq int64
	// Orphan is set while a replay has undone the command that made the entity, and not yet made it again.
	Orphan bool

	// Quantiser, on a client, holds a driven entity's state after the last command, and Kept is a ring of those.
	world.Quantiser
	Kept []KeptState

	before components.Transform // the running command
}

// KeptState is an entity's predicted state after one command.
type KeptState struct {
	Command int64
	schema.Record
}

// Driving returns the member of an entity that the player controls, or nil.
func (p *Pilot) Driving(id components.ID) *Member { return find(p.Driven, id) }

// Touching returns the member of an entity that the player's commands have lately borrowed or spawned, or nil.
func (p *Pilot) Touching(id components.ID) *Member { return find(p.Touched, id) }

func find(members []*Member, id components.ID) *Member {
	for _, m := range members {
		if m.ID == id && id != 0 {
			return m
		}
	}
	return nil
}

// First returns the first entity that the player controls, or the zero entity.
func (p *Pilot) First() world.Entity {
	if len(p.Driven) == 0 {
		return world.Entity{}
	}
	return p.Driven[0].Entity
}

// TrailOf implements rewind.Viewer.
func (p *Pilot) TrailOf(id components.ID) *rewind.Trail {
	if m := p.Driving(id); m != nil {
		return &m.Trail
	} else if m := p.Touching(id); m != nil {
		return &m.Trail
	} else if m := p.Foreseeing(id); m != nil {
		return &m.Trail
	}
	return nil
}

// Predicted implements rewind.Viewer.
func (p *Pilot) Predicted(list []world.Entity) []world.Entity {
	for _, m := range p.Driven {
		list = append(list, m.Entity)
	}
	for _, m := range p.Touched {
		list = append(list, m.Entity)
	}
	for _, m := range p.Foreseen {
		list = append(list, m.Entity)
	}
	return list
}

// Rides implements rewind.Viewer.
func (p *Pilot) Rides(id components.ID, at netsync.Time) bool {
	for _, m := range p.Driven {
		if point := cmp.Or(m.Find(at.Tick()), m.Find(at.Tick()+1)); point != nil && (point.Ground == id || point.Mount.Parent == id) {
			return true
		}
	}
	return false
}
