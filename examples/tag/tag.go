// Package tag is the playground game, seen from above. One runner is "it", and passes that on by touching another.
//
//	go run ./examples/tag/cmd/tag --rtt 200ms
//	go run ./examples/tag/cmd/tag-server --bots 4
//	go run ./examples/tag/cmd/tag-lab accuracy --table
//
// This file has the rules, run.go the movement, field.go the walls and bot.go the computer players. The package needs
// no cgo and draws nothing itself: picture.go says what to draw, for any renderer.
package tag

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// Radius is a runner's size, in units.
const Radius = 18

const (
	// Runners join on a circle round the middle of the field.
	spawnCircleUnits = 620
	// safeTime is how long a runner cannot be tagged after joining, or after passing the tag on.
	safeTime = 500 * time.Millisecond
)

// Input is the direction that a player holds.
type Input struct {
	Move physics.Vec2 `net:"range=-1:1,step=1"`
}

// Runner is on each player's body.
type Runner struct {
	It bool
	// SafeUntil is the first tick at which the runner can be tagged.
	SafeUntil int64 `net:"copy"`
}

// Tagged announces that one player touched another.
type Tagged struct{ By, Whom components.ID }

// New defines the game.
func New() *game.Game[Input] {
	g := game.New[Input]("tag")
	game.Replicate[Runner](g)
	game.DefineEvent[Tagged](g, game.Reliably)

	g.Collision = fieldCollision()
	g.OnJoin = join
	g.NewBot = newBot

	g.Command.Add("Run", run)
	g.Command.Add("Touch", touch)
	g.Server.Add("Appoint", appointChaser)
	g.Client.Add("Announce", announce)
	return g
}

func join(s *game.Server, p game.Player) {
	place := physics.Vec3{X: spawnCircleUnits}.RotateZ(s.Rand().Range(0, 360))
	body := s.Spawn(place)
	s.MakeShiftable(body, physics.Sphere(Radius))
	game.Set(s, body, Runner{SafeUntil: s.Tick() + s.Ticks(safeTime)})
	s.Control(p, body)
}

// touch passes the tag to whoever the chaser touched on its own screen.
func touch(c *game.Command[Input]) {
	s, onServer := c.Server()
	chaser := game.Get[Runner](c, c.Self)
	if !onServer || !chaser.It {
		return
	}

	// Inside Rewind, the runners are where the chaser saw them. Get still reads the present, so a runner who has just
	// become safe is safe.
	c.Rewind(func() {
		for e := range c.Overlap(c.Eye(), Radius, physics.LayerTarget) {
			caught := game.Get[Runner](c, e)
			if c.Tick() < caught.SafeUntil {
				continue
			}

			chaser.It = false
			chaser.SafeUntil = c.Tick() + c.Ticks(safeTime)
			caught.It = true

			whom, _ := c.Controller(e)
			game.Send(s, game.Everyone(), Tagged{By: c.Player.ID, Whom: whom.ID})
			return
		}
	})
}

// appointChaser makes the first runner "it" if no one is: at the start, and when the chaser leaves.
func appointChaser(s *game.Server) {
	var first *Runner
	for _, runner := range game.Each[Runner](s) {
		if runner.It {
			return
		}
		if first == nil {
			first = runner
		}
	}
	if first != nil {
		first.It = true
	}
}
