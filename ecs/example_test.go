package ecs_test

import (
	"fmt"
	"strings"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/ecs"
)

func ExampleSchedule() {
	say := func(word string) func(*[]string) {
		return func(said *[]string) { *said = append(*said, word) }
	}
	frame := ecs.NewSchedule[*[]string]("frame")
	frame.Add("Draw", say("draw"))
	frame.Add("Move", say("move"), ecs.Before("Draw").Because("it draws what has moved"))

	runner, err := frame.Build(nil)
	if err != nil {
		panic(err)
	}
	var said []string
	runner.Run(&said)
	fmt.Println(said)

	order, _ := frame.Order()
	fmt.Println(order[0].Name, "runs", order[0].Why)
	// Output:
	// [move draw]
	// Move runs before Draw (it draws what has moved)
}

func ExampleProfiler() {
	profiler := ecs.NewProfiler(ecs.ProfilerConfig{})
	tick := ecs.NewSchedule[int]("tick")
	tick.Add("Think", func(int) {
		profiler.Begin("search")
		defer profiler.End()
	})
	tick.Add("Send", func(int) {})
	runner, err := tick.Build(nil)
	if err != nil {
		panic(err)
	}
	runner.SetProfiler(profiler)
	for i := range 60 {
		runner.Run(i)
	}
	for _, system := range profiler.Profile().Systems {
		fmt.Println(strings.Repeat("-", system.Depth), system.Name, system.Calls)
	}
	// Output:
	// - Think 60
	// -- search 60
	// - Send 60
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
