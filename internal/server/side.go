package server

import (
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server/events"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/server/relevancy"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// side is what a server does for the commands that it runs. It is a core.Side.
type side struct{ server *Server }

func (d side) playerOf(run *predict.Run) *player.Player {
	return d.server.Roster.ByID(run.Set.PlayerID())
}

func causeOf(run *predict.Run) events.Cause {
	return events.Cause{Player: run.Set.PlayerID(), Command: run.Command.Number}
}

func (d side) NewBody() world.Entity {
	w := d.server.World
	return d.server.Entities.New(w.Transform.ID, w.Published.ID)
}

func (d side) NewSpawn(run *predict.Run, _ components.Spawned) (world.Entity, *predict.Member) {
	e := d.NewBody()
	if run.Bot {
		return e, nil
	}
	return e, d.server.Commands.Touch(d.server.World.ID(e), e)
}

func (d side) RemoveDespawned() {
	w := d.server.World
	w.RemoveDoomed(w.Unbind)
}

func (d side) EndCommand(run *predict.Run) {
	s := d.server
	w := s.World
	d.RemoveDespawned()
	run.Set.Touched = s.Members.Without(run.Set.Touched, func(m *predict.Member) bool {
		if !w.Alive(m.Entity) {
			return true
		}
		if justBorrowed := m.FirstCommand == run.Command.Number && m.Key.Player == 0; justBorrowed {
			s.Relevancy.Reconsider(m.ID) // it now goes with the player's own state
		}
		return run.Set.Spent(w, m, run.Command.Number)
	})
}

func (d side) Emit(run *predict.Run, eventType int, words []int32) {
	to := relevancy.Audience{Kind: relevancy.ToWatchers, ID: run.Set.PlayerID()}
	if run.Self != nil {
		to.ID = run.Self.ID
	}
	d.server.Events.PostWords(eventType, words, to, causeOf(run))
}

func (d side) Quantise(m *predict.Member) {
	d.server.Entities.Round(m.Entity, m.ID, d.server.World.Def.Schema.Visible(schema.Owner))
}

func (d side) Compensate(run *predict.Run, view *rewind.View, kind uint8) {
	d.server.Views.Compensate(view, d.playerOf(run), kind)
}

func (d side) AsDrawn(run *predict.Run, view *rewind.View) {
	d.server.Views.AsDrawn(view, d.playerOf(run))
}

func (d side) Camera(run *predict.Run, eye physics.Vec3) (physics.Vec3, bool) {
	return d.server.Judge.Camera(d.playerOf(run), run, eye)
}

// Report sends the server's verdict.
func (d side) Report(run *predict.Run, shot *predict.Shot) {
	debugging := run.Set.Preferences.DebugShots
	if run.Bot || shot.Hit == 0 && !debugging {
		return
	}
	verdict := world.ShotVerdict{Index: shot.Index, Hit: shot.Hit, Late: shot.Late}
	// The numbers of a target that has since left the player's view would say where it went.
	if debugging && d.playerOf(run).Link.Sender().Shows(uint32(shot.Target)) {
		rewound := (netsync.AtTick(shot.Tick) - shot.Rewound).Duration(d.server.World.TickRate)
		verdict.Target = shot.Target
		verdict.Clamped = shot.Clamped
		verdict.RewindMillis = uint16(rewound.Milliseconds())
		verdict.Present = shot.Present.Origin
		verdict.Origin = shot.Tested.Origin
		verdict.Angles = shot.Tested.Angles
		verdict.Shape = shot.Tested.Shape
	}
	to := relevancy.Audience{Kind: relevancy.ToPlayer, ID: shot.Player}
	d.server.Events.Post(world.ShotVerdictEvent, unsafe.Pointer(&verdict), to, causeOf(run))
}
