package main

import (
	"slices"

	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

// gunPart is a box of a gun, in units from the top of its grip. X is forward, Y is left and Z is up.
type gunPart struct {
	center, size vec
	color        render.Color
}

// gunModel is a gun as its holder sees it.
type gunModel struct {
	name  string
	parts []gunPart
	// grip is relative to the eye, and the others to the grip.
	grip, muzzle, leftHand vec
}

var gunModels = map[tactical.Weapon]gunModel{
	tactical.ByPistol: {
		name:     "Pistol",
		grip:     vec{X: 17, Y: -5, Z: -4.4},
		muzzle:   vec{X: 6, Z: 0.6},
		leftHand: vec{X: 0.2, Y: 0.7, Z: -2.6},
		parts: []gunPart{
			{vec{X: 2, Z: 0.6}, vec{X: 6.6, Y: 1, Z: 1}, steelColor},          // slide
			{vec{X: 1.8, Z: -0.2}, vec{X: 5.8, Y: 0.9, Z: 0.7}, gunColor},     // frame
			{vec{Z: -1.8}, vec{X: 1.6, Y: 1, Z: 3.2}, gunColor},               // grip
			{vec{X: -0.9, Z: 1.2}, vec{X: 0.3, Y: 0.7, Z: 0.3}, gunColor},     // rear sight
			{vec{X: 4.9, Z: 1.2}, vec{X: 0.3, Y: 0.2, Z: 0.3}, headshotColor}, // front sight
		},
	},
	tactical.ByRifle: {
		name:     "Rifle",
		grip:     vec{X: 19, Y: -7, Z: -7},
		muzzle:   vec{X: 20, Z: 0.8},
		leftHand: vec{X: 9, Y: 0.4, Z: -0.8},
		parts: []gunPart{
			{vec{X: 2, Z: 0.6}, vec{X: 9, Y: 1.4, Z: 1.9}, gunColor},       // receiver
			{vec{X: 2, Z: 1.65}, vec{X: 8, Y: 0.8, Z: 0.3}, steelColor},    // rail
			{vec{X: 9.5, Z: 0.6}, vec{X: 6, Y: 1.6, Z: 1.7}, woodColor},    // hand guard
			{vec{X: 16, Z: 0.8}, vec{X: 7.5, Y: 0.6, Z: 0.6}, gunColor},    // barrel
			{vec{X: 17.5, Z: 1.7}, vec{X: 0.5, Y: 0.25, Z: 1.5}, gunColor}, // front sight
			{vec{X: 0, Z: 2}, vec{X: 0.5, Y: 0.9, Z: 0.5}, gunColor},       // rear sight
			{vec{X: 4, Z: -2.2}, vec{X: 2.2, Y: 1, Z: 4.4}, steelColor},    // magazine
			{vec{Z: -1.8}, vec{X: 1.5, Y: 1.1, Z: 3.2}, gunColor},          // grip
			{vec{X: -6, Z: 0.1}, vec{X: 7, Y: 1.3, Z: 2}, woodColor},       // stock
		},
	},
}

// watchedKit returns the kit of the player whom the camera looks from, or nil.
func watchedKit(s *scene) *tactical.Kit {
	player, _ := s.Controller(watched(s))
	return game.Get[tactical.Kit](s, player.Entity)
}

func heldWeapon(s *scene) tactical.Weapon {
	if kit := watchedKit(s); kit != nil && kit.Carried[tactical.Rifle] {
		return tactical.ByRifle
	}
	return tactical.ByPistol
}

func drawHeldGun(s *scene, f *render.Frame) {
	const ownShotUnits = 30 // no one else's eye can be this near
	body := watched(s)
	if _, shown := s.Pose(body); !shown {
		return
	}
	isOwn := func(tracer timed[tactical.Fired]) bool { return tracer.value.From.Dist(s.Eye(body)) < ownShotUnits }
	firing := slices.ContainsFunc(game.Local[effects](s).tracers, isOwn)
	drawGun(f, heldWeapon(s), tactical.Team(s, body), firing)
}

// drawGun draws in the camera's own axes, in front of the world, so that the gun never pokes into a wall.
func drawGun(f *render.Frame, weapon tactical.Weapon, team uint16, firing bool) {
	const fovDegrees, recoilUnits, recoilDegrees, flashUnits = 70, 0.8, 2, 3.5
	gun := gunModels[weapon]
	grip := gun.grip
	tilt := physics.Angles{Yaw: 3}
	if firing {
		grip.X -= recoilUnits
		tilt.Pitch = -recoilDegrees
	}

	f.ViewModel(fovDegrees, func() {
		f.Push(grip, tilt)
		for _, part := range gun.parts {
			f.Box(part.center, part.size, render.Style{Color: part.color, Bevel: 0.12, Gloss: 0.4})
		}
		drawArm(f, vec{X: -0.3, Y: -0.2, Z: -2}, vec{X: -10, Y: -3, Z: -6}, team)
		drawArm(f, gun.leftHand, vec{X: -7, Y: 7, Z: -9}, team)
		if firing {
			f.Billboard(render.SpriteStar, gun.muzzle, flashUnits, 20, tracerColor)
		}
		f.Pop()
	})
}

// drawArm gives the sleeve the team's colour, as a reminder of which side the player is on.
func drawArm(f *render.Frame, hand, elbow vec, team uint16) {
	_, color := teamLook(team)
	wrist := hand.AddScaled(elbow.Sub(hand).Normalize(), 2)
	f.Capsule(hand, wrist, 1.05, render.Style{Color: gloveColor})
	f.Cone(wrist, elbow, 1.15, 1.7, render.Style{Color: color.Mix(gunColor, 0.35)})
}

// muzzleOf is where a tracer starts. From the eye itself, its shooter would see only a dot.
func muzzleOf(eye, target vec) vec {
	offset := vec{X: 24, Y: -6, Z: -5}
	return eye.Add(physics.AnglesOf(target.Sub(eye)).Quat().Rotate(offset))
}
