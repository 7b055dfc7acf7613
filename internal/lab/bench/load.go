//go:build linux

package main

import (
	"fmt"
	"math"
	"strings"
	"testing/fstest"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// peersLoad is the arena as the peer was measured: with its items in play, and runners who keep to the machine gun.
func peersLoad() *game.Game[arena.Input] {
	g := arena.New()
	g.NewBot = func() func(*game.Senses) arena.Input { return (&runner{weapon: arena.MachineGun}).think }
	return g
}

// aimingRunners is the arena with machine guns alone, which never run dry, and runners who aim them.
func aimingRunners() *game.Game[arena.Input] {
	g := arena.New()
	for _, setting := range g.Settings {
		if setting.Name == "loadout" {
			if err := setting.Value.Set("machinegun"); err != nil {
				panic(err)
			}
		}
	}
	g.NewBot = func() func(*game.Senses) arena.Input { return (&runner{aiming: true}).think }
	return g
}

// runner is the load that the peer was measured under: it runs, turns all the time, jumps, and fires a third of
// the time. One that is aiming fires at the nearest player in sight.
type runner struct {
	aiming              bool
	weapon              arena.Weapon
	left, turnRate, yaw float64
	in                  arena.Input
}

func (r *runner) think(s *game.Senses) arena.Input {
	r.left -= s.Seconds
	if r.left <= 0 {
		r.left, r.turnRate = s.Rand.Range(0.5, 1.5), s.Rand.Range(-180, 180)
		r.in = arena.Input{Forward: 1, Right: float64(s.Rand.IntN(3) - 1), Jump: netsync.Hold(s.Rand.IntN(3) == 0), Fire: netsync.Hold(s.Rand.IntN(3) == 0)}
	}
	r.yaw = math.Remainder(r.yaw+r.turnRate*s.Seconds, 360)
	r.in.Aim = physics.Angles{Yaw: r.yaw}
	r.in.Weapon = r.weapon
	if r.aiming && r.in.Fire.Down() {
		nearest := math.Inf(1)
		for e, fighter := range game.Each[arena.Fighter](s) {
			if pose, shown := s.Pose(e); shown && e != s.Self && !fighter.Dead && pose.Origin.Dist(s.Eye) < nearest {
				nearest, r.in.Aim = pose.Origin.Dist(s.Eye), physics.AnglesOf(pose.Origin.Sub(s.Eye))
			}
		}
	}
	return r.in
}

// playersSeen counts the other players' bodies that a client draws.
func playersSeen(c *game.Client[arena.Input]) (seen float64) {
	for e := range game.Each[components.Controlled](c) {
		if _, shown := c.Pose(e); shown && e != c.Self() {
			seen++
		}
	}
	return seen
}

const (
	// At this density and view distance a player sees a little over twenty others.
	fieldAreaPerPlayer = 250_000
	fieldViewDistance  = 1500
	fieldSpacing       = 640
)

// onField puts a game on a walled field with pillars, sized for some players.
func onField(g *game.Game[arena.Input], players int) *game.Game[arena.Input] {
	side := math.Round(math.Sqrt(float64(players) * fieldAreaPerPlayer))
	var brushes, spawns strings.Builder
	brush := func(x0, y0, z0, x1, y1, z1 float64) {
		low, high := physics.Vec3{X: x0, Y: y0, Z: z0}, physics.Vec3{X: x1, Y: y1, Z: z1}
		brushes.WriteString("{\n")
		for _, face := range [][3]physics.Vec3{
			{low, {Y: 1}, {Z: 1}}, {low, {Z: 1}, {X: 1}}, {low, {X: 1}, {Y: 1}}, {high, {Y: 1}, {X: 1}}, {high, {X: 1}, {Z: 1}}, {high, {Z: 1}, {Y: 1}},
		} {
			for _, p := range []physics.Vec3{face[0], face[0].Add(face[1]), face[0].Add(face[2])} {
				fmt.Fprintf(&brushes, "( %g %g %g ) ", p.X, p.Y, p.Z)
			}
			brushes.WriteString("hindsight/stone 0 0 0 1 1\n")
		}
		brushes.WriteString("}\n")
	}
	brush(-64, -64, -64, side+64, side+64, 0)
	for _, edge := range []float64{-64, side} {
		brush(edge, 0, 0, edge+64, side, 512)
		brush(0, edge, 0, side, edge+64, 512)
	}
	for x := 200.0; x+300 < side; x += fieldSpacing {
		for y := 200.0; y+300 < side; y += fieldSpacing {
			brush(x, y, 0, x+64, y+64, 192)
			fmt.Fprintf(&spawns, "{\n\"classname\" \"info_player_deathmatch\"\n\"origin\" \"%g %g 25\"\n}\n", x+250, y+250)
		}
	}
	text := "{\n\"classname\" \"worldspawn\"\n" + brushes.String() + "}\n" + spawns.String()
	g.Maps = fstest.MapFS{"field.map": {Data: []byte(text)}}
	g.DefaultMap = "field"
	g.ViewDistance = fieldViewDistance
	return g
}
