package physics

// A pile of over stickyContacts whose impulses do not settle is left trembling, and would never sleep. So it is sticky.
const (
	stickyContacts = 48
	// A body in it that is slower than stickSpeed stays just where it was. One slower than slowSpeed gets a drag.
	stickSpeed, slowSpeed, stickyDrag = 6, 40, 20
	// stickyRestSpeed stands in for restSpeed.
	stickyRestSpeed = 15
)

func (d *solid) stick(seconds float64) {
	switch {
	case d.joints > 0 || d.body.Vehicle != nil:
	case d.surfaceSpeed(seconds) < stickSpeed:
		d.center, d.rotation = d.start, d.body.Rotation.Normalize()
		d.velocity, d.spin = Vec3{}, Vec3{}
	case d.velocity.Len() < slowSpeed:
		d.drag(stickyDrag, seconds)
	}
}
