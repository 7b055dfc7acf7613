package main

import (
	"github.com/hindsight/hindsight/examples/carball"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/render"
)

const (
	barrelLengthUnits = 30
	barrelRadiusUnits = 2.5
)

var (
	domeStyle   = render.Style{Color: render.RGB(0xd8dde6), Gloss: 0.6}
	barrelStyle = render.Style{Color: render.RGB(0x30343c)}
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
	}
}
