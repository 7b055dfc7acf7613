package relevancy

import (
	"slices"

	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// carrierRuling is whether every client was sent a mover or a prop, in some tick.
type carrierRuling struct {
	tick      int64
	sentToAll bool
}

// SentToAll reports whether every client is sent a mover or a ridden prop. Only then may a rider's place be given
// relative to it. Distance and walls never withhold a carrier, so that is up to the game's filter.
func (r *Rules) SentToAll(carrier world.Entity) bool {
	if r.config.Visible == nil {
		return true
	}
	known := &r.subject(r.world.ID(carrier)).asCarrier
	if known.tick != r.world.Tick() {
		withheld := slices.ContainsFunc(r.roster.All(), func(p *player.Player) bool { return p.Link != nil && r.filtersOut(p, carrier) })
		*known = carrierRuling{r.world.Tick(), !withheld}
	}
	return known.sentToAll
}

// filtersOut reports whether the game's filter keeps an entity, or one that it hangs on, from a player.
func (r *Rules) filtersOut(p *player.Player, e world.Entity) bool {
	for depth := 0; !e.IsZero() && depth <= world.MaxParents; depth++ {
		if p.Predicted.Controlling(r.world.ID(e)) != nil {
			return false
		}
		if !r.visible(p, e) {
			return true
		}
		e = r.space.ParentOf(e)
	}
	return false
}
