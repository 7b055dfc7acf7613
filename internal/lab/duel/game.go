package duel

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// The two stand on either side of a wall's end, equally far from it, so each sees the other's eye at the same place: as
// soon as the peeker's Y is above zero.
var (
	ground     = physics.Box{Min: physics.Vec3{X: -2000, Y: -2000, Z: -64}, Max: physics.Vec3{X: 2000, Y: 2000, Z: -24}}
	wall       = physics.Box{Min: physics.Vec3{X: -1, Y: -2000, Z: -24}, Max: physics.Vec3{X: 1, Z: 256}}
	peekerHome = physics.Vec3{X: -400, Y: -48, Z: physics.Gap}
	holderHome = physics.Vec3{X: 400, Z: physics.Gap}
)

type input struct {
	// Step is along the wall: out of cover, or back.
	Step float64        `net:"range=-1:1,step=1,subtick"`
	Aim  physics.Angles `net:"aim,bits=20"`
	Fire netsync.Button
}

// gunshot is what the other player sees of a shot.
type gunshot struct{ By components.ID }

// newGame returns a game of two walkers whose shots do no harm. hit is told of each that meets the other, on the server.
func newGame(hit func(by game.Player)) *game.Game[input] {
	g := game.New[input]("duel")
	g.Collision = physics.NewWorld([]physics.Brush{physics.BoxBrush(ground, physics.LayerSolid), physics.BoxBrush(wall, physics.LayerSolid)})
	g.ShootFromCamera = true
	game.DefineEvent[gunshot](g, game.OnArrival)
	g.OnJoin = func(s *game.Server, p game.Player) { s.Control(p, s.SpawnWalker(holderHome)) }
	g.Command.Add("Walk", func(c *game.Command[input]) {
		c.WalkBy(func(in input) physics.MoveInput { return physics.MoveInput{Right: -in.Step} })
	})
	g.Command.Add("Shoot", func(c *game.Command[input]) {
		if !c.Input.Fire.Down() {
			return
		}
		game.Emit(c, gunshot{c.Player.ID})
		ray := physics.Ray{From: c.Camera(), Dir: c.Input.Aim.Forward(), Length: 2 * holderHome.Dist(peekerHome)}
		c.Rewind(func() {
			met, _ := c.Cast(game.Cast{Ray: ray})
			if _, onServer := c.Server(); onServer && !met.Entity.IsZero() {
				hit(c.Player)
			}
		})
	})
	return g
}
