package player

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// Control gives an entity to a player, or to no one if p is nil.
func (r *Roster) Control(p *Player, e world.Entity) {
	w := r.world
	id := w.ID(e)
	if id == 0 || id == world.MatchID || w.Connection.Has(e) {
		panic("Control needs a living entity that Spawn or SpawnWalker made")
	}
	if was := w.Controlled.Get(e); was != nil {
		previous := r.ByID(was.Player)
		if previous == p {
			return
		}
		if previous != nil {
			r.letGo(previous, id)
			previous.Released = append(previous.Released, id)
		}
	}
	if p == nil {
		w.Controlled.Remove(e)
		return
	}

	set := &p.Predicted
	if len(set.Controlled) == world.MaxControlled {
		panic(fmt.Sprintf("a player controls at most %d entities: release one first", world.MaxControlled))
	}
	w.Controlled.Ensure(e).Player = p.ID
	set.Controlled = append(set.Controlled, r.members.NewControlled(id, e))
	for order, m := range set.Controlled {
		if w.Alive(m.Entity) && w.Controlled.Has(m.Entity) {
			w.Controlled.Get(m.Entity).Order = uint8(order)
		}
	}
	r.ControlChanged.Raise(p)
}

func (r *Roster) letGo(p *Player, id components.ID) {
	p.Predicted.Controlled = slices.DeleteFunc(p.Predicted.Controlled, func(m *predict.Member) bool { return m.ID == id })
	r.ControlChanged.Raise(p)
}
