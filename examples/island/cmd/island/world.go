package main

import (
	"math"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/examples/island"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

var (
	jeepModel   = island.Model("jeep.glb")
	wheelModel  = island.Model("wheel.glb")
	rifleModels = [...]*model.Model{island.Carbine: island.Model("carbine.glb"), island.Marksman: island.Model("marksman.glb")}
)

func drawWorld(s *scene, f *render.Frame) {
	for e := range game.Each[components.Transform](s) {
		// Draw from Pose, never from the Transform: the pose is what the server rewinds to.
		pose, shown := s.Pose(e)
		if !shown {
			continue
		}
		if figure, isBody := s.Figure(e); isBody {
			drawBody(s, f, e, &figure)
		} else if loot := game.Get[island.Loot](s, e); loot != nil {
			drawLoot(f, loot.Kind, pose.Origin, s.Time.Seconds())
		} else if wall := game.Get[island.Wall](s, e); wall != nil {
			drawWall(f, wall, &pose)
		} else if island.IsJeep(s, e) {
			drawJeep(s, f, e, &pose)
		}
	}
	drawStorm(f, game.Single[island.Storm](s).SafeAt(s.Tick()))
}

func drawBody(s *scene, f *render.Frame, body game.Entity, figure *model.Figure) {
	color := enemyColor
	switch island.SquadOf(s, body) {
	case island.NoSquad:
		color = guardColor
	case island.SquadOf(s, s.Player().Entity):
		color = mateColor
	}
	f.Figure(*figure, render.Style{}, render.Paint{Material: "armour", Style: render.Style{Color: color}})
	f.Shadow(figure.Origin.Add(vec{Z: -island.FeetUnits}), 0.5*metre) // for the low quality, at which the sun casts none

	if soldier := game.Get[island.Soldier](s, body); soldier != nil {
		grip, _ := figure.Model.Joint("grip")
		origin, angles, _ := figure.Joint(grip)
		f.Figure(model.Figure{Model: rifleModels[soldier.Rifle], Origin: origin, Angles: angles}, render.Style{})
	}
}

func drawJeep(s *scene, f *render.Frame, jeep game.Entity, pose *components.Pose) {
	f.Figure(model.Figure{Model: jeepModel, Origin: pose.Origin, Angles: pose.Angles}, render.Style{})
	for wheel := range s.Wheels(jeep) {
		f.Figure(model.Figure{Model: wheelModel, Origin: wheel.Origin, Angles: wheel.Rotation.Angles()}, render.Style{})
	}
}

// drawWall draws boards that fill the hitbox, and darken as the wall is shot.
func drawWall(f *render.Frame, wall *island.Wall, pose *components.Pose) {
	const boards = 8
	color := shade.Mix(woodColor, 0.5+0.5*float64(wall.Strength)/island.FullStrength)
	color.A = 1
	size := pose.Shape.B.Sub(pose.Shape.A)
	size.Z /= boards

	f.Push(pose.Origin, pose.Angles)
	for board := range boards {
		middle := vec{Z: pose.Shape.A.Z + size.Z*(float64(board)+0.5)}
		f.Box(middle, size, render.Style{Color: color.Mix(dustColor, 0.15*float64(board%2)), Bevel: 1})
	}
	f.Pop()
}

// drawLoot draws a thing that turns slowly in a glow.
func drawLoot(f *render.Frame, kind island.LootKind, at vec, seconds float64) {
	const degreesPerSecond = 60
	f.Billboard(render.SpriteGlow, at, 0.9*metre, 0, gold.Fade(0.25))
	f.Push(at, physics.Angles{Yaw: seconds * degreesPerSecond})
	switch kind {
	case island.MarksmanRifle:
		f.Figure(model.Figure{Model: rifleModels[island.Marksman]}, render.Style{Glow: 0.3})
	case island.Planks:
		f.Box(vec{}, vec{X: 40, Y: 12, Z: 3}, render.Style{Color: woodColor, Glow: 0.3})
		f.Box(vec{Z: 3}, vec{X: 12, Y: 36, Z: 3}, render.Style{Color: woodColor, Glow: 0.3})
	default:
		f.Box(vec{}, vec{X: 8, Y: 20, Z: 16}, render.Style{Color: white, Bevel: 2, Glow: 0.3})
		f.Box(vec{}, vec{X: 8.5, Y: 10, Z: 3}, render.Style{Color: green, Glow: 0.6})
		f.Box(vec{}, vec{X: 8.5, Y: 3, Z: 10}, render.Style{Color: green, Glow: 0.6})
	}
	f.Pop()
}

// drawStorm draws the edge of the safe circle, as a ring of see-through panes.
func drawStorm(f *render.Frame, safe island.Circle) {
	const panes, heightUnits = 96, 400 * metre
	if safe.Radius >= island.Radius {
		return
	}
	size := vec{X: 1, Y: 2 * safe.Radius * math.Tan(math.Pi/panes), Z: heightUnits}
	for pane := range panes {
		f.Push(safe.Centre, physics.Angles{Yaw: 360 * float64(pane) / panes})
		f.Box(vec{X: safe.Radius}, size, render.Style{Color: stormColor.Fade(0.22), Glow: 1})
		f.Pop()
	}
}
