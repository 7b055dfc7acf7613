package tick

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server/lagcomp"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/server/relevancy"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
)

// MissileThink flies every missile under one shift of a snapshot interval, which is how far behind a client with
// no latency draws its targets. A Rewound missile flies under its shooter's own view instead.
func MissileThink(s *space.Space, flights *missile.Flights, shifter *rewind.Shifter, views *lagcomp.Views, roster *player.Roster,
	rules *relevancy.Rules) func() {
	w := s.World
	var view rewind.View
	return func() {
		rules.CutTellingPaths()
		flying := flights.Begin()
		if len(flying) == 0 {
			return
		}

		flyShared := func(q space.Query) {
			for _, e := range flying {
				if rewindingPlayer(w, roster, e) == nil {
					flights.Fly(q, e)
				}
			}
		}
		if w.Off.Has(netsync.MissileShift) {
			flyShared(s.Now())
		} else {
			views.WithNoLatency(&view)
			shifter.Shift(s.Now(), &view, flyShared)
		}

		for _, e := range flying {
			if p := rewindingPlayer(w, roster, e); p != nil {
				views.OfLastCommand(&view, p)
				shifter.Shift(s.Now(), &view, func(q space.Query) { flights.Fly(q, e) })
			}
		}
	}
}

// rewindingPlayer returns the client in whose view a missile flies, or nil.
func rewindingPlayer(w *world.World, roster *player.Roster, e world.Entity) *player.Player {
	spawned := w.Spawned.Get(e)
	if spawned == nil || w.Missile.Get(e).Compensation != components.Rewound {
		return nil
	}
	if p := roster.ByID(spawned.Player); p != nil && p.Link != nil {
		return p
	}
	return nil
}
