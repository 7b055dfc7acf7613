package sim

import (
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// RunEye returns where the running command's entity looked from in the picture that the command was made in.
func (w *World) RunEye() physics.Vec3 {
	if w.Run.Seat == nil {
		return physics.Vec3{}
	}
	view := w.viewOfRun(0)
	return view.EyeOf(w.Run.Seat)
}

func (w *World) viewOfRun(use uint8) View {
	run := &w.Run
	view := View{World: w, Stamp: run.Trusted, Viewer: run.Pilot, Clamped: run.Clamped}
	if w.Server != nil && !run.Instant {
		w.Server.Compensate(&view, w.Server.PlayerByID(run.Pilot.ID), use)
	}
	return view
}

// Rewind runs a function in the past that the running command's player saw. use, below 32, is a kind of shot
// that the player may have opted out of.
func (w *World) Rewind(use uint8, during func()) {
	run := &w.Run
	run.shot = Shot{Player: run.Pilot.ID, Command: w.Tick, Index: run.shots, open: true}
	run.shots++
	defer func() { run.shot.open = false }()
	if run.Instant {
		during()
		w.reportShot()
		return
	}
	run.view = w.viewOfRun(use)
	w.Shift(&run.view, func() {
		during()
		w.reportShot()
	})
}

// Compensate applies the server's mode and a player's own choices to the view of a command.
func (s *Server) Compensate(view *View, p *Player, use uint8) {
	view.Sent = p.Sender
	uncompensated := netsync.AtTick(s.tick - s.IntervalTicks())
	switch {
	case s.Mode == netsync.ModeOff || p.OptOut>>use&1 != 0:
		view.View = uncompensated
	case p.GiveUp > 0:
		view.View = max(view.View, min(view.View+s.Span(p.GiveUp), uncompensated))
	case s.Mode == netsync.ModeExact && !view.Clamped:
		view.Sender, view.OldestTick = p.Sender, s.tick-s.Ticks(s.MaxRewind+LagAllowance)
	}
}
