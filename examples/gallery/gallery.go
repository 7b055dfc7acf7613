package main

import (
	"cmp"
	"math"
	"strconv"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

type input struct {
	Move physics.Vec2   `net:"range=-1:1,step=1"`
	Aim  physics.Angles `net:"aim"`
	Fire netsync.Button
}

// Target is on the model on show. It holds the server's count of the shots that hit it.
type Target struct {
	Hits     uint16
	LastLimb uint8
}

const (
	// The target walks round a circle.
	lapRadiusUnits = 70
	lapSeconds     = 4

	// Each clip is shown for clipTime, and then fades into the next.
	clipTime     = 6 * time.Second
	clipFadeTime = 300 * time.Millisecond

	gunRangeUnits = 4000
)

var floor = physics.Box{
	Min: physics.Vec3{X: -1500, Y: -1500, Z: -16},
	Max: physics.Vec3{X: 1500, Y: 1500},
}

func newGame(m *model.Model) *game.Game[input] {
	g := game.New[input]("gallery")
	modelID := g.AddModel(m)
	game.Replicate[Target](g)

	g.Collision = physics.NewWorld([]physics.Brush{physics.BoxBrush(floor, physics.LayerSolid)})
	g.OnLevel = func(s *game.Server) { spawnTarget(s, modelID) }
	g.OnJoin = join

	g.Server.Add("Parade", func(s *game.Server) { parade(s, m.Clips()) })
	g.Command.Add("Walk", walk)
	g.Command.Add("Shoot", shoot)
	return g
}

func spawnTarget(s *game.Server, modelID components.ModelID) {
	target := s.Spawn(physics.Vec3{})
	s.MakeShiftable(target, physics.Sphere(16))
	game.Set(s, target, components.Animation{Model: modelID}) // rays now hit the model's limbs, and not the sphere
	game.Set(s, target, Target{})
}

func join(s *game.Server, p game.Player) {
	place := physics.Vec3{X: -200, Y: s.Rand().Range(-40, 40), Z: 32}
	s.Control(p, s.SpawnWalker(place))
}

// parade takes the target round its circle, and through its clips.
func parade(s *game.Server, clips []model.Clip) {
	degrees := 360 * float64(s.Tick()) * s.TickSeconds() / lapSeconds
	for target := range game.Each[Target](s) {
		transform := game.Get[components.Transform](s, target)
		transform.Origin = physics.Vec3{Y: -lapRadiusUnits}.RotateZ(degrees)
		transform.Angles.Yaw = degrees
		transform.Velocity = transform.Angles.Forward().Scale(2 * math.Pi * lapRadiusUnits / lapSeconds)

		if len(clips) > 0 {
			s.Animate(target, model.Play{Clip: clipOnShow(s, clips), Fade: clipFadeTime})
		}
	}
}

// clipOnShow names the clip whose turn it is, going from the last to the first. One with no name goes by its index.
func clipOnShow(s *game.Server, clips []model.Clip) string {
	turn := int(s.Tick() / s.Ticks(clipTime))
	index := len(clips) - 1 - turn%len(clips)
	return cmp.Or(clips[index].Name, strconv.Itoa(index))
}

func walk(c *game.Command[input]) {
	c.Walk(physics.MoveInput{Forward: c.Input.Move.Y, Right: c.Input.Move.X, Aim: c.Input.Aim})
}

func shoot(c *game.Command[input]) {
	if !c.Input.Fire.Pressed() {
		return
	}
	_, onServer := c.Server()

	// Inside Rewind, each limb is where this player saw it.
	c.Rewind(func() {
		ray := physics.Ray{From: c.Eye(), Dir: c.Input.Aim.Forward(), Length: gunRangeUnits}
		hit, _ := c.Cast(game.Cast{Ray: ray})
		target := game.Get[Target](c, hit.Entity)
		if onServer && target != nil {
			target.Hits++
			target.LastLimb = hit.Limb
		}
	})
}
