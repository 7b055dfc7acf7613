package main

import (
	"github.com/hindsight/hindsight/examples/internal/layout"
	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/render"
)

const (
	radarPixelsPerUnit = 0.08
	radarMarginPixels  = 16
	radarDotPixels     = 3
	// radarPointerUnits is the length, in the world, of the line that shows where the camera faces.
	radarPointerUnits = 130
)

// drawRadar maps the level and the player's team, in the top left corner.
func drawRadar(s *scene, hud layout.Screen) {
	for _, wall := range tactical.Walls {
		color := radarWallColor
		if wall.IsFloor() {
			color = radarFloorColor
		}
		low, high := onRadar(wall.Min), onRadar(wall.Max)
		hud.Box(low.X, high.Y, high.X-low.X, low.Y-high.Y, color)
	}

	self := watched(s)
	team := tactical.Team(s, self)
	_, color := teamLook(team)
	for e := range game.Each[tactical.Soldier](s) {
		pose, shown := s.Pose(e)
		if !shown || tactical.Team(s, e) != team {
			continue
		}

		hud.Dot(onRadar(pose.Origin), radarDotPixels, color)
		if e == self {
			ahead := pose.Origin.AddScaled(pose.Angles.Forward(), radarPointerUnits)
			hud.Line(onRadar(pose.Origin), onRadar(ahead), 2, white)
		}
	}
}

// onRadar returns the place on screen of a point in the world. The screen's Y runs down, and the world's up the map.
func onRadar(point vec) render.Point {
	return render.Point{
		X: radarMarginPixels + (point.X+tactical.HalfLength)*radarPixelsPerUnit,
		Y: radarMarginPixels + (tactical.HalfWidth-point.Y)*radarPixelsPerUnit,
	}
}
