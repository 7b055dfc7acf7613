package main

import (
	"github.com/hindsight/hindsight/examples/island"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/render"
)

// actions lists what a player can do, with the default keys. The window shows them on a card, and lets players rebind them.
var actions = window.MoveActions(
	window.Action{Name: "fire", Label: "Fire", Keys: []render.Key{render.MouseLeft}},
	window.Action{Name: "zoom", Label: "Aim closely", Keys: []render.Key{render.MouseRight}},
	window.Action{Name: "use", Label: "Pick up, get in or out", Keys: []render.Key{render.KeyE}},
	window.Action{Name: "build", Label: "Build a wall", Keys: []render.Key{render.KeyQ}},
	window.Action{Name: "swap", Label: "Change rifle", Keys: []render.Key{render.KeyR, render.WheelUp, render.WheelDown}},
	window.Action{Name: "jump", Label: "Jump, or brake", Keys: []render.Key{render.KeySpace}},
	window.Action{Name: "crouch", Label: "Crouch", Keys: []render.Key{render.KeyC, render.KeyCtrl}},
	window.Action{Name: "map", Label: "Large map", Keys: []render.Key{render.KeyM, render.KeyTab}},
)

func input(s *scene) island.Input {
	move := s.Move()
	return island.Input{
		Forward: move.Y,
		Right:   move.X,
		Up:      s.Axis("jump", "crouch"),
		Aim:     s.Look,
		Zoom:    s.Down("zoom"),
		Fire:    netsync.Hold(s.Down("fire")),
		Use:     netsync.Hold(s.Down("use")),
		Build:   netsync.Hold(s.Down("build")),
		Swap:    netsync.Hold(s.Down("swap")),
	}
}
