package view

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/render"
)

const (
	hintLife = 20 * time.Second
	hintFade = 3 * time.Second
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

// drawHints names the keys, as they are bound, for a player's first moments.
func (v *stage) drawHints(s screen) {
	alpha := min(v.left(v.arrived, hintLife)*float64(hintLife)/float64(hintFade), 1)
	if alpha == 0 {
		return
	}

	keys := func(actions ...string) string {
		for i, action := range actions {
			actions[i] = v.KeyName(action)
		}
		return strings.ToUpper(strings.Join(actions, " "))
	}
	hints := [][2]string{
		{keys("forward", "left", "back", "right"), "Move"},
		{keys("jump"), "Jump"},
		{keys("fire"), "Fire"},
		{keys("grapple"), "Grapple (hold)"},
		{keys("scores"), "Scores"},
		{keys("lagometer", "timings", "misses", "hitboxes"), "See the netcode at work"},
		{keys("lag-trial"), "Try lag, uncompensated"},
		{"ESCAPE", "Menu"},
	}

	const width, lineHeight = 320, 22
	height := float64(len(hints))*lineHeight + 16
	x, y := s.width-width-22, s.height-112-height
	s.plate(x, y, width, height, night.Fade(0.6*alpha))
	for i, hint := range hints {
		at := y + 10 + float64(i)*lineHeight
		s.write(hint[0], x+118, at, 13, amber.Fade(alpha), render.AlignRight)
		s.write(hint[1], x+130, at, 13, white.Fade(alpha), render.AlignLeft)
	}
}
