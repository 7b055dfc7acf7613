package main

import (
	"math"

	"github.com/hindsight/hindsight/physics"
)

const (
	floorZ = -24
	ankleZ = floorZ + 3.5
)

type joint int

// The joints, each after its parent. Those of an arm or a leg are in a row.
const (
	hips joint = iota
	spine
	chest
	head
	leftArm
	leftForearm
	leftHand
	rightArm
	rightForearm
	rightHand
	leftThigh
	leftShin
	leftFoot
	rightThigh
	rightShin
	rightFoot
	grip
	jointCount
)

var skeleton = [jointCount]struct {
	name   string
	parent joint
	at     vec
}{
	hips:         {"hips", -1, xyz(0, 0, 4.5)},
	spine:        {"spine", hips, xyz(0, 0, 8)},
	chest:        {"chest", spine, xyz(0, 0, 12)},
	head:         {"head", chest, xyz(0.3, 0, 23)},
	leftArm:      {"arm.L", chest, xyz(0, 10.5, 18.5)},
	leftForearm:  {"forearm.L", leftArm, xyz(0, 10.5, 9)},
	leftHand:     {"hand.L", leftForearm, xyz(9.5, 10.5, 9)},
	rightArm:     {"arm.R", chest, xyz(0, -10.5, 18.5)},
	rightForearm: {"forearm.R", rightArm, xyz(0, -10.5, 9)},
	rightHand:    {"hand.R", rightForearm, xyz(9.5, -10.5, 9)},
	leftThigh:    {"thigh.L", hips, xyz(0, 4.8, 3)},
	leftShin:     {"shin.L", leftThigh, xyz(2, 4.8, -8.5)},
	leftFoot:     {"foot.L", leftShin, xyz(0, 4.8, ankleZ)},
	rightThigh:   {"thigh.R", hips, xyz(0, -4.8, 3)},
	rightShin:    {"shin.R", rightThigh, xyz(2, -4.8, -8.5)},
	rightFoot:    {"foot.R", rightShin, xyz(0, -4.8, ankleZ)},
	grip:         {"grip", rightHand, xyz(12, -10.5, 12.3)},
}

func rest(j joint) vec { return skeleton[j].at }

// side is the left or the right. sign is that of its Y.
type side struct {
	suffix     string
	sign       float64
	arm, thigh joint
}

var sides = [2]side{{".L", 1, leftArm, leftThigh}, {".R", -1, rightArm, rightThigh}}

// pose has where the hips are, and how each joint is turned from rest, both relative to the walker.
type pose struct {
	hips  vec
	turns [jointCount]physics.Quat
}

func (p *pose) at(j joint) vec {
	if j == hips {
		return p.hips
	}
	parent := skeleton[j].parent
	return p.at(parent).Add(p.turns[parent].Rotate(rest(j).Sub(rest(parent))))
}

// local returns a joint's turn relative to its parent.
func (p *pose) local(j joint) physics.Quat {
	if j == hips {
		return p.turns[j].Normalize()
	}
	return p.turns[skeleton[j].parent].Inverse().Mul(p.turns[j])
}

// reach bends an arm or a leg so that its end is at a goal, and its middle points one way.
func (p *pose) reach(first joint, goal, bendTowards vec) {
	restUpper := rest(first + 1).Sub(rest(first))
	restLower := rest(first + 2).Sub(rest(first + 1))
	upper := restUpper.Len()
	lower := restLower.Len()
	from := p.at(first)
	line := goal.Sub(from).Normalize()
	span := min(goal.Dist(from), 0.995*(upper+lower))
	along := (upper*upper - lower*lower + span*span) / (2 * span)
	aside := bendTowards.AddScaled(line, -bendTowards.Dot(line)).Normalize()
	middle := line.Scale(along).AddScaled(aside, math.Sqrt(max(upper*upper-along*along, 0)))
	restHinge := restUpper.Cross(restLower)
	hinge := aside.Cross(line)
	p.turns[first] = facing(middle, hinge).Mul(facing(restUpper, restHinge).Inverse())
	p.turns[first+1] = facing(line.Scale(span).Sub(middle), hinge).Mul(facing(restLower, restHinge).Inverse())
}

// facing returns the turn that takes X to one direction and Y to another.
func facing(forward, left vec) physics.Quat {
	angles := physics.AnglesOf(forward)
	_, right, up := angles.Axes()
	angles.Roll = physics.Atan2(left.Dot(up), -left.Dot(right))
	return angles.Quat()
}

func turn(pitch, yaw, roll float64) physics.Quat {
	return physics.Angles{Pitch: pitch, Yaw: yaw, Roll: roll}.Quat()
}
