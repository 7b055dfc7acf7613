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
	handFOV   = 70 // degrees
	flashTime = 60 * time.Millisecond
	// The weapon lags a turn by swayUnitsPerDegree, and dips for landingDipTime after a fall.
	swayUnitsPerDegree = 0.04
	landingDipTime     = 220 * time.Millisecond
	// The railgun's coils light up again over railChargeTime.
	railChargeTime = 1500 * time.Millisecond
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

	// The weapon sinks out of view for a change, and while zoomed.
	arsenal := game.Get[arena.Arsenal](v, v.subject)
	changing := arsenal != nil && arsenal.Lowering
	lowered := 0.0
	if changing || v.Zoom > 1 {
		lowered = 1
	}
	v.ease(&h.lowered, lowered, 14)

	v.swayHand()
	v.ease(&h.lift, clampUnit(-a.pose.Velocity.Z/400), 10) // it lags a jump or a fall

	bobSideways := 0.45 * a.pace * math.Sin(a.stride)
	bobDown := 0.35 * a.pace * math.Abs(math.Cos(a.stride))
	landingDip := 1.5 * math.Sin(math.Pi*v.left(a.landed, landingDipTime))
	h.grip = handRest.Add(vec{
		X: -looks[a.Weapon].kick * v.recoil(a),
		Y: h.swayYaw + bobSideways,
		Z: 0.7*h.lift - h.swayPitch - bobDown - 12*h.lowered - landingDip,
	})
}

// swayHand leaves the weapon behind as the view turns, and eases it back.
func (v *stage) swayHand() {
	h := &v.hand
	aim := v.camera.Angles
	h.swayYaw = clampUnit(h.swayYaw + swayUnitsPerDegree*math.Remainder(h.aim.Yaw-aim.Yaw, 360))
	h.swayPitch = clampUnit(h.swayPitch + swayUnitsPerDegree*math.Remainder(h.aim.Pitch-aim.Pitch, 360))
	h.aim = aim

	v.ease(&h.swayYaw, 0, 12)
	v.ease(&h.swayPitch, 0, 12)
}

func clampUnit(x float64) float64 { return min(max(x, -1), 1) }

func (v *stage) recoil(a *actor) float64 {
	left := v.left(a.fired, looks[a.Weapon].settle)
	return left * left
}

// inView returns the place in the world that appears on screen where a point of the held weapon does. The two differ
// because the weapon is drawn with a field of view of its own.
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

	pitch := 25*v.hand.lowered - 1.6*looks[a.Weapon].kick*v.recoil(a)
	f.ViewModel(handFOV, func() {
		f.Push(v.hand.grip, physics.Angles{Pitch: pitch, Yaw: 2, Roll: 4 * v.hand.swayYaw})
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
		charge -= v.left(a.fired, railChargeTime)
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
