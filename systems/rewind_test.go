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

var rough = match.Joining{Link: link(200*ms, 20*ms, 0.1)}

func TestHistoryHoldsThePosesThatWereSent(t *testing.T) {
	needs(t, netsync.History, func(t *testing.T, off netsync.Techniques) (bool, string) {
		exact, hits := duel(t, newGame(), game.ServerConfig{Off: off}, rough)
		return exact == 40 && hits == 40, fmt.Sprintf("of 40 shots, %d exact and %d hits", exact, hits)
	})
}

func TestHistoryHoldsOneSecondAtTheHighestRate(t *testing.T) {
	r := start(t, newGame(), game.ServerConfig{TickRate: 128})
	history := game.Get[components.History](r.Server, r.join(usual, 0, 0).pawn)
	if _, _, held := history.At(r.Server.Tick() - 128); !held {
		t.Error("the pose of a second ago is gone")
	}
}

func TestModesAndAPlayersOwnSwitches(t *testing.T) {
	clean := link(200*ms, 0, 0)
	for name, test := range map[string]struct {
		mode             netsync.Mode
		tuning           game.Tuning
		limit            time.Duration
		minHits, maxHits int
	}{
		"exact":                 {minHits: 40, maxHits: 40},
		"timestamp":             {mode: netsync.ModeTimestamp, minHits: 40, maxHits: 40},
		"off":                   {mode: netsync.ModeOff, maxHits: 15},
		"opted out":             {tuning: game.Tuning{OptOut: 1}, maxHits: 15},
		"opted out of another":  {tuning: game.Tuning{OptOut: 2}, minHits: 40, maxHits: 40},
		"gives up a little":     {tuning: game.Tuning{GiveUp: 20 * ms}, minHits: 40, maxHits: 40},
		"gives up most":         {tuning: game.Tuning{GiveUp: 180 * ms}, maxHits: 15},
		"over the rewind limit": {limit: 50 * ms, maxHits: 15},
	} {
		joining := match.Joining{Link: clean, ClientConfig: game.ClientConfig{Tuning: test.tuning}}
		if _, hits := duel(t, newGame(), game.ServerConfig{Mode: test.mode, MaxRewind: test.limit}, joining); hits < test.minHits || hits > test.maxHits {
			t.Errorf("%s: %d of 40 hit, want %d to %d", name, hits, test.minHits, test.maxHits)
		}
	}
}

func TestOffStillShiftsOneIntervalAndIsAnnounced(t *testing.T) {
	r := start(t, newGame(), game.ServerConfig{Mode: netsync.ModeOff, SnapshotRate: 20})
	shooter := r.join(usual, 0, 0)
	shots := r.shots()
	r.tap(shooter, input{Fire: netsync.Hold(true)})
	r.Run(second)
	if shot := (*shots)[0]; netsync.AtTick(shot.Tick)-shot.Rewound != 3*netsync.OneTick {
		t.Errorf("the shot went back %v ticks, want 3", float64(netsync.AtTick(shot.Tick)-shot.Rewound)/256)
	}
	if info := shooter.state.Session.Welcome().Info; info.Mode != netsync.ModeOff || info.Version == "" {
		t.Errorf("the client was told %+v", info)
	}
}

func TestEveryKindOfQueryIsRewound(t *testing.T) {
	queries := map[string]func(c *command, target game.Entity) bool{
		"piercing ray": func(c *command, target game.Entity) bool {
			first, _ := c.Cast(game.Cast{Ray: aimRay(c)})
			_, again := c.Cast(game.Cast{Ray: aimRay(c), Layers: physics.LayerTarget, Filter: func(e game.Entity) bool { return e != first.Entity }})
			return first.Entity == target && !again
		},
		"pellets": func(c *command, target game.Entity) bool {
			for range 11 {
				ray := aimRay(c)
				ray.Dir = ray.Dir.RotateZ(c.Rand().Range(-1, 1))
				if hit, _ := c.Cast(game.Cast{Ray: ray}); hit.Entity != target {
					return false
				}
			}
			return true
		},
		"swept sphere": func(c *command, target game.Entity) bool {
			hit, _ := c.Cast(game.Cast{Ray: aimRay(c), Radius: 4})
			return hit.Entity == target
		},
		"overlap": func(c *command, target game.Entity) bool {
			ray := aimRay(c)
			for e := range c.Overlap(ray.At(400/ray.Dir.X), 2, physics.LayerTarget) {
				return e == target
			}
			return false
		},
	}
	for name, query := range queries {
		for mode, wanted := range map[netsync.Mode]func(int) bool{netsync.ModeExact: func(n int) bool { return n == 20 }, netsync.ModeOff: func(n int) bool { return n < 10 }} {
			g := newGame()
			hits := 0
			var target *player
			g.Command.Replace("Shoot", func(c *command) {
				if _, onServer := c.Server(); onServer && c.Input.Fire.Pressed() {
					c.Rewind(func() {
						if query(c, target.pawn) {
							hits++
						}
					})
				}
			})
			r := start(t, g, game.ServerConfig{Mode: mode})
			shooter := r.joinAs(rough, 0, 0)
			target = r.join(usual, 400, 0)
			r.strafe(target, 700*ms)
			r.snipe(shooter, target.id, 20, 130*ms, centre)
			if !wanted(hits) {
				t.Errorf("%s in mode %v: %d of 20 hit", name, mode, hits)
			}
		}
	}
}

func TestShiftRestoresAfterAPanicAndSparesTheShooter(t *testing.T) {
	g := newGame()
	var target *player
	checked := false
	g.Command.Replace("Shoot", func(c *command) {
		if _, onServer := c.Server(); !onServer || !c.Input.Fire.Pressed() {
			return
		}
		own := *game.Get[components.Transform](c, c.Self)
		present := *game.Get[components.Transform](c, target.pawn)
		defer func() {
			if cause := recover(); cause != "boom" || *game.Get[components.Transform](c, target.pawn) != present || c.Arche().IsLocked() {
				t.Errorf("after the panic %v the target is not restored, or the world is locked", cause)
			}
			checked = true
		}()
		c.Rewind(func() {
			past, _ := c.Pose(target.pawn)
			self, _ := c.Pose(c.Self)
			saved := game.Get[components.SavedState](c, target.pawn)
			if past.Origin == present.Origin || *game.Get[components.Transform](c, target.pawn) != present || saved.Transform != present || self.Origin != own.Origin {
				t.Errorf("in the shift the target is at %v (now %v) and the shooter at %v (now %v)", past.Origin, present.Origin, self.Origin, own.Origin)
			}
			panic("boom")
		})
	})
	r := start(t, g, game.ServerConfig{})
	shooter := r.join(usual, 0, 0)
	target = r.join(usual, 400, 0)
	target.Input.Right, shooter.Input.Right = 1, 1
	r.Run(second)
	r.tap(shooter, input{Right: 1, Fire: netsync.Hold(true)})
	r.until(second, func() bool { return checked })
}

// withHead gives a walker a head that sticks out in front, and a body.
func withHead(g *game.Game[input]) {
	g.Command.Add("Zones", func(c *command) {
		pose, _ := c.Pose(c.Self)
		top := pose.Shape.B.Z
		head := physics.Sphere(6)
		head.A = vec{X: 8, Z: top - 6}
		game.Set(c, c.Self, components.Zones{Zones: [components.MaxZones]components.Zone{
			{Name: components.NewZoneName("head"), Shape: head, Upright: true},
			{Name: components.NewZoneName("body"), Shape: physics.OrientedBox(vec{X: -6, Y: -14, Z: -24}, vec{X: 6, Y: 14, Z: top - 12}), Upright: true},
		}})
	})
}

// Scenario 1.
func TestHitZonesFollowASpinningCrouchingTarget(t *testing.T) {
	needs(t, netsync.HitZones, func(t *testing.T, off netsync.Techniques) (bool, string) {
		g := newGame()
		withHead(g)
		r := start(t, g, game.ServerConfig{Off: off})
		shooter, target := r.join(usual, 0, 0), r.join(usual, 200, 0)
		target.Script = func() input {
			return input{Aim: physics.Angles{Yaw: r.Now.Seconds() * 500}, Up: -float64(target.Tick() / 10 % 2)}
		}
		shots := r.shots()
		random := physics.NewRand(1, 0)
		clicks := r.snipe(shooter, target.id, 200, 40*ms, func(pose components.Pose) vec {
			return pose.Origin.Add(vec{X: 8, Z: pose.Shape.B.Z - 6}.RotateZ(pose.Angles.Yaw)).Add(vec{Y: random.Range(5.7, 6.2)})
		})
		equal := 0
		heads := 0
		for i, shot := range *shots {
			if samePose(shot.Tested, clicks[i].pose) && shot.Zone == clicks[i].hit.Zone && shot.Hit == clicks[i].hitID {
				equal++
			}
			if shot.Zone.String() == "head" {
				heads++
			}
		}
		return equal == 200 && heads > 40 && heads < 180, fmt.Sprintf("%d of 200 equal on both sides, %d on the head", equal, heads)
	})
}

// Scenario 2.
func TestADelayedShotRewindsToItsOwnCommand(t *testing.T) {
	type fuse struct{ FireTick int64 }
	g := newGame()
	game.Replicate[fuse](g)
	g.Command.Replace("Shoot", func(c *command) {
		if c.Input.Fire.Pressed() {
			game.Set(c, c.Self, fuse{c.Tick() + 12})
		}
		if lit := game.Get[fuse](c, c.Self); lit != nil && lit.FireTick == c.Tick() || c.Input.Alt.Pressed() {
			shoot(c)
		}
	})
	r := start(t, g, game.ServerConfig{})
	shooter := r.join(usual, 0, 0)
	target := r.join(usual, 400, 0)
	shots := r.shots()
	target.Input.Right = 1
	r.Run(500 * ms)
	frame := 0
	shooter.Script = func() input {
		frame++
		pose, _ := shooter.drawn(target.id)
		return input{Aim: shooter.aimAt(pose.Origin), Fire: netsync.Hold(frame == 5), Alt: netsync.Hold(frame == 20)}
	}
	r.Run(second)
	if len(*shots) != 2 {
		t.Fatalf("%d shots, want 2", len(*shots))
	}
	early := (*shots)[0]
	late := (*shots)[1]
	if apart := (late.Rewound - early.Rewound).Tick(); early.Hit != target.id || late.Hit != target.id || math.Abs(float64(apart-(late.Command-early.Command))) > 1 {
		t.Errorf("shots %d commands apart were rewound %d apart, and hit %d and %d", late.Command-early.Command, apart, early.Hit, late.Hit)
	}
}

// Scenario 3.
func TestAReusedSlotInheritsNothing(t *testing.T) {
	for _, lifetime := range []time.Duration{300 * ms, 4 * second} {
		r := start(t, newGame(), game.ServerConfig{MaxRewind: second})
		shooter := r.join(link(400*ms, 0, 0), 0, 0)
		shots := r.shots()
		drone := func(at vec) game.Entity {
			e := r.Server.Spawn(at)
			r.Server.MakeShiftable(e, physics.Sphere(40))
			return e
		}
		spot := vec{X: 300, Z: 50}
		old := drone(spot)
		oldID := r.Server.ID(old)
		r.Run(lifetime)
		r.Server.Despawn(old)
		r.Run(1400 * ms)
		r.tap(shooter, input{Fire: netsync.Hold(true)})
		r.Run(100 * ms) // the shot is on its way
		born := drone(spot)
		if id := r.Server.ID(born); id == oldID || uint16(id) != uint16(oldID) {
			t.Fatalf("the drone %x is not in the slot of %x", id, oldID)
		}
		r.Run(second)
		r.tap(shooter, input{Fire: netsync.Hold(true)})
		r.Run(second)
		if before, after := (*shots)[0], (*shots)[1]; before.Hit != 0 || after.Hit != r.Server.ID(born) || after.Tested.Origin != spot {
			t.Errorf("a shot from before its birth hit %x; a later one hit %x at %v", before.Hit, after.Hit, after.Tested.Origin)
		}
	}
}

// Scenario 10.
func TestEveryClickFiresWithTheFrameOnScreen(t *testing.T) {
	for _, frameRate := range []float64{20, 60, 144, 1000} {
		r := start(t, newGame(), game.ServerConfig{})
		shooter := r.joinAs(match.Joining{Link: usual, FrameRate: frameRate}, 0, 0)
		target := r.join(usual, 400, 0)
		shots := r.shots()
		r.strafe(target, 700*ms)
		clicks := r.snipe(shooter, target.id, 100, 37*ms, centre)
		if len(*shots) != 100 {
			t.Fatalf("%v frames a second: %d shots", frameRate, len(*shots))
		}
		for i, shot := range *shots {
			if shot.Rewound != clicks[i].stamp || !samePose(shot.Tested, clicks[i].pose) {
				t.Fatalf("%v frames a second: shot %d was rewound to %d, and clicked at %d", frameRate, i, shot.Rewound, clicks[i].stamp)
			}
		}
	}
}

// Scenario 15.
func TestNoOneIsEverBetweenTwoTeleporters(t *testing.T) {
	needs(t, netsync.Breaks, func(t *testing.T, off netsync.Techniques) (bool, string) {
		g := newGame()
		var target *player
		g.Server.Add("Hop", func(s *game.Server) {
			if target != nil && s.Tick()%7 == 0 {
				game.Get[components.Transform](s, target.pawn).Teleport(vec{X: 400, Y: float64(s.Tick()/7%2)*400 - 200, Z: floorZ})
			}
		})
		r := start(t, g, game.ServerConfig{Off: off, SnapshotRate: 20})
		shooter := r.joinAs(rough, 0, 0)
		target = r.join(usual, 400, 200)
		r.Run(second)
		shots := r.shots()
		between := 0
		clicks := r.snipe(shooter, target.id, 100, 23*ms, centre)
		for i, shot := range *shots {
			if math.Abs(shot.Tested.Origin.Y) != 200 || math.Abs(clicks[i].pose.Origin.Y) != 200 {
				between++
			}
		}
		return between == 0 && len(*shots) == 100, fmt.Sprintf("%d of %d boxes in between", between, len(*shots))
	})
}

// Scenario 16.
func TestAShotAtAnEarlierLifeSparesTheNewOne(t *testing.T) {
	needs(t, netsync.Breaks, func(t *testing.T, off netsync.Techniques) (bool, string) {
		r := start(t, newGame(), game.ServerConfig{Off: off})
		shooter := r.join(link(400*ms, 0, 0), 0, 0)
		target := r.join(usual, 400, 0)
		shots := r.shots()
		r.tap(shooter, input{Fire: netsync.Hold(true)})
		r.transform(target.pawn).Respawn(vec{X: 400, Z: floorZ})
		r.Run(second)
		r.tap(shooter, input{Fire: netsync.Hold(true)})
		r.Run(second)
		early := (*shots)[0].Hit
		late := (*shots)[1].Hit
		return early == 0 && late == target.id, fmt.Sprintf("the early shot hit %d and the late one %d", early, late)
	})
}

func TestOnlyADoorThatOptsInIsRewound(t *testing.T) {
	for _, optIn := range []bool{false, true} {
		r := start(t, newGame(), game.ServerConfig{})
		shooter := r.join(link(300*ms, 0, 0), 0, 0)
		target := r.join(usual, 400, 0)
		shots := r.shots()
		door := r.Server.Spawn(vec{})
		game.Set(r.Server, door, components.Hitbox{Shape: physics.AlignedBox(vec{X: -4, Y: -50}, vec{X: 4, Y: 50, Z: 100})})
		game.Set(r.Server, door, components.Mover{})
		game.Set(r.Server, door, components.Trajectory{Base: vec{X: 200, Z: 100}})
		if optIn {
			game.Set(r.Server, door, components.Shiftable{})
		}
		r.Run(second)
		r.tap(shooter, input{Fire: netsync.Hold(true)}) // the door is open on screen, and now slams
		game.Set(r.Server, door, components.Trajectory{Kind: physics.PathLinearStop, Base: vec{X: 200, Z: 100}, Rate: vec{Z: -1600}, Seconds: 0.0625, StartTick: r.Server.Tick()})
		r.Run(second)
		if landed := (*shots)[0].Hit == target.id; landed != optIn {
			t.Errorf("opted in %v: the shot landed %v", optIn, landed)
		}
	}
}

func TestRidersAndTheirLiftAreRewoundAsDrawn(t *testing.T) {
	for _, shiftable := range []bool{false, true} {
		r := start(t, newGame(), game.ServerConfig{SnapshotRate: 20, MaxRewind: second})
		lift := r.Server.Spawn(vec{})
		game.Set(r.Server, lift, components.Hitbox{Shape: physics.AlignedBox(vec{X: -300, Y: -300, Z: -8}, vec{X: 300, Y: 300})})
		game.Set(r.Server, lift, components.Mover{})
		game.Set(r.Server, lift, components.Trajectory{Kind: physics.PathSine, Base: vec{Z: 200}, Rate: vec{Z: 150}, Seconds: 4, StartTick: r.Server.Tick()})
		if shiftable {
			game.Set(r.Server, lift, components.Shiftable{})
		}
		shooter := r.joinAs(rough, -100, 0)
		target := r.joinAs(rough, 100, 0)
		shots := r.shots()
		r.transform(shooter.pawn).Teleport(vec{X: -100, Z: 400})
		r.transform(target.pawn).Teleport(vec{X: 100, Z: 400})
		r.strafe(target, 300*ms)
		r.Run(3 * second)
		missed := shooter.Stats().Mispredictions
		clicks := r.snipe(shooter, target.id, 60, 70*ms, centre)
		for i, shot := range *shots {
			if !samePose(shot.Tested, clicks[i].pose) || shot.Hit != target.id || math.Abs(shot.Tested.Origin.Z+26-shot.Ray.From.Z) > 0.5 {
				t.Fatalf("shiftable %v: from %v, drawn at %v and tested at %v", shiftable, shot.Ray.From, clicks[i].pose.Origin, shot.Tested.Origin)
			}
		}
		if now := shooter.Stats(); now.Mispredictions != missed {
			t.Errorf("riding mispredicts: %v", now.MispredictionsByField)
		}
	}
}

func TestARestingTargetIsRewoundFromASampleOlderThanTheRing(t *testing.T) {
	r := start(t, newGame(), game.ServerConfig{})
	shooter := r.joinAs(rough, 0, 0)
	target := r.join(usual, 400, 0)
	shots := r.shots()
	target.Script = func() input { return input{Right: float64(r.Now / second % 6 / 5)} } // rests for five seconds in six
	clicks := r.snipe(shooter, target.id, 400, 45*ms, centre)
	for i, shot := range *shots {
		if !samePose(shot.Tested, clicks[i].pose) {
			t.Fatalf("shot %d: drawn at %v and tested at %v", i, clicks[i].pose.Origin, shot.Tested.Origin)
		}
	}
}

func TestADebuggingClientGetsBothBoxes(t *testing.T) {
	for _, debugging := range []bool{false, true} {
		r := start(t, newGame(), game.ServerConfig{Mode: netsync.ModeOff})
		shooter := r.join(link(200*ms, 0, 0), 0, 0)
		target := r.join(usual, 400, 0)
		shots := r.shots()
		shooter.state.Predicted.Preferences.DebugShots = debugging
		target.Input.Right = 1
		r.Run(second)
		clicks := r.snipe(shooter, target.id, 1, ms, centre)
		shot := shooter.state.Shots.At(0)
		if both := shot.Judged && samePose(shot.Seen, clicks[0].pose) && shot.Verdict.Origin.Dist((*shots)[0].Tested.Origin) < 0.01; both != debugging {
			t.Errorf("debugging %v: %+v", debugging, shot)
		}
	}
}
