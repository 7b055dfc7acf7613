package main

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

// drawWorld draws the match or a replay. self is the body that the camera looks from, and eye is where the camera is.
func drawWorld(f *render.Frame, w *game.World, self game.Entity, eye vec) {
	drawYard(f)

	for e := range game.Each[components.Transform](w) {
		// Draw from Pose, never from the Transform: the pose is what the server rewinds to.
		pose, shown := w.Pose(e)
		if !shown || e == self {
			continue
		}

		figure, hasModel := w.Figure(e)
		switch {
		case hasModel:
			drawSoldier(f, figure, pose.Origin, tactical.Team(w, e))
		case game.Get[components.Mover](w, e) != nil:
			f.Shape(pose.Shape, pose.Origin, pose.Angles, render.Style{Color: doorColor, Bevel: 1})
		case game.Get[tactical.Grenade](w, e) != nil:
			f.Sphere(pose.Origin, 3, render.Style{Color: grenadeColor})
		case game.Get[tactical.Smoke](w, e) != nil:
			drawSmoke(f, tactical.SmokeBox.Translate(pose.Origin), eye)
		}
	}
}

func drawSoldier(f *render.Frame, figure model.Figure, origin vec, team uint16) {
	const shadowUnits = 20
	_, color := teamLook(team)
	armour := render.Paint{Material: "armour", Style: render.Style{Color: color, Glow: 0.2}}
	f.Figure(figure, render.Style{}, armour)
	f.Shadow(origin.Add(vec{Z: -tactical.FeetUnits}), shadowUnits)
}

// drawSmoke makes the whole box opaque, from outside and from inside. The server sends no enemy who is behind it, so
// through a gap one would seem to vanish.
func drawSmoke(f *render.Frame, box physics.Box, eye vec) {
	const (
		nearUnits       = 4 // an eye this near the box counts as inside
		puffs           = 90
		puffRadiusUnits = 75
		puffOutUnits    = 12
	)
	if box.Grow(nearUnits).Contains(eye) {
		width, height := f.Size()
		f.Rect(render.Rect{Width: width, Height: height}, smokeColor)
	}

	size := box.Max.Sub(box.Min)
	f.Box(box.Center(), size, render.Style{Color: smokeColor, Glow: 1})

	// Puffs on the surface hide the box's edges. The seed is fixed, so they stay in place from frame to frame.
	random := physics.NewRand(1, 0)
	surface := box.Grow(puffOutUnits)
	for range puffs {
		outwards := physics.Angles{Pitch: random.Range(-70, 20), Yaw: random.Range(0, 360)}.Forward()
		at := surface.Nearest(box.Center().AddScaled(outwards, size.Len()))
		f.Billboard(render.SpriteSmoke, at, puffRadiusUnits, random.Range(0, 360), smokeColor)
	}
}
