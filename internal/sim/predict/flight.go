package predict

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/physics"
)

// flownIndexes marks the index of a shot that is a missile, which counts among its command's spawns.
const flownIndexes = 0x80

// Firing returns when the command's missiles are fired.
func (r *Run) Firing() missile.Firing {
	return missile.Firing{Tick: r.Command.Number, Eye: r.Trusted.Eye, RoundTripTicks: r.RoundTripTicks}
}

// CommandOf returns the number of the command that made an entity, which is at most some minutes before a tick.
func CommandOf(spawned components.Spawned, tick int64) int64 {
	const aheadTicks = 1024 // a client's clock may be behind its commands
	return tick + aheadTicks - int64(uint16(tick+aheadTicks)-spawned.Command)
}

// WantsMisses reports whether anyone asks what a player's shots came near.
func (r *Runner) WantsMisses(set *Set) bool { return r.Shots.Heard() || set.Preferences.DebugShots }

// ReportFlight makes the end of a player's Rewound missile a shot, as the end of a rewind is. The shift, whose query
// and view it is given, is still at that instant.
func (r *Runner) ReportFlight(set *Set, q space.Query, view *rewind.View, flight missile.Flight, end *missile.End) {
	w := r.world
	spawned := *w.Spawned.Get(flight.Entity)
	r.flown.command = command.Command{Number: CommandOf(spawned, q.Tick)}
	r.flown.run = Run{Set: set, Command: &r.flown.command, Tick: q.Tick}
	shot := &r.flown.run.shot
	*shot = Shot{
		Player: set.PlayerID(), Command: r.flown.command.Number, Index: spawned.Index | flownIndexes, Flown: true,
		Ray: space.RayBetween(flight.Path.Base, end.Point), Tick: q.Tick, Claimed: view.View, Rewound: view.View, Clamped: view.Clamped,
	}
	if r.space.IsTarget(end.Entity) {
		shot.Hit = w.ID(end.Entity)
		shot.Zone = end.Zone
		shot.Late = (end.Layers&^r.space.Layers(end.Entity))&physics.LayerTarget != 0
	} else {
		shot.Blocker = w.ID(end.Entity)
	}
	if target, alive := w.Entity(end.Pass.Target); alive {
		shot.Target = end.Pass.Target
		shot.Ray = space.RayBetween(flight.Path.Base, end.Pass.Point)
		shot.Claimed, shot.Rewound = end.Pass.View, end.Pass.View
		shot.Seen, shot.SeenOK = end.Pass.Pose, true
		shot.Tested, shot.TestedOK = end.Pass.Pose, true
		shot.Present, _ = r.shifter.Present(&q, target)
	}
	r.Shots.Raise(Fired{shot, q})
	r.side.Report(&r.flown.run, shot)
}
