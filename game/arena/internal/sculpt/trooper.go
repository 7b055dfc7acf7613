package main

import (
	"github.com/hindsight/hindsight/physics"
)

// sculptTrooper lays plates over a suit that bends with the joints. Each hit shape stands beside what it covers.
func sculptTrooper() *figure {
	f := &figure{}
	f.helmet()
	f.torso()
	for _, s := range sides {
		f.arm(s)
		f.leg(s)
	}
	return f
}

func (f *figure) helmet() {
	f.block(shell, head, block{centre: xyz(0.5, 0, 27.6), half: xyz(5.1, 4.6, 4.4), round: 3.1, taper: physics.Vec2{X: -0.04, Y: -0.04}})
	f.block(visor, head, block{centre: xyz(3.2, 0, 27.5), half: xyz(2.8, 4.15, 1.9), round: 1.5, taper: physics.Vec2{Y: 0.08}})
	f.block(lamp, head, block{centre: xyz(4.7, 0, 27.7), half: xyz(1.45, 3.2, 0.5), round: 0.45})
	f.block(armour, head, block{centre: xyz(0.2, 0, 30.8), half: xyz(4.7, 1.3, 1.7), round: 1.25, taper: physics.Vec2{X: -0.16}})
	f.block(suit, head, block{centre: xyz(3.9, 0, 24.3), half: xyz(1.9, 2.1, 1.3), round: 0.8, taper: physics.Vec2{Y: 0.2}})
	f.pod(armour, head, xyz(-0.3, -4.6, 27), xyz(-0.3, 4.6, 27), 2.2, 2.2, 0.25)
	f.hitCapsule("head", head, xyz(0.1, 0, 27.4), xyz(1, 0, 27.4), 5.05)
}

func (f *figure) torso() {
	f.tube(suit, 1.3,
		ring{xyz(0, 0, 3), 4.6, bond{hips, 0}}, ring{xyz(0, 0, 6.5), 4.7, bond{spine, 0.8}}, ring{xyz(0, 0, 9), 4.6, bond{spine, 0.1}},
		ring{xyz(0, 0, 11.5), 5, bond{chest, 0.6}}, ring{xyz(0, 0, 14.5), 5.2, bond{chest, 0}})
	f.tube(suit, 1,
		ring{xyz(0, 0, 20.5), 4.2, bond{chest, 0}}, ring{xyz(0.2, 0, 22.8), 2.9, bond{head, 0.6}}, ring{xyz(0.3, 0, 25), 2.9, bond{head, 0}})
	f.hitCapsule("neck", chest, xyz(0.2, 0, 22), xyz(0.2, 0, 22.5), 3.1)
	for i := range 2 {
		f.block(shell, spine, block{centre: xyz(3.5, 0, 8.3+1.9*float64(i)), half: xyz(1.5, 2.8+0.6*float64(i), 0.8), round: 0.6})
	}
	f.hitCapsule("belly", spine, xyz(0, -1.5, 9.3), xyz(0, 1.5, 9.3), 4.8)

	f.block(armour, chest, block{centre: xyz(0.4, 0, 16.6), half: xyz(5.7, 7.7, 5.3), round: 2.4, taper: physics.Vec2{X: 0.08, Y: 0.13}})
	f.block(shell, chest, block{centre: xyz(4.7, 0, 17.8), half: xyz(2.1, 4.6, 3), round: 1.2, taper: physics.Vec2{X: 0.1, Y: 0.25}})
	f.pod(suit, chest, xyz(6, 0, 18), xyz(6.9, 0, 18), 1.9, 1.9, 0.1)
	f.pod(lamp, chest, xyz(6, 0, 18), xyz(7.1, 0, 18), 1.2, 1.2, 0.2)
	f.hitBox("chest", chest, xyz(0.6, 0, 16.7), xyz(5.5, 7.4, 5.1))

	f.block(suit, chest, block{centre: xyz(-6.8, 0, 16.6), half: xyz(2.4, 5.2, 5), round: 1.2})
	for _, s := range sides {
		f.pod(shell, chest, xyz(-7.8, 3.3*s.sign, 13), xyz(-7.8, 3.3*s.sign, 20.3), 2.1, 2.1, 0.6)
		f.pod(lamp, chest, xyz(-7.8, 3.3*s.sign, 14), xyz(-7.8, 3.3*s.sign, 14.8), 2.2, 2.2, 0.05)
	}
	f.block(armour, chest, block{centre: xyz(-8.8, 0, 17.5), half: xyz(0.9, 1, 3.2), round: 0.5})
	f.hitBox("pack", chest, xyz(-7, 0, 16.6), xyz(2.7, 5.2, 4.9))

	f.block(suit, hips, block{centre: xyz(0, 0, 3.2), half: xyz(4.6, 6.4, 3.4), round: 2, taper: physics.Vec2{Y: 0.12}})
	f.block(shell, hips, block{centre: xyz(0, 0, 5.9), half: xyz(5.2, 7, 1.1), round: 1})
	f.block(armour, hips, block{centre: xyz(4, 0, 3.4), half: xyz(1.5, 1.9, 3.4), round: 0.9, taper: physics.Vec2{Y: 0.3}})
	f.block(armour, hips, block{centre: xyz(-4.2, 0, 3.6), half: xyz(1.3, 3.8, 2.2), round: 0.9, taper: physics.Vec2{Y: 0.15}})
	f.hitBox("pelvis", hips, xyz(0, 0, 3.6), xyz(4.9, 6.4, 3.3))
}

// sleeve is the suit over an arm or a leg, in one piece that bends at the elbow or the knee.
func (f *figure) sleeve(first joint, radius float64) {
	top, middle, end := rest(first), rest(first+1), rest(first+2)
	f.tube(suit, 1,
		ring{top.Lerp(middle, -0.15), 0, bond{first, 0.5}},
		ring{top, radius, bond{first, 0.3}},
		ring{top.Lerp(middle, 0.35), radius, bond{first, 0}},
		ring{top.Lerp(middle, 0.75), 0.9 * radius, bond{first + 1, 0.95}},
		ring{middle, 0.9 * radius, bond{first + 1, 0.5}},
		ring{middle.Lerp(end, 0.25), 0.85 * radius, bond{first + 1, 0.05}},
		ring{middle.Lerp(end, 0.85), 0.7 * radius, bond{first + 1, 0}},
		ring{middle.Lerp(end, 1.08), 0.65 * radius, bond{first + 2, 0.3}})
}

func (f *figure) arm(s side) {
	upper := s.arm
	fore := s.arm + 1
	hand := s.arm + 2
	shoulder, elbow, wrist := rest(upper), rest(fore), rest(hand)
	f.sleeve(upper, 2.8)
	pad := shoulder.Add(xyz(0, 0.5*s.sign, -0.1))
	f.block(shell, upper, block{centre: pad, half: xyz(4, 3.6, 3.7), round: 2.6, taper: physics.Vec2{X: -0.08, Y: -0.08}})
	f.block(armour, upper, block{centre: pad.Add(xyz(0, 0.2*s.sign, -2.7)), half: xyz(3.9, 3.5, 1.1), round: 1})
	f.hitCapsule("shoulder"+s.suffix, upper, pad, pad.Add(xyz(0, 0, -0.3)), 4.15)
	f.hitCapsule("arm"+s.suffix, upper, shoulder.Lerp(elbow, 0.4), elbow, 2.75)

	f.pod(suit, fore, elbow.Add(xyz(0, -0.2, 0)), elbow.Add(xyz(0, 0.2, 0)), 2.7, 2.7, 0.9)
	f.pod(armour, fore, elbow.Lerp(wrist, 0.3), elbow.Lerp(wrist, 0.8), 3.1, 2.6, 0.4)
	f.pod(shell, fore, elbow.Lerp(wrist, 0.78), elbow.Lerp(wrist, 0.9), 2.75, 2.6, 0.2)
	f.hitCapsule("forearm"+s.suffix, fore, elbow.Lerp(wrist, 0.3), elbow.Lerp(wrist, 0.72), 3)

	fist := wrist.Add(xyz(1.9, 0, 0))
	f.block(suit, hand, block{centre: fist, half: xyz(2.3, 1.9, 2), round: 1.2})
	f.block(shell, hand, block{centre: fist.Add(xyz(0, 1.5*s.sign, 0)), half: xyz(1.6, 0.7, 1.5), round: 0.6})
	f.hitCapsule("hand"+s.suffix, hand, fist.Add(xyz(-0.5, 0, 0)), fist, 2.35)
}

func (f *figure) leg(s side) {
	thigh := s.thigh
	shin := s.thigh + 1
	foot := s.thigh + 2
	hip, knee, ankle := rest(thigh), rest(shin), rest(foot)
	f.sleeve(thigh, 3.7)
	f.pod(armour, thigh, hip.Lerp(knee, 0.2), hip.Lerp(knee, 0.66), 4.3, 3.85, 0.45)
	plate := hip.Lerp(knee, 0.36).Add(xyz(0, 3.5*s.sign, 0))
	f.block(shell, thigh, block{centre: plate, half: xyz(2, 1, 2.8), round: 0.8, turn: turn(-10, 0, 0)})
	f.hitCapsule("thigh"+s.suffix, thigh, hip.Lerp(knee, 0.15), hip.Lerp(knee, 0.7), 4.1)

	f.pod(suit, shin, knee.Add(xyz(0, -0.3, 0)), knee.Add(xyz(0, 0.3, 0)), 3.3, 3.3, 0.85)
	f.block(armour, shin, block{centre: knee.Add(xyz(2, 0, -0.3)), half: xyz(1.9, 2.6, 2.7), round: 1.5, taper: physics.Vec2{Y: 0.15}})
	f.pod(shell, shin, knee.Lerp(ankle, 0.32), knee.Lerp(ankle, 0.86), 3.9, 3.3, 0.4)
	f.block(lamp, shin, block{centre: knee.Lerp(ankle, 0.55).Add(xyz(-3.45, 0, 0)), half: xyz(0.35, 0.5, 1.9), turn: turn(4, 0, 0)})
	f.hitCapsule("shin"+s.suffix, shin, knee.Add(xyz(0.3, 0, 0)), knee.Lerp(ankle, 0.8), 3.65)

	sole := xyz(2, ankle.Y, floorZ)
	f.block(armour, foot, block{
		centre: sole.Add(xyz(0, 0, 2.5)), half: xyz(5.4, 3.1, 1.9), round: 1.5, taper: physics.Vec2{X: -0.08, Y: -0.08},
	})
	f.block(suit, foot, block{centre: sole.Add(xyz(0, 0, 0.7)), half: xyz(5.8, 3.3, 0.7), round: 0.6})
	f.hitBox("foot"+s.suffix, foot, sole.Add(xyz(0, 0, 2.1)), xyz(5.4, 3.05, 2.1))
}
