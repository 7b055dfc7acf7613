package main

import (
	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/render"
)

// actions lists what a player can do, with the default keys. The window lets players rebind them. A phone has
// buttons for the first four, and the rest behind "More".
var actions = window.MoveActions(
	window.Action{Name: "fire", Label: "Fire", Keys: []render.Key{render.MouseLeft}},
	window.Action{Name: "jump", Label: "Jump", Keys: []render.Key{render.KeySpace}},
	window.Action{Name: "crouch", Label: "Crouch", Keys: []render.Key{render.KeyC, render.KeyCtrl}},
	window.Action{Name: "buy", Label: "Buy", Keys: []render.Key{render.KeyB, render.KeyTab}},
	window.Action{Name: "frag", Label: "Throw a grenade", Keys: []render.Key{render.KeyG, render.WheelUp}},
	window.Action{Name: "smoke", Label: "Throw smoke", Keys: []render.Key{render.KeyT, render.WheelDown}},
	window.Action{Name: "use", Label: "Open a door", Keys: []render.Key{render.KeyF, render.MouseRight}},
	window.Action{Name: "lean-left", Label: "Lean left", Keys: []render.Key{render.KeyQ}},
	window.Action{Name: "lean-right", Label: "Lean right", Keys: []render.Key{render.KeyE}},
)

func input(s *scene) tactical.Input {
	move := s.Move()
	return tactical.Input{
		Forward: move.Y,
		Right:   move.X,
		Up:      s.Axis("jump", "crouch"),
		Lean:    s.Axis("lean-right", "lean-left"),
		Aim:     s.Look,
		Fire:    netsync.Hold(s.Down("fire")),
		Use:     netsync.Hold(s.Down("use")),
		Frag:    netsync.Hold(s.Down("frag")),
		Smoke:   netsync.Hold(s.Down("smoke")),
	}
}
