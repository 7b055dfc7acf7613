package soak

import (
	"errors"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/client/replica"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

// watch is what the checks remember of one connection.
type watch struct {
	view                     netsync.Time
	command, known           int64
	snapshotAt, commandRanAt time.Duration
	// emptyAt is when the player last had nothing to control, and so no commands to check.
	emptyAt time.Duration
}

func (s *soak[I]) watchClient(p *player[I]) {
	p.state.FrameEnded.Listen(func(struct{}) { s.checkFrame(p) })
	p.state.Replica.Arrivals.Listen(func(d replica.Arrival) {
		p.snapshotAt = s.match.Now
		for i := range d.Updates {
			s.checkSample(p, &d.Updates[i].Sample)
		}
	})
}

func (s *soak[I]) checkSample(p *player[I], sample *snapshot.Sample) {
	if sample.Version == nil {
		return
	}
	s.report.SamplesChecked++
	id := sample.Version.ID
	got := &sample.Version.Record
	stored := s.ledger.at(id, sample.Tick)
	wrong := true
	if stored != nil {
		classes, _ := s.server.World.Def.Schema.Changes(stored, got, schema.Every)
		wrong = classes.Has(sample.Class)
	}
	if wrong {
		s.violate("samples as stored", "%s has entity %d at tick %d as %v, and the server stored %v", p.name, id, sample.Tick, *got, stored)
	}
}

func (s *soak[I]) checkFrame(p *player[I]) {
	c := p.state
	entities := s.checkWorld(c.Core, p.name)
	if p.Phase() != game.Playing {
		return
	}
	if p.Self().IsZero() {
		p.emptyAt = s.match.Now
	}
	view := c.Screen.View().View
	command := c.Controls.Outbox().Newest()
	known := c.Replica.Receiver().NewestTick()
	if view < p.view || command < p.command || known < p.known || known > s.server.World.Tick() {
		s.violate("clocks run forward", "the view time, command and newest tick of %s went from %d, %d, %d to %d, %d, %d",
			p.name, p.view, p.command, p.known, view, command, known)
	}
	p.view = view
	p.command = command
	p.known = known
	if len(c.Predicted.Touched) > maxWaiting {
		s.violate("bounded queues", "%d spawned and borrowed entities wait on %s", len(c.Predicted.Touched), p.name)
	}
	if entities > len(c.World.Slots)+maxWaiting {
		s.violate("no leaked entity", "%s has %d entities in %d slots", p.name, entities, len(c.World.Slots))
	}
}

// checkConnection is for a player whose trouble is over.
func (s *soak[I]) checkConnection(p *player[I]) {
	if closed, ended := errors.AsType[*transport.Closed](p.Err()); ended {
		if !p.mayDrop || closed.Reason != transport.ReasonTimeout {
			s.violate("honest clients stay", "%s was dropped: %v", p.name, closed)
		}
		return
	}
	if id := p.Player().ID; p.was != 0 && id != 0 && id != p.was {
		s.violate("rejoin", "%s was player %d, and came back as %d", p.name, p.was, id)
	}
	since := s.match.Now - recovery
	if max(p.troubledUntil, s.upsetUntil) > since {
		return
	}
	if p.Phase() != game.Playing || p.snapshotAt < since || max(p.commandRanAt, p.emptyAt) < since {
		s.violate("play resumes", "%v after any trouble, %s is in phase %d, had a snapshot %v ago and a command run %v ago",
			recovery, p.name, p.Phase(), s.match.Now-p.snapshotAt, s.match.Now-p.commandRanAt)
	}
	for _, slot := range p.state.World.Slots {
		if _, held := p.state.World.Entity(slot.ID); !held {
			continue
		}
		if a := s.ledger[uint32(slot.ID)]; a == nil || s.server.World.Tick()-a.lastTick > s.server.World.Ticks(recovery) {
			s.violate("no leaked entity", "%s still has entity %d, which the server removed over %v ago", p.name, slot.ID, recovery)
		}
	}
}
