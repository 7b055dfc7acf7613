package server

import (
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/control"
)

// OfferLevel stops a player's snapshots until it has the server's level.
func (s *Server) OfferLevel(p *Player) {
	p.Ready = false
	p.MapOffset = -1
	p.HeardTick = s.tick
	p.SendMessage(control.Encode(control.KindLevel, control.Level{
		Epoch: s.Epoch, Tick: s.tick, Name: s.Level.Name, SHA256: s.Level.SHA256, Bytes: s.Level.Bytes, PackedBytes: len(s.Level.Packed()),
	}))
}

// SetLevel removes every entity but the players' and the match's, and starts a level.
func (s *Server) SetLevel(next *level.Level) {
	for _, slot := range s.Slots {
		if slot.ID != 0 && slot.ID != world.MatchID && s.Subject(slot.ID).Player == nil {
			s.Unbind(slot.ID)
		}
	}
	s.Impacted = s.Impacted[:0]
	if next != s.Level {
		s.Level = next
		next.Packed() // now, rather than in the tick in which someone joins
		s.Epoch++
		for _, p := range s.Players {
			if p.Conn != nil {
				s.OfferLevel(p)
			}
		}
	}
	if next.Map != nil {
		for i, mover := range next.Map.Movers {
			e := s.Spawn(mover.Rest, false)
			s.Mover.Ensure(e).Model = uint16(i + 1)
			*s.Trajectory.Ensure(e) = components.Trajectory{Base: mover.Rest, LeadSeconds: mover.LeadSeconds}
			if len(mover.Route.Legs) > 0 {
				s.Trajectory.Get(e).StartTick = s.tick
				s.Round(world.TrajectoryIndex, unsafe.Pointer(s.Trajectory.Get(e)))
			}
		}
	}
	if s.OnLevel != nil {
		s.OnLevel()
	}
}
