package predict

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
)

// Member is one entity of a player's predicted set.
type Member struct {
	rewind.Trail
	// Key pairs an entity that a command made with the server's.
	Key components.Spawned

	// The rest matters only on a client.

	// Ahead is the first command since the last replay that changed a touched entity, or zero. The server's states
	// then wait for a replay. SampleSeq is the datagram whose state that command changed.
	Ahead, SampleSeq int64
	// Orphan is set while a replay has undone the command that made the entity, and not yet made it again.
	Orphan bool
	// State holds the entity's replicated state after the last command.
	State world.Quantiser
	kept  []keptState // a ring of those

	beforeCommand components.Transform
}

type keptState struct {
	command int64
	record  schema.Record
}

// QuantiseOwned leaves a client's own entity exactly as the server will send it, and notes that state.
func (m *Member) QuantiseOwned(w *world.World) {
	owned := w.Def.Schema.Visible(schema.Owner)
	_, err := m.State.Update(w, m.Entity, owned, owned, owned)
	w.CheckRange(err)
}

// StartKeeping makes room for the states of all the commands that a client may predict.
func (m *Member) StartKeeping() { m.kept = make([]keptState, world.MaxPredicted+1) }

// Keeps reports whether StartKeeping was called.
func (m *Member) Keeps() bool { return m.kept != nil }

// Keep remembers the entity's state after a command.
func (m *Member) Keep(command int64, record *schema.Record) {
	kept := &m.kept[command%int64(len(m.kept))]
	kept.command = command
	kept.record.CopyFrom(record)
}

// Kept returns the state after a command, or nil if that is not remembered.
func (m *Member) Kept(command int64) *schema.Record {
	if kept := &m.kept[command%int64(len(m.kept))]; kept.command == command {
		return &kept.record
	}
	return nil
}

// Members hands out members, and reuses their storage.
type Members struct {
	// trailCommands is how many commands a member's trail remembers.
	trailCommands int
	spare         []*Member
}

// NewMembers returns a pool whose members' trails remember so many commands.
func NewMembers(trailCommands int) *Members { return &Members{trailCommands: trailCommands} }

// TrailCommands returns how many commands a trail remembers.
func (p *Members) TrailCommands() int { return p.trailCommands }

// New returns a member whose trail remembers nothing yet.
func (p *Members) New(id components.ID, e world.Entity) *Member {
	last := len(p.spare) - 1
	if last < 0 {
		return &Member{Trail: rewind.Trail{ID: id, Entity: e}}
	}
	m := p.spare[last]
	p.spare = p.spare[:last]
	m.Reset(id, e)
	*m = Member{Trail: m.Trail}
	return m
}

// NewControlled returns a member for an entity that a player controls.
func (p *Members) NewControlled(id components.ID, e world.Entity) *Member {
	m := &Member{Trail: rewind.Trail{ID: id, Entity: e, Controlled: true}}
	m.Reserve(p.trailCommands)
	return m
}

// Without returns a list without the members for which done is true, and takes those back.
func (p *Members) Without(list []*Member, done func(*Member) bool) []*Member {
	kept := list[:0]
	for _, m := range list {
		if done(m) {
			p.spare = append(p.spare, m)
		} else {
			kept = append(kept, m)
		}
	}
	return kept
}

// Mispredictions counts the times that the server has corrected a client.
type Mispredictions struct {
	Total int64
	// ByField counts the first field that differed in each, as "Component.Field".
	ByField map[string]int64
}

// Count adds one.
func (c *Mispredictions) Count(component, field string) {
	c.Total++
	c.ByField[component+"."+field]++
}
