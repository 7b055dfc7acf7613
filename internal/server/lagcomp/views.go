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
}

// NewViews returns those of a server.
func NewViews(s *space.Space, store *snapshot.Store, judge *trust.Judge, rules *relevancy.Rules) *Views {
	return &Views{world: s.World, space: s, store: store, judge: judge, rules: rules}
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

// OfLastCommand makes a view that of a client's last command.
func (v *Views) OfLastCommand(view *rewind.View, p *player.Player) {
	ruling := v.judge.Last(p)
	*view = rewind.View{Space: v.space, Stamp: ruling.Stamp, Viewer: &p.Predicted, PresentTick: v.world.Tick()}
	view.Clamped = ruling.Clamped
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
