package server

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics/maps"
)

// SetLevel removes every entity but the players' and the match's, and starts a level.
func (s *Server) SetLevel(next *level.Level) {
	w := s.World
	for _, slot := range w.Slots {
		if slot.ID != 0 && slot.ID != world.MatchID && s.Roster.StandsFor(slot.ID) == nil {
			w.Unbind(slot.ID)
		}
	}
	s.Missiles.ForgetImpacts()

	if next != w.Level {
		w.Level = next
		w.LevelEpoch++
		next.Packed() // now, rather than in the tick in which someone joins
		for _, p := range s.Roster.All() {
			if p.Link != nil {
				p.Link.OfferLevel()
			}
		}
	}
	if next.Map != nil {
		for i := range next.Map.Movers {
			s.spawnMover(i, &next.Map.Movers[i])
		}
	}
	s.LevelStarted.Raise(struct{}{})
}

func (s *Server) spawnMover(index int, mover *maps.Mover) {
	w := s.World
	path := components.Trajectory{Base: mover.Rest, LeadSeconds: mover.LeadSeconds}
	if len(mover.Route.Legs) > 0 {
		path.StartTick = w.Tick()
		w.Trajectory.Round(&path)
	}
	e := s.Spawn(mover.Rest, false)
	w.Mover.Ensure(e).Model = uint16(index + 1)
	*w.Trajectory.Ensure(e) = path
}
