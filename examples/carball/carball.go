// Package carball is football for cars. Each car has a second seat, with a turret whose shots push what they hit.
//
//	go run ./examples/carball/cmd/carball --rtt 150ms
//	go run ./examples/carball/cmd/carball-server --bots 6
//
// The cars and the ball are props: rigid bodies that the engine moves, and that nearby players predict. Start with
// [New], which lists every part of the game. Then read the files in this order:
//
//	ball.go    the ball, goals, the score and the end of a match
//	car.go     a vehicle: controls, suspension and tyres
//	turret.go  a gun that is attached to a car, and its lag-compensated shots
//	seats.go   who drives and who shoots
//	pitch.go   the level
//	bot.go     computer players
//
// This package holds the rules, which the server and every client share. It needs no cgo: the drawing is in cmd/carball.
package carball

import (
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

type (
	vec     = physics.Vec3
	command = game.Command[Input]
)

// Input is what a player holds. The driver uses Move and Jump, and whoever has the turret uses Aim and Fire.
type Input struct {
	Move       physics.Vec2   `net:"range=-1:1,step=0.25"`
	Aim        physics.Angles `net:"aim"`
	Jump       bool
	Fire, Swap netsync.Button
}

// New defines the game.
func New() *game.Game[Input] {
	g := game.New[Input]("carball")

	game.Replicate[Ball](g)
	game.Replicate[Car](g)
	game.Replicate[Turret](g)
	game.ReplicateSingle[Score](g)
	game.Register[crew](g) // stays on the server
	game.DefineEvent[Shot](g, game.OnArrival)

	g.Collision = pitchCollision()
	g.OnLevel = startMatch
	g.OnJoin = takeSeat
	g.OnLeave = leaveSeat
	g.NewBot = newBot

	// These run for each command, once for each seat that its player has.
	g.Command.Add("Steer", steer)
	g.Command.Add("Shoot", shoot)
	g.Command.Add("Swap", swapSeats)

	// This runs once a tick for each prop: on the server, and on each client that predicts the prop.
	g.PropRule = drive

	// This runs once a tick, on the server alone.
	g.Server.Add("Referee", referee)
	return g
}

func startMatch(s *game.Server) {
	*game.Single[Score](s) = Score{}
	spawnBall(s)
	for p := range s.Players() {
		takeSeat(s, p)
	}
}

// must is for shapes that are written in this package, where an error is a mistake in the code.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
