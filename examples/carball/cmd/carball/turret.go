package main

import (
	"time"

	"github.com/hindsight/hindsight/examples/carball"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

const (
	barrelLengthUnits = 30
	barrelRadiusUnits = 2.5
	sightPixels       = 28
	tracerTime        = 100 * time.Millisecond
)

var (
	domeStyle   = render.Style{Color: render.RGB(0xd8dde6), Gloss: 0.6}
	barrelStyle = render.Style{Color: render.RGB(0x30343c)}
	tracerStyle = render.Style{Color: render.RGB(0xffe680), Glow: 1}
)

func drawTurrets(s *scene, f *render.Frame) {
	for e := range game.Each[carball.Turret](s) {
		if pose, shown := s.Pose(e); shown {
			// Seen, not Get: it gives the aim at the moment that the pose shows.
			turret, _ := game.Seen[carball.Turret](s, e)
			muzzle := pose.Origin.AddScaled(turret.Aim.Forward(), barrelLengthUnits)
			f.Sphere(pose.Origin, pose.Shape.Radius, domeStyle)
			f.Cylinder(pose.Origin, muzzle, barrelRadiusUnits, barrelStyle)
		}
		if gunner, _ := s.Controller(e); gunner == s.Player() {
			drawSight(s, f, e)
		}
	}
}

// drawSight marks where a shot would land. The camera is behind the turret, so that is not the middle of the screen.
func drawSight(s *scene, f *render.Frame, turret game.Entity) {
	ownCar := carball.CarOf(s.World, turret)
	notOwnCar := func(e game.Entity) bool { return carball.CarOf(s.World, e) != ownCar }
	ray := physics.Ray{From: s.Eye(turret), Dir: s.Input.Aim.Forward(), Length: carball.Reach}
	hit, _ := s.Cast(game.Cast{Ray: ray, Filter: notOwnCar})

	at, _ := f.Project(hit.Point)
	at.Y -= sightPixels / 2 // text hangs from its top edge
	f.Text("+", at, render.TextStyle{Size: sightPixels, Align: render.AlignCenter, Shadow: true})
}

// tracer keeps the latest shot on screen for a while. The event itself lasts only one frame.
type tracer struct {
	shot    carball.Shot
	firedAt time.Duration
}

func updateTracer(s *scene) {
	for event := range game.Events[carball.Shot](s) {
		*game.Local[tracer](s) = tracer{shot: event.Value, firedAt: s.Time}
	}
}

func drawTracer(s *scene, f *render.Frame) {
	if latest := game.Local[tracer](s); s.Time < latest.firedAt+tracerTime {
		f.Cylinder(latest.shot.From, latest.shot.To, 1, tracerStyle)
	}
}
