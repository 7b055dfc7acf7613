package main

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/examples/internal/layout"
	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/render"
)

// Places and sizes in this file are in a screen's pixels, from the top left corner.

func drawHUD(s *scene, hud layout.Screen) {
	drawClockAndScore(s, hud)
	drawMessages(s, hud)
	drawHealth(s, hud)
	drawKit(s, hud)
	drawCrosshair(hud)
	hud.Announce(currentBanner(s))
}

func drawClockAndScore(s *scene, hud layout.Screen) {
	const top, height, clockWidth, scoreWidth = 14, 44, 92, 60
	middle := hud.Width / 2
	seconds := int(math.Ceil(secondsLeftInPhase(s)))
	hud.Plate(middle-clockWidth/2, top, clockWidth, height, layout.PlateColor)
	hud.Write(fmt.Sprintf("%d:%02d", seconds/60, seconds%60), middle, top+5, 28, render.AlignCenter, white)

	const scoreOffset = (clockWidth+scoreWidth)/2 + 4
	for i, x := range []float64{middle - scoreOffset, middle + scoreOffset} {
		team := tactical.Blue + uint16(i)
		_, color := teamLook(team)
		hud.Plate(x-scoreWidth/2, top, scoreWidth, height, color)
		hud.Write(fmt.Sprint(game.Single[tactical.Round](s).Score[i]), x, top+5, 28, render.AlignCenter, white)
		if team == ownTeam(s) {
			hud.Write("YOUR TEAM", x, top+height+3, 12, render.AlignCenter, white)
		}
	}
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

// drawMessages lists the latest kills and purchases, in the top right corner.
func drawMessages(s *scene, hud layout.Screen) {
	const maxLines, margin, padding, lineHeight, size = 5, 14, 8, 25, 14
	messages := game.Local[effects](s).messages
	first := max(len(messages)-maxLines, 0)
	for line, message := range messages[first:] {
		y := margin + lineHeight*float64(line)
		width := hud.Measure(message.value.text, size) + 2*padding
		hud.Plate(hud.Width-margin-width, y, width, lineHeight-2, layout.PlateColor)
		hud.Write(message.value.text, hud.Width-margin-padding, y+3, size, render.AlignRight, message.value.color.Mix(white, 0.3))
	}
}

func drawHealth(s *scene, hud layout.Screen) {
	const left, barWidth, fullHealth, lowHealth = 16, 120, 100, 30
	soldier := game.Get[tactical.Soldier](s, watched(s))
	if soldier == nil {
		return
	}
	color := white
	if soldier.Health <= lowHealth {
		color = dangerColor
	}

	top := hud.Height - 76
	hud.Plate(left, top, 220, 60, layout.PlateColor)
	hud.Write(fmt.Sprint(soldier.Health), left+42, top+9, 34, render.AlignCenter, color)
	hud.Write("HEALTH", left+84, top+12, 12, render.AlignLeft, white)
	hud.Box(left+84, top+33, barWidth, 10, white.Fade(0.2))
	hud.Box(left+84, top+33, barWidth*float64(soldier.Health)/fullHealth, 10, color)
}

// drawKit keeps the money on a plate of its own, so that it cannot be taken for the price of what is carried.
func drawKit(s *scene, hud layout.Screen) {
	const margin, plateWidth, gap = 16, 104, 6
	kit := watchedKit(s)
	if kit == nil {
		return
	}

	top := hud.Height - 76
	right := hud.Width - margin
	drawPlate := func(caption, text string, color render.Color) {
		hud.Plate(right-plateWidth, top, plateWidth, 60, layout.PlateColor)
		hud.Write(caption, right-plateWidth/2, top+8, 12, render.AlignCenter, white.Fade(0.7))
		hud.Write(text, right-plateWidth/2, top+25, 21, render.AlignCenter, color)
		right -= plateWidth + gap
	}
	drawPlate("MONEY", fmt.Sprintf("$%d", kit.Money), moneyColor)
	drawPlate("GUN", gunModels[heldWeapon(s)].name, white)
	if kit.Carried[tactical.Armour] {
		drawPlate("WEARING", tactical.Shop[tactical.Armour].Name, white)
	}
	if kit.Carried[tactical.FragGrenade] {
		drawPlate(keyName(s, "frag"), tactical.Shop[tactical.FragGrenade].Name, white)
	}
	if kit.Carried[tactical.SmokeGrenade] {
		drawPlate(keyName(s, "smoke"), tactical.Shop[tactical.SmokeGrenade].Name, white)
	}
}

func drawCrosshair(hud layout.Screen) { hud.Cross(hud.Middle(), 0, 4, 10, crosshairColor) }
