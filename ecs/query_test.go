package ecs_test

import (
	"testing"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/ecs"
)

func TestQueryUnlocksTheWorldHoweverItEnds(t *testing.T) {
	world := arche.NewWorld()
	used := arche.ComponentID[struct{ A int }](&world)
	unused := arche.ComponentID[struct{ B int }](&world)
	world.Batch().New(3, used)
	for _, c := range []struct {
		name      string
		component arche.ID
		goOn      func() bool
		visits    int
	}{
		{"to its end", used, func() bool { return true }, 3},
		{"with no match", unused, func() bool { return true }, 0},
		{"by break", used, func() bool { return false }, 1},
		{"by panic", used, func() bool { panic("on purpose") }, 1},
	} {
		visits := 0
		func() {
			defer func() {
				if cause := recover(); (cause == "on purpose") != (c.name == "by panic") || cause != nil && cause != "on purpose" {
					t.Errorf("%s: the panic was %v", c.name, cause)
				}
			}()
			for range ecs.Query(&world, arche.All(c.component)) {
				visits++
				if !c.goOn() {
					break
				}
			}
		}()
		if visits != c.visits || world.IsLocked() {
			t.Errorf("%s: %d visits, want %d; locked: %v", c.name, visits, c.visits, world.IsLocked())
		}
	}
}
