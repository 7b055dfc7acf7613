// Command tag is the game in a window. Run with WASD or the arrows.
package main

import (
	"github.com/hindsight/hindsight/examples/tag"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

type scene = window.Scene[tag.Input]

const (
	// viewUnits is how much of the field shows, from the top of the window to the bottom.
	viewUnits = 720
	gridUnits = 100
	ringUnits = 8
	white     = 0xffffff
)

func main() {
	window.Main(tag.New(), window.View[tag.Input]{
		Title:      "Tag",
		Bots:       5,
		Actions:    window.MoveActions(),
		FreeCursor: true,
		Input:      input,
		Camera:     camera,
		Draw:       draw,
	})
}

func input(s *scene) tag.Input { return tag.Input{Move: s.Move()} }

func camera(s *scene) render.Camera { return render.TopDown(s.Eye(s.Watched()), viewUnits) }

func draw(s *scene, f *render.Frame) {
	drawField(f)
	for _, figure := range tag.Figures(s.Client) {
		drawRunner(f, figure)
		drawArrow(f, figure)
	}

	width, _ := f.Size()
	style := render.TextStyle{Size: 32, Align: render.AlignCenter, Shadow: true}
	f.Text(tag.Announcement(s.Client), render.Point{X: width / 2, Y: 56}, style)
}

func drawField(f *render.Frame) {
	floorSize := physics.Vec3{X: 2 * tag.Edge, Y: 2 * tag.Edge, Z: 1}
	f.Box(physics.Vec3{Z: -tag.Radius}, floorSize, render.Style{Color: render.RGB(tag.FloorColor)})

	// The camera follows the player, so it takes a grid to show the motion.
	gridColor := render.RGB(tag.WallColor).Fade(0.3)
	for along := -float64(tag.Edge); along < tag.Edge; along += gridUnits {
		f.Line(physics.Vec3{X: along, Y: -tag.Edge}, physics.Vec3{X: along, Y: tag.Edge}, gridColor)
		f.Line(physics.Vec3{X: -tag.Edge, Y: along}, physics.Vec3{X: tag.Edge, Y: along}, gridColor)
	}

	for _, wall := range tag.Walls {
		f.Box(wall.Center(), wall.Max.Sub(wall.Min), render.Style{Color: render.RGB(tag.WallColor), Bevel: 4})
	}
}

func drawRunner(f *render.Frame, figure tag.Figure) {
	f.Sphere(figure.Origin, tag.Radius, render.Style{Color: render.RGB(figure.Color), Glow: 0.4, Gloss: 0.5})

	nameColor := render.RGB(white)
	if figure.Ring != 0 {
		f.Billboard(render.SpriteDisc, figure.Origin, tag.Radius+ringUnits, 0, render.RGB(figure.Ring))
		nameColor = render.RGB(figure.Ring)
	}

	below, _ := f.Project(figure.Origin.Add(physics.Vec3{Y: -tag.Radius - ringUnits}))
	f.Text(figure.Name, below, render.TextStyle{Align: render.AlignCenter, Color: nameColor})
}

// drawArrow points to a runner who is off the screen.
func drawArrow(f *render.Frame, figure tag.Figure) {
	width, height := f.Size()
	at, _ := f.Project(figure.Origin)
	if corners, offScreen := tag.Arrow(physics.Vec2(at), physics.Vec2{X: width, Y: height}); offScreen {
		f.Triangle(point(corners[0]), point(corners[1]), point(corners[2]), render.RGB(figure.Color))
	}
}

func point(v physics.Vec3) render.Point { return render.Point{X: v.X, Y: v.Y} }
