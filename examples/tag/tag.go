// Package tag is the playground game, seen from above. It needs no cgo, and draws nothing itself.
//
//	go run ./examples/tag/cmd/tag --rtt 200ms
//	go run ./examples/tag/cmd/tag-server --bots 4
//	go run ./examples/tag/cmd/tag-lab accuracy --table
package tag

import (
	"cmp"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	// Radius is a runner's size. The field reaches Edge units from its middle.
	Radius, Edge = 18, 800
	// immunity is how long a runner who has passed the tag on cannot get it back.
	immunity = 500 * time.Millisecond
	// Speeds are in units a second. Each second closes grip times the gap to the wished velocity.
	runSpeed, chaseSpeed, grip = 300, 360, 8
)

// Input is the direction that a player holds.
type Input struct {
	Move physics.Vec2 `net:"range=-1:1,step=1"`
}

// Runner is on each player's body.
type Runner struct {
	It        bool
	SafeUntil int64 `net:"copy"` // a tick
}

// Tagged announces that one player touched another.
type Tagged struct{ By, Whom components.ID }

// Walls are the fence and the obstacles within it.
var Walls = []physics.Box{
	wall(-Edge, 0, 16, Edge+16), wall(Edge, 0, 16, Edge+16), wall(0, -Edge, Edge, 16), wall(0, Edge, Edge, 16),
	wall(-330, 260, 110, 24), wall(330, -260, 110, 24), wall(360, 330, 24, 110), wall(-360, -330, 24, 110),
}

func wall(x, y, halfX, halfY float64) physics.Box {
	half := physics.Vec3{X: halfX, Y: halfY, Z: Radius}
	return physics.Box{Min: half.Scale(-1), Max: half}.Translate(physics.Vec3{X: x, Y: y})
}

// New defines the game.
func New() *game.Game[Input] {
	g := game.New[Input]("tag")
	var brushes []physics.Brush
	for _, box := range Walls {
		brushes = append(brushes, physics.BoxBrush(box, physics.LayerSolid))
	}
	g.Collision = physics.NewWorld(brushes)
	g.OnJoin = join
	g.NewBot = newBot
	game.Replicate[Runner](g)
	game.DefineEvent[Tagged](g, game.Reliably)
	g.Command.Add("Run", run)
	g.Command.Add("Touch", touch)
	g.Server.Add("Appoint", appoint)
	g.Client.Add("Announce", announce)
	return g
}

func join(s *game.Server, p game.Player) {
	body := s.Spawn(physics.Vec3{X: 620}.RotateZ(s.Rand().Range(0, 360)))
	s.MakeShiftable(body, physics.Sphere(Radius))
	game.Set(s, body, Runner{SafeUntil: s.Tick() + s.Ticks(immunity)})
	s.Control(p, body)
}

// slide returns where a runner ends up after a step. Taking one axis at a time lets it slide along walls.
func slide(level physics.Tracer, from, step physics.Vec3) physics.Vec3 {
	for _, part := range [...]physics.Vec3{{X: step.X}, {Y: step.Y}} {
		from = level.Trace(physics.Sweep{From: from, To: from.Add(part), Box: physics.Box{}.Grow(Radius), Layers: physics.LayerSolid}).End
	}
	return from
}

func (in Input) direction() physics.Vec3 { return physics.Vec3{X: in.Move.X, Y: in.Move.Y}.Normalize() }

func run(c *game.Command[Input]) {
	at := game.Get[components.Transform](c, c.Self)
	speed := float64(runSpeed)
	seconds := c.TickSeconds()
	if game.Get[Runner](c, c.Self).It {
		speed = chaseSpeed
	}
	velocity := at.Velocity.Lerp(c.Input.direction().Scale(speed), grip*seconds)
	if c.Input == (Input{}) && velocity.Len() < 4 {
		velocity = physics.Vec3{}
	}
	to := slide(c, at.Origin, velocity.Scale(seconds))
	at.Origin, at.Velocity = to, to.Sub(at.Origin).Scale(1/seconds)
}

// touch passes the tag to whoever the chaser touched on its own screen. Immunity is read from the present.
func touch(c *game.Command[Input]) {
	s, onServer := c.Server()
	chaser := game.Get[Runner](c, c.Self)
	if !onServer || !chaser.It {
		return
	}
	c.Rewind(func() {
		for e := range c.Overlap(c.Eye(), Radius, physics.LayerTarget) {
			if caught := game.Get[Runner](c, e); c.Tick() >= caught.SafeUntil {
				*chaser = Runner{SafeUntil: c.Tick() + c.Ticks(immunity)}
				caught.It = true
				whom, _ := c.Controller(e)
				game.Send(s, game.Everyone(), Tagged{By: c.Player.ID, Whom: whom.ID})
				return
			}
		}
	})
}

// appoint makes someone it at the start, and when the chaser leaves.
func appoint(s *game.Server) {
	var first *Runner
	for _, runner := range game.Each[Runner](s) {
		if runner.It {
			return
		}
		first = cmp.Or(first, runner)
	}
	if first != nil {
		first.It = true
	}
}
