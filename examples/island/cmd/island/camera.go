package main

import (
	"github.com/hindsight/hindsight/examples/island"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

// With no one to follow, the camera looks over the island.
var overview = vec{Y: -0.6 * island.Radius, Z: 150 * metre}

// followed returns the body that the camera is behind: the player's own, or the one that the server has it watch.
func followed(s *scene) game.Entity {
	if record := game.Get[island.Record](s, s.Player().Entity); record != nil && s.Self().IsZero() {
		body, _ := s.Entity(record.Watched)
		return body
	}
	return s.Watched()
}

func camera(s *scene) render.Camera {
	view := s.FirstPerson(s.Input.Aim)
	view.Near = 0.15 * metre
	view.Far = 3 * island.Radius

	body := followed(s)
	if _, shown := s.Pose(body); !shown {
		view.Position = overview
		return view
	}
	boom := s.Input.Boom()
	if body != s.Self() || island.IsDriver(s.World, body) {
		boom = island.DrivingBoom
	}
	view.Position = s.BoomCamera(s.Eye(body), view.Angles, boom)
	return view
}

func updateZoom(s *scene) {
	soldier := game.Get[island.Soldier](s, s.Self())
	switch {
	case soldier == nil || !s.Input.Zoom:
		s.Zoom = 1
	case soldier.Rifle == island.Marksman:
		s.Zoom = 5
	default:
		s.Zoom = 2
	}
}

// landing remembers the player's latest body. A new one means a new match.
type landing struct{ body game.Entity }

// faceTheVillageOnLanding turns the view. The client must do that itself, because the aim is part of its input.
func faceTheVillageOnLanding(s *scene) {
	last := game.Local[landing](s)
	if s.Self().IsZero() || s.Self() == last.body {
		return
	}
	last.body = s.Self()
	eye := s.Eye(s.Self())
	s.Look = physics.Angles{Yaw: physics.AnglesOf(island.NearestVillage(eye).Sub(eye)).Yaw}
}
