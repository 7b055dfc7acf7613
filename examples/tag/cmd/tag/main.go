// Command tag is the game in a window. Run with WASD or the arrows.
package main

import (
	"cmp"

	"github.com/hindsight/hindsight/examples/tag"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

type scene = window.Scene[tag.Input]

func main() {
	window.Main(tag.New(), window.View[tag.Input]{
		Title: "Tag", Bots: 5, Actions: window.MoveActions(), FreeCursor: true, Draw: draw,
		Input:  func(s *scene) tag.Input { return tag.Input{Move: s.Move()} },
		Camera: func(s *scene) render.Camera { return render.TopDown(s.Eye(s.Watched()), 720) },
	})
}

func draw(s *scene, f *render.Frame) {
	width, height := f.Size()
	f.Box(physics.Vec3{Z: -tag.Radius}, physics.Vec3{X: 2 * tag.Edge, Y: 2 * tag.Edge, Z: 1}, render.Style{Color: render.RGB(tag.FloorColor)})
	for along := -float64(tag.Edge); along < tag.Edge; along += 100 {
		f.Line(physics.Vec3{X: along, Y: -tag.Edge}, physics.Vec3{X: along, Y: tag.Edge}, render.RGB(tag.WallColor).Fade(0.3))
		f.Line(physics.Vec3{X: -tag.Edge, Y: along}, physics.Vec3{X: tag.Edge, Y: along}, render.RGB(tag.WallColor).Fade(0.3))
	}
	for _, wall := range tag.Walls {
		f.Box(wall.Center(), wall.Max.Sub(wall.Min), render.Style{Color: render.RGB(tag.WallColor), Bevel: 4})
	}
	for _, figure := range tag.Figures(s.Client) {
		color := render.RGB(figure.Color)
		f.Sphere(figure.Origin, tag.Radius, render.Style{Color: color, Glow: 0.4, Gloss: 0.5})
		if figure.Ring != 0 {
			f.Billboard(render.SpriteDisc, figure.Origin, tag.Radius+8, 0, render.RGB(figure.Ring))
		}
		label, _ := f.Project(figure.Origin.Add(physics.Vec3{Y: -tag.Radius - 8}))
		f.Text(figure.Name, label, render.TextStyle{Align: render.AlignCenter, Color: render.RGB(cmp.Or(figure.Ring, 0xffffff))})
		at, _ := f.Project(figure.Origin)
		if corners, offScreen := tag.Arrow(physics.Vec2(at), physics.Vec2{X: width, Y: height}); offScreen {
			f.Triangle(point(corners[0]), point(corners[1]), point(corners[2]), color)
		}
	}
	f.Text(tag.Announcement(s.Client), render.Point{X: width / 2, Y: 56}, render.TextStyle{Size: 32, Align: render.AlignCenter, Shadow: true})
}

func point(v physics.Vec3) render.Point { return render.Point{X: v.X, Y: v.Y} }
