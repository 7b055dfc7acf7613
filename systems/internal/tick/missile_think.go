package tick

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server/lagcomp"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/server/relevancy"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
)

// Flying is the parts that MissileThink works with.
type Flying struct {
	Space     *space.Space
	Flights   *missile.Flights
	Shifter   *rewind.Shifter
	Views     *lagcomp.Views
	Roster    *player.Roster
	Relevancy *relevancy.Rules
	Commands  *predict.Runner
}

// MissileThink flies every missile under one shift of a snapshot interval, which is how far behind a client with
// no latency draws its targets. A Rewound missile flies through its shooter's own pictures instead.
func MissileThink(parts Flying) func() {
	f := &flying{Flying: parts, world: parts.Space.World}
	return f.think
}

type flying struct {
	Flying
	world           *world.World
	view            rewind.View
	shared, rewound []world.Entity
}

func (f *flying) think() {
	f.Relevancy.CutTellingPaths()
	f.shared = f.shared[:0]
	f.rewound = f.rewound[:0]
	for _, e := range f.Flights.Begin() {
		if f.rewindingPlayer(e) == nil {
			f.shared = append(f.shared, e)
		} else {
			f.rewound = append(f.rewound, e)
		}
	}

	switch {
	case len(f.shared)+len(f.rewound) == 0:
	case f.world.Off.Has(netsync.MissileShift):
		f.flyShared(f.Space.Now())
	default:
		f.Views.WithNoLatency(&f.view)
		f.Shifter.Shift(f.Space.Now(), &f.view, f.flyShared)
	}
	if len(f.rewound) > 0 {
		f.Shifter.Shift(f.Space.Now(), &f.view, f.flyRewound)
	}
}

func (f *flying) flyShared(q space.Query) {
	for _, e := range f.shared {
		f.Flights.Fly(q, e)
	}
}

// flyRewound takes each missile through the stamps of its shooter's commands. So it waits while those are late.
func (f *flying) flyRewound(q space.Query) {
	w := f.world
	for _, e := range f.rewound {
		p := f.rewindingPlayer(e)
		firedIn := predict.CommandOf(*w.Spawned.Get(e), w.Tick())
		stamps := f.Views.StampsOfTick(p)
		for i := range stamps {
			if stamps[i].Command < firedIn {
				continue
			}
			f.Views.OfCommand(&f.view, p, &stamps[i])
			if end, ended := f.Flights.FlyRewound(q, &f.view, e, f.Commands.WantsMisses(&p.Predicted)); ended {
				f.Commands.ReportFlight(&p.Predicted, q, &f.view, missile.Flight{Entity: e, Path: w.Trajectory.Get(e)}, &end)
				break
			}
		}
	}
}

// rewindingPlayer returns the client in whose pictures a missile flies, or nil.
func (f *flying) rewindingPlayer(e world.Entity) *player.Player {
	spawned := f.world.Spawned.Get(e)
	if spawned == nil || f.world.Missile.Get(e).Compensation != components.Rewound {
		return nil
	}
	if p := f.Roster.ByID(spawned.Player); p != nil && p.Link != nil {
		return p
	}
	return nil
}
