// Command gallery shows any glTF model going through its clips, to be shot at. The right button shows its limbs.
//
//	go run ./examples/gallery game/arena/trooper.glb --rtt 200ms
package main

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

const shadowRadiusUnits = 36

var (
	floorStyle = render.Style{Color: render.RGB(0x55606e)}
	limbStyle  = render.Style{Color: render.RGB(0x40ff80), Wire: true}
	scoreStyle = render.TextStyle{Size: 28, Align: render.AlignCenter, Shadow: true}
)

func main() {
	if len(os.Args) < 2 || strings.HasPrefix(os.Args[1], "-") {
		log.Fatal("usage: gallery FILE.glb [flags]")
	}
	m, err := open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	os.Args = slices.Delete(os.Args, 1, 2) // the rest are the window's flags

	window.Main(newGame(m), window.View[input]{
		Actions: window.MoveActions(
			window.Action{Name: "fire", Label: "Fire", Keys: []render.Key{render.MouseLeft}},
			window.Action{Name: "limbs", Label: "Show limbs (hold)", Keys: []render.Key{render.MouseRight}},
		),
		Input: readInput,
		Draw:  draw,
	})
}

func readInput(s *window.Scene[input]) input {
	return input{Move: s.Move(), Aim: s.Look, Fire: netsync.Hold(s.Down("fire"))}
}

func draw(s *window.Scene[input], f *render.Frame) {
	width, height := f.Size()
	f.Sky(render.Daylight())
	f.Box(floor.Center(), floor.Max.Sub(floor.Min), floorStyle)

	for e, target := range game.Each[Target](s) {
		// A figure is the model in the very pose that the server rewinds to.
		figure, shown := s.Figure(e)
		if !shown {
			continue
		}
		f.Figure(figure, render.Style{})
		f.Shadow(figure.Origin.Add(physics.Vec3{Z: 0.5}), shadowRadiusUnits)
		if s.Down("limbs") {
			f.XRay(func() { f.Limbs(figure, limbStyle) })
		}

		score := fmt.Sprintf("Hits: %d  %s", target.Hits, figure.Model.LimbName(target.LastLimb))
		f.Text(score, render.Point{X: width / 2, Y: 24}, scoreStyle)
	}

	f.Circle(render.Point{X: width / 2, Y: height / 2}, 3, render.RGB(0xffffff)) // the crosshair
}
