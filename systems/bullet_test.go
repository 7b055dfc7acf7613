package systems_test

import (
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

const rifleSpeed = 28000

var rifleBullet = components.Missile{Compensation: components.Rewound, FromMuzzle: true, Seconds: 0.5}

// watchImpacts collects a player's impacts, and how far along the X axis it draws any missile.
func watchImpacts(p *player) (impacts *[]game.SeenImpact, furthest *float64) {
	impacts, furthest = new([]game.SeenImpact), new(float64)
	p.Script = func() input {
		for impact := range p.Impacts() {
			*impacts = append(*impacts, impact)
		}
		for e := range game.Each[components.Missile](p) {
			if pose, shown := p.Pose(e); shown {
				*furthest = max(*furthest, pose.Origin.X)
			}
		}
		return p.Input
	}
	return impacts, furthest
}

// tickOf returns the server's own tick, even in a command that runs late.
func tickOf(s *game.Server) int64 { return (*engine.Handle)(s.World).State().World.Tick() }

func (r *rig) fireRifle(p *player) {
	p.Input.Alt = netsync.Hold(true)
	r.Run(20 * ms)
	p.Input.Alt = netsync.Hold(false)
}

func TestABulletStopsOnEveryScreenAndCountsAsAShot(t *testing.T) {
	const distance = 4000
	g := newGame()
	onServer := withRockets(g, rifleSpeed, rifleBullet)
	r := start(t, g, game.ServerConfig{})
	shooter, target, bystander := r.join(link(150*ms, 0, 0), 0, 0), r.join(usual, distance, 0), r.join(usual, 2000, 300)
	seen, shooterDrew := watchImpacts(shooter)
	_, bystanderDrew := watchImpacts(bystander)

	r.fireRifle(shooter)
	r.until(second, func() bool { return len(*seen) > 0 })
	if len(*onServer) != 0 || !(*seen)[0].Predicted || shooter.ID((*seen)[0].Entity) != target.id {
		t.Fatalf("the shooter saw %+v when the server had %d impacts", *seen, len(*onServer))
	}
	r.Run(3 * second)
	if len(*seen) != 1 || len(*onServer) != 1 || (*onServer)[0].Point.Dist((*seen)[0].Point) > 0.01 {
		t.Errorf("the shooter saw %+v, and the server %+v", *seen, *onServer)
	}
	for _, drew := range []float64{*shooterDrew, *bystanderDrew} {
		if frame := rifleSpeed / 100.0; drew > distance || drew < distance-frame {
			t.Errorf("it stopped at %v, and was drawn up to %v", distance, drew)
		}
	}
	if stats := shooter.Stats(); stats.Shots != 1 || stats.HitsSeen != 1 || stats.HitsConfirmed != 1 || stats.HitsUnseen != 0 {
		t.Errorf("%+v", stats)
	}
}

func TestAnImpactThatTheServerDeniesIsWithdrawn(t *testing.T) {
	g := newGame(box(9000, -500, 0, 9100, 500, 500))
	withRockets(g, rifleSpeed, rifleBullet)
	r := start(t, g, game.ServerConfig{})
	shooter, target := r.join(link(150*ms, 0, 0), 0, 0), r.join(usual, 1000, 0)
	seen, _ := watchImpacts(shooter)
	r.fireRifle(shooter)
	r.Server.Despawn(target.pawn)
	r.Run(3 * second)
	if len(*seen) != 3 {
		t.Fatalf("%+v", *seen)
	}
	guess, withdrawal, truth := (*seen)[0], (*seen)[1], (*seen)[2]
	if !guess.Predicted || !withdrawal.Withdrawn || withdrawal.Key != guess.Key || truth.Predicted || math.Abs(truth.Point.X-9000) > 1 {
		t.Errorf("%+v", *seen)
	}
}

func TestABulletFromTheMuzzleMeetsARunnerWhoWasLedByItsTimeOfFlight(t *testing.T) {
	const distance = 3000
	for _, fromMuzzle := range []bool{true, false} {
		g := newGame()
		kind := rifleBullet
		kind.FromMuzzle = fromMuzzle
		impacts := withRockets(g, rifleSpeed, kind)
		r := start(t, g, game.ServerConfig{})
		shooter, runner := r.join(link(150*ms, 0, 0), 0, 0), r.join(usual, distance, -400)
		runner.Input = input{Forward: 1, Aim: physics.Angles{Yaw: 90}}
		shooter.Script = func() input {
			e, _ := shooter.Entity(runner.id)
			pose, _ := shooter.Pose(e)
			eye := shooter.Eye(shooter.Self())
			shooter.Input.Aim = physics.AnglesOf(pose.Origin.AddScaled(pose.Velocity, distance/float64(rifleSpeed)).Sub(eye))
			return shooter.Input
		}
		r.Run(1300 * ms)
		r.fireRifle(shooter)
		var offCentre float64
		shooter.Script = func() input {
			for impact := range shooter.Impacts() {
				pose, _ := shooter.Pose(impact.Entity)
				offCentre = math.Abs(impact.Point.Y - pose.Origin.Y)
			}
			return shooter.Input
		}
		r.Run(second)
		if hit := len(*impacts) == 1 && (*impacts)[0].Entity == runner.pawn; (hit && offCentre < 4) != fromMuzzle {
			t.Errorf("from the muzzle: %v; it hit: %v, %v units off centre", fromMuzzle, hit, offCentre)
		}
	}
}

func TestMissilesPassEdgesAsTheyAreDrawn(t *testing.T) {
	for _, run := range []struct {
		speed, frameRate float64
		tickRate         int
	}{{3000, 30, 60}, {28000, 144, 60}, {9000, 60, 20}, {9000, 240, 128}} {
		g := newGame()
		g.OnJoin = func(s *game.Server, p game.Player) {
			s.Control(p, s.SpawnWalker(vec{X: 200 * float64(p.ID%8), Z: floorZ}))
		}
		report := gametest.Accuracy(t, g, gametest.AccuracyConfig{
			Server: game.ServerConfig{TickRate: run.tickRate}, Players: 4, Shots: 200, Link: link(150*ms, 0, 0.05),
			FrameRate: run.frameRate, MissileSpeed: run.speed, MaxWrong: 0.01,
		})
		if report.SeenHits != 100 {
			t.Errorf("%+v: %+v", run, report)
		}
	}
}

func TestAParryIsJudgedInTheDefendersTime(t *testing.T) {
	g := newGame()
	var viewTime netsync.Time
	var ranAt int64
	g.Command.Add("Parry", func(c *command) {
		if s, onServer := c.Server(); onServer && c.Input.Alt.Pressed() {
			viewTime = c.ViewTime()
			ranAt = tickOf(s)
		}
	})
	r := start(t, g, game.ServerConfig{})
	defender := r.join(link(200*ms, 0, 0), 0, 0)
	shown := defender.ViewTime()
	defender.Input.Alt = netsync.Hold(true)
	r.Run(second)
	waited := (netsync.AtTick(ranAt) - shown).Duration(60)
	if delay := r.Server.ViewDelay(defender.Player()); viewTime != shown || (delay-waited).Abs() > 20*ms || delay < 200*ms {
		t.Errorf("the screen showed %v and the command %v; it ran %v later, and the view delay is %v", shown, viewTime, waited, delay)
	}
}

func TestTheRewindLimitBoundsLateCommandsAndBurstsAreCounted(t *testing.T) {
	for limit, wantLate := range map[time.Duration]int64{100 * ms: 6, second: 30} {
		g := newGame()
		var latest int64
		g.Command.Add("Lateness", func(c *command) {
			if s, onServer := c.Server(); onServer {
				latest = max(latest, tickOf(s)-c.Tick())
			}
		})
		r := start(t, g, game.ServerConfig{MaxRewind: limit})
		p := r.join(link(30*ms, 0, 0), 0, 0)
		before := r.Server.Counts(p.Player()).LateBursts
		latest = 0
		for range 3 {
			held := p.Conn.Link()
			held.Up.Loss = 1
			p.Conn.SetLink(held)
			r.Run(700 * ms)
			p.Conn.SetLink(link(30*ms, 0, 0))
			r.Run(2 * second)
		}
		if bursts := r.Server.Counts(p.Player()).LateBursts; latest != wantLate || before != 0 || bursts != 3 {
			t.Errorf("limit %v: commands ran up to %d ticks late, in %d bursts after %d", limit, latest, bursts, before)
		}
	}
}

func TestATradeEndsByTheServersTick(t *testing.T) {
	g := newGame()
	var deathTick, lastTrade int64
	g.Command.Add("Trade", func(c *command) {
		if s, onServer := c.Server(); onServer && c.Unheard(deathTick) {
			lastTrade = tickOf(s)
		}
	})
	r := start(t, g, game.ServerConfig{})
	p := r.join(link(30*ms, 0, 0), 0, 0)
	deathTick = r.Server.Tick() + 1
	slow := p.Conn.Link()
	slow.Down.Loss = 1
	p.Conn.SetLink(slow)
	r.Run(100 * ms)
	slow.Up.Delay = 300 * ms
	p.Conn.SetLink(slow)
	r.Run(2 * second)
	if after := lastTrade - deathTick; after <= 0 || after > r.Server.Ticks(250*ms) {
		t.Errorf("the last trade ran %d ticks after the death", after)
	}
}

// A sweep covers about a tick, and a target may leave in the middle of one.
func TestABulletHitsATargetThatIsAboutToTeleport(t *testing.T) {
	const speed, halfWidth = 3000, 15
	const spareTicks = 0.25 // a missile's start is rounded by nearly this much
	for phase := range 16 {
		g := newGame()
		impacts := withRockets(g, speed, components.Missile{Compensation: components.Rewound, FromMuzzle: true, Seconds: 2})
		var target *player
		var leavesTick int64
		g.Command.Add("PlaceTarget", func(c *game.Command[input]) {
			if s, onServer := c.Server(); onServer && c.Input.Alt.Pressed() {
				leavesTick = tickOf(s) + 20
				seconds := (netsync.AtTick(leavesTick) - c.ViewTime()).Seconds(60) - spareTicks*c.TickSeconds()
				at := game.Get[components.Transform](s, target.pawn)
				at.Teleport(physics.Vec3{X: speed*seconds + halfWidth, Z: at.Origin.Z})
			}
		})
		g.Server.Add("Leave", func(s *game.Server) {
			if s.Tick() == leavesTick {
				at := game.Get[components.Transform](s, target.pawn)
				at.Teleport(at.Origin.Add(physics.Vec3{Y: 1000}))
			}
		})
		r := start(t, g, game.ServerConfig{})
		shooter := r.join(link(time.Duration(100+phase)*ms, 0, 0), 0, 0)
		target = r.join(usual, 500, 500)
		seen, _ := watchImpacts(shooter)
		r.Run(2 * second)
		r.fireRifle(shooter)
		r.Run(3 * second)
		if len(*impacts) != 1 || (*impacts)[0].Entity != target.pawn {
			t.Errorf("phase %d: the server had %+v", phase, *impacts)
		}
		if len(*seen) != 1 || !(*seen)[0].Predicted {
			t.Errorf("phase %d: the shooter saw %+v", phase, *seen)
		}
	}
}
