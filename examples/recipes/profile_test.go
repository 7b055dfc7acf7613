package main

import (
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/physics"
)

func TestWhereTheTickGoes(t *testing.T) {
	g := newGame()
	addChasers(g)
	m := gametest.New(t, g, game.ServerConfig{})
	m.Join(laggy)
	for row := range 50 {
		spawnChaser(m.Server, physics.Vec3{X: 30 * metre, Y: float64(row) * metre})
	}

	profiler := ecs.NewProfiler(ecs.ProfilerConfig{})
	m.Server.SetProfiler(profiler)
	m.Run(5 * time.Second)

	var table strings.Builder
	if err := profiler.Profile().WriteTable(&table); err != nil || !strings.Contains(table.String(), "Chase") {
		t.Errorf("the table lacks the game's own system (%v)", err)
	}
	t.Log("\n" + table.String())
}
