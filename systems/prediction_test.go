package systems_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

func tuned(over transport.Link, tuning game.Tuning) match.Joining {
	return match.Joining{Link: over, ClientConfig: game.ClientConfig{Tuning: tuning}}
}

// roam runs, turns, jumps and crouches at random.
func roam(p *player, seed uint64) {
	random := physics.NewRand(seed, 0)
	in := input{}
	p.Script = func() input {
		in.Aim.Yaw += 0.7
		if random.IntN(30) == 0 {
			in.Forward, in.Right, in.Up = random.Range(-1, 1), random.Range(-1, 1), float64(random.IntN(3)-1)
		}
		return in
	}
}

func TestOwnMovesShowAtOnce(t *testing.T) {
	needs(t, netsync.Prediction, func(t *testing.T, off netsync.Techniques) (bool, string) {
		r := start(t, newGame(), game.ServerConfig{})
		p := r.joinAs(tuned(link(200*ms, 0, 0), game.Tuning{Off: off}), 0, 0)
		began := r.Now
		p.Input.Forward = 1
		r.until(second, func() bool { return p.Eye(p.Self()).X > 0 })
		return r.Now-began < 50*ms, fmt.Sprintf("the eye moved after %v", r.Now-began)
	})
}

func TestAnAgreeingSnapshotReplaysNothing(t *testing.T) {
	needs(t, netsync.ReplayReuse, func(t *testing.T, off netsync.Techniques) (bool, string) {
		r := start(t, newGame(box(200, -900, 0, 300, 900, 16), box(-300, -900, 48, -100, 900, 90)), game.ServerConfig{})
		p := r.joinAs(tuned(link(200*ms, 20*ms, 0.05), game.Tuning{Off: off}), 0, 0)
		roam(p, 1)
		r.Run(time.Minute)
		stats := p.Stats()
		ratio := float64(stats.MovesRun) / float64(stats.Commands)
		return ratio <= 1.05 && stats.Mispredictions == 0, fmt.Sprintf("%.3f moves a command, missing %v", ratio, stats.MispredictionsByField)
	})
}

func TestACopiedFieldCausesNoReplayAndAMissIsNamed(t *testing.T) {
	type vitals struct {
		Fuel  int16 `net:"copy"`
		Speed int16
	}
	g := newGame()
	game.Replicate[vitals](g)
	r := start(t, g, game.ServerConfig{})
	p := r.join(usual, 0, 0)
	game.Set(r.Server, p.pawn, vitals{})
	r.Run(second)
	before := p.Stats().Mispredictions
	for range 10 {
		game.Get[vitals](r.Server, p.pawn).Fuel--
		r.Run(200 * ms)
	}
	if fuel := game.Get[vitals](p, p.Self()).Fuel; fuel != -10 || p.Stats().Mispredictions != before {
		t.Errorf("fuel %d after missing %v", fuel, p.Stats().MispredictionsByField)
	}
	game.Get[vitals](r.Server, p.pawn).Speed = 3
	r.Run(second)
	if p.Stats().MispredictionsByField["vitals.Speed"] != 1 {
		t.Errorf("misses: %v", p.Stats().MispredictionsByField)
	}
}

func TestDrawingLeavesTheSimulationAlone(t *testing.T) {
	needs(t, netsync.Interpolation, func(t *testing.T, off netsync.Techniques) (bool, string) {
		r := start(t, newGame(), game.ServerConfig{SnapshotRate: 20})
		p := r.joinAs(tuned(usual, game.Tuning{Off: off}), 0, 0)
		other := r.join(usual, 400, 0)
		other.Input.Right, p.Input.Forward = 1, -1
		r.Run(second)
		var hash uint64
		var last components.Pose
		var counts [2]int64
		quiet := 0
		moved := 0
		p.eachFrame(func() {
			pose, _ := p.drawn(other.id)
			now := [2]int64{p.state.Replica.Counts().Datagrams, p.state.Controls.Made()}
			if now == counts { // nothing came in and no command ran: this frame only drew
				quiet++
				if p.state.World.Hash() != hash {
					t.Error("drawing a frame changed the simulation")
				}
				if pose != last {
					moved++
				}
			}
			hash = p.state.World.Hash()
			last = pose
			counts = now
		})
		r.Run(second)
		return quiet > 30 && moved == quiet, fmt.Sprintf("the drawn pose moved in %d of %d frames that only drew", moved, quiet)
	})
}

func TestSmallCorrectionsFadeAndLargeOnesSnap(t *testing.T) {
	largestStep := func(t *testing.T, off netsync.Techniques, change func(*components.Transform)) float64 {
		r := start(t, newGame(), game.ServerConfig{})
		p := r.joinAs(tuned(usual, game.Tuning{Off: off}), 0, 0)
		last := p.Eye(p.Self())
		largest := 0.0
		p.eachFrame(func() { largest, last = max(largest, p.Eye(p.Self()).Dist(last)), p.Eye(p.Self()) })
		change(r.transform(p.pawn))
		r.Run(second)
		if last.X != r.transform(p.pawn).Origin.X {
			t.Errorf("the eye ended at %v", last)
		}
		return largest
	}
	needs(t, netsync.ErrorSmoothing, func(t *testing.T, off netsync.Techniques) (bool, string) {
		step := largestStep(t, off, func(at *components.Transform) { at.Origin.X += 20 })
		return step < 2, fmt.Sprintf("an error of 20 moved the eye by up to %.1f in a frame", step)
	})
	far := largestStep(t, 0, func(at *components.Transform) { at.Origin.X += 100 })
	teleported := largestStep(t, 0, func(at *components.Transform) { at.Teleport(at.Origin.Add(vec{X: 20})) })
	if far != 100 || teleported != 20 {
		t.Errorf("a large error stepped %v and a teleport %v", far, teleported)
	}
}

func TestOwnEventsShowAtOnceAndOnce(t *testing.T) {
	needs(t, netsync.PredictedEvents, func(t *testing.T, off netsync.Techniques) (bool, string) {
		g := newGame()
		forceReplays(g)
		r := start(t, g, game.ServerConfig{})
		p := r.joinAs(tuned(link(200*ms, 0, 0.05), game.Tuning{Off: off}), 0, 0)
		other := r.join(link(100*ms, 0, 0.2), 400, 0)
		own, withdrawn := count[jumped](p)
		heard, _ := count[jumped](other)
		began := r.Now
		p.Input.Up = 1
		r.until(second, func() bool { return *own > 0 })
		delay := r.Now - began
		r.Run(4 * second)
		if *own != 1 || *withdrawn != 0 || *heard != 1 {
			t.Errorf("shown %d times, withdrawn %d, and %d times to another", *own, *withdrawn, *heard)
		}
		return delay < 40*ms, fmt.Sprintf("shown after %v", delay)
	})
}

func TestAWrongPredictionIsWithdrawn(t *testing.T) {
	g := newGame()
	withRockets(g, 100, components.Missile{})
	r := start(t, g, game.ServerConfig{})
	p := r.join(link(200*ms, 0, 0), 0, 0)
	shown, withdrawn := count[jumped](p)
	r.Server.Control(game.Player{}, p.pawn) // the client will not hear of it for 100 ms
	p.Input = input{Up: 1, Alt: launch.Alt}
	r.Run(60 * ms)
	predicted := len(p.drawnMissiles())
	r.Run(3 * second)
	if *shown != 1 || *withdrawn != 1 || predicted != 1 || len(p.drawnMissiles()) != 0 {
		t.Errorf("the jump was shown %d times and withdrawn %d; %d rockets were predicted and %d are left", *shown, *withdrawn, predicted, len(p.drawnMissiles()))
	}
}

func TestSpreadIsTheSameOnBothSides(t *testing.T) {
	needs(t, netsync.SharedSeed, func(t *testing.T, off netsync.Techniques) (bool, string) {
		g := newGame()
		drawn := map[bool][]float64{}
		g.Command.Replace("Shoot", func(c *command) {
			if _, onServer := c.Server(); c.Input.Fire.Pressed() {
				drawn[onServer] = append(drawn[onServer], c.Rand().Float64())
			}
		})
		r := start(t, g, game.ServerConfig{Off: off})
		p := r.join(usual, 0, 0)
		for range 3 {
			r.tap(p, input{Fire: netsync.Hold(true)})
			r.Run(300 * ms)
		}
		return len(slices.Compact(slices.Clone(drawn[true]))) == 3 && slices.Equal(drawn[true], drawn[false]), fmt.Sprint(drawn)
	})
}

// Scenario 4.
func TestQuantisingNeverLeavesAWalkerInASlantedWall(t *testing.T) {
	slab := func(normal vec, dist float64) physics.Brush {
		planes := []physics.Plane{{Normal: normal, Dist: dist}}
		for _, axis := range []vec{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}} {
			planes = append(planes, physics.Plane{Normal: axis, Dist: 9000})
		}
		brush, err := physics.NewBrush(planes, physics.LayerSolid)
		if err != nil {
			t.Fatal(err)
		}
		return brush
	}
	g := newGame()
	level := physics.NewWorld([]physics.Brush{
		physics.BoxBrush(floor, physics.LayerSolid), slab(vec{X: -1}.RotateZ(37), -100.337), slab(vec{Y: 0.41, Z: 1}.Normalize(), -30.713),
	})
	g.Collision = level
	r := start(t, g, game.ServerConfig{})
	p := r.join(usual, 0, 0)
	touched := 0
	p.Script = func() input {
		for _, origin := range []vec{r.transform(p.pawn).Origin, game.Get[components.Published](r.Server, p.pawn).Origin} {
			if level.Trace(physics.Sweep{From: origin, To: origin, Box: g.Movement.Standing, Layers: physics.LayerSolid}).StartSolid {
				t.Fatalf("%v is inside a brush", origin)
			}
			if level.Trace(physics.Sweep{From: origin, To: origin.Add(vec{X: 1}), Box: g.Movement.Standing, Layers: physics.LayerSolid}).Fraction < 1 {
				touched++
			}
		}
		return input{Forward: 1, Right: math.Copysign(1, math.Sin(r.Now.Seconds())), Up: float64(r.Now / (400 * ms) % 2), Aim: physics.Angles{Yaw: 20}}
	}
	r.Run(time.Minute)
	if p.Stats().Mispredictions != 0 || touched < 1000 {
		t.Errorf("touched the wall %d times and missed %v", touched, p.Stats().MispredictionsByField)
	}
}

// Scenario 5.
func TestAMoverNeverCarriesARiderIntoAPillar(t *testing.T) {
	pillar := box(200, -20, 0, 240, 20, 300)
	g := newGame(pillar)
	r := start(t, g, game.ServerConfig{})
	deck := r.Server.Spawn(vec{})
	game.Set(r.Server, deck, components.Hitbox{Shape: physics.AlignedBox(vec{X: -900, Y: -99, Z: -8}, vec{X: 900, Y: 99})})
	game.Set(r.Server, deck, components.Mover{})
	game.Set(r.Server, deck, components.Trajectory{Kind: physics.PathLinearStop, Base: vec{Z: 40}, Rate: vec{X: 133}, Seconds: 4, StartTick: r.Server.Tick() + 300})
	p := r.join(usual, 0, 300)
	r.transform(p.pawn).Teleport(vec{Z: 70})
	r.Run(second)
	before := p.Stats().Mispredictions
	p.eachFrame(func() {
		if x := game.Get[components.Transform](p, p.Self()).Origin.X; x+15 > pillar.Min.X {
			t.Fatalf("predicted at %v, in the pillar", x)
		}
	})
	r.Run(7 * second)
	if r.transform(p.pawn).Origin.X < 184 || p.Stats().Mispredictions != before {
		t.Errorf("carried to %v, missing %v", r.transform(p.pawn).Origin, p.Stats().MispredictionsByField)
	}
}

// Scenario 6.
func TestEachMoveCountsOnceThroughDuplicatesAndReplays(t *testing.T) {
	g := newGame()
	forceReplays(g)
	steps := map[int64]float64{}
	g.Command.Replace("Walk", func(c *command) { game.Get[components.Transform](c, c.Self).Origin.X += steps[c.Tick()] })
	r := start(t, g, game.ServerConfig{})
	doubling := usual
	doubling.Up.Duplicate, doubling.Down.Duplicate = 1, 1
	p := r.joinAs(match.Joining{Link: doubling, FrameRate: 20}, 0, 0) // three commands in each packet
	first := p.Tick() + 1
	steps[first], steps[first+1], steps[first+2] = 1, 10, 100
	p.eachFrame(func() {
		want := 0.0
		for number, step := range steps {
			if number <= p.Tick() {
				want += step
			}
		}
		if x := game.Get[components.Transform](p, p.Self()).Origin.X; x != want {
			t.Fatalf("predicted %v, want %v", x, want)
		}
	})
	r.Run(second)
	if r.transform(p.pawn).Origin.X != 111 || p.Stats().Mispredictions < 15 {
		t.Errorf("the server has %v after %d replays", r.transform(p.pawn).Origin, p.Stats().Mispredictions)
	}
}

// Scenario 7.
func TestVolumesRaiseOneEventThroughReplaysAndAFullBuffer(t *testing.T) {
	for _, roundTrip := range []time.Duration{100 * ms, 5 * second} {
		g := newGame()
		forceReplays(g)
		withMap(g, entity(`"classname" "trigger_hurt"`, box(100, -50, 0, 300, 50, 50)),
			entity(`"classname" "trigger_push" "target" "up"`, box(400, -50, 0, 450, 50, 8)),
			entity(`"classname" "target_position" "targetname" "up" "origin" "800 0 200"`))
		r := start(t, g, game.ServerConfig{})
		p := r.join(link(roundTrip, 0, 0), 0, 0)
		burns, burnsWithdrawn := count[burned](p)
		launches, launchesWithdrawn := count[launched](p)
		for _, leg := range []struct {
			forward float64
			span    time.Duration
		}{{1, 600 * ms}, {0, 2 * second}, {1, second}, {0, 12 * second}} {
			p.Input.Forward = leg.forward
			r.Run(leg.span)
		}
		if *burns != 1 || *launches != 1 || *burnsWithdrawn+*launchesWithdrawn != 0 || p.Stats().Holding != (roundTrip > second) {
			t.Errorf("at %v: %d entries, %d launches, %d withdrawn, holding %v", roundTrip, *burns, *launches, *burnsWithdrawn+*launchesWithdrawn, p.Stats().Holding)
		}
	}
}
