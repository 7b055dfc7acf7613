package systems_test

import (
	"fmt"
	"math"
	"testing"
	"testing/fstest"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

const (
	ms     = time.Millisecond
	second = time.Second
	floorZ = 24.125 // of a walker at rest on the floor
)

type (
	vec     = physics.Vec3
	command = game.Command[input]
)

type input struct {
	Forward, Right, Up float64        `net:"range=-1:1,bits=6"`
	Aim                physics.Angles `net:"aim"`
	Fire, Alt          netsync.Button
}

type (
	jumped   struct{}
	launched struct{}
	burned   struct{}
	exploded struct{ At vec }
)

func box(x0, y0, z0, x1, y1, z1 float64) physics.Box {
	return physics.Box{Min: vec{X: x0, Y: y0, Z: z0}, Max: vec{X: x1, Y: y1, Z: z1}}
}

var floor = box(-20000, -20000, -64, 20000, 20000, 0)

// newGame is walkers on a floor with some walls. Fire casts a rewound ray.
func newGame(walls ...physics.Box) *game.Game[input] {
	g := game.New[input]("rig")
	var brushes []physics.Brush
	for _, wall := range append(walls, floor) {
		brushes = append(brushes, physics.BoxBrush(wall, physics.LayerSolid))
	}
	g.Collision = physics.NewWorld(brushes)
	game.DefineEvent[jumped](g, game.OnArrival)
	game.DefineEvent[launched](g, game.OnArrival)
	game.DefineEvent[burned](g, game.OnArrival)
	game.DefineEvent[exploded](g, game.OnArrival)
	g.Command.Add("Walk", func(c *command) {
		step := c.Walk(physics.MoveInput{Forward: c.Input.Forward, Right: c.Input.Right, Up: c.Input.Up, Aim: c.Input.Aim})
		if step.Jumped {
			game.Emit(c, jumped{})
		}
		if step.Launched {
			game.Emit(c, launched{})
		}
		if step.EnteredHurt {
			game.Emit(c, burned{})
		}
	})
	g.Command.Add("Shoot", func(c *command) {
		if c.Input.Fire.Pressed() {
			shoot(c)
		}
	})
	return g
}

func aimRay(c *command) physics.Ray {
	return physics.Ray{From: c.Eye(), Dir: c.Input.Aim.Forward(), Length: 8192}
}

func shoot(c *command) { c.Rewind(func() { c.Cast(game.Cast{Ray: aimRay(c)}) }) }

// withRockets makes Alt launch a missile, and reports each impact to everyone.
func withRockets(g *game.Game[input], speed float64, missile components.Missile) *[]game.Impact {
	g.Command.Add("Launch", func(c *command) {
		if c.Input.Alt.Pressed() {
			own := missile
			own.Shooter = c.ID(c.Self)
			path := physics.Path{Kind: physics.PathLinear, Base: c.Eye(), Rate: c.Input.Aim.Forward().Scale(speed)}
			if missile.Bounce > 0 {
				path.Kind = physics.PathGravity
				path.Gravity = 800
			}
			c.SpawnMissile(path, own)
		}
	})
	var impacts []game.Impact
	g.Server.Add("Explode", func(s *game.Server) {
		for impact := range s.Impacts() {
			impacts = append(impacts, impact)
			game.Send(s, game.Everyone(), exploded{impact.Point})
		}
	})
	return &impacts
}

// withMap puts the game on a map of the floor and some more entities.
func withMap(g *game.Game[input], entities ...string) {
	text := entity(`"classname" "worldspawn"`, floor)
	for _, e := range entities {
		text += e
	}
	g.Maps = fstest.MapFS{"rig.map": {Data: []byte(text)}}
	g.DefaultMap = "rig"
}

func entity(keys string, boxes ...physics.Box) string {
	text := "{\n" + keys + "\n"
	for _, b := range boxes {
		text += "{\n"
		for _, face := range [][3]vec{
			{b.Min, {Y: 1}, {Z: 1}}, {b.Min, {Z: 1}, {X: 1}}, {b.Min, {X: 1}, {Y: 1}},
			{b.Max, {Y: 1}, {X: 1}}, {b.Max, {X: 1}, {Z: 1}}, {b.Max, {Z: 1}, {Y: 1}},
		} {
			for _, p := range []vec{face[0], face[0].Add(face[1]), face[0].Add(face[2])} {
				text += fmt.Sprintf("( %g %g %g ) ", p.X, p.Y, p.Z)
			}
			text += "wall 0 0 0 1 1\n"
		}
		text += "}\n"
	}
	return text + "}\n"
}

func link(roundTrip, jitter time.Duration, loss float64) transport.Link {
	return transport.Symmetric(transport.Conditions{Delay: roundTrip / 2, Jitter: jitter, Loss: loss}, 1)
}

var usual = link(100*ms, 0, 0)

type rig struct {
	*match.Match[input]
	t     testing.TB
	state *server.Server
}

func start(t testing.TB, g *game.Game[input], config game.ServerConfig) *rig {
	t.Helper()
	m, err := match.New(g, config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := m.Faults(); err != nil {
			t.Error(err)
		}
	})
	return &rig{m, t, (*engine.Handle)(m.Server.World).State().Server}
}

type player struct {
	*match.Client[input]
	state *client.Client
	pawn  game.Entity // on the server
	id    components.ID
}

// join gives a new client a walker, and waits for its clocks to settle.
func (r *rig) join(over transport.Link, x, y float64) *player {
	return r.joinAs(match.Joining{Link: over}, x, y)
}

func (r *rig) joinAs(joining match.Joining, x, y float64) *player {
	r.t.Helper()
	p := r.watch(joining)
	p.pawn = r.Server.SpawnWalker(vec{X: x, Y: y, Z: floorZ})
	p.id = r.Server.ID(p.pawn)
	r.Server.Control(p.Player(), p.pawn)
	r.until(time.Minute, func() bool { return !p.Self().IsZero() })
	r.Run(2*second + 4*joining.Link.Up.Delay)
	return p
}

// watch joins a client that controls nothing.
func (r *rig) watch(joining match.Joining) *player {
	r.t.Helper()
	c, err := r.Join(joining)
	if err != nil {
		r.t.Fatal(err)
	}
	r.until(time.Minute, func() bool { return c.Phase() == game.Playing })
	return &player{Client: c, state: (*engine.Handle)(c.World).State().Client}
}

func (r *rig) until(limit time.Duration, done func() bool) {
	r.t.Helper()
	if !r.RunUntil(limit, done) {
		r.t.Fatalf("still waiting after %v", limit)
	}
}

func (r *rig) transform(e game.Entity) *components.Transform {
	return game.Get[components.Transform](r.Server, e)
}

// tap holds an input for one frame.
func (r *rig) tap(p *player, in input) {
	script := p.Script
	frames := 0
	p.Script = func() input {
		if script != nil {
			script()
		}
		frames++
		if frames == 1 {
			return in
		}
		return input{Aim: in.Aim}
	}
	r.until(second, func() bool { return frames == 2 })
	p.Script = script
}

// shots collects the server's evidence of every shot.
func (r *rig) shots() *[]predict.Shot {
	var shots []predict.Shot
	r.state.Commands.Shots.Listen(func(shot predict.Fired) { shots = append(shots, *shot.Shot) })
	return &shots
}

func (p *player) drawn(id components.ID) (components.Pose, bool) {
	e, _ := p.Entity(id)
	return p.Pose(e)
}

func (p *player) aimAt(point vec) physics.Angles { return physics.AnglesOf(point.Sub(p.Eye(p.Self()))) }

// eachFrame calls a function after every frame that the client draws, and keeps its input as it is.
func (p *player) eachFrame(look func()) {
	script := p.Script
	p.Script = func() input {
		look()
		if script != nil {
			return script()
		}
		return p.Input
	}
}

// count counts the events of a type that a client shows, less those that it withdraws.
func count[T any](p *player) (shown, withdrawn *int) {
	shown = new(int)
	withdrawn = new(int)
	p.eachFrame(func() {
		for event := range game.Events[T](p) {
			if event.Withdrawn {
				*withdrawn++
			} else {
				*shown++
			}
		}
	})
	return shown, withdrawn
}

// strafe runs from side to side along Y, turning round every period.
func (r *rig) strafe(p *player, period time.Duration) {
	p.Script = func() input { return input{Right: float64(r.Now/period%2*2 - 1)} }
}

// click is what a shooter had on screen.
type click struct {
	stamp netsync.Time
	pose  components.Pose
	hit   game.Hit
	hitID components.ID
}

// snipe clicks every period at a point near a drawn target, until it has made so many clicks.
func (r *rig) snipe(shooter *player, target components.ID, clicks int, period time.Duration, point func(components.Pose) vec) (seen []click) {
	r.t.Helper()
	next, down := r.Now, false
	shooter.Script = func() input {
		pose, shown := shooter.drawn(target)
		in := input{Aim: shooter.aimAt(point(pose))}
		down = !down && shown && r.Now >= next && len(seen) < clicks
		if down {
			const steps = 65536.0 / 360 // the aim as a command carries it
			in.Aim.Pitch, in.Aim.Yaw = math.RoundToEven(in.Aim.Pitch*steps)/steps, math.RoundToEven(in.Aim.Yaw*steps)/steps
			hit, _ := shooter.Cast(game.Cast{Ray: physics.Ray{From: shooter.Eye(shooter.Self()), Dir: in.Aim.Forward(), Length: 8192}})
			seen = append(seen, click{shooter.ViewTime(), pose, hit, shooter.ID(hit.Entity)})
			in.Fire = netsync.Hold(true)
			next = r.Now + period
		}
		return in
	}
	r.until(time.Duration(clicks)*(period+200*ms)+second, func() bool { return len(seen) == clicks })
	r.Run(2 * second)
	shooter.Script = nil
	return seen
}

func centre(pose components.Pose) vec { return pose.Origin }

// duel has a shooter click at the middle of a strafing target, and returns how many of 40 shots the server tested
// at the drawn pose, and how many hit.
func duel(t *testing.T, g *game.Game[input], config game.ServerConfig, shooting match.Joining) (exact, hits int) {
	t.Helper()
	r := start(t, g, config)
	shooter := r.joinAs(shooting, 0, 0)
	target := r.join(usual, 400, 0)
	r.strafe(target, 700*ms)
	shots := r.shots()
	clicks := r.snipe(shooter, target.id, 40, 130*ms, centre)
	if len(*shots) != len(clicks) {
		t.Fatalf("%d clicks fired %d shots", len(clicks), len(*shots))
	}
	for i, shot := range *shots {
		if samePose(shot.Tested, clicks[i].pose) {
			exact++
		}
		if shot.Hit == target.id {
			hits++
		}
	}
	return exact, hits
}

func samePose(a, b components.Pose) bool {
	return a.Origin == b.Origin && a.Angles == b.Angles && a.Shape == b.Shape
}

// needs checks that a measure passes with a technique on and fails with it off.
func needs(t *testing.T, technique netsync.Techniques, passes func(t *testing.T, off netsync.Techniques) (ok bool, figures string)) {
	t.Helper()
	if ok, figures := passes(t, 0); !ok {
		t.Errorf("with %v on: %s", technique, figures)
	} else {
		t.Logf("%v on: %s", technique, figures)
	}
	if ok, figures := passes(t, technique); ok {
		t.Errorf("with %v off it passes all the same: %s", technique, figures)
	} else {
		t.Logf("%v off: %s", technique, figures)
	}
}

// forceReplays changes every walker's predicted state on the server in every tick, so that every snapshot forces a replay.
func forceReplays(g *game.Game[input]) {
	type turn struct{ Count uint8 }
	game.Replicate[turn](g)
	g.Server.Add("ForceReplay", func(s *game.Server) {
		for e := range game.Each[components.Walker](s) {
			game.Set(s, e, turn{uint8(s.Tick())})
		}
	})
}
