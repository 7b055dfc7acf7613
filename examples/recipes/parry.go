package main

import (
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
)

// Blow is on a body that is about to be struck. The body's player is sent it, and so can draw the warning.
type Blow struct {
	LandsTick int64
	Parried   bool
}

// strike starts a blow, which lands after a wind-up.
func strike(s *game.Server, defender game.Entity) {
	game.Set(s, defender, Blow{LandsTick: s.Tick() + s.Ticks(400*time.Millisecond)})
}

func addParry(g *game.Game[Input]) {
	game.Replicate[Blow](g)

	g.Command.Add("Parry", func(c *game.Command[Input]) {
		blow := game.Get[Blow](c, c.Self)
		// ViewTime is the moment that the defender's screen showed when it pressed the button.
		if blow != nil && c.Input.Parry.Pressed() && c.ViewTime() <= netsync.AtTick(blow.LandsTick) {
			blow.Parried = true
		}
	})

	g.Server.Add("LandBlows", func(s *game.Server) {
		for body, blow := range game.Each[Blow](s) {
			defender, _ := s.Controller(body)
			if s.Tick() <= blow.LandsTick+s.Ticks(s.ViewDelay(defender)) {
				continue // a parry may still be on its way
			}
			if !blow.Parried {
				hurt(s, body, 40)
			}
			game.Remove[Blow](s, body)
		}
	})
}
