// Package lagcomp says which past a server rewinds to: it applies the server's mode of lag compensation, and each
// player's own choices, to a view.
package lagcomp

import (
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/server/relevancy"
	"github.com/hindsight/hindsight/internal/server/trust"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
)

// Views makes a server's views of the past.
type Views struct {
	world *world.World
	space *space.Space
	store *snapshot.Store
	judge *trust.Judge
	rules *relevancy.Rules
	noted *player.Table[tickStamps]
}

// NewViews returns those of a server.
func NewViews(s *space.Space, store *snapshot.Store, judge *trust.Judge, rules *relevancy.Rules, roster *player.Roster) *Views {
	return &Views{world: s.World, space: s, store: store, judge: judge, rules: rules, noted: player.NewTable[tickStamps](roster)}
}

// uncompensated is the time that a client with no latency draws.
func (v *Views) uncompensated() netsync.Time {
	return netsync.AtTick(v.world.Tick() - v.world.IntervalTicks())
}

// WithNoLatency makes a view that of a client with no latency, who is sent everything.
func (v *Views) WithNoLatency(view *rewind.View) {
	now := v.world.Tick()
	stamp := command.Stamp{View: v.uncompensated(), Eye: netsync.AtTick(now)}
	*view = rewind.View{Space: v.space, Stamp: stamp, PresentTick: now}
	view.Store = v.store
}

// Believed is the stamp of one of a client's commands, as far as that was believed.
type Believed struct {
	Command int64
	Stamp   command.Stamp
	Clamped bool
}

// tickStamps are those of the commands that one client has run in a tick.
type tickStamps struct {
	tick   int64
	stamps []Believed
}

// NoteCommand remembers the stamp of a client's last command, for StampsOfTick.
func (v *Views) NoteCommand(p *player.Player) {
	noted := v.noted.Of(p)
	if noted.tick != v.world.Tick() {
		*noted = tickStamps{v.world.Tick(), noted.stamps[:0]}
	}
	ruling := v.judge.Last(p)
	noted.stamps = append(noted.stamps, Believed{p.LastCommand(), ruling.Stamp, ruling.Clamped})
}

// StampsOfTick returns those that were noted of a client in this tick, in order.
func (v *Views) StampsOfTick(p *player.Player) []Believed {
	if noted := v.noted.Of(p); noted.tick == v.world.Tick() {
		return noted.stamps
	}
	return nil
}

// OfCommand makes a view that of one of a client's commands.
func (v *Views) OfCommand(view *rewind.View, p *player.Player, believed *Believed) {
	*view = rewind.View{Space: v.space, Stamp: believed.Stamp, Viewer: &p.Predicted, PresentTick: v.world.Tick()}
	view.Clamped = believed.Clamped
	v.Compensate(view, p, 0)
}

// Compensate says where a view of a player's finds its samples, and may move its time. kind is a kind of shot that the
// player may have opted out of.
func (v *Views) Compensate(view *rewind.View, p *player.Player, kind uint8) {
	w := v.world
	view.Store = v.store
	if p.Link == nil {
		return
	}
	view.Sender = p.Link.Sender()
	view.Occlusions = v.rules.Occlusions(p)

	switch wanted := &p.Predicted.Preferences; {
	case w.Mode == netsync.ModeOff || wanted.OptOut>>kind&1 != 0:
		view.View = v.uncompensated()
	case wanted.GiveUp > 0:
		view.View = max(view.View, min(view.View+w.Span(wanted.GiveUp), v.uncompensated()))
	case w.Mode == netsync.ModeExact && !view.Clamped:
		view.Exact = true
		view.OldestTick = w.Tick() - w.Ticks(w.MaxRewind+world.LagAllowance)
	}
}

// AsDrawn makes a view with a client's own stamp find just what that client drew, whatever the mode.
func (v *Views) AsDrawn(view *rewind.View, p *player.Player) {
	view.Store = v.store
	view.Sender = p.Link.Sender()
	view.Exact = true
}
