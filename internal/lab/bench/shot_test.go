//go:build linux

package main

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/physics"
)

// BenchmarkRewoundShot is the rewind part's shot, repeated so often that a profile shows little else.
func BenchmarkRewoundShot(b *testing.B) {
	const players, repeats = 64, 1000
	left := 0
	g := onField(aimingRunners(), players)
	g.Command.Add("Shoot", func(c *game.Command[arena.Input]) {
		if _, onServer := c.Server(); !onServer || !c.Input.Fire.Down() || c.Tick()%6 != 0 {
			return
		}
		cast := game.Cast{Ray: physics.Ray{From: c.Eye(), Dir: c.Input.Aim.Forward(), Length: 8192}}
		for range min(left, repeats) {
			c.Rewind(func() { c.Cast(cast) })
			left--
		}
	})
	m, err := crowd(g, game.ServerConfig{Seed: 1}, players, scaleLink, nil)
	if err != nil {
		b.Fatal(err)
	}
	left = b.N
	b.ResetTimer()
	m.RunUntil(time.Hour, func() bool { return left == 0 })
}
