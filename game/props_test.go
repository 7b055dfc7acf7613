package game_test

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/systems"
)

type yardInput struct {
	Forward, Steer float64 `net:"range=-1:1,step=0.25"`
	Fire           netsync.Button
}

type (
	yardMatch  = gametest.Match[yardInput]
	yardClient = gametest.Client[yardInput]
	xyz        = physics.Vec3
)

const oneTick = time.Second / 60

// yardGame is a thin floor and some more brushes. Each player gets a walker, 300 units to the left of the last.
func yardGame(brushes ...physics.Brush) *game.Game[yardInput] {
	g := game.New[yardInput]("yard")
	floor := physics.Box{Min: xyz{X: -20000, Y: -20000, Z: -8}, Max: xyz{X: 20000, Y: 20000}}
	g.Collision = physics.NewWorld(append(brushes, physics.BoxBrush(floor, physics.LayerSolid)))
	g.OnJoin = func(s *game.Server, p game.Player) {
		s.Control(p, s.SpawnWalker(xyz{Y: 300 * float64(total[components.Walker](s)), Z: 25}))
	}
	g.Command.Add("Move", func(c *game.Command[yardInput]) {
		c.Drive(c.Self, physics.Controls{Throttle: c.Input.Forward, Steer: c.Input.Steer})
		if game.Get[components.Attached](c, c.Self) == nil && game.Get[components.Walker](c, c.Self) != nil {
			c.Walk(physics.MoveInput{Forward: c.Input.Forward})
		}
	})
	return g
}

func joinYard(m *yardMatch) *yardClient {
	c := m.Join(gametest.JoinConfig{Link: transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond}, 0)})
	m.Run(time.Second)
	return c
}

func block(half xyz) physics.Shape { return physics.OrientedBox(half.Scale(-1), half) }

func addProp(t *testing.T, m *yardMatch, body physics.Body) game.Entity {
	t.Helper()
	e, err := m.Server.SpawnProp(body)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func addCrate(t *testing.T, m *yardMatch, at xyz) game.Entity {
	return addProp(t, m, physics.Body{Shape: block(xyz{X: 16, Y: 16, Z: 16}), Origin: at, Mass: 20, Friction: 0.6})
}

func addSolid(m *yardMatch, half, at xyz) game.Entity {
	e := m.Server.Spawn(at)
	game.Set(m.Server, e, components.Hitbox{Shape: block(half), Layers: physics.LayerSolid})
	return e
}

func addMover(m *yardMatch, half, at xyz, leg physics.Leg) game.Entity {
	e := addSolid(m, half, at)
	game.Set(m.Server, e, components.Mover{})
	game.Set(m.Server, e, components.Trajectory{Base: at, StartTick: m.Server.Tick() + 30})
	game.Set(m.Server, e, components.Route{Legs: [components.MaxLegs]physics.Leg{leg}})
	return e
}

func placeOf(m *yardMatch, e game.Entity) xyz {
	return game.Get[components.Transform](m.Server, e).Origin
}

func asleep(m *yardMatch, e game.Entity) bool { return game.Get[components.Prop](m.Server, e).Asleep }

// drawnOn returns where a client draws one of the server's entities.
func drawnOn(m *yardMatch, c *yardClient, e game.Entity) components.Pose {
	own, _ := c.Entity(m.Server.ID(e))
	pose, _ := c.Pose(own)
	return pose
}

func TestDragTakesItsShareOfEvenASlowProp(t *testing.T) {
	m := gametest.New(t, yardGame(), game.ServerConfig{})
	ball := addProp(t, m, physics.Body{Shape: physics.Sphere(16), Origin: xyz{Z: 16}, Velocity: xyz{Y: -5}, Mass: 5, Drag: 0.1})
	m.Run(10 * time.Second)
	if body, _ := m.Server.Body(ball); body.Velocity.Dist(xyz{Y: -1.84}) > 0.3 {
		t.Errorf("after one time constant its velocity is %v", body.Velocity)
	}
}

func TestASleepingPropFallsHoweverItsSupportGoes(t *testing.T) {
	half, at := xyz{X: 32, Y: 32, Z: 4}, xyz{Z: 60}
	supports := map[string]func(*yardMatch) game.Entity{
		"solid": func(m *yardMatch) game.Entity { return addSolid(m, half, at) },
		"mover": func(m *yardMatch) game.Entity { return addMover(m, half, at, physics.Leg{Seconds: 1}) },
		"prop": func(m *yardMatch) game.Entity {
			shelf := addSolid(m, half, at)
			game.Set(m.Server, shelf, components.Prop{OwnRules: true})
			return shelf
		},
	}
	ends := map[string]func(*game.Server, game.Entity){
		"despawned": func(s *game.Server, e game.Entity) { s.Despawn(e) },
		"unboxed":   func(s *game.Server, e game.Entity) { game.Remove[components.Hitbox](s, e) },
		"shrunk": func(s *game.Server, e game.Entity) {
			game.Get[components.Hitbox](s, e).Shape = physics.OrientedBox(xyz{X: 28}, xyz{X: 32, Y: 4, Z: 4})
		},
		"teleported": func(s *game.Server, e game.Entity) {
			game.Get[components.Transform](s, e).Teleport(xyz{X: 500})
			if path := game.Get[components.Trajectory](s, e); path != nil {
				path.Base.X = 500
			}
		},
	}
	for support, add := range supports {
		for end, remove := range ends {
			m := gametest.New(t, yardGame(), game.ServerConfig{})
			shelf, crate := add(m), addCrate(t, m, xyz{Z: 80})
			m.Run(2 * time.Second)
			slept := asleep(m, crate)
			remove(m.Server, shelf)
			m.Run(time.Second)
			if z := placeOf(m, crate).Z; !slept || z > 17 {
				t.Errorf("on a %s that was %s, it slept: %v, and is at a height of %v", support, end, slept, z)
			}
		}
	}
}

func TestAPropThatIsPickedUpStrikesNothingAndIsNotInTheWay(t *testing.T) {
	m := gametest.New(t, yardGame(), game.ServerConfig{})
	taken, left := addCrate(t, m, xyz{Y: 120, Z: 16}), addCrate(t, m, xyz{Y: 120, Z: 48})
	c := joinYard(m)
	game.Set(m.Server, taken, components.Attached{Parent: c.ID(c.Self()), Offset: xyz{X: 31.5, Z: 8}})
	m.Run(time.Second)
	before := c.Stats().Mispredictions
	c.Hold(yardInput{Forward: 1})
	m.Run(2 * time.Second)
	if at := placeOf(m, left); at.Dist(xyz{Y: 120, Z: 16}) > 2 {
		t.Errorf("the crate that lay on it is at %v", at)
	}
	if x, wrong := placeOf(m, taken).X, c.Stats().Mispredictions-before; x < 550 || wrong > 0 {
		t.Errorf("it was carried to %v, with %d mispredictions", x, wrong)
	}
}

func TestAPropKeepsItsPlaceOnAFastTurntable(t *testing.T) {
	m := gametest.New(t, yardGame(), game.ServerConfig{})
	deck := addMover(m, xyz{X: 256, Y: 256, Z: 8}, xyz{Z: 50}, physics.Leg{Turn: xyz{Z: 3600}, Seconds: 40}) // half of its grip
	crate := addCrate(t, m, xyz{X: 90, Z: 74})
	onDeck := func() xyz {
		pose, _ := m.Server.Pose(deck)
		return placeOf(m, crate).RotateZ(-pose.Angles.Yaw)
	}
	m.Run(3 * time.Second)
	was := onDeck()
	m.Run(20 * time.Second)
	if now := onDeck(); now.Dist(was) > 2 {
		t.Errorf("it crept from %.1f to %.1f", was, now)
	}
}

func TestAStruckPropStopsAtAnyThinSolid(t *testing.T) {
	half, at := xyz{X: 1, Y: 200, Z: 100}, xyz{X: 200, Z: 100}
	for kind, add := range map[string]func(*yardMatch){
		"mover": func(m *yardMatch) { addMover(m, half, at, physics.Leg{Seconds: 1}) },
		"solid": func(m *yardMatch) { addSolid(m, half, at) },
		"prop": func(m *yardMatch) {
			addProp(t, m, physics.Body{Shape: block(half), Origin: at, Mass: 1e6, Friction: 1})
		},
	} {
		for x := 165.0; x < 192; x += 3 {
			m := gametest.New(t, yardGame(), game.ServerConfig{})
			add(m)
			struck := addProp(t, m, physics.Body{Shape: physics.Sphere(5), Origin: xyz{X: x, Z: 5}, Mass: 1, Bounce: 0.6})
			addProp(t, m, physics.Body{Shape: physics.Sphere(5), Origin: xyz{Z: 5}, Mass: 4, Velocity: xyz{X: 2500}})
			m.Run(time.Second / 2)
			if placeOf(m, struck).X > at.X {
				t.Errorf("from %v it passed a %s", x, kind)
			}
		}
	}
}

func TestShotsAndWalkersMeetACompoundsParts(t *testing.T) {
	post := func(y float64) physics.Shape {
		return physics.OrientedBox(xyz{X: -20, Y: y - 4}, xyz{X: 20, Y: y + 4, Z: 90})
	}
	roof := []xyz{{X: -20, Y: -44, Z: 90}, {X: 20, Y: -44, Z: 90}, {X: -20, Y: 44, Z: 90}, {X: 20, Y: 44, Z: 90}, {Z: 120}}
	gate, err := physics.NewCompound([]physics.Shape{post(-40), post(40)}, roof)
	if err != nil {
		t.Fatal(err)
	}
	body := physics.Body{Compound: gate, Origin: xyz{X: 200}, Mass: 500, Friction: 1}
	g := yardGame()
	if _, err := gametest.New(t, yardGame(), game.ServerConfig{}).Server.SpawnProp(body); err == nil || !strings.Contains(err.Error(), "AddCompound") {
		t.Errorf("a compound that the game lacks gives %v", err)
	}
	g.AddCompound(gate)
	var hits [2][]bool // on the client and on the server
	g.Command.Add("Shoot", func(c *game.Command[yardInput]) {
		side := 0
		if _, onServer := c.Server(); onServer {
			side = 1
		}
		for _, from := range []xyz{{Z: 40}, {Y: 40, Z: 40}, {Z: 110}, {Y: 35, Z: 110}} {
			if c.Input.Fire.Pressed() && len(hits[side]) < 4 {
				c.Rewind(func() {
					_, met := c.Cast(game.Cast{Ray: physics.Ray{From: from, Dir: xyz{X: 1}, Length: 400}})
					hits[side] = append(hits[side], met)
				})
			}
		}
	})
	m := gametest.New(t, g, game.ServerConfig{})
	e := addProp(t, m, body)
	c := joinYard(m)
	c.Hold(yardInput{Fire: netsync.Hold(true), Forward: 1})
	m.Run(2 * time.Second)
	for side := range hits {
		if !slices.Equal(hits[side], []bool{false, true, true, false}) {
			t.Errorf("through the gate, at a post, at the roof and past it, side %d met %v", side, hits[side])
		}
	}
	if x := placeOf(m, c.OnServer(c.Self())).X; x < 500 || !asleep(m, e) {
		t.Errorf("the walker got to %v, and the gate sleeps: %v", x, asleep(m, e))
	}
}

func TestAHingedDoorIsPushedOpenUncorrectedAndFallsWithItsPost(t *testing.T) {
	m := gametest.New(t, yardGame(), game.ServerConfig{})
	post := addSolid(m, xyz{X: 4, Y: 4, Z: 50}, xyz{X: 150, Y: -50, Z: 50})
	door := addProp(t, m, physics.Body{Shape: block(xyz{X: 2, Y: 32, Z: 40}), Origin: xyz{X: 150, Y: -14, Z: 50}, Mass: 20, Drag: 1})
	hinge := physics.Joint{Kind: physics.JointHinge, MinDegrees: -100, MaxDegrees: 100}
	if err := m.Server.AddJoint(door, post, hinge, xyz{X: 150, Y: -46, Z: 50}, xyz{Z: 1}); err != nil {
		t.Fatal(err)
	}
	c := joinYard(m)
	m.Run(time.Second)
	before := c.Stats().Mispredictions
	c.Hold(yardInput{Forward: 1})
	m.Run(1200 * time.Millisecond)
	c.Hold(yardInput{})
	m.Run(5 * time.Second)
	body, _ := m.Server.Body(door)
	if yaw := body.Rotation.Angles().Yaw; yaw > -60 || !body.Asleep || body.Origin.Z < 49.9 || c.Stats().Mispredictions != before {
		t.Errorf("the door is at %v with a yaw of %v, asleep: %v; mispredicted: %v", body.Origin, yaw, body.Asleep, c.Stats().MispredictionsByField)
	}

	m.Server.Despawn(post)
	m.Run(time.Second)
	if joint := game.Get[components.Joints](m.Server, door).List[0]; !joint.Broken || placeOf(m, door).Z > 41 {
		t.Errorf("with no post it is at %v, and broken is %v", placeOf(m, door), joint.Broken)
	}
}

func TestAJointThatCannotBeIsRefusedWithItsCause(t *testing.T) {
	m := gametest.New(t, yardGame(), game.ServerConfig{})
	crate := addCrate(t, m, xyz{Z: 16})
	ball := physics.Joint{Kind: physics.JointBall}
	add := func(prop, other game.Entity, joint physics.Joint) error {
		return m.Server.AddJoint(prop, other, joint, xyz{}, xyz{Z: 1})
	}
	if err := errors.Join(add(crate, game.Entity{}, ball), add(crate, game.Entity{}, ball)); err != nil {
		t.Fatal(err)
	}
	for want, err := range map[string]error{
		"rigid prop":       add(m.Server.Spawn(xyz{}), crate, ball),
		"another entity":   add(crate, crate, ball),
		"needs an axis":    m.Server.AddJoint(crate, game.Entity{}, physics.Joint{Kind: physics.JointHinge}, xyz{}, xyz{}),
		"needs a Kind":     add(crate, game.Entity{}, physics.Joint{}),
		"at most 1e+09":    add(crate, game.Entity{}, physics.Joint{Kind: physics.JointBall, BreakForce: 1e12}),
		"at most 2 joints": add(crate, game.Entity{}, ball),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAnOverloadedSolverSaysSoOnce(t *testing.T) {
	var log bytes.Buffer
	m := gametest.New(t, yardGame(), game.ServerConfig{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	for range 50 {
		addCrate(t, m, xyz{Z: 16})
	}
	m.Run(time.Second)
	if count := strings.Count(log.String(), "heap of props"); count != 1 {
		t.Errorf("it said so %d times", count)
	}
}

func TestAReplayOfABusyLevelHoldsTheShooterAndWhatItHit(t *testing.T) {
	g := yardGame()
	g.ReplayLength = time.Second
	g.Command.Add("Shoot", func(c *game.Command[yardInput]) {
		if c.Input.Fire.Pressed() {
			c.Rewind(func() { c.Cast(game.Cast{Ray: physics.Ray{From: c.Eye(), Dir: xyz{X: 1}, Length: 9000}}) })
			if s, onServer := c.Server(); onServer {
				s.ShowReplay(c.Player, c.Player)
			}
		}
	})
	m := gametest.New(t, g, game.ServerConfig{})
	for i := range 200 {
		m.Server.Spawn(xyz{Y: float64(i)})
	}
	addProp(t, m, physics.Body{Shape: physics.Sphere(60), Origin: xyz{X: 5000, Z: 60}, Mass: 1})
	c := joinYard(m)
	c.Hold(yardInput{Fire: netsync.Hold(true)})
	m.Run(1800 * time.Millisecond)
	if replay, playing := c.Replay(); !playing || replay.Self.IsZero() || replay.Hit.IsZero() {
		t.Errorf("playing: %v, with %+v", playing, replay)
	}
}

func TestABulletPushesAMovingPropWhereItHitIt(t *testing.T) {
	g := yardGame()
	g.Movement.Gravity = 0
	g.Command.Add("Rifle", func(c *game.Command[yardInput]) {
		if c.Input.Fire.Pressed() {
			path := physics.Path{Kind: physics.PathLinear, Base: xyz{Y: 3000, Z: 200}, Rate: xyz{X: 28000}}
			c.SpawnMissile(path, components.Missile{Shooter: c.ID(c.Self), Compensation: components.Rewound, FromMuzzle: true, Seconds: 1})
		}
	})
	var offsets []xyz
	g.Server.Add("Hits", func(s *game.Server) {
		for impact := range s.Impacts() {
			body, _ := s.Body(impact.Entity)
			offsets = append(offsets, impact.Point.Sub(body.Origin), impact.PresentPoint.Sub(body.Origin))
		}
	})
	m := gametest.New(t, g, game.ServerConfig{})
	c := joinYard(m)
	addProp(t, m, physics.Body{Shape: block(xyz{X: 40, Y: 40, Z: 40}), Origin: xyz{X: 500, Y: 3000, Z: 200}, Velocity: xyz{X: 600}, Mass: 20})
	m.Run(time.Second)
	c.Hold(yardInput{Fire: netsync.Hold(true)})
	m.Run(time.Second)
	if len(offsets) != 2 || offsets[0].X > -100 || offsets[1].Dist(xyz{X: -40}) > 0.5 {
		t.Errorf("from the prop's middle, the point and the present point are at %.1f", offsets)
	}
}

// It times the server's two systems for props, in the first three seconds of a heap of 1,000.
func BenchmarkHeapInAGame(b *testing.B) {
	for _, players := range []int{0, 1} {
		b.Run(fmt.Sprint(players, " players"), func(b *testing.B) {
			const ticks = 180
			var took time.Duration
			for b.Loop() {
				m := heapYard(b, players, &took)
				took = 0
				m.Run(ticks * oneTick)
			}
			b.ReportMetric(took.Seconds()*1000/ticks, "ms/tick")
		})
	}
}

// heapYard drops 1,000 props into a pit, with some players just outside it.
func heapYard(b *testing.B, players int, took *time.Duration) *yardMatch {
	wall := func(low, high xyz) physics.Brush {
		return physics.BoxBrush(physics.Box{Min: low, Max: high.Add(xyz{Z: 1500})}, physics.LayerSolid)
	}
	g := yardGame(wall(xyz{X: 30}, xyz{X: 50, Y: 300}), wall(xyz{X: 350}, xyz{X: 370, Y: 300}),
		wall(xyz{X: 30, Y: -20}, xyz{X: 370}), wall(xyz{X: 30, Y: 300}, xyz{X: 370, Y: 320}))
	for _, name := range []string{systems.StepProps, systems.ShareProps} {
		g.Server.Wrap(name, func(s *game.Server, run func(*game.Server)) {
			began := time.Now()
			run(s)
			*took += time.Since(began)
		})
	}
	m := gametest.New(b, g, game.ServerConfig{Logger: slog.New(slog.DiscardHandler)})
	for range players {
		joinYard(m)
	}
	random := physics.NewRand(1, 0)
	for i := range 1000 {
		shape := []physics.Shape{block(xyz{X: 12, Y: 12, Z: 12}), physics.Sphere(12)}[(i+i/36)%2]
		at := xyz{X: float64(77 + i%6*49), Y: float64(27 + i/6%6*49), Z: float64(30 + i/36*49)}
		turn := physics.Angles{Pitch: random.Range(0, 90), Yaw: random.Range(0, 90)}
		if _, err := m.Server.SpawnProp(physics.Body{Shape: shape, Origin: at, Rotation: turn.Quat(), Mass: 10, Friction: 0.6}); err != nil {
			b.Fatal(err)
		}
	}
	return m
}

func TestJoinedPropsAreDrawnAtOneTimeHoweverFarApart(t *testing.T) {
	g := yardGame()
	g.Movement.Gravity = 0
	m := gametest.New(t, g, game.ServerConfig{})
	c := joinYard(m)
	ball := physics.Body{Shape: physics.Sphere(20), Origin: xyz{X: -900, Y: 100, Z: 100}, Velocity: xyz{X: 300}, Mass: 5}
	near := addProp(t, m, ball)
	ball.Origin.Y += 2000
	far := addProp(t, m, ball)
	if err := m.Server.AddJoint(far, near, physics.Joint{Kind: physics.JointFixed}, ball.Origin, xyz{X: 1}); err != nil {
		t.Fatal(err)
	}
	m.Run(3 * time.Second)
	nearX, farX := drawnOn(m, c, near).Origin.X, drawnOn(m, c, far).Origin.X
	if nearX <= placeOf(m, near).X || math.Abs(nearX-farX) > 1 {
		t.Errorf("with both at %.0f, the near one is drawn at %.0f and the far one at %.0f", placeOf(m, near).X, nearX, farX)
	}
}
