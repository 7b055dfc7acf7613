// Package bullets ends a client's Rewound missiles on its screen. It sweeps the player's own through each frame's
// picture, as the server will through each command's, so that they stop at once. It then holds that against the
// server's word. Other players' stop where the server says, but for light ones, which it flies by itself.
package bullets

import (
	"slices"
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client/input"
	"github.com/hindsight/hindsight/internal/client/replica"
	"github.com/hindsight/hindsight/internal/sim/core"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync"
)

const (
	// The server stops repeating an event after a second, so a word that has not come by this time never will.
	wordWait = 1500 * time.Millisecond
	// answerCommands is how many commands after an impact on screen the server has surely flown past it.
	answerCommands = 3
	// sameWallUnits is how far apart the two sides' impacts on the level may be, and still be one.
	sameWallUnits = 16
)

// Impact is game.SeenImpact.
type Impact struct {
	space.Hit
	Missile              world.Entity
	Predicted, Withdrawn bool
	Key                  uint64
}

// bullet is one of the player's own missiles.
type bullet struct {
	key  components.Spawned
	kind components.Missile
	// sent is its trajectory as the world last had it, and path the same as bounces here have changed it.
	sent, path components.Trajectory
	progress   missile.Progress
	state      state
	// lastCommand is the newest that had been made when it last flew.
	lastCommand int64
	// impact is what the game has been shown, if its Key is not zero. hit is the id of what that met.
	impact Impact
	hit    components.ID
}

type state uint8

const (
	flying state = iota
	// stopped has ended on screen, and awaits the server's word.
	stopped
	// overruled was stopped, but the server flies it on.
	overruled
	ended
)

// stop is when another player's missile ends.
type stop struct {
	id components.ID
	at netsync.Time
}

// Tracker is one client's bullets.
type Tracker struct {
	core     *core.Core
	world    *world.World
	set      *predict.Set
	replica  *replica.Replica
	controls *input.Controls

	own     []bullet
	stops   []stop
	impacts []Impact
	lastKey uint64
	view    rewind.View

	tracers []tracer
	// Scratch for flying those.
	launched world.LightLaunch
	query    space.Query
	drawn    *arche.CachedFilter
	solids   []world.Entity
	leg      space.Cast
}

// New returns a tracker that knows of no missile.
func New(c *core.Core, set *predict.Set, states *replica.Replica, controls *input.Controls) *Tracker {
	return &Tracker{core: c, world: c.World, set: set, replica: states, controls: controls}
}

// Impacts returns those of the player's own missiles in this frame.
func (t *Tracker) Impacts() []Impact { return t.impacts }

// BeginFrame forgets the impacts of the last frame.
func (t *Tracker) BeginFrame() { t.impacts = t.impacts[:0] }

func (t *Tracker) find(key components.Spawned) *bullet {
	for i := range t.own {
		if t.own[i].key == key {
			return &t.own[i]
		}
	}
	return nil
}

// Fly takes one of the player's own missiles on to a frame's picture, and reports whether it is still in flight.
func (t *Tracker) Fly(e world.Entity, frame *rewind.View) bool {
	w := t.world
	b := t.find(*w.Spawned.Get(e))
	if b == nil {
		b = t.launch(e)
	}
	if sent := *w.Trajectory.Get(e); sent != b.sent && b.state == flying && (b.kind.Bounce == 0 || netsync.AtTick(sent.StartTick) <= frame.Eye) {
		b.sent = sent
		b.path = sent
		b.progress.Redirect(&b.path)
	}
	if b.state == flying {
		t.sweep(b, e, frame.Stamp)
	}

	_, serverHasIt := w.Current(w.ID(e))
	if b.state == stopped && serverHasIt && t.replica.Receipt().Acked >= b.lastCommand+answerCommands {
		t.withdraw(b)
		b.state = overruled
	}
	if b.state != stopped {
		b.lastCommand = t.controls.Outbox().Newest()
	}
	return b.state == flying || b.state == overruled
}

// launch starts a missile in the picture that it was fired in. One that the client did not foresee is left to the server.
func (t *Tracker) launch(e world.Entity) *bullet {
	w := t.world
	path := *w.Trajectory.Get(e)
	t.own = append(t.own, bullet{key: *w.Spawned.Get(e), kind: *w.Missile.Get(e), sent: path, path: path, state: overruled})
	b := &t.own[len(t.own)-1]
	t.startOwn(b)
	number := predict.CommandOf(b.key, w.Tick())
	if fired := t.controls.Outbox().Find(number); fired != nil && w.ID(e) == 0 {
		b.state = flying
		t.sweep(b, e, fired.Stamp)
	}
	return b
}

func (t *Tracker) sweep(b *bullet, e world.Entity, stamp command.Stamp) {
	c := t.core
	t.view = rewind.View{Space: c.Space, Stamp: stamp, Viewer: t.set, PresentTick: t.world.Tick()}
	t.view.Receiver = t.replica.Receiver()
	c.Shifter.Shift(c.Space.Now(), &t.view, func(q space.Query) {
		flight := missile.Flight{Entity: e, Kind: &b.kind, Path: &b.path, Progress: &b.progress, WantsMisses: c.Commands.WantsMisses(t.set)}
		end, ends := c.Sweeper.Advance(q, &t.view, flight)
		if !ends {
			return
		}
		c.Commands.ReportFlight(t.set, q, &t.view, flight, &end)
		b.state = stopped
		b.lastCommand = t.controls.Outbox().Newest()
		b.hit = t.world.ID(end.Entity)
		if !end.Expired {
			b.impact = t.show(Impact{Hit: end.Hit, Missile: e, Predicted: true})
			t.stopOwn(b.key, &end.Hit)
		}
	})
}

func (t *Tracker) show(impact Impact) Impact {
	t.lastKey++
	impact.Key = t.lastKey
	t.impacts = append(t.impacts, impact)
	return impact
}

// withdraw takes back the impact that a bullet has shown, if any.
func (t *Tracker) withdraw(b *bullet) {
	if b.impact.Key != 0 {
		b.impact.Withdrawn = true
		t.impacts = append(t.impacts, b.impact)
		b.impact = Impact{}
	}
}

// TakeStop takes the server's word, of a tick, that a missile has ended.
func (t *Tracker) TakeStop(tick int64, word *world.MissileStop) {
	t.stops = append(t.stops, stop{word.Missile, netsync.AtTick(tick) - netsync.Time(word.Age)})
	if word.Spawned.Player != t.set.PlayerID() {
		return
	}
	if b := t.find(word.Spawned); b != nil {
		b.state = ended
		samePlace := word.Hit != 0 || b.impact.Point.Dist(word.Point) < sameWallUnits
		if b.impact.Key != 0 && !word.Expired && b.hit == word.Hit && samePlace {
			b.impact = Impact{}
			return
		}
		t.withdraw(b)
	}
	if !word.Expired {
		impact := Impact{Hit: space.Hit{Point: word.Point, Normal: word.Normal, Limb: word.Limb, Layers: word.Layers}}
		impact.Entity, _ = t.world.Entity(word.Hit)
		impact.Missile, _ = t.world.Entity(word.Missile)
		t.show(impact)
	}
}

// StopOf returns when a missile ends, if the server has said.
func (t *Tracker) StopOf(id components.ID) (at netsync.Time, known bool) {
	for _, s := range t.stops {
		if s.id == id {
			return s.at, true
		}
	}
	return 0, false
}

// Forget drops what no word can come for any more. An impact that the server never answered is withdrawn: it did not
// fire that missile.
func (t *Tracker) Forget(view netsync.Time) {
	w := t.world
	t.stops = slices.DeleteFunc(t.stops, func(s stop) bool { return view-s.at > w.Span(wordWait) })
	t.own = slices.DeleteFunc(t.own, func(b bullet) bool {
		overdue := t.replica.Receipt().Acked-b.lastCommand > w.Ticks(wordWait)
		if overdue {
			t.withdraw(&b)
		}
		return overdue
	})
}
