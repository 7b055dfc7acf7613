package sim

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/netsync/control"
)

// OfferLevel stops a player's snapshots until it has the server's level.
func (s *Server) OfferLevel(p *Player) {
	p.Ready, p.MapOffset, p.HeardTick = false, -1, s.tick
	p.SendMessage(control.Encode(control.KindLevel, control.Level{
		Epoch: s.Epoch, Tick: s.tick, Name: s.Level.Name, SHA256: s.Level.SHA256, Bytes: s.Level.Bytes, PackedBytes: len(s.Level.Packed()),
	}))
}

// SetLevel removes every entity but the players' and the match's, and starts a level.
func (s *Server) SetLevel(level *Level) {
	for _, slot := range s.Slots {
		if slot.ID != 0 && slot.ID != MatchID && !s.Facts(slot.ID).IsPlayer {
			s.Unbind(slot.ID)
		}
	}
	s.Impacts = s.Impacts[:0]
	if level != s.Level {
		s.Level = level
		level.Packed() // now, rather than in the tick in which someone joins
		s.Epoch++
		for _, p := range s.Players {
			if p.Conn != nil {
				s.OfferLevel(p)
			}
		}
	}
	if level.Map != nil {
		for i, mover := range level.Map.Movers {
			e := s.Spawn(mover.Rest, false)
			s.Mover.Ensure(e).Model = uint16(i + 1)
			*s.Trajectory.Ensure(e) = components.Trajectory{Base: mover.Rest}
		}
	}
	if s.OnLevel != nil {
		s.OnLevel()
	}
}
