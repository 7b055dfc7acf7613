package physics

import "math"

const (
	// Each substep undoes jointShare of a joint's error beyond these, which are wider than a replicated pose's rounding.
	jointSlopUnits, jointSlopRadians = 0.03, 0.02 * radiansPerDegree
	jointShare                       = 0.2
	// No error is undone faster than these, so that a body which is put far from its joint does not shoot back.
	maxMendSpeed, maxMendSpin = 600, 20
)

// jointRows is a joint during a step: one constraint on its anchors, and up to four on its turn.
type jointRows struct {
	joint *Joint
	a, b  *solid
	// Each solid's anchor from its center, in its own axes and in the world's.
	ownArmA, ownArmB, armA, armB Vec3
	// mass turns a velocity between the anchors into the impulse that causes it.
	mass          tensor
	mend, impulse Vec3
	turns         [4]turnRow
}

// The turn rows. Two keep the axes together, or one of them limits the swing.
const (
	motorRow = iota
	twistRow
	firstSwingRow
	secondSwingRow
)

// turnRow holds a joint's turn about one axis. Its impulse comes with the push at the anchors that keeps those together,
// so the two constraints do not fight, however long the arm.
type turnRow struct {
	axis, push, twistA, twistB Vec3
	mass                       float64 // zero while the row is not in use
	speed, least, most         float64
	impulse                    float64
}

func (j *jointRows) set(joint *Joint, a, b *solid) {
	ownArm := func(d *solid, anchor Vec3) Vec3 { return anchor.Sub(d.axes.toLocal(d.center.Sub(d.origin))) }
	*j = jointRows{joint: joint, a: a, b: b, ownArmA: ownArm(a, joint.Anchor), ownArmB: ownArm(b, joint.OtherAnchor)}
}

// poseAt returns where a solid is, some seconds into the step. A body has been moved there already.
func (d *solid) poseAt(seconds float64) (center Vec3, rotation Quat) {
	if !d.working() {
		return d.center, d.rotation.Normalize()
	}
	turn := QuatAbout(d.spin.Scale(seconds * degreesPerRadian))
	return d.center.AddScaled(d.velocity, seconds), turn.Mul(d.rotation)
}

// aim readies the rows for a substep of some seconds, which starts when others have elapsed.
func (j *jointRows) aim(elapsed, seconds float64) {
	a, b := j.a, j.b
	centerA, rotationA := a.poseAt(elapsed)
	centerB, rotationB := b.poseAt(elapsed)
	j.armA, j.armB = rotationA.Rotate(j.ownArmA), rotationB.Rotate(j.ownArmB)

	give := func(impulse Vec3) Vec3 {
		turnA, turnB := a.inverseInertia.times(j.armA.Cross(impulse)), b.inverseInertia.times(j.armB.Cross(impulse))
		return turnA.Cross(j.armA).Add(turnB.Cross(j.armB)).AddScaled(impulse, a.inverseMass+b.inverseMass)
	}
	j.mass = tensor{give(unitAxes[0]), give(unitAxes[1]), give(unitAxes[2])}.inverse()

	apart := centerB.Add(j.armB).Sub(centerA.Add(j.armA))
	j.mend = Vec3{}
	if gap := apart.Len(); gap > jointSlopUnits {
		j.mend = apart.Scale(min((gap-jointSlopUnits)*jointShare/seconds, maxMendSpeed) / gap)
	}
	joint := j.joint
	if joint.Kind != JointBall || joint.MinDegrees < joint.MaxDegrees || joint.SwingDegrees > 0 || joint.MotorTorque > 0 {
		j.aimTurns(rotationA.Mul(joint.Frame.Normalize()), rotationB.Mul(joint.OtherFrame.Normalize()), seconds)
	}
}

func (j *jointRows) aimTurns(frameA, frameB Quat, seconds float64) {
	joint := j.joint
	axes := frameB.frame()
	axis := frameA.Rotate(unitAxes[0])
	turn := frameB.Inverse().Mul(frameA)
	twistDegrees := float64(2 * Atan2(float64(turn.X*math.Copysign(1, turn.W)), math.Abs(turn.W)))
	swing := axes.x.Cross(axis)

	if joint.Kind != JointBall {
		j.lock(firstSwingRow, axes.y, swing.Dot(axes.y), seconds)
		j.lock(secondSwingRow, axes.z, swing.Dot(axes.z), seconds)
	} else if sine := swing.Len(); joint.SwingDegrees > 0 && sine > onPlane {
		j.limit(firstSwingRow, swing.Scale(-1/sine), joint.SwingDegrees-Atan2(sine, axes.x.Dot(axis)), seconds)
	} else {
		j.turns[firstSwingRow] = turnRow{}
	}

	between := axes.x.Add(axis).Normalize()
	if joint.Kind == JointFixed {
		j.lock(twistRow, axes.x, float64(twistDegrees*radiansPerDegree), seconds)
		return
	} else if between.IsZero() {
		j.turns[twistRow], j.turns[motorRow] = turnRow{}, turnRow{}
		return
	}
	if joint.MinDegrees < joint.MaxDegrees {
		room := float64((joint.MaxDegrees - joint.MinDegrees) * 0.5)
		offMiddle := math.Remainder(twistDegrees-joint.MinDegrees-room, 360)
		j.limit(twistRow, between.Scale(-math.Copysign(1, offMiddle)), room-math.Abs(offMiddle), seconds)
	}
	if joint.MotorTorque > 0 {
		most := float64(joint.MotorTorque * seconds)
		j.setTurn(motorRow, between, float64(joint.MotorSpeed*radiansPerDegree), -most, most)
	}
}

// lock makes a row undo a turn about an axis, and allow no more.
func (j *jointRows) lock(row int, axis Vec3, radians, seconds float64) {
	beyond := radians - clampTo(radians, jointSlopRadians)
	j.setTurn(row, axis, clampTo(-beyond*jointShare/seconds, maxMendSpin), -infinity, infinity)
}

// limit makes a row allow only some degrees more of a turn against an axis.
func (j *jointRows) limit(row int, axis Vec3, leftDegrees, seconds float64) {
	left := float64(leftDegrees * radiansPerDegree)
	speed := -left / seconds
	if left < 0 {
		speed = min(max(-left-jointSlopRadians, 0)*jointShare/seconds, maxMendSpin)
	}
	if axis.Dot(j.turns[row].axis) < 0 { // the other limit has become the nearer
		j.turns[row].impulse = 0
	}
	j.setTurn(row, axis, speed, 0, infinity)
}

func (j *jointRows) setTurn(row int, axis Vec3, speed, least, most float64) {
	a, b := j.a, j.b
	r := &j.turns[row]
	parting := a.inverseInertia.times(axis).Cross(j.armA).Add(b.inverseInertia.times(axis).Cross(j.armB))
	r.axis = axis
	r.push = j.mass.times(parting).Scale(-1)
	r.twistA = a.inverseInertia.times(axis.Add(j.armA.Cross(r.push)))
	r.twistB = b.inverseInertia.times(axis.Add(j.armB.Cross(r.push)))
	r.mass = 1 / axis.Dot(r.twistA.Add(r.twistB))
	r.speed, r.least, r.most = speed, least, most
}

func (j *jointRows) pushAnchors(impulse Vec3) {
	a, b := j.a, j.b
	a.velocity, b.velocity = a.velocity.AddScaled(impulse, a.inverseMass), b.velocity.AddScaled(impulse, -b.inverseMass)
	a.spin = a.spin.Add(a.inverseInertia.times(j.armA.Cross(impulse)))
	b.spin = b.spin.Sub(b.inverseInertia.times(j.armB.Cross(impulse)))
}

func (j *jointRows) pushTurn(r *turnRow, impulse float64) {
	pushApart(j.a, j.b, r.push, r.twistA, r.twistB, impulse)
}

// repeat gives a share of the impulses that it holds once more.
func (j *jointRows) repeat(share float64) {
	j.pushAnchors(j.impulse.Scale(share))
	for i := range j.turns {
		if r := &j.turns[i]; r.mass != 0 {
			j.pushTurn(r, float64(r.impulse*share))
		}
	}
}

// solve corrects each impulse once, and returns the square of the change of speed that it made.
func (j *jointRows) solve() (change float64) {
	a, b := j.a, j.b
	missing := j.mend.Sub(a.velocity.Add(a.spin.Cross(j.armA))).Add(b.velocity.Add(b.spin.Cross(j.armB)))
	impulse := j.mass.times(missing)
	j.impulse = j.impulse.Add(impulse)
	j.pushAnchors(impulse)
	change = missing.Dot(missing)

	for i := range j.turns {
		r := &j.turns[i]
		if r.mass == 0 {
			continue
		}
		wanted := r.impulse + float64((r.speed-a.spin.Sub(b.spin).Dot(r.axis))*r.mass)
		more := within(wanted, r.least, r.most) - r.impulse
		r.impulse += more
		j.pushTurn(r, more)
		atRim := float64(more / r.mass * (a.reach + 1))
		change += float64(atRim * atRim)
	}
	return change
}

func within(value, least, most float64) float64 {
	if value < least {
		return least
	} else if value > most {
		return most
	}
	return value
}

// givesWay breaks the joint if a substep's impulse was too much for it, and takes back what it could not have borne.
func (j *jointRows) givesWay(seconds float64) bool {
	most := float64(j.joint.BreakForce * seconds)
	if most == 0 {
		return false
	}
	borne := j.impulse
	for i := range j.turns {
		borne = borne.AddScaled(j.turns[i].push, j.turns[i].impulse)
	}
	if borne.Len() <= most {
		return false
	}
	j.repeat(most/borne.Len() - 1)
	j.joint.Broken = true
	return true
}
