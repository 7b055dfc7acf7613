package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/render"
)

// Places and sizes in this file are in pixels, from the top left corner.

func drawHUD(s *scene, f *render.Frame) {
	drawClockAndScore(s, f)
	drawBanner(s, f)
	drawMessages(s, f)
	drawHealth(s, f)
	drawKit(s, f)
}

func drawClockAndScore(s *scene, f *render.Frame) {
	const top, size, scoreOffset = 14, 28, 60
	width, _ := f.Size()
	middle := width / 2
	clock := fmt.Sprintf("%.0f", math.Ceil(secondsLeftInPhase(s)))
	f.Text(clock, render.Point{X: middle, Y: top}, bold(size, render.AlignCenter, white))

	score := game.Single[tactical.Round](s).Score
	_, blue := teamLook(tactical.Blue)
	_, orange := teamLook(tactical.Orange)
	f.Text(fmt.Sprint(score[0]), render.Point{X: middle - scoreOffset, Y: top}, bold(size, render.AlignCenter, blue))
	f.Text(fmt.Sprint(score[1]), render.Point{X: middle + scoreOffset, Y: top}, bold(size, render.AlignCenter, orange))
}

func secondsLeftInPhase(s *scene) float64 {
	round := game.Single[tactical.Round](s)
	endTick := round.EndTick
	if round.Decided() {
		endTick = round.NextTick
	} else if shopIsOpen(s) {
		endTick = round.LiveTick
	}
	return float64(max(endTick-s.Tick(), 0)) * s.TickSeconds()
}

func drawBanner(s *scene, f *render.Frame) {
	round := game.Single[tactical.Round](s)
	watchedPlayer, _ := s.Controller(watched(s))

	var text string
	switch {
	case round.Decided():
		winner, _ := teamLook(round.Winner)
		text = winner + " wins the round"
	case shopIsOpen(s):
		text = "Press " + strings.ToUpper(s.KeyName("buy")) + " to buy"
	case isDead(s) && watchedPlayer.ID != 0:
		text = "Watching " + s.PlayerName(watchedPlayer.ID) + ": click for the next"
	}

	width, height := f.Size()
	f.Text(text, render.Point{X: width / 2, Y: height / 4}, bold(26, render.AlignCenter, white))
}

// drawMessages lists the latest kills and purchases, in the top right corner.
func drawMessages(s *scene, f *render.Frame) {
	const maxLines, margin, lineHeight = 6, 16, 22
	width, _ := f.Size()
	messages := game.Local[effects](s).messages
	first := max(len(messages)-maxLines, 0)
	for line, message := range messages[first:] {
		at := render.Point{X: width - margin, Y: margin + lineHeight*float64(line)}
		f.Text(message.value, at, bold(16, render.AlignRight, white))
	}
}

func drawHealth(s *scene, f *render.Frame) {
	soldier := game.Get[tactical.Soldier](s, watched(s))
	if soldier == nil {
		return
	}
	_, height := f.Size()
	f.Text(fmt.Sprintf("+ %d", soldier.Health), render.Point{X: 24, Y: height - 56}, bold(32, render.AlignLeft, white))
}

func drawKit(s *scene, f *render.Frame) {
	watchedPlayer, _ := s.Controller(watched(s))
	kit := game.Get[tactical.Kit](s, watchedPlayer.Entity)
	if kit == nil {
		return
	}

	text := fmt.Sprintf("$%d", kit.Money)
	for item, carried := range kit.Carried {
		if carried {
			text = tactical.Shop[item].Name + "   " + text
		}
	}
	width, height := f.Size()
	f.Text(text, render.Point{X: width - 24, Y: height - 48}, bold(22, render.AlignRight, white))
}

func drawKillCamBanner(f *render.Frame, killer string) {
	width, _ := f.Size()
	f.Rect(render.Rect{Width: width, Height: 64}, killCamColor)
	f.Text("KILL-CAM: what "+killer+" saw", render.Point{X: width / 2, Y: 16}, bold(26, render.AlignCenter, white))
}

func drawCrosshair(f *render.Frame) {
	width, height := f.Size()
	f.Circle(render.Point{X: width / 2, Y: height / 2}, 2, crosshairColor)
}

func bold(size float64, align render.Align, color render.Color) render.TextStyle {
	return render.TextStyle{Font: render.FontBold, Size: size, Align: align, Color: color, Shadow: true}
}
