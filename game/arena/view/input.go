package view

import (
	"errors"
	"strings"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/render"
)

const (
	zoomFactor = 2.5
	// The free camera moves at freeCameraSpeed units a second, and after a pause by no more than mostFlightSeconds of it.
	freeCameraSpeed   = 600
	mostFlightSeconds = 0.1
	// With no one to follow, the camera stands at a spawn, at the height of an eye.
	spawnEyeUnits = 26
)

func actions() []window.Action {
	action := func(name, label string, keys ...render.Key) window.Action {
		return window.Action{Name: name, Label: label, Keys: keys}
	}
	list := window.MoveActions(
		action("fire", "Fire", render.MouseLeft),
		action("jump", "Jump", render.KeySpace),
		action("crouch", "Crouch", render.KeyCtrl, render.KeyC),
		action("grapple", "Grapple (hold)", render.MouseRight, render.KeyE),
		action("zoom", "Zoom", render.KeyShift, render.MouseMiddle),
		action("next-weapon", "Next weapon", render.WheelDown),
		action("previous-weapon", "Previous weapon", render.WheelUp),
	)
	for w := arena.Gauntlet; w <= arena.PlasmaGun; w++ {
		list = append(list, action(looks[w].action, capital(w.String()), render.Key0+render.Key(w)))
	}
	return append(list,
		action("scores", "Scoreboard", render.KeyTab),
		action("chat", "Chat", render.KeyT, render.KeyEnter),
		action("team-chat", "Team chat", render.KeyY),
		action("spectate", "Spectate or play", render.KeyM),
		action("free-camera", "Watch: free camera", render.KeyF),
	)
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func commands() []window.Command[arena.Input] {
	sides := map[string]arena.ChooseSide{"": {}, "red": {Team: arena.Red}, "blue": {Team: arena.Blue}}
	return []window.Command[arena.Input]{
		{Name: "say", Help: "say something to everyone", Run: func(s *scene, text string) error { return say(s, text, false) }},
		{Name: "say-team", Help: "say something to your team", Run: func(s *scene, text string) error { return say(s, text, true) }},
		{Name: "spectate", Help: "stop playing, and watch", Run: func(s *scene, _ string) error {
			return game.Ask(s, arena.ChooseSide{Spectate: true})
		}},
		{Name: "team", Help: "play again, or for the team red or blue", Run: func(s *scene, name string) error {
			side, known := sides[strings.ToLower(name)]
			if !known {
				return errors.New("the teams are red and blue")
			}
			return game.Ask(s, side)
		}},
	}
}

func (v *stage) input() arena.Input {
	v.handleChatAndSpectating()

	v.Zoom = 1
	if v.Down("zoom") {
		v.Zoom = zoomFactor
	}

	move := v.Move()
	return arena.Input{
		Forward: move.Y,
		Right:   move.X,
		Aim:     v.Look,
		Crouch:  v.Down("crouch"),
		Weapon:  v.chooseWeapon(),
		Fire:    netsync.Hold(v.Down("fire")),
		Jump:    netsync.Hold(v.Down("jump")),
		Grapple: netsync.Hold(v.Down("grapple")),
	}
}

func (v *stage) handleChatAndSpectating() {
	complain := func(err error) {
		if err != nil {
			v.addChat(chatLine{text: err.Error(), color: amber})
		}
	}
	switch {
	case v.Pressed("chat"):
		v.Prompt("Say", func(text string) { complain(say(v.scene, text, false)) })
	case v.Pressed("team-chat") && !hasTeam(v.scene):
		v.Prompt("To everyone (you have no team)", func(text string) { complain(say(v.scene, text, false)) })
	case v.Pressed("team-chat"):
		v.Prompt("Team", func(text string) { complain(say(v.scene, text, true)) })
	case v.Pressed("spectate"):
		complain(game.Ask(v, arena.ChooseSide{Spectate: !v.Self().IsZero()}))
	case v.Pressed("free-camera"):
		*v.freeCamera = freeCamera{on: !v.freeCamera.on, position: v.camera.Position}
		v.Look.Pitch, v.Look.Yaw = v.camera.Angles.Pitch, v.camera.Angles.Yaw
	}
}

// chooseWeapon asks for a weapon until the arsenal shows it.
func (v *stage) chooseWeapon() arena.Weapon {
	arsenal := game.Get[arena.Arsenal](v, v.Self())
	if arsenal == nil {
		return arena.NoWeapon
	}
	if v.wanted == arsenal.Next || !arsenal.CanFire(v.wanted) {
		v.wanted = arena.NoWeapon
	}

	for w := arena.Gauntlet; w <= arena.PlasmaGun; w++ {
		if v.Pressed(looks[w].action) {
			v.wanted = w
		}
	}
	if v.Pressed("next-weapon") {
		v.cycleWeapon(arsenal, 1)
	} else if v.Pressed("previous-weapon") {
		v.cycleWeapon(arsenal, arena.PlasmaGun-1)
	}
	return v.wanted
}

// cycleWeapon steps round the weapons until one can fire. A step of one less than their number goes backwards.
func (v *stage) cycleWeapon(arsenal *arena.Arsenal, step arena.Weapon) {
	if v.wanted == arena.NoWeapon {
		v.wanted = arsenal.Next
	}
	for range arena.PlasmaGun {
		v.wanted = (v.wanted+step-1)%arena.PlasmaGun + 1
		if arsenal.CanFire(v.wanted) {
			return
		}
	}
}

// freeCamera is a spectator's camera. It runs on the wall clock, so that it moves through a paused demo.
type freeCamera struct {
	on       bool
	position vec
	movedAt  time.Time
}

func (v *stage) moveFreeCamera() {
	free := v.freeCamera
	free.on = free.on && v.Self().IsZero()
	if !free.on {
		return
	}

	distance := freeCameraSpeed * min(time.Since(free.movedAt).Seconds(), mostFlightSeconds)
	move := v.Move()
	forward, right, _ := v.Look.Axes()
	free.position = free.position.AddScaled(forward, move.Y*distance).AddScaled(right, move.X*distance)
	free.movedAt = time.Now()
}

func (v *stage) aimCamera() render.Camera {
	v.camera = v.FirstPerson(v.Input.Aim)
	v.subject = v.Watched()

	hasSpawn := v.level != nil && len(v.level.Spawns) > 0
	if v.freeCamera.on {
		v.camera.Position = v.freeCamera.position
		v.camera.Angles = v.Look
		v.subject = game.Entity{}
	} else if v.subject.IsZero() && hasSpawn {
		v.camera.Position = v.level.Spawns[0].Origin.Add(vec{Z: spawnEyeUnits})
	}
	return v.camera
}
