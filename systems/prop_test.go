package systems_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/internal/client/smoothing"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

func cube(half float64) physics.Shape {
	return physics.OrientedBox(vec{X: -half, Y: -half, Z: -half}, vec{X: half, Y: half, Z: half})
}

var propShapes = []physics.Shape{cube(16), physics.Sphere(16), physics.Capsule(vec{X: -12}, vec{X: 12}, 16)}

func (r *rig) addProp(shape physics.Shape, at vec) game.Entity {
	r.t.Helper()
	e, err := r.Server.SpawnProp(physics.Body{Shape: shape, Origin: at, Mass: 30, Friction: 0.5, Bounce: 0.3, Drag: 0.6})
	if err != nil {
		r.t.Fatal(err)
	}
	return e
}

// withPushes makes Alt fire a shot that pushes what it hits.
func withPushes(g *game.Game[input]) *game.Game[input] {
	g.Command.Add("Push", func(c *command) {
		if ray := aimRay(c); c.Input.Alt.Pressed() {
			c.Rewind(func() {
				hit, _ := c.Cast(game.Cast{Ray: ray})
				c.Push(hit.Entity, ray.Dir.Add(vec{Z: 0.8}).Scale(6000), hit.Point)
			})
		}
	})
	return g
}

// yard is a player who runs at 20 props, jumps on them and shoots them, between four walls.
func yard(t *testing.T, over transport.Link, config game.ServerConfig) (*rig, *player, []game.Entity) {
	r := start(t, withPushes(newGame(box(-520, -520, 0, -500, 520, 400), box(500, -520, 0, 520, 520, 400), box(-520, -520, 0, 520, -500, 400), box(-520, 500, 0, 520, 520, 400))), config)
	var props []game.Entity
	for i := range 20 {
		props = append(props, r.addProp(propShapes[i/2%3], vec{X: float64(i/2%5*150 - 300), Y: float64(i/10*300 - 150), Z: float64(17 + i%2*33)}))
	}
	p := r.join(over, 0, 0)
	p.Script = func() input {
		pose, _ := p.drawn(r.Server.ID(props[r.Now/(1500*ms)*7%20]))
		return input{Forward: 1, Up: float64(r.Now / (300 * ms) % 7 / 6), Aim: p.aimAt(pose.Origin), Alt: netsync.Hold(r.Now/(100*ms)%9 == 0)}
	}
	return r, p, props
}

// strides returns the furthest that a frame has moved an entity beyond what its speed explains.
func (p *player) strides(ids ...components.ID) *float64 {
	worst := new(float64)
	last := map[components.ID]components.Pose{}
	p.eachFrame(func() {
		for _, id := range ids {
			pose, _ := p.drawn(id)
			if was, known := last[id]; known {
				*worst = max(*worst, pose.Origin.Dist(was.Origin)-max(pose.Velocity.Len(), was.Velocity.Len())/144)
			}
			last[id] = pose
		}
	})
	return worst
}

func TestAPlayerAloneWithTwentyPropsIsNeverCorrected(t *testing.T) {
	for _, config := range []game.ServerConfig{{}, {TickRate: 30, SnapshotRate: 30}, {TickRate: 120, SnapshotRate: 20}} {
		r, p, props := yard(t, slowLink, config)
		before := p.Stats()
		eased := 0
		moved := map[game.Entity]bool{}
		stoodOn := 0
		p.state.Smoother.Corrections.Listen(func(smoothing.Correction) { eased++ })
		for range 400 {
			r.Run(100 * ms)
			for _, e := range props {
				if r.transform(e).Velocity.Len() > 50 {
					moved[e] = true
				}
			}
			if game.Get[components.Walker](r.Server, p.pawn).Ground != 0 {
				stoodOn++
			}
		}
		after := p.Stats()
		t.Logf("%d props moved, and it stood on one %d times; %d bytes a second", len(moved), stoodOn, (after.BytesDown-before.BytesDown)/40)
		if after.Mispredictions != before.Mispredictions || eased != 0 || len(moved) < 15 {
			t.Errorf("at %d Hz, %d corrections: %v", config.TickRate, eased, after.MispredictionsByField)
		}
	}
}

// docs/physics.md quotes what this logs.
func TestPropsNeverSnapOnALossyLink(t *testing.T) {
	r, p, props := yard(t, link(150*ms, 20*ms, 0.05), game.ServerConfig{})
	var ids []components.ID
	for _, e := range props {
		ids = append(ids, r.Server.ID(e))
	}
	var sizes []float64
	p.state.Smoother.Corrections.Listen(func(eased smoothing.Correction) {
		if eased.NeverSnaps {
			sizes = append(sizes, eased.Offset.Len())
		}
	})
	worst := p.strides(ids...)
	r.Run(time.Minute)
	slices.Sort(sizes)
	t.Logf("%.1f corrections a second: median %.2f, p99 %.1f, largest %.1f units; the worst frame %.1f",
		float64(len(sizes))/60, sizes[len(sizes)/2], sizes[len(sizes)*99/100], slices.Max(sizes), *worst)
	if *worst > 6 {
		t.Error("a prop snapped")
	}
}

func TestSleepingPropsCostNoBytes(t *testing.T) {
	var bytes [2]int64
	for i, count := range []int{0, 200} {
		r := start(t, newGame(), game.ServerConfig{})
		p := r.join(slowLink, 0, 0)
		for n := range count {
			r.addProp(cube(16), vec{X: float64(100 + n/2%10*60), Y: float64(n / 20 * 60), Z: float64(17 + n%2*33)})
		}
		r.Run(5 * second)
		before := p.Stats().BytesDown
		r.Run(10 * second)
		bytes[i] = p.Stats().BytesDown - before
		if len(p.state.Predicted.Props) != min(count, world.MaxPredictedProps) {
			t.Errorf("%d of %d props are predicted", len(p.state.Predicted.Props), count)
		}
	}
	t.Log("bytes in 10 s, without and with:", bytes)
	if bytes[1] > bytes[0] {
		t.Error("they cost bytes")
	}
}

func TestAPropGoesOverToThePlayersTimeAndBackAndIsHitWhereItIsDrawn(t *testing.T) {
	r := start(t, newGame(), game.ServerConfig{})
	p := r.join(slowLink, 0, 0)
	ball, _ := r.Server.SpawnProp(physics.Body{Shape: cube(16), Origin: vec{X: -1500, Y: 150, Z: 16}, Velocity: vec{X: 300}, Spin: vec{Z: 200}, Mass: 1})
	id := r.Server.ID(ball)
	shots := r.shots()
	r.Run(second)
	var shares [3]int
	clicks := r.snipe(p, id, 160, 50*ms, func(pose components.Pose) vec {
		shares[int(math.Ceil(p.state.PropFader.Share(p.state.Screen.View(), id)*1.0001))]++
		return pose.Origin
	})
	for i, shot := range *shots {
		if shot.Hit != id || !samePose(shot.Tested, clicks[i].pose) {
			t.Fatalf("shot %d met it at %v, drawn at %v", i, shot.Tested.Origin, clicks[i].pose.Origin)
		}
		if i > 0 && clicks[i].pose.Origin.X <= clicks[i-1].pose.Origin.X {
			t.Fatalf("it went backwards at %v", clicks[i].pose.Origin)
		}
	}
	if len(*shots) != 160 || min(shares[0], shares[1], shares[2]) < 100 || len(p.state.Predicted.Props) != 0 || r.state.World.ExactTransform.Has(ball) {
		t.Errorf("%d shots; frames in the view's time, between and predicted: %v", len(*shots), shares)
	}
}

// hover is a game's own physics: a raft that goes round in a circle, and bobs.
type hover struct{ Phase float64 }

func withRafts(g *game.Game[input]) *game.Game[input] {
	game.Replicate[hover](g)
	g.PropRule = func(w *game.World, e game.Entity) {
		if h := game.Get[hover](w, e); h != nil {
			at := game.Get[components.Transform](w, e)
			h.Phase += 1.37
			at.Angles = physics.Angles{Yaw: at.Angles.Yaw + 0.5, Pitch: 8 * physics.Sin(h.Phase), Roll: 6 * physics.Cos(h.Phase)}
			at.Velocity = vec{X: 200}.RotateZ(at.Angles.Yaw)
			at.Origin = at.Origin.AddScaled(at.Velocity, w.TickSeconds())
		}
	}
	return g
}

func (r *rig) addRaft(at vec) game.Entity {
	e := r.Server.Spawn(at)
	r.Server.MakeShiftable(e, physics.OrientedBox(deck.Min, deck.Max))
	game.Get[components.Hitbox](r.Server, e).Layers |= physics.LayerBody
	game.Set(r.Server, e, components.Prop{OwnRules: true})
	game.Set(r.Server, e, hover{})
	return e
}

func TestAWalkerRidesPropsUncorrected(t *testing.T) {
	t.Run("with its own rules", func(t *testing.T) {
		r := start(t, withRafts(newGame()), game.ServerConfig{})
		raft := r.addRaft(vec{Z: 100})
		if units, degrees := r.ride(raft, r.above(raft, vec{X: 50}), 6*second, 6); units < 1000 || math.Abs(degrees-180) > 10 {
			t.Error("the raft did not carry it round")
		}
	})
	t.Run("rigid", func(t *testing.T) {
		r := start(t, newGame(), game.ServerConfig{})
		sledge, _ := r.Server.SpawnProp(physics.Body{Shape: physics.OrientedBox(deck.Min, deck.Max), Origin: vec{Z: 8}, Velocity: vec{X: 200}, Spin: vec{Z: 30}, Mass: 100})
		if units, degrees := r.ride(sledge, r.above(sledge, vec{X: 50}), 6*second, 1); units < 1000 || math.Abs(degrees-180) > 10 {
			t.Error("the sledge did not carry it round")
		}
	})
}

func TestMoversCarryPropsAndWhatRestedOnAMissingPropFalls(t *testing.T) {
	r := start(t, newGame(), game.ServerConfig{})
	r.addRouted(vec{X: 300, Z: 50}, deck, physics.Leg{Seconds: 4}, physics.Leg{Move: vec{Z: 100}, Turn: vec{Z: 90}, Seconds: 3, Eased: true}, physics.Leg{Seconds: 99})
	carried := r.addProp(cube(16), vec{X: 400, Z: 67})
	var lower, upper [2]game.Entity
	for i := range 2 {
		lower[i], upper[i] = r.addProp(cube(16), vec{X: -100, Y: float64(100 * i), Z: 16}), r.addProp(cube(16), vec{X: -100, Y: float64(100 * i), Z: 48})
	}
	p := r.join(slowLink, 0, -100)
	corrected := p.Stats().Mispredictions
	r.Run(7 * second)
	if r.transform(carried).Origin.Dist(vec{X: 300, Y: 100, Z: 166}) > 3 || p.Stats().Mispredictions != corrected {
		t.Errorf("the mover left it at %v, after %v", r.transform(carried).Origin, p.Stats().MispredictionsByField)
	}
	r.Server.Despawn(lower[0])
	r.transform(lower[1]).Teleport(vec{X: -300, Z: 100})
	r.Run(3 * second)
	for _, e := range []game.Entity{upper[0], upper[1], lower[1]} {
		if pose, _ := p.drawn(r.Server.ID(e)); math.Abs(pose.Origin.Z-16) > 0.2 || !game.Get[components.Prop](r.Server, e).Asleep {
			t.Errorf("a prop is drawn at %v", pose.Origin)
		}
	}
}

func TestATumblerTakesTheShortWayOverThePoleAndTurnsOnInAGap(t *testing.T) {
	g := newGame()
	g.Movement.Gravity = 0
	r := start(t, g, game.ServerConfig{})
	p := r.watch(match.Joining{Link: usual})
	spin := vec{X: 3, Y: 300}
	e, _ := r.Server.SpawnProp(physics.Body{Shape: cube(16), Origin: vec{Z: 500}, Spin: spin, Mass: 1})
	r.Run(2 * second)
	was, _ := p.drawn(r.Server.ID(e))
	worst := 0.0
	extrapolated := 0
	p.eachFrame(func() {
		pose, _ := p.drawn(r.Server.ID(e))
		if ahead := p.ViewTime() - netsync.AtTick(p.state.Timeline.KnownTick()); ahead < 2*netsync.OneTick {
			worst = max(worst, space.TurnBetween(was.Angles, pose.Angles).Dist(spin.Scale(1.0/144)))
			if ahead > 0 {
				extrapolated++
			}
		}
		was = pose
	})
	r.Run(5 * second)
	p.Conn.SetLink(link(100*ms, 0, 1))
	r.Run(400 * ms)
	if worst > 0.5 || extrapolated == 0 {
		t.Errorf("a frame's turn was %.2f degrees off; %d were extrapolated", worst, extrapolated)
	}
}

func TestASeatTurnsWithItsWholeParent(t *testing.T) {
	r := start(t, newGame(), game.ServerConfig{})
	p := r.watch(match.Joining{Link: usual})
	parent := r.Server.Spawn(vec{Z: 100})
	r.transform(parent).Angles = physics.Angles{Pitch: 45, Yaw: 90}
	for turns, want := range map[bool]components.Pose{
		false: {Origin: vec{Y: 10, Z: 100}, Angles: physics.Angles{Pitch: 22.5}},
		true:  {Origin: vec{Y: 10 / math.Sqrt2, Z: 100 - 10/math.Sqrt2}, Angles: physics.Angles{Pitch: 67.5, Yaw: 90}},
	} {
		child := r.Server.Spawn(vec{})
		r.transform(child).Angles.Pitch = 22.5
		game.Set(r.Server, child, components.Attached{Parent: r.Server.ID(parent), Offset: vec{X: 10}, Turns: turns})
		r.Run(second)
		copied, _ := p.Entity(r.Server.ID(child))
		for _, of := range []func() (components.Pose, bool){
			func() (components.Pose, bool) { return r.Server.Pose(child) },
			func() (components.Pose, bool) { return p.Pose(copied) },
			func() (components.Pose, bool) { return p.PresentPose(copied) },
		} {
			if got, _ := of(); got.Origin.Dist(want.Origin)+space.TurnBetween(got.Angles, want.Angles).Len() > 1e-6 {
				t.Errorf("with Turns %v it is at %v and %v", turns, got.Origin, got.Angles)
			}
		}
	}
}

func TestAnEntityThatChangesHandsDoesNotJump(t *testing.T) {
	r := start(t, newGame(), game.ServerConfig{})
	giver, taker := r.join(slowLink, 0, 0), r.join(slowLink, 0, 500)
	r.Server.Despawn(taker.pawn)
	giver.Input.Forward, taker.Input.Forward = 1, 1
	r.Run(second)
	worst := []*float64{giver.strides(giver.id), taker.strides(giver.id)}
	r.Server.Control(taker.Player(), giver.pawn)
	r.Run(2 * second)
	t.Logf("the worst frames: %.1f and %.1f units", *worst[0], *worst[1])
	if max(*worst[0], *worst[1]) > 3 || taker.ID(taker.Self()) != giver.id {
		t.Error("it jumped")
	}
}

func TestABadPropIsRefusedOrReported(t *testing.T) {
	m, err := match.New(newGame(), game.ServerConfig{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := m.Server.SpawnProp(physics.Body{Shape: cube(8)}); err == nil || !strings.Contains(err.Error(), "mass") {
		t.Errorf("no mass gives %v", err)
	}
	e, _ := m.Server.SpawnProp(physics.Body{Shape: cube(8), Mass: 1, Origin: vec{Z: 100}})
	m.Server.Push(e, vec{X: math.NaN()}, vec{})
	game.Get[components.Prop](m.Server, e).Mass = 0
	m.Run(second)
	if faults := fmt.Sprint(m.Faults()); !strings.Contains(faults, "push must") || !strings.Contains(faults, "mass must") {
		t.Errorf("the faults are %s", faults)
	}
}

// tumbler is a prop that is thrown up again, spinning, whenever it lands.
type tumbler struct{ Throws uint8 }

func withTumblers(g *game.Game[input]) *game.Game[input] {
	game.Replicate[tumbler](g)
	g.PropRule = func(w *game.World, e game.Entity) {
		if at, thrown := game.Get[components.Transform](w, e), game.Get[tumbler](w, e); at.Origin.Z < 220 {
			thrown.Throws++
			at.Velocity, game.Get[components.Prop](w, e).Spin = vec{Z: 400}, vec{X: 500, Z: 100}.RotateZ(float64(thrown.Throws)*70)
		}
	}
	return g
}

func TestWhatARiderOfATurntableSeesIsWhatItHits(t *testing.T) {
	g := withTumblers(newGame())
	g.Collision = nil // or the lab would put players on the floor
	var turntable game.Entity
	g.OnLevel = func(s *game.Server) {
		r := &rig{Match: &match.Match[input]{Server: s}, t: t}
		turntable = r.addRouted(vec{Z: 100}, box(-3000, -3000, -8, 3000, 3000, 0), physics.Leg{Turn: vec{Z: 360}, Seconds: 20})
		for i := range 6 {
			game.Set(s, r.addProp(propShapes[i%2*2], vec{X: float64(100 + 250*i), Z: 300}.RotateZ(float64(140*i))), tumbler{})
		}
	}
	g.OnJoin = func(s *game.Server, p game.Player) {
		s.Control(p, s.SpawnWalker(vec{X: 200, Z: 130}.RotateZ(s.Rand().Range(0, 360))))
	}
	var commands, riding float64
	g.Command.Add("Count", func(c *command) {
		if _, onServer := c.Server(); onServer {
			commands++
			if game.Get[components.Walker](c, c.Self).Ground == c.ID(turntable) {
				riding++
			}
		}
	})
	report := gametest.Accuracy(t, g, gametest.AccuracyConfig{Shots: 5000, Players: 4, Link: link(150*ms, 20*ms, 0.05)})
	t.Logf("%+v, riding for %.2f of the time", report, riding/commands)
	if riding < commands/4 || report.Disagreements > 50 {
		t.Error("too few rode, or too many shots differed")
	}
}

func TestPropsArePredictedAfterARejoinAndANewLevel(t *testing.T) {
	r, p, _ := yard(t, slowLink, game.ServerConfig{})
	r.Run(2 * second)
	p.Conn.SetLink(link(150*ms, 0, 1))
	r.until(time.Minute, func() bool { return len(r.state.Roster.Away()) == 1 })
	back := r.joinAs(match.Joining{ClientConfig: game.ClientConfig{RejoinKey: p.RejoinKey()}, Link: slowLink}, 0, 0)
	if back.Player().ID != p.Player().ID || len(r.state.Roster.All()[0].Predicted.Props) < 10 || len(back.state.Predicted.Props) < 10 {
		t.Errorf("the server lists %d props, and the client %d", len(r.state.Roster.All()[0].Predicted.Props), len(back.state.Predicted.Props))
	}
	r.Server.Reset()
	r.Run(2 * second)
	if len(r.state.Roster.All()[0].Predicted.Props)+len(back.state.Predicted.Props) != 0 {
		t.Error("props outlast their level")
	}
}

func BenchmarkTickOf500AwakeProps(b *testing.B) {
	g := newGame()
	g.PropRule = func(w *game.World, e game.Entity) { game.Get[components.Prop](w, e).RestSeconds = 0 }
	r := start(b, g, game.ServerConfig{})
	for i := range 500 {
		r.addProp(propShapes[max(i%5-2, 0)], vec{X: float64(i / 5 % 10 * 300), Y: float64(i / 50 * 300), Z: float64(17 + i%5*33)})
	}
	b.ReportAllocs()
	for r.Run(3 * second); b.Loop(); {
		r.Run(second / 60)
	}
}

// So many do not fit beside the player's own state, and come in a second datagram.
func TestAFullListOfTumblingPropsIsPredicted(t *testing.T) {
	for _, loss := range []float64{0, 0.05} {
		type bulk struct{ Noise [4]int32 }
		g := withTumblers(newGame())
		game.Replicate[bulk](g)
		throw := g.PropRule
		g.PropRule = func(w *game.World, e game.Entity) {
			throw(w, e)
			noise := int32(w.Tick() * w.Tick() * 48271)
			game.Set(w, e, bulk{[4]int32{noise, noise * 3, noise * 5, noise * 7}})
		}
		r := start(t, g, game.ServerConfig{SnapshotRate: 20})
		for i := range world.MaxPredictedProps {
			game.Set(r.Server, r.addProp(propShapes[i%3], vec{X: float64(i%6*100 - 250), Y: float64(i/6*100 - 250), Z: float64(300 + 5*i)}), tumbler{})
		}
		p := r.join(link(150*ms, time.Duration(loss*200)*ms, loss), 0, 0)
		before := p.Stats()
		r.Run(10 * second)
		after := p.Stats()
		t.Logf("%d bytes a second; %.2f moves a command", (after.BytesDown-before.BytesDown)/10, float64(after.MovesRun-before.MovesRun)/600)
		if after.Mispredictions != before.Mispredictions || len(p.state.Predicted.Props) != world.MaxPredictedProps || after.BytesDown-before.BytesDown < 200*1100 {
			t.Errorf("with a loss of %v, %d props give %v", loss, len(p.state.Predicted.Props), after.MispredictionsByField)
		}
	}
}
