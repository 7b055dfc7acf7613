package server

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// Control gives an entity to a player, or to no one if p is nil.
func (s *Server) Control(p *Player, e world.Entity) {
	id := s.ID(e)
	if id == 0 || id == world.MatchID || s.Connection.Has(e) {
		panic("Control needs a living entity that Spawn or SpawnWalker made")
	}
	if was := s.Controlled.Get(e); was != nil {
		if previous := s.PlayerByID(was.Player); previous == p {
			return
		} else if previous != nil {
			previous.letGo(id)
			previous.Released = append(previous.Released, id)
		}
	}
	if p == nil {
		s.Controlled.Remove(e)
		return
	}
	if len(p.Driven) == world.MaxControlled {
		panic(fmt.Sprintf("a player controls at most %d entities: release one first", world.MaxControlled))
	}
	s.Controlled.Ensure(e).Player = p.ID
	p.Driven = append(p.Driven, s.Commands.Drive(id, e))
	p.Refresh = true
	for i, m := range p.Driven {
		if s.Alive(m.Entity) && s.Controlled.Has(m.Entity) {
			s.Controlled.Get(m.Entity).Order = uint8(i)
		}
	}
}

func (p *Player) letGo(id components.ID) {
	p.Driven = slices.DeleteFunc(p.Driven, func(m *predict.Member) bool { return m.ID == id })
	p.Refresh = true
}
