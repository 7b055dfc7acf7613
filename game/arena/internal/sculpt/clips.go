package main

import (
	"math"

	"github.com/hindsight/hindsight/physics"
)

// clip gives a pose for each share of its length.
type clip struct {
	name    string
	seconds float64
	keys    int
	pose    func(t float64) pose
}

// clips is in the order that demos store: add new ones at the end.
func clips() []clip {
	list := []clip{
		{"idle", 3, 12, func(t float64) pose { return standing.still(t) }},
		{"squat", 3, 12, func(t float64) pose { return crouching.still(t) }},
		{"jump", 0.7, 14, jump},
		{"fire", 0.1, 4, func(t float64) pose { return recoil(0.14 + 0.1*physics.Sin(360*t)) }},
		{"kick", 0.5, 20, func(t float64) pose { return recoil(ease(t, 0, 0.15) * (1 - ease(t, 0.15, 0.8))) }},
		{"die", 1, 24, die},
	}
	for _, g := range []gait{standing, crouching} {
		for i, name := range []string{"forward", "left", "back", "right"} {
			heading := physics.Angles{Yaw: 90 * float64(i)}.Forward()
			list = append(list, clip{g.name + " " + name, g.seconds, 20, func(t float64) pose { return g.step(heading, t) }})
		}
	}
	return list
}

// ease rises smoothly from 0 to 1 between two times.
func ease(t, from, to float64) float64 {
	t = min(max((t-from)/(to-from), 0), 1)
	return t * t * (3 - 2*t)
}

// posture is what a pose is worked out from.
type posture struct {
	hips                vec
	hipsTurn, chestTurn physics.Quat
	feet                [2]vec
	toesDown, toesOut   [2]float64 // degrees
	gunShift            vec
	gunPitch, headPitch float64
}

// solve keeps the spine unturned, so that a clip of the upper body points the gun alike over any of the legs'.
func (s posture) solve() (p pose) {
	p.hips = s.hips
	p.turns[hips] = s.hipsTurn
	p.turns[chest] = s.chestTurn
	p.turns[head] = turn(s.headPitch, 0, 0)

	gun := turn(s.gunPitch, 0, 0)
	held := p.at(rightArm).Lerp(p.at(leftArm), 0.5).Add(xyz(12, -3.5, -4.5)).Add(s.gunShift)
	wrists := [2]vec{xyz(1.5, 3.4, -3.4), rest(rightHand).Sub(rest(grip))}
	for i, side := range sides {
		p.reach(side.arm, held.Add(gun.Rotate(wrists[i])), xyz(-0.3, 0.8*side.sign, -1))
		p.turns[side.thigh+2] = turn(s.toesDown[i], s.toesOut[i], 0)
		p.reach(side.thigh, s.feet[i], turn(0, s.toesOut[i], 0).Rotate(xyz(1, 0, 0.25)))
	}
	p.turns[leftHand] = gun.Mul(turn(-10, -45, 0))
	p.turns[rightHand] = gun
	p.turns[grip] = gun
	return p
}

// gait is a way of standing and stepping.
type gait struct {
	name    string
	seconds float64 // for two steps
	// The hips are at a height, and lean by some degrees. In motion they sink and bob.
	hipsZ, lean, sink, bob float64
	// A foot is planted for a share of the time, goes half a stride either way, and is lifted between.
	planted, halfStride, lift float64
	footY                     float64
}

var (
	standing = gait{
		name: "run", seconds: 0.6, hipsZ: 3.9, lean: 2, sink: 1.6, bob: 0.9,
		planted: 0.3, halfStride: 12.5, lift: 10, footY: 6.2,
	}
	crouching = gait{
		name: "creep", seconds: 0.55, hipsZ: -10.3, lean: 22, bob: 0.3,
		planted: 0.5, halfStride: 7, lift: 2.5, footY: 7.2,
	}
)

func (g gait) stance(t float64) posture {
	breath := physics.Sin(360 * t)
	return posture{
		hips:      xyz(-g.lean/5, 0.4*physics.Cos(360*t), g.hipsZ+0.25*breath),
		hipsTurn:  turn(g.lean, -10, 0),
		chestTurn: turn(g.lean*0.8+breath, 0, 0),
		feet:      [2]vec{xyz(3.5, g.footY, ankleZ), xyz(-4, -g.footY, ankleZ)},
		toesOut:   [2]float64{8, -24},
		gunShift:  xyz(0, 0, 0.2*breath),
	}
}

func (g gait) still(t float64) pose { return g.stance(t).solve() }

// step starts as the left foot lands, whatever the heading, so that any two mix.
func (g gait) step(heading vec, t float64) pose {
	sway := physics.Cos(360 * t)
	yaw := 32 * heading.Y
	s := posture{
		hips:      xyz(-g.lean/5, 0, g.hipsZ-g.sink-g.bob*physics.Cos(720*(t-g.planted/2))).AddScaled(heading, 1),
		hipsTurn:  turn(g.lean+9*heading.X, yaw-9*sway*heading.X, 0),
		chestTurn: turn(g.lean*0.8+2+8*heading.X, 3*sway, -4*heading.Y),
		gunShift:  xyz(0, 0.5*sway, 0.4*physics.Sin(720*t)),
	}
	for i, side := range sides {
		phase := math.Mod(t+0.5*float64(i), 1)
		ahead := 1 - 2*phase/g.planted
		lifted := 0.0
		if swing := (phase - g.planted) / (1 - g.planted); swing > 0 {
			// It follows through behind, and reaches out in front before it lands.
			ahead = -physics.Cos(180*swing) - 0.45*physics.Sin(360*swing)
			lifted = physics.Sin(180*swing) * (1.15 - 0.6*swing)
		}
		under := xyz(-1, side.sign*(g.footY-1), ankleZ).RotateZ(1.5 * yaw)
		s.toesDown[i] = g.lift * lifted * (2.5 - 3.5*ahead*heading.X)
		s.toesOut[i] = yaw + 4*side.sign
		s.feet[i] = under.AddScaled(heading, g.halfStride*ahead*(1-0.25*math.Abs(heading.Y))).Add(xyz(0, 0, g.lift*lifted))
	}
	return s.solve()
}

// jump pushes off, tucks the legs, and lets them down to land.
func jump(t float64) pose {
	tuck := ease(t, 0, 0.35) - 0.55*ease(t, 0.5, 1)
	return posture{
		hips: xyz(0, 0, 4.2), hipsTurn: turn(4, -8, 0), chestTurn: turn(8*tuck-2, 0, 0), gunShift: xyz(0, 0, 1-1.5*tuck),
		feet:     [2]vec{xyz(1+6*tuck, 6, ankleZ+10*tuck), xyz(-3-7*tuck, -6, ankleZ+7*tuck)},
		toesDown: [2]float64{30 - 15*tuck, 30 + 25*tuck}, toesOut: [2]float64{8, -12},
	}.solve()
}

func recoil(strength float64) pose {
	s := standing.stance(0)
	s.chestTurn = turn(3-11*strength, 0, 0)
	s.headPitch = 3 - 5*strength
	s.gunShift = xyz(-2.5*strength, 0, 1+strength)
	s.gunPitch = -11 * strength
	return s.solve()
}

// die buckles at the knees, falls on its back, and throws out its arms.
func die(t float64) pose {
	s := standing.stance(0)
	buckled := ease(t, 0, 0.5)
	fallen := math.Pow(min(t/0.7, 1), 2)
	bounce := physics.Sin(180 * ease(t, 0.7, 1))
	s.hips = s.hips.Lerp(xyz(-7, 0, floorZ+5), 0.35*buckled+0.65*fallen).Add(xyz(0, 0, 1.2*bounce))
	s.hipsTurn = turn(-78*fallen, 0, 0)
	for i, sprawled := range [2]vec{xyz(8, 8, ankleZ), xyz(15.5, -9, ankleZ+0.5)} {
		s.feet[i] = s.feet[i].Lerp(sprawled, ease(t, 0.35, 0.85))
	}
	s.toesDown[1] = -60 * ease(t, 0.35, 0.85)

	p := s.solve()
	p.turns[spine] = turn(-12*buckled-58*fallen+5*bounce, 0, 0)
	p.turns[chest] = turn(-20*buckled-58*fallen+8*bounce, 0, 0)
	p.turns[head] = turn(-30*buckled-66*fallen+14*bounce, 0, 0).Mul(turn(0, 35*ease(t, 0.6, 1), 0))

	alive := standing.still(0)
	flung := ease(t, 0.05, 0.6)
	for i, side := range sides {
		holding := p.at(side.arm).Add(p.turns[chest].Rotate(alive.at(side.arm + 2).Sub(alive.at(side.arm))))
		out := p.at(side.arm).Add(xyz(9-17*float64(i), 14*side.sign, 8-12*ease(t, 0.55, 0.9)))
		p.reach(side.arm, holding.Lerp(out, flung), xyz(-0.3+2*flung*(float64(i)-0.7), 0.8*side.sign, flung-1))
		p.turns[side.arm+2] = p.turns[chest].Mul(alive.turns[side.arm+2]).Slerp(p.turns[side.arm+1], flung)
	}
	p.turns[grip] = p.turns[rightHand]
	return p
}
