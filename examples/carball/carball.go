// Package carball is football for cars. Each car has a second seat, with a turret whose shots push what they hit. It
// needs no cgo, and draws nothing itself.
//
//	go run ./examples/carball/cmd/carball --rtt 150ms
//	go run ./examples/carball/cmd/carball-server --bots 6
package carball

import (
	"math"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Input is what a player holds. The driver uses Move and Jump, and whoever has the turret Aim and Fire.
type Input struct {
	Move       physics.Vec2   `net:"range=-1:1,step=0.25"`
	Aim        physics.Angles `net:"aim"`
	Jump       bool
	Fire, Swap netsync.Button
}

// Ball marks the ball.
type Ball struct{}

// Score counts each team's goals. Team 0 plays towards +X.
type Score struct{ Goals [2]uint16 }

// New defines the game.
func New() *game.Game[Input] {
	g := game.New[Input]("carball")
	g.Collision = pitchBrushes()
	g.PropRule = roll
	g.NewBot = newBot
	g.OnLevel = start
	g.OnJoin = board
	g.OnLeave = alight
	game.Replicate[Ball](g)
	game.Replicate[Car](g)
	game.Replicate[Turret](g)
	game.ReplicateSingle[Score](g)
	game.Register[crew](g)
	game.DefineEvent[Shot](g, game.OnArrival)
	g.Command.Add("Steer", steer)
	g.Command.Add("Shoot", shoot)
	g.Command.Add("Swap", swap)
	g.Server.Add("Referee", referee)
	return g
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var ball = physics.Body{Shape: physics.Sphere(40), Origin: physics.Vec3{Z: 200}, Mass: 30, Friction: 0.4, Bounce: 0.6, Drag: 0.3}

func start(s *game.Server) {
	game.Set(s, must(s.SpawnProp(ball)), Ball{})
	for p := range s.Players() {
		board(s, p)
	}
}

// TeamAt returns the team in whose half a point lies.
func TeamAt(point physics.Vec3) int { return int(1+math.Copysign(1, point.X)) / 2 }

// referee counts a goal, and drops the ball on the centre spot.
func referee(s *game.Server) {
	for e := range game.Each[Ball](s) {
		if at := game.Get[components.Transform](s, e); math.Abs(at.Origin.X) > Length+40 {
			game.Single[Score](s).Goals[1-TeamAt(at.Origin)]++
			at.Teleport(ball.Origin)
			at.Velocity = physics.Vec3{Y: s.Rand().Range(-100, 100)}
		}
	}
}

// The pitch reaches Length and Width from its middle, and each goal GoalWidth to either side.
const Length, Width, GoalWidth, height = 1400, 900, 260, 700

// Slab is a turned box of the pitch.
type Slab struct {
	Origin, Half physics.Vec3
	Angles       physics.Angles
	Hidden       bool
}

// Pitch is a floor with ramps along its sides and two to jump off, in a cage with a goal at each end.
var Pitch = func() []Slab {
	type v = physics.Vec3
	slabs := []Slab{
		{Origin: v{Z: -20}, Half: v{X: Length + 240, Y: Width + 40, Z: 20}},
		{Origin: v{Z: height + 20}, Half: v{X: Length + 240, Y: Width + 40, Z: 20}, Hidden: true},
	}
	for _, half := range []Slab{
		{Origin: v{Y: Width + 20, Z: height / 2}, Half: v{X: Length, Y: 20, Z: height / 2}, Hidden: true},
		{Origin: v{Y: Width - 80, Z: 20}, Half: v{X: Length, Y: 120, Z: 20}, Angles: physics.Angles{Roll: 28}},
		{Origin: v{X: 560, Y: 430}, Half: v{X: 130, Y: 90, Z: 30}, Angles: physics.Angles{Pitch: 16}},
		{Origin: v{X: Length + 220, Z: 110}, Half: v{X: 20, Y: GoalWidth, Z: 110}},
		{Origin: v{X: Length + 120, Z: 220 + height/2}, Half: v{X: 120, Y: Width, Z: height / 2}, Hidden: true},
		{Origin: v{X: Length + 120, Y: (Width + GoalWidth) / 2, Z: 110}, Half: v{X: 120, Y: (Width - GoalWidth) / 2, Z: 110}},
		{Origin: v{X: Length + 120, Y: -(Width + GoalWidth) / 2, Z: 110}, Half: v{X: 120, Y: (Width - GoalWidth) / 2, Z: 110}},
		{Origin: v{X: Length - 40, Y: Width - 160, Z: 110}, Half: v{X: 110, Y: 330, Z: 110}, Angles: physics.Angles{Yaw: 45}},
		{Origin: v{X: Length - 40, Y: 160 - Width, Z: 110}, Half: v{X: 110, Y: 330, Z: 110}, Angles: physics.Angles{Yaw: -45}},
	} {
		slabs = append(slabs, half)
		half.Origin = half.Origin.RotateZ(180)
		half.Angles.Yaw = half.Angles.Yaw + 180
		slabs = append(slabs, half)
	}
	return slabs
}()

func pitchBrushes() *physics.World {
	var brushes []physics.Brush
	for _, slab := range Pitch {
		var planes []physics.Plane
		for _, out := range []physics.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}} {
			normal := slab.Angles.Quat().Rotate(out)
			planes = append(planes, physics.Plane{Normal: normal, Dist: normal.Dot(slab.Origin) + math.Abs(out.Dot(slab.Half))})
		}
		brushes = append(brushes, must(physics.NewBrush(planes, physics.LayerSolid)))
	}
	return physics.NewWorld(brushes)
}
