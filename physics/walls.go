package physics

// Contacts are found before a step, from the velocities of then. A body that is struck within the step can outrun them,
// and one that is pressed hard can overcome them. So the ball at the core of each part is swept along its way at the end.

// coreShares are that ball's sizes, beside the largest that a part holds. The first that starts in the clear is swept.
var coreShares = [...]float64{0.7, 0.4, 0.2, 0.01}

// keepOutOfWalls takes a body back to where the first of its cores met something that it had no right to pass.
func (s *Solver) keepOutOfWalls(d *solid) {
	free := 1.0
	offCenter := false
	for i := range d.parts {
		free = min(free, s.sweepCore(d, &d.parts[i]))
		offCenter = offCenter || d.parts[i].middle() != d.start
	}
	if free == 1 {
		return
	}
	d.center = d.start.Lerp(d.center, free)
	if offCenter {
		d.rotation = d.body.Rotation.Normalize().Slerp(d.rotation, free)
	}
}

// sweepCore returns the share of its way that a part is free to go.
func (s *Solver) sweepCore(d *solid, part *convex) (free float64) {
	thickness := part.thickness()
	from := part.middle()
	to := d.center
	if from != d.start {
		to = to.Add(d.rotation.Rotate(d.axes.toLocal(from.Sub(d.start))))
	}
	distance := to.Dist(from)
	if distance < thickness/4 && d.sunk < thickness/4 {
		return 1
	}

	free = 1
	if distance > d.plannedUnits+float64(thickness/4) {
		free = s.sweepSolids(d, convex{center: from, radius: float64(thickness * coreShares[0])}, to)
	}
	for _, share := range coreShares {
		if hit := s.ground.brushes.TraceSphere(from, to, float64(thickness*share), LayerSolid); !hit.StartSolid {
			return min(free, hit.Fraction)
		}
	}
	return free
}

// sweepSolids is sweepCore for the obstacles, and the bodies that have not moved with it.
func (s *Solver) sweepSolids(d *solid, ball convex, to Vec3) (free float64) {
	from := ball.center
	way := Box{from.lower(to), from.upper(to)}.Grow(ball.radius)
	free = 1
	for i := range s.pairs.sweep {
		other := s.pairs.sweep[i].solid
		alsoMoved := other.inIsland && (other == d || other.center.Dist(other.start) > ball.radius)
		if alsoMoved || other.rides(d) || !overlap(&other.bounds, &way) || s.joined(d, other) {
			continue
		}
		travel := to.Sub(from)
		if other.obstacle != nil {
			travel = travel.AddScaled(other.velocity, -s.seconds)
		}
		near := s.partsNear(other, &way)
		for j := range near {
			ball.center = from
			if plane, moved, met := firstTouch(&ball, &near[j], travel, 0); met && plane.gap <= 0 && !moved.IsZero() {
				free = min(free, moved.Len()/travel.Len())
			}
		}
	}
	return free
}
