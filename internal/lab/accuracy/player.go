package accuracy

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/client/screen"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/core"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// clickPeriod is the mean time between one shooter's clicks, where frames and ticks allow it.
const clickPeriod = 50 * time.Millisecond

// hand works one client's controls.
type hand struct {
	lab    *lab
	world  *game.World
	client *client.Client
	eye    func(game.Entity) physics.Vec3
	shoots bool
	rand   physics.Rand
	input  probe
	legs

	// clicks have been made and not yet judged, oldest first.
	clicks  []*click
	bullets []*bullet // that are in flight, or await the server's verdict
	// pictures are the last that a button was held in, in a fight, which counts the shots after firstCommand.
	pictures     []*click
	firstCommand int64
	nextClickAt  time.Duration
	scanned      int64 // the newest command that has been searched for clicks
	predicted    footings
	counted      counts
	correctedAt  time.Duration
	// The lab has moved the player, who holds fire until it has heard of that and restAt has passed.
	placedTick int64
	restAt     time.Duration

	// The server's part: its record of the shooter, and a ring of the commands that arrived in time.
	actual footings
	ran    [command.Window]int64
	// countsBefore are the shooter's after the command before the one that is running.
	countsBefore player.Counts
}

func (p *hand) attach(world *game.World, eye func(game.Entity) physics.Vec3) {
	p.world, p.client, p.eye = world, (*engine.Handle)(world).State().Client, eye
	probeClient(p.client)
	hook(p.client.Core, func(q *space.Query, input probe, systems func()) {
		if input.Fire.Pressed() {
			p.client.Commands.Camera() // so that the command carries it
		}
		if input.Fire.Pressed() && p.lab.MissileSpeed > 0 {
			p.predictMissile(q, input)
		}
		if p.lab.Fight {
			p.predicted.began = digest(q)
		}
		systems()
		p.predicted.note(q)
	})
	if p.lab.Fight && p.shoots {
		p.client.Commands.Shots.Listen(p.predictShot)
	}
}

// frame decides the probe in the picture that has just been drawn.
func (p *hand) frame() {
	c := p.client
	self := p.client.Predicted.First()
	if c.Timeline.KnownTick() <= p.placedTick {
		p.restAt = c.Timeline.Now() + 2*c.Smoother.Limits.FadeTime
	}
	ready := p.shoots && p.lab.open && !p.lab.changing && c.Timeline.Now() >= p.restAt
	p.count(ready)
	if p.lab.Fight {
		if len(p.pictures) == 0 {
			p.firstCommand = c.Controls.Outbox().Newest() + 1
		}
		return
	}
	p.findClicks()
	p.followBullets()
	p.input.Steers = p.lab.walks(c.Core, self)
	if p.input.Steers {
		p.walk(self)
	}
	// The aim moves on at once, so a click that is not latched to its own picture goes astray.
	p.input.Aim.Yaw += p.turnRate * c.Timeline.Elapsed().Seconds()
	// While the command clock stands still, as after a stall, further presses would be merged into one.
	released := !p.input.Fire.Down() && (len(p.clicks) == 0 || p.clicks[len(p.clicks)-1].command != 0)
	p.input.Fire = netsync.Hold(false)
	p.input.Shot = 0
	if ready && released && c.Timeline.Now() >= p.nextClickAt && c.World.Alive(self) && p.lab.wantsShots() {
		period := max(clickPeriod, 2*time.Second/time.Duration(c.World.TickRate))
		p.nextClickAt = c.Timeline.Now() + time.Duration(p.rand.Range(0.6, 1.4)*float64(period))
		p.click(self)
	}
	p.input.hold(c)
}

// wantsShots is true until enough have been fired. Few missiles count, so those go on until enough are judged.
func (l *lab) wantsShots() bool { return int(l.fired) < l.Shots || l.MissileSpeed > 0 }

// counts is what the report takes from a client.
type counts struct {
	commands, movesRun, mispredictions int64
	drawn                              screen.Counts
}

func (p *hand) count(measuring bool) {
	c := p.client
	predicted := c.Predictor.Counts()
	now, was := counts{c.Controls.Made(), predicted.MovesRun, predicted.Mispredictions.Total, c.Screen.Counts}, p.counted
	p.counted = now
	if now.mispredictions > was.mispredictions {
		p.correctedAt = c.Timeline.Now()
	}
	if !measuring {
		return
	}
	r := &p.lab.report
	r.Commands += now.commands - was.commands
	r.MovesRun += now.movesRun - was.movesRun
	r.Mispredictions += now.mispredictions - was.mispredictions
	p.lab.sightings += now.drawn.Sightings - was.drawn.Sightings
	p.lab.frozen += now.drawn.FrozenSightings - was.drawn.FrozenSightings
}

// findClicks notes which command each click left in.
func (p *hand) findClicks() {
	c := p.client
	for number := max(p.scanned, c.Controls.Outbox().Newest()-command.MaxPerPacket) + 1; number <= c.Controls.Outbox().Newest(); number++ {
		sent := c.Controls.Outbox().Find(number)
		if sent == nil || !probeOf(c.Core, sent).Fire.Pressed() {
			continue
		}
		for _, made := range p.clicks {
			if made.command == 0 {
				made.command = number
				break
			}
		}
	}
	p.scanned = c.Controls.Outbox().Newest()
}

const (
	// A walker stays this near to where it was put, and this far from others, who would fill its view.
	roamUnits, rideUnits = 140, 12
	personalUnits        = 110
	// It looks this far ahead for a drop of this much.
	lookAheadUnits, dropUnits = 56, 80
)

// legs strafe, jump and crouch at random.
type legs struct {
	home      physics.Vec3
	teleports uint8
	hasHome   bool
	heading   physics.Vec3
	turnRate  float64 // degrees a second
	changeAt  time.Duration
}

func (p *hand) walk(self game.Entity) {
	c := p.client
	at := *c.World.Transform.Get(self)
	if !p.hasHome || at.Teleports != p.teleports {
		p.home = at.Origin
		p.teleports = at.Teleports
		p.hasHome = true
	}
	_, riding := c.Space.MoverWith(c.World.Walker.Get(self).Ground)
	if c.Timeline.Now() >= p.changeAt {
		p.changeAt = c.Timeline.Now() + time.Duration(p.rand.Range(0.1, 0.6)*float64(time.Second))
		p.heading, p.turnRate = physics.Angles{Yaw: p.rand.Range(0, 360)}.Forward(), p.rand.Range(-400, 400)
		p.input.Up = [...]int8{0, 0, 1, -1}[p.rand.IntN(4)]
		if !p.shoots {
			p.input.Aim.Pitch = p.rand.Range(-60, 60)
		}
	}
	wish := p.heading
	roam := float64(roamUnits)
	if riding {
		wish = wish.Scale(0.3)
		roam = rideUnits
	}
	homeward := flat(p.home.Sub(at.Origin))
	if homeward.Len() > roam {
		p.heading = homeward.Normalize()
	}
	for other := range p.world.Overlap(at.Origin, personalUnits, physics.LayerBody) {
		if pose, _ := p.world.Pose(other); !riding && c.World.Controlled.Has(other) {
			wish = flat(at.Origin.Sub(pose.Origin)).Normalize()
		}
	}
	if !riding && !p.safe(at.Origin.AddScaled(wish, lookAheadUnits)) {
		wish = homeward.Normalize()
	}
	// A jump cannot be steered, so it needs a floor all the way.
	for _, seconds := range [...]float64{0.25, 0.5, 0.8} {
		if p.input.Up > 0 && !p.safe(at.Origin.AddScaled(flat(at.Velocity), seconds).AddScaled(wish, lookAheadUnits*seconds)) {
			p.input.Up = 0
		}
	}
	p.input.Wish = physics.Vec2{X: wish.X, Y: wish.Y}
}

// safe reports whether there is a floor below a point, and nothing harmful on it.
func (p *hand) safe(point physics.Vec3) bool {
	w := p.client.Core
	floor := traceFixtures(p.client.Screen.Query(), physics.Sweep{From: point, To: point.Sub(physics.Vec3{Z: dropUnits}), Layers: w.World.Def.Move.Layers})
	return floor.Fraction < 1 && !hurts(w, w.World.Def.Move.Standing.Translate(floor.End))
}

func hurts(w *core.Core, box physics.Box) bool {
	return w.World.Level.Map != nil && slices.ContainsFunc(w.World.Level.Map.Hurts, func(hurt maps.Hurt) bool { return hurt.Volume.Touches(box) })
}

func flat(v physics.Vec3) physics.Vec3 { return physics.Vec3{X: v.X, Y: v.Y} }
