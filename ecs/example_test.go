package ecs_test

import (
	"fmt"
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/game"
)

type Input struct{}

func ExampleSchedule() {
	g := game.New[Input]("example")
	g.Command.Add("Shoot", func(*game.Command[Input]) {})
	g.Command.Add("Move", func(*game.Command[Input]) {}, ecs.Before("Shoot").Because("a shot leaves from where the move ends"))
	fmt.Println(g.Command.Order())
	// Output: [Move Shoot] <nil>
}

func ExampleProfiler() {
	profiler := ecs.NewProfiler(ecs.ProfilerConfig{})
	g := game.New[Input]("example")
	g.Server.Add("Think", func(*game.Server) {
		profiler.Begin("search")
		defer profiler.End()
	})
	server, err := game.NewServer(g, nil, game.ServerConfig{})
	if err != nil {
		panic(err)
	}
	server.SetProfiler(profiler)
	for now := time.Duration(0); now < time.Second; {
		now = server.Advance(now)
	}
	for _, system := range profiler.Profile().Systems {
		if system.Parent == "Think" {
			fmt.Println(system.Name, system.Calls)
		}
	}
	// Output: search 60
}

func ExampleQuery() {
	type Position struct{ X float64 }
	world := arche.NewWorld()
	position := arche.ComponentID[Position](&world)
	world.Batch().New(3, position)

	for query := range ecs.Query(&world, arche.All(position)) {
		(*Position)(query.Get(position)).X = 1
		break // a bare Arche query would stay open
	}
	fmt.Println(world.IsLocked())
	// Output: false
}
