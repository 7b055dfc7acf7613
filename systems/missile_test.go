package systems_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

var launch = input{Alt: netsync.Hold(true)}

// drawnMissiles returns where a client draws each missile.
func (p *player) drawnMissiles() (places []vec) {
	for e := range game.Each[components.Missile](p) {
		if pose, shown := p.Pose(e); shown {
			places = append(places, pose.Origin)
		}
	}
	return places
}

func TestMissilesMeetTargetsOneIntervalBack(t *testing.T) {
	needs(t, netsync.MissileShift, func(t *testing.T, off netsync.Techniques) (bool, string) {
		g := newGame()
		impacts := withRockets(g, 900, components.Missile{})
		r := start(t, g, game.ServerConfig{SnapshotRate: 10, Off: off})
		target := r.join(usual, 400, 0)
		target.Input.Right = 1
		r.Run(second)
		behind := r.transform(target.pawn).Origin.Add(vec{X: -30, Y: 320 * (0.1 - 1.0/60)})
		r.Server.SpawnMissile(physics.Path{Kind: physics.PathLinear, Base: behind, Rate: vec{X: 2000}}, components.Missile{Seconds: 0.1})
		r.Run(second)
		return (*impacts)[0].Entity == target.pawn, fmt.Sprintf("a missile at where the target was an interval ago: %+v", (*impacts)[0].Hit)
	})
}

func TestSplashMeetsTheShooterUnshiftedAndNeedsAClearLine(t *testing.T) {
	g := newGame(box(-200, 40, 0, 2000, 48, 200))
	withRockets(g, 900, components.Missile{SplashRadius: 120})
	var shooter *player
	var caught []game.Caught
	g.Server.Add("Check", func(s *game.Server) {
		for impact := range s.Impacts() {
			for c := range impact.Splash() {
				caught = append(caught, c)
				if c.Origin != game.Get[components.Transform](s, shooter.pawn).Origin {
					t.Errorf("the splash met the shooter at %v", c.Origin)
				}
			}
		}
	})
	r := start(t, g, game.ServerConfig{SnapshotRate: 10})
	shooter = r.join(usual, 0, 0)
	r.join(usual, 130, 70) // behind the wall
	shooter.Input.Forward = 1
	r.Run(450 * ms)
	r.tap(shooter, input{Forward: 1, Alt: launch.Alt, Aim: physics.Angles{Pitch: 89}})
	r.Run(second)
	if len(caught) != 1 || caught[0].Entity != shooter.pawn {
		t.Errorf("the splash caught %+v, want the shooter alone", caught)
	}
}

func TestMissilesStartAheadWithCollision(t *testing.T) {
	for compensation, wantSeconds := range map[components.Compensation]float64{components.Uncompensated: 0.05, components.CatchUp: 0.2} {
		needs(t, netsync.MissileLead, func(t *testing.T, off netsync.Techniques) (bool, string) {
			g := newGame(box(-40, -50, 0, -36, 50, 100))
			impacts := withRockets(g, 900, components.Missile{Compensation: compensation})
			r := start(t, g, game.ServerConfig{Off: off})
			shooter := r.join(link(200*ms, 0, 0), 0, 0)
			flown := -1.0
			r.tap(shooter, launch)
			r.until(second, func() bool {
				for e := range game.Each[components.Missile](r.Server) {
					flown = r.transform(e).Origin.X / 900
				}
				return flown >= 0
			})
			r.tap(shooter, input{Alt: launch.Alt, Aim: physics.Angles{Yaw: 180}}) // at a wall within the first step
			r.Run(second)
			if len(*impacts) != 1 || math.Abs((*impacts)[0].Point.X+36) > 0.2 {
				t.Errorf("impacts %+v, want one on the near wall", *impacts)
			}
			return flown > wantSeconds-0.005 && flown < wantSeconds+0.05, fmt.Sprintf("first seen %.0f ms into its flight", flown*1000)
		})
	}
}

func TestARewoundMissileHitsWhatItsShooterSawItHit(t *testing.T) {
	for compensation, wantHit := range map[components.Compensation]bool{components.Rewound: true, components.Uncompensated: false} {
		g := newGame()
		impacts := withRockets(g, 3000, components.Missile{Compensation: compensation, Seconds: 0.5})
		r := start(t, g, game.ServerConfig{})
		shooter, target := r.join(link(300*ms, 0, 0), 0, 0), r.join(usual, 450, 400)
		target.Input.Right = 1
		r.until(5*second, func() bool { pose, _ := shooter.drawn(target.id); return pose.Origin.Y < 320*0.11 })
		r.tap(shooter, launch)
		r.Run(2 * second)
		if hit := (*impacts)[0].Entity == target.pawn; hit != wantHit {
			t.Errorf("compensation %d: hit %v", compensation, hit)
		}
	}
}

func TestTrajectoriesAreSentOnlyWhenTheyChange(t *testing.T) {
	needs(t, netsync.Trajectories, func(t *testing.T, off netsync.Techniques) (bool, string) {
		r := start(t, newGame(), game.ServerConfig{Off: off})
		watcher := r.join(usual, 0, 0)
		entries := func() int64 { r.Run(second); return r.Server.Counts(watcher.Player()).Entries }
		idle := -entries() + entries()
		r.Server.SpawnMissile(physics.Path{Kind: physics.PathLinear, Base: vec{Y: 100, Z: 50}, Rate: vec{X: 100}}, components.Missile{})
		flying := -entries() + entries()
		drawn := watcher.drawnMissiles()
		if len(drawn) != 1 || math.Abs(drawn[0].X-195) > 10 {
			t.Errorf("drawn at %v", drawn)
		}
		return flying <= idle+2, fmt.Sprintf("%d entries a second with a missile, %d without", flying, idle)
	})
}

func TestAGrenadeBouncesAlikeOnBothSides(t *testing.T) {
	g := newGame(box(300, -500, 0, 310, 500, 500))
	impacts := withRockets(g, 700, components.Missile{Bounce: 0.65, Seconds: 2.5})
	r := start(t, g, game.ServerConfig{})
	shooter, watcher := r.join(link(200*ms, 0, 0), 0, 0), r.join(link(200*ms, 0, 0), 0, 500)
	for _, p := range []*player{shooter, watcher} {
		var last []vec
		p.eachFrame(func() {
			now := p.drawnMissiles()
			if len(now) == 1 && (now[0].X > 300 || now[0].Z < 0 || len(last) == 1 && now[0].Dist(last[0]) > 20) {
				t.Errorf("the grenade was drawn at %v, then %v", last, now)
			}
			last = now
		})
	}
	r.tap(shooter, launch)
	r.Run(4 * second)
	if len(*impacts) != 1 || !(*impacts)[0].Expired || (*impacts)[0].Point.X > 250 {
		t.Errorf("impacts %+v, want one that expired after bouncing back", *impacts)
	}
}

func TestOtherPlayersMissilesAreDrawnAheadAndClipped(t *testing.T) {
	needs(t, netsync.ProjectileNudge, func(t *testing.T, off netsync.Techniques) (bool, string) {
		r := start(t, newGame(box(900, -500, 0, 910, 500, 500)), game.ServerConfig{SnapshotRate: 20})
		tuning := game.Tuning{ProjectileNudge: 50 * ms, Off: off}
		watcher := r.joinAs(match.Joining{Link: usual, ClientConfig: game.ClientConfig{Tuning: tuning}}, 0, 300)
		missile := r.Server.SpawnMissile(physics.Path{Kind: physics.PathLinear, Base: vec{Z: 50}, Rate: vec{X: 900}}, components.Missile{})
		r.Run(500 * ms)
		behind := r.transform(missile).Origin.X - watcher.drawnMissiles()[0].X
		watcher.eachFrame(func() {
			if drawn := watcher.drawnMissiles(); len(drawn) > 0 && drawn[0].X > 900 {
				t.Errorf("drawn past the wall, at %v", drawn)
			}
		})
		r.Run(second)
		return math.Abs(behind) < 20, fmt.Sprintf("drawn %.0f units behind the server's", behind)
	})
}

func TestNewMissilesAndExplosionsShowOnArrival(t *testing.T) {
	needs(t, netsync.EarlyTransition, func(t *testing.T, off netsync.Techniques) (bool, string) {
		r := start(t, newGame(), game.ServerConfig{SnapshotRate: 10})
		watcher := r.joinAs(match.Joining{Link: usual, ClientConfig: game.ClientConfig{Tuning: game.Tuning{Off: off}}}, 0, 300)
		explosions, _ := count[exploded](watcher)
		r.until(second, func() bool { return r.Server.Tick()%6 == 5 })
		began := r.Now
		r.Server.SpawnMissile(physics.Path{Kind: physics.PathLinear, Base: vec{Z: 50}, Rate: vec{X: 900}}, components.Missile{})
		game.Send(r.Server, game.Everyone(), exploded{})
		var missile, explosion time.Duration
		r.until(second, func() bool {
			if missile == 0 && len(watcher.drawnMissiles()) > 0 {
				missile = r.Now - began
			}
			if explosion == 0 && *explosions > 0 {
				explosion = r.Now - began
			}
			return missile > 0 && explosion > 0
		})
		return min(missile, explosion) < 90*ms, fmt.Sprintf("the missile showed after %v and the explosion after %v", missile, explosion)
	})
}

// Scenario 8.
func TestAPredictedRocketSurvivesAMispredictionAndMerges(t *testing.T) {
	g := newGame()
	withRockets(g, 900, components.Missile{})
	r := start(t, g, game.ServerConfig{})
	shooter := r.join(link(200*ms, 0, 0), 0, 0)
	r.tap(shooter, launch)
	r.until(second, func() bool { return len(shooter.drawnMissiles()) > 0 })
	var rocket game.Entity
	for rocket = range game.Each[components.Missile](shooter) {
	}
	last := shooter.drawnMissiles()[0]
	frames := 0
	shooter.eachFrame(func() {
		now := shooter.drawnMissiles()
		frames++
		if len(now) != 1 || now[0].Y != 0 || now[0].Z != last.Z || math.Abs(now[0].X-last.X-900.0/144) > 0.7 {
			t.Fatalf("frame %d: drawn at %v after %v", frames, now, last)
		}
		last = now[0]
	})
	r.Run(50 * ms)
	game.Get[components.Walker](r.Server, shooter.pawn).SlipSeconds = 0.2
	missed := shooter.Stats().Mispredictions
	r.Run(second)
	if shooter.Stats().Mispredictions == missed || shooter.ID(rocket) == 0 {
		t.Errorf("no misprediction was forced, or the predicted entity did not become the server's")
	}
}

// Scenario 9.
func TestShortLivedRocketsExplodeOnce(t *testing.T) {
	for _, ticks := range []float64{1, 2, 4, 8} {
		g := newGame(box(45+15*ticks, -500, 0, 200+15*ticks, 500, 500))
		withRockets(g, 900, components.Missile{})
		r := start(t, g, game.ServerConfig{SnapshotRate: 20})
		shooter, bystander := r.join(usual, 0, 0), r.join(usual, 0, 300)
		own, _ := count[exploded](shooter)
		other, _ := count[exploded](bystander)
		before := shooter.Stats()
		for range 6 {
			r.tap(shooter, launch)
			r.Run(410 * ms)
		}
		r.Run(second)
		after, left := shooter.Stats(), 0
		for _, scope := range []game.Scope{shooter, bystander, r.Server} {
			for range game.Each[components.Missile](scope) {
				left++
			}
		}
		if replayed := after.MovesRun - before.MovesRun - (after.Commands - before.Commands); *own != 6 || *other != 6 || left != 0 || replayed != 0 {
			t.Errorf("%v ticks of flight: %d and %d explosions, %d rockets left, %d moves replayed", ticks, *own, *other, left, replayed)
		}
	}
}
