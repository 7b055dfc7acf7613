package main

import (
	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

// With no one to look from, the camera looks down on the yard.
var (
	overviewPosition = vec{Y: -1000, Z: 1000}
	overviewAngles   = physics.Angles{Pitch: 50, Yaw: 90}
)

func isDead(s *scene) bool { return s.Self().IsZero() }

// killCam returns the replay that the server sent at the player's death, until that ends or a new round starts.
func killCam(s *scene) (game.Replay[tactical.Input], bool) {
	replay, playing := s.Replay()
	return replay, playing && isDead(s)
}

// watched returns the body that the camera looks from: the player's own, or a team-mate's.
func watched(s *scene) game.Entity {
	kit := game.Get[tactical.Kit](s, s.Player().Entity)
	if kit != nil && isDead(s) {
		mate, _ := s.Entity(kit.Watched)
		return mate
	}
	return s.Watched()
}

func camera(s *scene) render.Camera {
	view := s.FirstPerson(s.Input.Aim)
	replay, inKillCam := killCam(s)
	body := watched(s)
	pose, shown := s.Pose(body)

	switch {
	case inKillCam:
		view.Position = replay.Eye
		view.Angles = replay.Input.Aim
	case !shown:
		view.Position = overviewPosition
		view.Angles = overviewAngles
	case isDead(s):
		view.Position = s.Eye(body)
		view.Angles = pose.Angles
	}
	return view
}

// lastSpawn remembers the player's latest body. A new one means a new round.
type lastSpawn struct{ body game.Entity }

// faceEnemyOnSpawn turns the view. The client must do that itself, because the aim is part of its input.
func faceEnemyOnSpawn(s *scene) {
	last := game.Local[lastSpawn](s)
	if isDead(s) || s.Self() == last.body {
		return
	}
	last.body = s.Self()
	s.Look = physics.Angles{Yaw: tactical.SpawnYaw(tactical.Team(s, s.Self()))}
}
