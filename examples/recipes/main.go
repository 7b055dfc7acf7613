// Command recipes is the code of docs/recipes.md. It plays four of the recipes together.
package main

import (
	"log"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

func main() {
	g := newGame()
	if err := addHills(g); err != nil {
		log.Fatal(err)
	}
	addRifle(g, towardsCrosshair)
	addChasers(g)
	park := addCars(g)
	g.OnLevel = func(s *game.Server) {
		spawnChaser(s, physics.Vec3{X: 60 * metre})
		if _, err := park(s, physics.Vec3{X: 6 * metre}); err != nil {
			log.Fatal(err)
		}
	}

	window.Main(g, window.View[Input]{
		Actions: window.MoveActions(
			window.Action{Name: "fire", Label: "Fire", Keys: []render.Key{render.MouseLeft}},
			window.Action{Name: "use", Label: "Get in or out", Keys: []render.Key{render.KeyE}},
		),
		Input: func(s *window.Scene[Input]) Input {
			return Input{Move: s.Move(), Aim: s.Look, Fire: netsync.Hold(s.Down("fire")), Use: netsync.Hold(s.Down("use"))}
		},
		Camera: shoulderCamera,
		Draw:   draw,
	})
}

// draw shows each entity as its hitbox. The window has already drawn g.Level, but it never draws g.Collision.
func draw(s *window.Scene[Input], f *render.Frame) {
	for e := range game.Each[components.Hitbox](s) {
		// Draw from Pose, never from the Transform: the pose is what the server rewinds to.
		if pose, shown := s.Pose(e); shown {
			f.Shape(pose.Shape, pose.Origin, pose.Angles, render.Style{Color: render.RGB(0xff7a30)})
		}
		for wheel := range s.Wheels(e) {
			f.Sphere(wheel.Origin, wheel.Radius, render.Style{Color: render.RGB(0x303030)})
		}
	}
	for bullet := range s.Bullets() {
		f.Beam(bullet.From, bullet.To, 2, render.RGB(0xffd25a))
	}
	width, height := f.Size()
	f.Circle(render.Point{X: width / 2, Y: height / 2}, 3, render.RGB(0xffffff)) // the crosshair

	// Impacts lists those of this player's own bullets, each for one frame. Withdrawn means that the server disagreed.
	marker := game.Local[hitMarker](s)
	for impact := range s.Impacts() {
		if !impact.Withdrawn && game.Get[Health](s, impact.Entity) != nil {
			marker.until = s.Time + 200*time.Millisecond
		}
	}
	if s.Time < marker.until {
		f.Arc(render.Point{X: width / 2, Y: height / 2}, 14, 3, 0, 360, render.RGB(0xff4030))
	}
}

// hitMarker lasts from frame to frame, as game.Local keeps one value of each type.
type hitMarker struct{ until time.Duration }
