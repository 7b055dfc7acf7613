package view

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

const (
	handFOV   = 70
	flashTime = 60 * time.Millisecond
)

var handRest = vec{X: 27, Y: -11, Z: -11}

// hand is the weapon in view. Bob, sway and recoil move it, and never the eye, which shots start from.
type hand struct {
	lowered, swayYaw, swayPitch, lift float64
	aim                               physics.Angles
	weapon                            arena.Weapon
	grip                              vec
}

func (v *stage) updateHand() {
	h := &v.hand
	a := v.actors[v.ID(v.subject)]
	if a == nil {
		return
	}
	if h.weapon == arena.NoWeapon {
		h.aim = v.camera.Angles
	} else if h.weapon != a.Weapon {
		h.lowered = 1
		v.play(sounds().change, 0.5, 0)
	}
	h.weapon = a.Weapon
	goal := 0.0
	if arsenal := game.Get[arena.Arsenal](v, v.subject); arsenal != nil && arsenal.Lowering || v.Zoom > 1 {
		goal = 1
	}
	v.ease(&h.lowered, goal, 14)
	aim := v.camera.Angles
	h.swayYaw = min(max(h.swayYaw+0.04*math.Remainder(h.aim.Yaw-aim.Yaw, 360), -1), 1)
	h.swayPitch = min(max(h.swayPitch+0.04*math.Remainder(h.aim.Pitch-aim.Pitch, 360), -1), 1)
	h.aim = aim
	v.ease(&h.swayYaw, 0, 12)
	v.ease(&h.swayPitch, 0, 12)
	v.ease(&h.lift, min(max(-a.pose.Velocity.Z/400, -1), 1), 10)
	h.grip = handRest.Add(vec{
		X: -looks[a.Weapon].kick * v.recoil(a),
		Y: h.swayYaw + 0.45*a.pace*math.Sin(a.stride),
		Z: 0.7*h.lift - h.swayPitch - 0.35*a.pace*math.Abs(math.Cos(a.stride)) - 12*h.lowered - 1.5*math.Sin(math.Pi*v.left(a.landed, 220*time.Millisecond)),
	})
}

func (v *stage) recoil(a *actor) float64 {
	left := v.left(a.fired, looks[a.Weapon].settle)
	return left * left
}

// inView returns the place in the world that lies behind a point of the hand's picture.
func (v *stage) inView(point vec) vec {
	widen := math.Tan(v.camera.FOV*math.Pi/360) / math.Tan(handFOV*math.Pi/360)
	forward, right, up := v.camera.Angles.Axes()
	return v.camera.Position.AddScaled(forward, point.X).AddScaled(right, -point.Y*widen).AddScaled(up, point.Z*widen)
}

func (v *stage) drawHand(f *render.Frame) {
	a := v.actors[v.ID(v.subject)]
	if a == nil || a.Dead || v.over || v.Preference("gun") == "hidden" {
		return
	}
	f.ViewModel(handFOV, func() {
		f.Push(v.hand.grip, physics.Angles{Pitch: 25*v.hand.lowered - 1.6*looks[a.Weapon].kick*v.recoil(a), Yaw: 2, Roll: 4 * v.hand.swayYaw})
		v.drawHeld(f, a)
		f.Capsule(vec{X: -1, Z: -4}, vec{X: -16, Y: -4, Z: -9}, 2.2, paint(a.color))
		f.Pop()
	})
}

// drawHeld draws an actor's weapon at its grip, with the flash of its last shot.
func (v *stage) drawHeld(f *render.Frame, a *actor) {
	look := &looks[a.Weapon]
	charge := 1.0
	if a.Weapon == arena.Railgun {
		charge -= v.left(a.fired, 1500*time.Millisecond)
	}
	drawGun(f, a.Weapon, a.spin, charge)
	flash := v.left(a.fired, flashTime)
	if a.Beaming {
		flash = 0.5
	}
	if flash > 0 && a.Weapon != arena.Gauntlet {
		at := vec{X: look.muzzle + 2}
		turn := float64(v.Time.Milliseconds() * 37 % 360)
		f.Billboard(render.SpriteStar, at, 4+(3+look.kick)*flash, turn, look.color.Mix(white, 0.3))
		f.Billboard(render.SpriteGlow, at, 7, 0, look.color.Fade(0.6*flash))
	}
}
