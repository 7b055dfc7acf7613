package main

import (
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

// shoulder is where the camera is, from the eye. The rules and the window must use the same one.
var shoulder = game.Boom{Back: 3 * metre, Right: 0.7 * metre, Up: 0.3 * metre}

// towardsCrosshair is the direction of a shot in third person: from the eye to whatever the player had under its crosshair.
func towardsCrosshair(c *game.Command[Input]) physics.Vec3 {
	var target physics.Vec3
	c.Rewind(func() { target = c.Crosshair(c.Eye(), c.Input.Aim, shoulder, 500*metre) })
	return target.Sub(c.Eye()).Normalize()
}

// shoulderCamera is for window.View.Camera.
func shoulderCamera(s *window.Scene[Input]) render.Camera {
	return s.ThirdPerson(s.Input.Aim, shoulder)
}
