package main

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/examples/carball"
	"github.com/hindsight/hindsight/examples/internal/layout"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

var (
	dangerColor = render.RGB(0xff4a40)
)

func drawHUD(s *scene, hud layout.Screen) {
	drawJolt(s, hud)
	drawGoalLabel(s, hud)
	drawBallArrow(s, hud)
	drawSight(s, hud)
	drawScore(s, hud)
	hud.Announce(currentBanner(s))
}

// project returns a point's place among a screen's pixels.
func project(hud layout.Screen, point vec) (at render.Point, onScreen bool) {
	at, onScreen = hud.Frame.Project(point)
	return render.Point{X: at.X / hud.Scale, Y: at.Y / hud.Scale}, onScreen
}

func drawScore(s *scene, hud layout.Screen) {
	const top, height, targetWidth, scoreWidth = 14, 44, 104, 60
	middle := hud.Width / 2
	hud.Plate(middle-targetWidth/2, top, targetWidth, height, layout.PlateColor)
	hud.Write(fmt.Sprint("FIRST TO ", carball.GoalsToWin), middle, top+13, 15, render.AlignCenter, white)

	const scoreOffset = (targetWidth+scoreWidth)/2 + 4
	own, seated := ownTeam(s)
	for team, x := range []float64{middle - scoreOffset, middle + scoreOffset} {
		hud.Plate(x-scoreWidth/2, top, scoreWidth, height, teamColors[team])
		hud.Write(fmt.Sprint(game.Single[carball.Score](s).Goals[team]), x, top+5, 28, render.AlignCenter, white)
		if seated && team == int(own) {
			hud.Write("YOUR TEAM", x, top+height+3, 12, render.AlignCenter, white)
		}
	}
}

func drawGoalLabel(s *scene, hud layout.Screen) {
	const width, height = 104, 22
	team, seated := ownTeam(s)
	crossbar := goalAttackedBy(team).Add(vec{Z: carball.GoalHeight / 2})
	if at, onScreen := project(hud, crossbar); seated && onScreen {
		top := at.Y - height - 6
		hud.Plate(at.X-width/2, top, width, height, layout.PlateColor)
		hud.Write("SCORE HERE", at.X, top+3, 13, render.AlignCenter, white)
	}
}

// drawBallArrow points the way to a ball that is off the screen.
func drawBallArrow(s *scene, hud layout.Screen) {
	const ringPixels, lengthPixels, halfWidthPixels = 250, 26, 14
	for ball := range game.Each[carball.Ball](s) {
		pose, shown := s.Pose(ball)
		at, onScreen := project(hud, pose.Origin)
		if !shown || onScreen {
			continue
		}

		middle := hud.Middle()
		sin, cos := math.Sincos(math.Atan2(at.Y-middle.Y, at.X-middle.X))
		place := func(out, aside float64) render.Point {
			return render.Point{X: middle.X + out*cos - aside*sin, Y: middle.Y + out*sin + aside*cos}
		}
		tip := hud.Scaled(place(ringPixels+lengthPixels, 0))
		hud.Frame.Triangle(tip, hud.Scaled(place(ringPixels, halfWidthPixels)), hud.Scaled(place(ringPixels, -halfWidthPixels)), white)
		label := place(ringPixels-lengthPixels, 0)
		hud.Write("BALL", label.X, label.Y-9, 14, render.AlignCenter, white)
	}
}

// ownTurret is zero while someone else works the player's turret.
func ownTurret(s *scene) game.Entity {
	for turret := range game.Each[carball.Turret](s) {
		if gunner, _ := s.Controller(turret); gunner == s.Player() {
			return turret
		}
	}
	return game.Entity{}
}

// drawSight marks where a shot would land. The camera is behind the turret, so that is not the middle of the screen.
func drawSight(s *scene, hud layout.Screen) {
	turret := ownTurret(s)
	if turret.IsZero() {
		return
	}
	car := carball.CarOf(s.World, turret)
	notOwnCar := func(e game.Entity) bool { return carball.CarOf(s.World, e) != car }
	ray := physics.Ray{From: s.Eye(turret), Dir: s.Input.Aim.Forward(), Length: carball.Reach}
	hit, _ := s.Cast(game.Cast{Ray: ray, Filter: notOwnCar})

	at, _ := project(hud, hit.Point)
	hud.Cross(at, 0, 4, 11, white)
	if s.Time < game.Local[effects](s).hitUntil {
		hud.Cross(at, 45, 10, 24, tracerColor)
	}
}

// drawJolt explains why the car has just lurched.
func drawJolt(s *scene, hud layout.Screen) {
	strength := float64(game.Local[effects](s).joltUntil-s.Time) / float64(joltTime)
	if strength <= 0 {
		return
	}
	edge := hud.Height / 4
	red := dangerColor.Fade(0.45 * strength)
	hud.Frame.Gradient(hud.Area(0, hud.Height-edge, hud.Width, edge), red.Fade(0), red)
	hud.Write("YOUR CAR WAS SHOT", hud.Width/2, hud.Height-70, 20, render.AlignCenter, white.Fade(strength))
}
