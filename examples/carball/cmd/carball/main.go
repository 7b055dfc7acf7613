// Command carball is the game in a window. Drive with WASD or the arrows, and aim with the mouse.
package main

import (
	"fmt"
	"math"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/examples/carball"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

type (
	scene = window.Scene[carball.Input]
	vec   = physics.Vec3
)

// memory is what lasts between frames.
type memory struct {
	heading float64
	shot    carball.Shot
	shotAt  time.Duration
}

var teamColors = [2]render.Color{render.RGB(0x3d8bff), render.RGB(0xff8a30)}

func main() {
	window.Main(carball.New(), window.View[carball.Input]{
		Title: "Carball", Bots: 5, Update: update, Camera: camera, Draw: draw,
		Actions: window.MoveActions(
			window.Action{Name: "jump", Label: "Jump", Keys: []render.Key{render.KeySpace}},
			window.Action{Name: "fire", Label: "Fire", Keys: []render.Key{render.MouseLeft}},
			window.Action{Name: "swap", Label: "Change seats", Keys: []render.Key{render.KeyE}},
		),
		Input: func(s *scene) carball.Input {
			return carball.Input{Move: s.Move(), Aim: s.Look, Jump: s.Down("jump"), Fire: netsync.Hold(s.Down("fire")), Swap: netsync.Hold(s.Down("swap"))}
		},
	})
}

// update swings a driver's view after the car, and notes the last shot.
func update(s *scene) {
	m := game.Local[memory](s)
	if car, shown := s.Pose(s.Watched()); shown && game.Get[carball.Car](s, s.Watched()) != nil {
		turn := math.Remainder(car.Angles.Yaw-m.heading, 360) * min(8*s.Elapsed.Seconds(), 1)
		m.heading = m.heading + turn
		s.Look.Yaw = s.Look.Yaw + turn
	}
	for event := range game.Events[carball.Shot](s) {
		m.shot = event.Value
		m.shotAt = s.Time
	}
}

func camera(s *scene) render.Camera {
	eye := s.Eye(s.Watched())
	aim := s.Input.Aim
	back, _ := s.Cast(game.Cast{Ray: physics.Ray{From: eye, Dir: vec{Z: 0.3}.Sub(aim.Forward()).Normalize(), Length: 200}, Radius: 8, Layers: physics.LayerSolid})
	return render.Camera{Position: back.Point, Angles: aim}
}

func draw(s *scene, f *render.Frame) {
	for i, slab := range carball.Pitch {
		color := teamColors[carball.TeamAt(slab.Origin)]
		if i == 0 {
			color = render.RGB(0x2f7040)
		} else if x := math.Abs(slab.Origin.X); x < carball.Length/2 || x > carball.Length+200 { // the ramps and the nets
			color = render.RGB(0xb4bcc8)
		}
		if !slab.Hidden {
			f.Shape(physics.OrientedBox(slab.Half.Scale(-1), slab.Half), slab.Origin, slab.Angles, render.Style{Color: color})
		}
	}
	for x := -carball.Length + 100.0; x < carball.Length; x += 400 {
		f.Box(vec{X: x}, vec{X: 200, Y: 2 * carball.Width, Z: 1}, render.Style{Color: render.RGB(0x37804a)})
	}
	for e := range game.Each[components.Prop](s) {
		if pose, shown := s.Pose(e); shown {
			f.Shadow(vec{X: pose.Origin.X, Y: pose.Origin.Y, Z: 1}, 36)
			drawProp(s, f, e, &pose)
		}
	}
	for e := range game.Each[carball.Turret](s) {
		pose, shown := s.Pose(e)
		if turret, _ := game.Seen[carball.Turret](s, e); shown {
			f.Sphere(pose.Origin, pose.Shape.Radius, render.Style{Color: render.RGB(0xd8dde6), Gloss: 0.6})
			f.Cylinder(pose.Origin, pose.Origin.AddScaled(turret.Aim.Forward(), 30), 2.5, render.Style{Color: render.RGB(0x30343c)})
		}
		if gunner, _ := s.Controller(e); gunner == s.Player() {
			hit, _ := s.Cast(game.Cast{Ray: physics.Ray{From: s.Eye(e), Dir: s.Input.Aim.Forward(), Length: carball.Reach}, Filter: func(other game.Entity) bool {
				return carball.CarOf(s.World, other) != carball.CarOf(s.World, e)
			}})
			sight, _ := f.Project(hit.Point)
			f.Text("+", render.Point{X: sight.X, Y: sight.Y - 14}, render.TextStyle{Size: 28, Align: render.AlignCenter, Shadow: true})
		}
	}
	if m := game.Local[memory](s); s.Time < m.shotAt+100*time.Millisecond {
		f.Cylinder(m.shot.From, m.shot.To, 1, render.Style{Color: render.RGB(0xffe680), Glow: 1})
	}
	width, _ := f.Size()
	goals := game.Single[carball.Score](s).Goals
	f.Text(fmt.Sprintf("Blue %d : %d Orange", goals[0], goals[1]), render.Point{X: width / 2, Y: 24}, render.TextStyle{Size: 32, Align: render.AlignCenter, Shadow: true})
}

func drawProp(s *scene, f *render.Frame, e game.Entity, pose *components.Pose) {
	f.Push(pose.Origin, pose.Angles)
	defer f.Pop()
	dark := render.Style{Color: render.RGB(0x20242c), Bevel: 3}
	car := game.Get[carball.Car](s, e)
	if radius := pose.Shape.Radius; car == nil {
		f.Sphere(vec{}, radius, render.Style{Gloss: 0.5})
		for _, axis := range []vec{{X: 1}, {Y: 1}, {Z: 1}} {
			f.Cylinder(axis.Scale(-1.5), axis.Scale(1.5), radius+0.3, dark)
		}
		return
	}
	f.Box(vec{}, pose.Shape.B.Sub(pose.Shape.A), render.Style{Color: teamColors[car.Team%2], Bevel: 4, Gloss: 0.6})
	f.Box(vec{X: 12, Z: 9}, vec{X: 22, Y: 32, Z: 6}, dark)
	for _, wheel := range carball.Wheels {
		mount := pose.Origin.Add(pose.Angles.Quat().Rotate(wheel))
		road, _ := s.Cast(game.Cast{Ray: physics.Ray{From: mount, Dir: pose.Angles.Quat().Rotate(vec{Z: -1}), Length: carball.Travel}, Layers: physics.LayerSolid})
		hub := wheel.Add(vec{Z: 10 - road.Distance})
		f.Cylinder(hub.Sub(vec{Y: 5}), hub.Add(vec{Y: 5}), 10, dark)
	}
}
