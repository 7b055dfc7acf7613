package server

import (
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/netsync"
)

// side is a server as its core sees it.
type side Server

func (d *side) NewBody() world.Entity { return (*Server)(d).NewEntity(d.Transform.ID, d.Published.ID) }

func (d *side) NewSpawn(components.Spawned) (world.Entity, *predict.Member) {
	e := d.NewBody()
	if d.Commands.Run.Instant {
		return e, nil
	}
	return e, d.Commands.Enlist(d.ID(e), e)
}

// RemoveDespawned waits for the end of a command, whose later systems may still read what an earlier one despawned.
func (d *side) RemoveDespawned() {
	if !d.Commands.Run.Active {
		d.RemoveDoomed(d.Unbind)
	}
}

func (d *side) EndCommand(pilot *predict.Pilot) {
	d.RemoveDoomed(d.Unbind)
	d.Commands.Release(pilot, func(m *predict.Member) bool {
		if m.FirstCommand == d.Tick && m.Key.Player == 0 && d.Alive(m.Entity) { // it now goes with the player's own state
			(*Server)(d).Reconsider(m.ID)
		}
		return !d.Alive(m.Entity) || d.Commands.Spent(pilot, m, d.Tick)
	})
}

func (d *side) Emit(eventType int, words []int32) {
	run := &d.Commands.Run
	to := Audience{Kind: ToWatchers, ID: run.Pilot.ID}
	if run.Self != nil {
		to.ID = run.Self.ID
	}
	start := len(d.PostedWords)
	d.PostedWords = append(d.PostedWords, words...)
	d.Posted = append(d.Posted, Posted{Type: eventType, Start: start, End: len(d.PostedWords), To: to, Player: run.Pilot.ID, Command: d.Tick})
}

func (d *side) Quantise(m *predict.Member) {
	(*Server)(d).Snap(m.Entity, m.ID, d.Def.Schema.Visible(schema.Owner))
}

func (d *side) player() *Player { return (*Server)(d).PlayerByID(d.Commands.Run.Pilot.ID) }

func (d *side) Compensate(view *rewind.View, kind uint8) {
	view.Store = d.Store
	if !d.Commands.Run.Instant {
		(*Server)(d).Compensate(view, d.player(), kind)
	}
}

func (d *side) Witness(view *rewind.View) {
	view.Store, view.Sender, view.Exact = d.Store, d.player().Sender, true
}

// Report sends the server's verdict.
func (d *side) Report(shot *predict.Shot) {
	run := &d.Commands.Run
	if run.Instant || shot.Hit == 0 && !run.Pilot.DebugShots {
		return
	}
	verdict := world.Verdict{Index: shot.Index, Hit: shot.Hit, Late: shot.Late}
	// The numbers of a target that has since left the player's view would say where it went.
	if run.Pilot.DebugShots && d.player().Sender.Shows(uint32(shot.Target)) {
		verdict.Target = shot.Target
		verdict.Clamped = shot.Clamped
		verdict.Present = shot.Present.Origin
		verdict.RewindMillis = uint16((netsync.AtTick(shot.Tick) - shot.Rewound).Duration(d.TickRate).Milliseconds())
		verdict.Origin = shot.Tested.Origin
		verdict.Angles = shot.Tested.Angles
		verdict.Shape = shot.Tested.Shape
	}
	(*Server)(d).PostForCommand(world.VerdictEvent, unsafe.Pointer(&verdict), Audience{Kind: ToPlayer, ID: shot.Player})
}

// Compensate applies the server's mode and a player's own choices to a view of that player's.
func (s *Server) Compensate(view *rewind.View, p *Player, kind uint8) {
	view.Store = s.Store
	view.Sender = p.Sender
	view.Walled = p.Walled
	uncompensated := netsync.AtTick(s.tick - s.IntervalTicks())
	switch {
	case s.Mode == netsync.ModeOff || p.OptOut>>kind&1 != 0:
		view.View = uncompensated
	case p.GiveUp > 0:
		view.View = max(view.View, min(view.View+s.Span(p.GiveUp), uncompensated))
	case s.Mode == netsync.ModeExact && !view.Clamped:
		view.Exact, view.OldestTick = true, s.tick-s.Ticks(s.MaxRewind+world.LagAllowance)
	}
}
