package maps

import (
	"cmp"
	"math"
	"path"
	"slices"

	"github.com/hindsight/hindsight/physics"
)

const (
	maxCorners = 256 // of one train's path
	// pendulumGravity sets how fast a pendulum swings.
	pendulumGravity = 800
)

// addRouted adds a train, or something that turns.
func (b *builder) addRouted(e *entity) {
	m := b.newMover(e)
	pivot, marked := b.pivot(e)
	m.Pivot = pivot
	if !marked {
		m.Pivot = m.Bounds.Center()
	}

	solid := m.Bounds != (physics.Box{})
	turnsInView := marked && len(m.Surfaces)+len(m.Scenery) > 0
	switch {
	case !solid && !turnsInView:
	case e.Class == "func_train":
		b.shapeTrain(&m, e, marked)
	case e.Class == "func_rotating":
		b.shapeRotating(&m, e)
	case e.Class == "func_pendulum":
		b.shapePendulum(&m, e, marked)
	default:
		b.shapeRotatingDoor(&m, e)
	}

	if len(m.Route.Legs) == 0 {
		e.offset = e.offset.Add(m.Rest)
		b.addGeometry(&b.static, e, collides|drawn)
		return
	}
	m.Active = m.Rest
	b.routed = append(b.routed, door{m, e})
}

// pivot returns the middle of an entity's origin brush, or else its origin, and whether it has either.
func (b *builder) pivot(e *entity) (physics.Vec3, bool) {
	for _, source := range e.brushes {
		if len(source.faces) > 0 && path.Base(source.faces[0].texture) == "origin" {
			if marker, err := physics.NewBrush(source.planes, 0); err == nil {
				return marker.Bounds().Center().Add(e.offset), true
			}
		}
	}
	return b.origin(e), e.word("origin") != "" && inReach(b.origin(e))
}

func inReach(point physics.Vec3) bool {
	return physics.Box{}.Grow(physics.MaxCoordinate).Contains(point)
}

// shapeTrain moves a train's pivot from corner to corner of its path. Without a marked pivot it uses the train's lowest
// corner, as Quake does. A path with an end is run there and back, so that no train stands for want of a script.
func (b *builder) shapeTrain(m *Mover, e *entity, marked bool) {
	const usualSpeed = 100 // in units a second
	var corners []*entity
	next := b.target(e)
	for ; next != nil && !slices.Contains(corners, next); next = b.named[next.word("target")] {
		if len(corners) == maxCorners {
			b.warn(e.place, "ignored all of its path after %d corners", maxCorners)
			break
		}
		if !inReach(b.origin(next)) {
			b.warn(next.place, "ended a path before this corner, which is over %d units away", physics.MaxCoordinate)
			break
		}
		corners = append(corners, next)
	}

	if len(corners) == 0 {
		return
	}
	if loop := slices.Index(corners, next); loop >= 0 {
		corners = corners[loop:]
	} else {
		for i := len(corners) - 2; i > 0; i-- {
			corners = append(corners, corners[i])
		}
	}

	if !marked {
		m.Pivot = m.Bounds.Min
	}
	m.Kind = Train
	m.Rest = b.origin(corners[0]).Sub(m.Pivot)
	m.Speed = b.positive(e, "speed", usualSpeed)
	m.Route.Loops = true

	for i, from := range corners {
		way := b.origin(corners[(i+1)%len(corners)]).Sub(b.origin(from))
		if wait := b.wait(from, 0); wait > 0 && len(corners) > 1 {
			m.Route.Legs = append(m.Route.Legs, physics.Leg{Seconds: wait})
		}
		if !way.IsZero() {
			m.Route.Legs = append(m.Route.Legs, physics.Leg{Move: way, Seconds: way.Len() / b.positive(from, "speed", m.Speed)})
		}
	}
}

// axis reads the flags that choose what an entity turns about, and which way.
func (b *builder) axis(e *entity, aboutX, aboutY int64) physics.Vec3 {
	const reversed = 2
	axis := physics.Vec3{Z: 1}
	if b.flag(e, aboutX) {
		axis = physics.Vec3{X: 1}
	} else if b.flag(e, aboutY) {
		axis = physics.Vec3{Y: 1}
	}
	if b.flag(e, reversed) {
		return axis.Scale(-1)
	}
	return axis
}

func (b *builder) shapeRotating(m *Mover, e *entity) {
	const (
		aboutX, aboutY        = 4, 8 // spawnflags
		usualDegreesPerSecond = 100
	)
	speed := b.number(e, "speed", 0)
	if math.Abs(speed) < leastPositive {
		speed = usualDegreesPerSecond
	}

	m.Kind = Rotating
	m.Speed = math.Abs(speed)
	m.Route.Loops = true
	m.Route.Legs = []physics.Leg{{Turn: b.axis(e, aboutX, aboutY).Scale(math.Copysign(360, speed)), Seconds: 360 / m.Speed}}
}

// shapePendulum swings a mover about the way that it faces, more slowly the further it hangs below its pivot.
func (b *builder) shapePendulum(m *Mover, e *entity, marked bool) {
	const usualSwingDegrees, leastLengthUnits = 30, 8
	if !marked {
		m.Pivot.Z = m.Bounds.Max.Z
	}

	swing := b.positive(e, "speed", usualSwingDegrees)
	facing := physics.Angles{Yaw: b.angles(e).Yaw}
	length := max(m.Pivot.Z-m.Bounds.Min.Z, leastLengthUnits)
	period := float64(2 * math.Pi * math.Sqrt(3*length/pendulumGravity))
	there := physics.Leg{Turn: facing.Forward().Scale(2 * swing), Seconds: period / 2, Eased: true}
	back := physics.Leg{Turn: there.Turn.Scale(-1), Seconds: there.Seconds, Eased: true}

	m.Kind = Pendulum
	m.Speed = 4 * swing / period
	m.Route = physics.Route{Start: physics.Angles{Yaw: facing.Yaw, Roll: -swing}, Legs: []physics.Leg{there, back}, Loops: true}
	phase := 0.25 - b.number(e, "phase", 0) // with none, it starts straight down
	m.LeadSeconds = float64((phase - math.Floor(phase)) * period)
}

func (b *builder) shapeRotatingDoor(m *Mover, e *entity) {
	const (
		aboutX, aboutY        = 64, 128 // spawnflags
		usualDegrees          = 90
		usualDegreesPerSecond = 100
		usualWaitSeconds      = 3
	)
	degrees := min(max(cmp.Or(b.number(e, "distance", 0), usualDegrees), -360), 360)
	m.Kind = RotatingDoor
	m.Speed = max(b.positive(e, "speed", usualDegreesPerSecond), 1)
	m.WaitSeconds = b.wait(e, usualWaitSeconds)
	m.Trigger = approach(m.Bounds)

	turn := b.axis(e, aboutX, aboutY).Scale(degrees)
	seconds := math.Abs(degrees) / m.Speed
	m.Route.Legs = []physics.Leg{{Turn: turn, Seconds: seconds}, {Turn: turn.Scale(-1), Seconds: seconds}}
	m.LeadSeconds = 2 * seconds
}

// finishRouted puts the routed movers after all others. Demos name a mover by its index, and the first release's
// demos count only the other kinds.
func (b *builder) finishRouted() {
	for _, d := range b.routed {
		if switches := b.switches[d.source.word("targetname")]; len(switches) == 1 && d.Kind == RotatingDoor {
			d.Trigger = switches[0]
		}
		b.Movers = append(b.Movers, d.Mover)
	}
}
