// Package testgame is a small game for testing hosts: walkers on a floor point at each other, and each keeps a tally.
package testgame

import (
	"flag"
	"fmt"
	"testing/fstest"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Input is a player's.
type Input struct {
	Forward float64        `net:"range=-1:1,bits=4"`
	Aim     physics.Angles `net:"aim"`
	Point   netsync.Button
}

// Tally is on a player's own entity, and so outlasts a failed link.
type Tally struct{ Found int32 }

// Notice is sent reliably to everyone, ten times a second.
type Notice struct{ Text netsync.Text }

// New returns the game. Its one setting, over, says that the match has ended.
func New() *game.Game[Input] {
	g := game.New[Input]("testgame")
	g.Maps = fstest.MapFS{"yard.map": floor(4096), "field.map": floor(8192)}
	g.DefaultMap = "yard"
	game.Replicate[Tally](g)
	game.DefineEvent[Notice](g, game.Reliably)

	var flags flag.FlagSet
	flags.Bool("over", false, "")
	g.Settings = []game.Setting{{Name: "over", Help: "whether the match has ended", Value: flags.Lookup("over").Value}}

	g.OnJoin = func(s *game.Server, p game.Player) {
		if game.Get[Tally](s, p.Entity) == nil {
			game.Set(s, p.Entity, Tally{})
		}
		spawn(s, p)
	}
	g.OnLevel = func(s *game.Server) {
		for p := range s.Players() {
			spawn(s, p)
		}
	}
	g.Command.Add("Play", play)
	g.Server.Add("Announce", func(s *game.Server) {
		if s.Tick()%s.Ticks(100*time.Millisecond) == 0 {
			game.Send(s, game.Everyone(), Notice{netsync.NewText(fmt.Sprintf("%0160d", s.Tick()))})
		}
	})
	g.NewBot = func() func(*game.Senses) Input {
		var yaw float64
		return func(senses *game.Senses) Input {
			yaw += 200 * min(senses.Seconds, 0.1)
			return Input{Forward: 1, Aim: physics.Angles{Yaw: yaw}, Point: netsync.Hold(senses.Rand.IntN(8) == 0)}
		}
	}
	return g
}

func spawn(s *game.Server, p game.Player) {
	s.Control(p, s.SpawnWalker(physics.Vec3{X: s.Rand().Range(-500, 500), Y: s.Rand().Range(-500, 500), Z: 32}))
}

func play(c *game.Command[Input]) {
	c.Walk(physics.MoveInput{Forward: c.Input.Forward, Aim: c.Input.Aim})
	if !c.Input.Point.Pressed() {
		return
	}
	c.Rewind(func() {
		hit, _ := c.Cast(game.Cast{Ray: physics.Ray{From: c.Eye(), Dir: c.Input.Aim.Forward(), Length: 2000}})
		if tally := game.Get[Tally](c, c.Player.Entity); tally != nil && !hit.Entity.IsZero() {
			tally.Found++
		}
	})
}

func floor(halfWidth int) *fstest.MapFile {
	return &fstest.MapFile{Data: fmt.Appendf(nil, `{
"classname" "worldspawn"
{
( -%[1]d 0 0 ) ( -%[1]d 1 0 ) ( -%[1]d 0 1 ) floor 0 0 0 1 1
( %[1]d 0 0 ) ( %[1]d 0 1 ) ( %[1]d 1 0 ) floor 0 0 0 1 1
( 0 -%[1]d 0 ) ( 0 -%[1]d 1 ) ( 1 -%[1]d 0 ) floor 0 0 0 1 1
( 0 %[1]d 0 ) ( 1 %[1]d 0 ) ( 0 %[1]d 1 ) floor 0 0 0 1 1
( 0 0 -64 ) ( 1 0 -64 ) ( 0 1 -64 ) floor 0 0 0 1 1
( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) floor 0 0 0 1 1
}
}
{
"classname" "info_player_deathmatch"
"origin" "0 0 32"
}
`, halfWidth)}
}
