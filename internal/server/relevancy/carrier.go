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

// AskAboutCarriers asks the game's filter about each mover and prop that a walker rides. The filter may add components,
// so no Arche query may be open.
func (r *Rules) AskAboutCarriers() {
	if r.config.Visible == nil {
		return
	}
	w := r.world
	r.survey.riders = w.Collect(r.survey.walkers, r.survey.riders)
	for _, rider := range r.survey.riders {
		carrier, rides := r.walkers.Carrier(rider)
		if !rides || r.subject(w.ID(carrier)).asCarrier.tick == w.Tick() {
			continue
		}
		withheld := slices.ContainsFunc(r.roster.All(), func(p *player.Player) bool {
			return p.Link != nil && p.Link.Ready() && r.filtersOut(p, carrier)
		})
		r.subject(w.ID(carrier)).asCarrier = carrierRuling{w.Tick(), !withheld}
	}
}

// SentToAll reports whether every client is sent a mover or a ridden prop, as AskAboutCarriers last found. Only then
// may a rider's place be given relative to it. Distance and walls never withhold a carrier.
func (r *Rules) SentToAll(carrier world.Entity) bool {
	return r.config.Visible == nil || r.subject(r.world.ID(carrier)).asCarrier.sentToAll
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
