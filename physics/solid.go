package physics

// solid is a body, an obstacle or the level during a step.
type solid struct {
	// spin is in radians a second, about the center.
	velocity, spin Vec3
	inverseMass    float64
	inverseInertia tensor
	center         Vec3 // of mass
	rotation       Quat
	body           *Body
	obstacle       *Obstacle

	// These are as the step starts. brushes, if not nil, stands in for parts.
	origin  Vec3
	axes    frame
	parts   []convex
	brushes *World

	bounds Box     // of all that it can reach in the step
	reach  float64 // from its center to its furthest point
	swing  float64 // how far its turning can move its surface in the step

	index                int32
	firstPair, firstLink int32
	joints               int32
	// neighbours counts the solids that it is paired with, and overlaps the bodies that it is deep inside.
	neighbours, overlaps int32
	state                solidState
	progress
}

type solidState uint8

const (
	dormant solidState = iota // asleep, or an obstacle that stands still
	astir
	finished // all its contacts are known
	refused
)

// place gives a solid its parts, and returns their bounds.
func (s *Solver) place(d *solid, shape *Shape, compound *Compound) Box {
	first := len(s.parts)
	if compound == nil {
		s.parts = append(s.parts, convex{})
		s.parts[first].setShape(shape, d.origin, d.axes)
	} else {
		for i := range compound.parts {
			s.parts = append(s.parts, compound.parts[i].placed(d.origin, d.axes))
		}
	}
	d.parts = s.parts[first:]

	bounds := d.parts[0].bounds()
	for i := 1; i < len(d.parts); i++ {
		bounds = bounds.Union(d.parts[i].bounds())
	}
	return bounds
}

func (s *Solver) setBody(d *solid, b *Body) {
	d.body = b
	d.origin = b.Origin
	d.rotation = b.Rotation.Normalize()
	d.axes = d.rotation.frame()
	d.center = b.Origin.Add(d.axes.toWorld(b.ownCenter()))
	d.inverseMass = 1 / b.Mass
	bounds := s.place(d, &b.Shape, b.Compound)

	// Turning does not move a ball's surface.
	d.reach = d.parts[0].half.Len()
	mostSpin := float64(MaxBodySpin)
	if c := b.Compound; c != nil {
		d.reach = c.bounds.halfSize().Len() + c.bounds.Center().Dist(c.center)
	} else if b.Shape.Kind == ShapeSphere {
		mostSpin *= 8
	}
	d.reach += b.CenterOffset.Len()
	d.velocity, d.spin = shorten(b.Velocity, MaxBodySpeed), shorten(b.Spin, mostSpin).Scale(radiansPerDegree)

	driven := b.Vehicle != nil && b.Controls.Throttle != 0
	if !b.Asleep || driven || !b.Velocity.IsZero() || !b.Spin.IsZero() {
		d.state = astir
	}
	if b.Vehicle != nil {
		bounds = d.withWheels(bounds)
	}
	s.bound(d, bounds)
}

func shorten(v Vec3, most float64) Vec3 {
	if v.Dot(v) > most*most {
		return v.Scale(most / v.Len())
	}
	return v
}

func (s *Solver) setObstacle(d *solid, o *Obstacle) {
	shape := o.Shape
	if o.Brushes != nil {
		shape = OrientedBox(o.Brushes.bounds.Min, o.Brushes.bounds.Max)
	} else if o.Compound != nil {
		shape = o.Compound.Bounds()
	}
	d.obstacle = o
	d.brushes = o.Brushes
	d.origin = o.Origin
	d.rotation = o.Rotation.Normalize()
	d.axes = o.Rotation.frame()
	bounds := s.place(d, &shape, nil)
	d.center = d.parts[0].center
	d.reach = d.parts[0].half.Len()
	if o.Compound != nil && len(o.Compound.parts) > 0 {
		bounds = s.place(d, nil, o.Compound)
	}

	d.spin = o.Spin.Scale(radiansPerDegree)
	d.velocity = o.Velocity.Add(d.spin.Cross(d.center.Sub(o.Origin)))
	if !d.velocity.IsZero() || !d.spin.IsZero() {
		d.state = astir
	}
	s.bound(d, bounds)
	if shape.Kind == ShapeNone {
		d.parts = nil
	}
	if !finite(d.bounds.Min.Dot(d.bounds.Max)) {
		d.state = refused
	}
}

func (s *Solver) bound(d *solid, now Box) {
	d.swing = float64(d.spin.Len() * d.reach * s.seconds)
	// A bounce can send it back the way that it came.
	d.bounds = now.Grow(float64(d.velocity.Len()*s.seconds) + d.swing + s.margin())
}

// collides is false for a solid that nothing can meet.
func (d *solid) collides() bool { return d.state != refused && len(d.parts) > 0 }

// working reports whether it is an obstacle that moves.
func (d *solid) working() bool { return d.obstacle != nil && d.state == astir }

// restless reports whether it keeps what touches it awake.
func (d *solid) restless() bool {
	return d.obstacle != nil && (d.state == astir || d.obstacle.Restless)
}

// rides reports whether it is an obstacle that rides a body.
func (d *solid) rides(body *solid) bool {
	return d.obstacle != nil && d.obstacle.Rides == int(body.index)+1
}

// surfaceSpeed returns the most that any of its points can be moving.
func (d *solid) surfaceSpeed(seconds float64) float64 {
	return max(d.velocity.Len(), d.center.Dist(d.start)/seconds) + float64(d.spin.Len()*(d.reach+d.parts[0].radius))
}
