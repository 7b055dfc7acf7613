package view

import (
	"math"
	"strconv"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/render"
)

// The first value of each is its default.
var preferences = []window.Preference{
	{
		Name:   "crosshair",
		Label:  "Crosshair",
		Help:   "The mark in the middle of the screen.",
		Values: []string{"cross", "dot", "ring", "none"},
	},
	{
		Name:   "gun",
		Label:  "Gun",
		Help:   "Whether your own weapon is drawn.",
		Values: []string{"shown", "hidden"},
	},
	{
		Name:   "colours",
		Label:  "Player colours",
		Help:   "Colour-blind makes every enemy yellow, and you and your team blue.",
		Values: []string{"varied", "colour-blind"},
	},
}

func (v *stage) drawCountdown(s screen) {
	seconds := float64(game.Single[arena.Match](v).StartTick-v.Tick()) * v.TickSeconds()
	if seconds > 0 {
		s.write(strconv.Itoa(int(math.Ceil(seconds))), s.width/2, s.height*0.2, 84, white, render.AlignCenter)
	} else if seconds > -1 {
		s.write("FIGHT", s.width/2, s.height*0.2, 84, amber.Fade(1+seconds), render.AlignCenter)
	}
}
