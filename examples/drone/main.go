// Command drone is a shooting range with a drone whose shield is rewound: a shot counts if the shield was down on the
// shooter's screen, even when it has since gone up. The drone is in drone.go.
//
//	go run ./examples/drone --rtt 200ms --loss 0.1
package main

import (
	"fmt"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

const (
	shadowRadiusUnits = 30
	shieldRadiusUnits = 36
)

var (
	floorStyle  = render.Style{Color: render.RGB(0x55606e)}
	bodyStyle   = render.Style{Color: render.RGB(0xff7a30), Gloss: 0.5}
	shieldStyle = render.Style{Color: render.RGB(0x30d0ff).Fade(0.45), Glow: 0.6}
	scoreStyle  = render.TextStyle{Size: 28, Align: render.AlignCenter, Shadow: true}
)

func main() {
	window.Main(newGame(), window.View[input]{
		Actions: window.MoveActions(window.Action{Name: "fire", Label: "Fire", Keys: []render.Key{render.MouseLeft}}),
		Input:   readInput,
		Draw:    draw,
	})
}

func readInput(s *window.Scene[input]) input {
	return input{Move: s.Move(), Aim: s.Look, Fire: netsync.Hold(s.Down("fire"))}
}

func draw(s *window.Scene[input], f *render.Frame) {
	f.Sky(render.Daylight())
	f.Box(floor.Center(), floor.Max.Sub(floor.Min), floorStyle)

	// The drone and the other players are drawn as their hitboxes.
	for e := range game.Each[components.Shiftable](s) {
		pose, shown := s.Pose(e)
		if !shown || e == s.Watched() {
			continue
		}
		f.Shape(pose.Shape, pose.Origin, pose.Angles, bodyStyle)
		f.Shadow(physics.Vec3{X: pose.Origin.X, Y: pose.Origin.Y, Z: 0.5}, shadowRadiusUnits)

		// Seen, not Get: the shield on screen must be the one that the server rewinds to.
		if drone, isDrone := game.Seen[Drone](s, e); isDrone {
			drawShieldAndHits(f, drone, pose.Origin)
		}
	}

	width, height := f.Size()
	f.Circle(render.Point{X: width / 2, Y: height / 2}, 3, render.RGB(0xffffff)) // the crosshair
}

func drawShieldAndHits(f *render.Frame, drone Drone, at physics.Vec3) {
	if drone.Shielded {
		f.Sphere(at, shieldRadiusUnits, shieldStyle)
	}
	width, _ := f.Size()
	f.Text(fmt.Sprint("Hits: ", drone.Hits), render.Point{X: width / 2, Y: 24}, scoreStyle)
}
