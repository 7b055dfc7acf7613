package carball

import (
	"math"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

const (
	// Travel is how far below its mount a wheel can reach.
	Travel = 22
	// These are accelerations that one wheel gives the car: at full compression, for each unit a second that it is
	// compressed or slips sideways, at most sideways, and forwards.
	spring, damper, grip, mostGrip, engine = 520, 2.5, 3.5, 450, 260
	topSpeed, jumpSpeed                    = 1000, 340
)

// Wheels are where the wheels are mounted, the front ones first.
var Wheels = [...]physics.Vec3{{X: 26, Y: 20, Z: -6}, {X: 26, Y: -20, Z: -6}, {X: -26, Y: 20, Z: -6}, {X: -26, Y: -20, Z: -6}}

// Car holds the controls as its driver last left them. Everyone is sent them, so a player predicts another's car as if
// that driver held on.
type Car struct {
	Move physics.Vec2 `net:"range=-1:1,step=0.25"`
	Jump bool
	Team uint8
}

func spawnCar(s *game.Server, number int) game.Entity {
	facing := physics.Angles{Yaw: float64(number % 2 * 180)}
	car := must(s.SpawnProp(physics.Body{
		Shape: physics.OrientedBox(physics.Vec3{X: -38, Y: -21, Z: -9}, physics.Vec3{X: 38, Y: 21, Z: 9}), Mass: 150, Friction: 0.3, Bounce: 0.1,
		Origin: physics.Vec3{X: float64(-900 - 100*(number/8%4)), Y: float64(150*(number/2%4) - 225), Z: 60}.RotateZ(facing.Yaw), Rotation: facing.Quat(),
	}))
	game.Set(s, car, Car{Team: uint8(number % 2)})
	game.Set(s, car, components.Eye{Offset: physics.Vec3{Z: 32}})
	return car
}

func steer(c *game.Command[Input]) {
	if car := game.Get[Car](c, c.Self); car != nil {
		car.Move = c.Input.Move
		car.Jump = c.Input.Jump
	}
}

// roll is a car's tick. Each wheel is a ray with a spring, a damper and a tyre, which push the body where it is mounted.
func roll(w *game.World, e game.Entity) {
	car := game.Get[Car](w, e)
	body, rigid := w.Body(e)
	if car == nil || !rigid {
		return
	}
	forward, up := body.Rotation.Rotate(physics.Vec3{X: 1}), body.Rotation.Rotate(physics.Vec3{Z: 1})
	speed := body.Velocity.Dot(forward)
	grounded := 0
	for i, wheel := range Wheels {
		mount := body.Origin.Add(body.Rotation.Rotate(wheel))
		road, touches := w.Cast(game.Cast{Ray: physics.Ray{From: mount, Dir: up.Scale(-1), Length: Travel}, Layers: physics.LayerSolid})
		if !touches {
			continue
		}
		grounded++
		heading := physics.Vec3{X: 1}
		if i < 2 { // less lock at speed
			heading = heading.RotateZ(-car.Move.X * 9000 / (250 + math.Abs(speed)))
		}
		side := road.Normal.Cross(body.Rotation.Rotate(heading)).Normalize()
		velocity := body.VelocityAt(mount)
		push := road.Normal.Scale(max(float64(spring*(1-road.Distance/Travel))-float64(damper*velocity.Dot(road.Normal)), 0))
		push = push.AddScaled(side, min(max(-grip*velocity.Dot(side), -mostGrip), mostGrip))
		push = push.AddScaled(side.Cross(road.Normal), engine*(car.Move.Y-speed/topSpeed))
		w.Push(e, push.Scale(body.Mass*w.TickSeconds()), mount)
	}
	at := game.Get[components.Transform](w, e)
	prop := game.Get[components.Prop](w, e)
	switch {
	case grounded >= 3 && car.Jump:
		at.Velocity = at.Velocity.AddScaled(up, max(jumpSpeed-at.Velocity.Dot(up), 0))
	case up.Z < 0.4 && body.Velocity.Len() < 30: // stranded on its roof or its side
		at.Velocity.Z, prop.Spin = jumpSpeed, forward.Scale(200)
	case grounded == 0: // in the air it comes level, like a cat
		prop.Spin = prop.Spin.Lerp(up.Cross(physics.Vec3{Z: 1}).Scale(400), 3*w.TickSeconds())
	}
}

// newBot makes a mind for either seat. It gets behind the ball and drives through it, and shoots it when that helps.
func newBot() func(*game.Senses) Input {
	var stuckSeconds, reverseSeconds float64
	return func(s *game.Senses) (in Input) {
		own := CarOf(s.World, s.Self)
		car := game.Get[Car](s, own)
		at, shown := s.Pose(own)
		if car == nil || !shown {
			return in
		}
		var ball components.Pose
		for e := range game.Each[Ball](s) {
			ball, _ = s.Pose(e)
		}
		goal := physics.Vec3{X: float64(Length - 2*Length*int(car.Team))}
		toGoal := goal.Sub(ball.Origin).Normalize()
		toBall := ball.Origin.Sub(s.Eye)
		in.Aim, in.Fire = physics.AnglesOf(toBall), netsync.Hold(toBall.Normalize().Dot(toGoal) > 0.8 && toBall.Len() < 600)

		behind := min(toBall.Len()*0.6, 400) * (1.1 - toBall.Normalize().Dot(toGoal))
		target := ball.Origin.AddScaled(ball.Velocity, 0.2).AddScaled(toGoal, -float64(behind)-20)
		turn := math.Remainder(physics.AnglesOf(target.Sub(at.Origin)).Yaw-at.Angles.Yaw, 360)
		in.Move = physics.Vec2{X: min(max(-turn/20, -1), 1), Y: max(1-math.Abs(turn)/150, 0.5)}
		in.Jump = toBall.Len() < 200 && toBall.Z > 60 && toBall.Z < 130
		stuckSeconds += s.Seconds
		if at.Velocity.Len() > 80 {
			stuckSeconds = 0
		} else if stuckSeconds > 0.6 {
			stuckSeconds, reverseSeconds = 0, s.Rand.Range(0.5, 1)
		}
		reverseSeconds -= s.Seconds
		if reverseSeconds > 0 {
			in.Move = physics.Vec2{X: -in.Move.X, Y: -1}
		}
		return in
	}
}
