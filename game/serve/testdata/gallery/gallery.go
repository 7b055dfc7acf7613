// Package gallery is a shooting gallery for the browser tests. Its bot fires a hair inside or outside a target's edge,
// and each click carries the screen's verdict, so that a server in another process can compare its own.
package gallery

import (
	"math"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Input is a hand on the controls. Shot counts the clicks, and Seen is what the ray met on screen, or 0.
type Input struct {
	Aim  physics.Angles `net:"aim,bits=20"`
	Shot uint32         `net:"aim"`
	Seen uint32         `net:"aim"`
	Fire netsync.Button
	Walk bool
}

// Target marks what is shot at.
type Target struct{ Lane uint8 }

// New defines the game. On a server, judge is given each shot with what its rewound ray met.
func New(judge func(c *game.Command[Input], met uint32)) *game.Game[Input] {
	g := game.New[Input]("gallery")
	game.Replicate[Target](g)
	g.NewBot = newBot
	g.OnJoin = func(s *game.Server, p game.Player) { s.Control(p, s.Spawn(physics.Vec3{})) }
	g.OnLevel = func(s *game.Server) {
		for lane := range uint8(6) {
			e := s.Spawn(physics.Vec3{X: 400 + 40*float64(lane), Z: 90*float64(lane) - 225})
			s.MakeShiftable(e, physics.Sphere(16))
			game.Set(s, e, Target{lane})
		}
	}
	g.Server.Add("Dodge", dodge)
	g.Command.Add("Shoot", func(c *game.Command[Input]) {
		// The shooter sways by the clock, so that a lost command cannot misplace its eye.
		at := game.Get[components.Transform](c, c.Self)
		at.Origin.Y = physics.Vec3{X: 100}.RotateZ(float64(c.Tick()%180) * 2).Y
		if c.Input.Walk {
			at.Origin.X--
		}
		if c.Input.Fire.Pressed() {
			ray := rayOf(c.Eye(), c.Input.Aim)
			c.Rewind(func() {
				met := meets(c.World, ray)
				if judge != nil {
					judge(c, met)
				}
			})
		}
	})
	return g
}

func dodge(s *game.Server) {
	for e := range game.Each[Target](s) {
		at := game.Get[components.Transform](s, e)
		// A turn in every tick makes each lost snapshot count.
		at.Velocity.Y = 0.9*at.Velocity.Y + s.Rand().Range(-150, 150) - 0.1*at.Origin.Y
		at.Origin = at.Origin.AddScaled(at.Velocity, s.TickSeconds())
	}
}

func rayOf(eye physics.Vec3, aim physics.Angles) physics.Ray {
	return physics.Ray{From: eye, Dir: aim.Forward(), Length: 2000}
}

func meets(w *game.World, ray physics.Ray) uint32 {
	if hit, met := w.Cast(game.Cast{Ray: ray}); met {
		return uint32(w.ID(hit.Entity))
	}
	return 0
}

func newBot() func(*game.Senses) Input {
	var in Input
	var waited float64
	return func(s *game.Senses) Input {
		in.Aim.Yaw += 5 // so that a click which is not latched to its own picture goes astray
		waited += s.Seconds
		if released := !in.Fire.Down(); !released || waited < 0.04 {
			in.Fire = netsync.Hold(false)
			return in
		}
		for e, target := range game.Each[Target](s) {
			if pose, shown := s.Pose(e); shown && uint32(target.Lane) == in.Shot/2%6 {
				// The edge is missed or cut by 0.01 to 0.085 units.
				offset := 16 + s.Rand.Range(0.01, 0.085)*(float64(in.Shot%2*2)-1)
				facing := physics.AnglesOf(pose.Origin.Sub(s.Eye))
				distance := pose.Origin.Dist(s.Eye)
				facing.Roll = s.Rand.Range(0, 360)
				forward, sideways, _ := facing.Axes()
				in.Aim = physics.AnglesOf(forward.Scale(math.Sqrt(distance*distance-offset*offset)).AddScaled(sideways, offset))
				in.Shot++
				in.Seen = meets(s.World, rayOf(s.Eye, in.Aim))
				in.Fire = netsync.Hold(true)
				waited = 0
				break
			}
		}
		return in
	}
}
