package carball

import (
	"math"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// Car holds the controls as its driver last left them. Everyone is sent them, so a client can predict another player's
// car as if that driver held on.
type Car struct {
	// Move.X steers, positive to the right, and Move.Y is the throttle.
	Move physics.Vec2 `net:"range=-1:1,step=0.25"`
	Jump bool
	Team uint8
}

// Wheels are where the wheels are mounted on the body, the front ones first. X is forward, Y is left and Z is up.
var Wheels = [...]physics.Vec3{
	{X: 26, Y: 20, Z: -6},
	{X: 26, Y: -20, Z: -6},
	{X: -26, Y: 20, Z: -6},
	{X: -26, Y: -20, Z: -6},
}

const frontWheels = 2

// Travel is how many units below its mount a wheel can reach.
const Travel = 22

// What one wheel does to the car is given as an acceleration, in units a second squared.
const (
	springAcceleration  = 520 // when fully compressed
	engineAcceleration  = 260 // at full throttle, from a standstill
	maxGripAcceleration = 450 // beyond this the tyre skids

	// These are the acceleration for each unit a second at which the spring is compressed, or the tyre slips sideways.
	dampingPerSecond = 2.5
	gripPerSecond    = 3.5
)

const (
	topUnitsPerSecond = 1000

	// The front wheels turn by maxSteerDegrees at a standstill, and by half of that at halfSteerUnitsPerSecond.
	maxSteerDegrees         = 36
	halfSteerUnitsPerSecond = 250

	jumpUnitsPerSecond = 340
	minWheelsToJump    = 3

	// A car is stranded if it is this slow, and its up axis has less Z than this.
	strandedUnitsPerSecond = 30
	strandedUpZ            = 0.4
	flipDegreesPerSecond   = 200

	// In the air a car turns upright: at levelDegreesPerSecond when on its side, and slower as it comes level.
	levelDegreesPerSecond = 400
	levelEasePerSecond    = 3
)

// spawnCar makes a car in its team's half. number counts the cars from zero, and the teams take them in turn.
func spawnCar(s *game.Server, number int) game.Entity {
	team := number % 2
	facing := physics.Angles{Yaw: float64(180 * team)}
	halfSize := vec{X: 38, Y: 21, Z: 9}

	car := must(s.SpawnProp(physics.Body{
		Shape:    physics.OrientedBox(halfSize.Scale(-1), halfSize),
		Origin:   startingPlace(number / 2).RotateZ(facing.Yaw),
		Rotation: facing.Quat(),
		Mass:     150,
		Friction: 0.3,
		Bounce:   0.1,
	}))
	game.Set(s, car, Car{Team: uint8(team)})
	game.Set(s, car, components.Eye{Offset: vec{Z: 32}})
	return car
}

// startingPlace lines a team's cars up in rows, in the half at -X.
func startingPlace(numberInTeam int) vec {
	const (
		rows, columns  = 4, 4
		frontRowUnits  = 900 // from the centre line
		rowGapUnits    = 100
		columnGapUnits = 150
		widthUnits     = (columns - 1) * columnGapUnits
		dropUnits      = 60
	)
	row := numberInTeam / columns % rows
	column := numberInTeam % columns
	return vec{
		X: float64(-frontRowUnits - rowGapUnits*row),
		Y: float64(columnGapUnits*column - widthUnits/2),
		Z: dropUnits,
	}
}

// steer only stores the controls, and drive turns them into forces. So the car rolls on while commands are late.
func steer(c *command) {
	if car := game.Get[Car](c, c.Self); car != nil {
		car.Move = c.Input.Move
		car.Jump = c.Input.Jump
	}
}

// drive is one tick of a car. Each wheel is a ray, which pushes the body at its mount while it touches the ground.
func drive(w *game.World, e game.Entity) {
	car := game.Get[Car](w, e)
	body, rigid := w.Body(e)
	if car == nil || !rigid {
		return // the ball
	}

	forward := body.Rotation.Rotate(vec{X: 1})
	up := body.Rotation.Rotate(vec{Z: 1})
	speed := body.Velocity.Dot(forward)

	// The engine pulls less and less as the car nears the speed that the throttle asks for.
	thrust := engineAcceleration * (car.Move.Y - speed/topUnitsPerSecond)

	wheelsOnGround := 0
	for i, wheel := range Wheels {
		mount := body.Origin.Add(body.Rotation.Rotate(wheel))
		ray := physics.Ray{From: mount, Dir: up.Scale(-1), Length: Travel}
		ground, touches := w.Cast(game.Cast{Ray: ray, Layers: physics.LayerSolid})
		if !touches {
			continue
		}
		wheelsOnGround++

		heading := vec{X: 1}
		if i < frontWheels {
			heading = heading.RotateZ(steerDegrees(car.Move.X, speed))
		}
		acceleration := wheelAcceleration(ground, body.Rotation.Rotate(heading), body.VelocityAt(mount), thrust)
		impulse := acceleration.Scale(body.Mass * w.TickSeconds())
		w.Push(e, impulse, mount)
	}

	stranded := up.Z < strandedUpZ && body.Velocity.Len() < strandedUnitsPerSecond
	switch {
	case car.Jump && wheelsOnGround >= minWheelsToJump:
		jump(w, e, up)
	case stranded:
		flipOver(w, e, forward)
	case wheelsOnGround == 0:
		levelOut(w, e, up)
	}
}

// steerDegrees returns the yaw of the front wheels. They turn less at speed, or the car would spin.
func steerDegrees(right, speed float64) float64 {
	return -right * (maxSteerDegrees * halfSteerUnitsPerSecond) / (halfSteerUnitsPerSecond + math.Abs(speed))
}

// wheelAcceleration adds up one wheel's suspension, grip and thrust. heading is the way that the wheel points, and
// velocity is that of its mount.
func wheelAcceleration(ground game.Hit, heading, velocity vec, thrust float64) vec {
	sideways := ground.Normal.Cross(heading).Normalize()
	ahead := sideways.Cross(ground.Normal)

	// float64(...) stops the compiler from fusing a multiplication with the subtraction that follows. Only some CPUs
	// do that, and prediction needs the same bits on all of them.
	compression := 1 - ground.Distance/Travel
	spring := float64(springAcceleration * compression)
	damping := float64(dampingPerSecond * velocity.Dot(ground.Normal))
	lift := max(spring-damping, 0) // a wheel cannot pull the car down

	grip := clamp(-gripPerSecond*velocity.Dot(sideways), maxGripAcceleration)

	return ground.Normal.Scale(lift).AddScaled(sideways, grip).AddScaled(ahead, thrust)
}

// jump tops the upward speed up. Adding to it would jump again in each tick that the wheels still touch.
func jump(w *game.World, car game.Entity, up vec) {
	transform := game.Get[components.Transform](w, car)
	missing := max(jumpUnitsPerSecond-transform.Velocity.Dot(up), 0)
	transform.Velocity = transform.Velocity.AddScaled(up, missing)
}

// flipOver throws a car off its roof or its side.
func flipOver(w *game.World, car game.Entity, forward vec) {
	game.Get[components.Transform](w, car).Velocity.Z = jumpUnitsPerSecond
	game.Get[components.Prop](w, car).Spin = forward.Scale(flipDegreesPerSecond)
}

// levelOut turns a flying car so that it lands on its wheels.
func levelOut(w *game.World, car game.Entity, up vec) {
	prop := game.Get[components.Prop](w, car)
	wantedSpin := up.Cross(vec{Z: 1}).Scale(levelDegreesPerSecond)
	prop.Spin = prop.Spin.Lerp(wantedSpin, levelEasePerSecond*w.TickSeconds())
}

// clamp keeps a value between -limit and limit.
func clamp(value, limit float64) float64 { return min(max(value, -limit), limit) }
