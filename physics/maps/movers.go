package maps

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/physics"
)

// usualLipUnits is how much of a door or a lift stays in view at the end of its travel.
const usualLipUnits = 8

// door is a Mover that waits for its trigger until all switches are known.
type door struct {
	Mover
	source *entity
}

func (b *builder) newMover(e *entity) Mover {
	if len(b.Movers)+len(b.doors)+len(b.routed) == maxMovers {
		b.err = fmt.Errorf("%v: more than %d doors, lifts and platforms", e.place, maxMovers)
	}
	var body model
	b.addGeometry(&body, e, collides|drawn)
	collision := b.collision(&body, nil)
	return Mover{Collision: collision, Surfaces: body.surfaces, Scenery: body.scenery, Bounds: collision.Bounds()}
}

func (b *builder) addMover(e *entity) {
	const leastTravelUnits = 1e-3
	m := b.newMover(e)
	if m.Bounds == (physics.Box{}) {
		b.addGeometry(&b.static, e, drawn) // an ornament: nothing of it can be touched
		return
	}

	switch e.Class {
	case "func_door":
		b.shapeDoor(&m, e)
	case "func_plat":
		b.shapeLift(&m, e)
	default:
		b.shapeBobbing(&m, e)
	}

	switch {
	case m.Rest.Dist(m.Active) < leastTravelUnits:
		if e.node != nil {
			b.warn(e.place, `a %s has nowhere to go, and is left as a wall: give a lift a "height", or a door a smaller "lip"`, e.Class)
		}
		b.addGeometry(&b.static, e, collides|drawn)
	case m.Kind == Door:
		b.doors = append(b.doors, door{m, e})
	default:
		b.Movers = append(b.Movers, m)
	}
}

func (b *builder) wait(e *entity, usual float64) float64 {
	const longWaitSeconds = 30 // stands in for "never returns"
	if b.number(e, "wait", 0) < 0 {
		return longWaitSeconds
	}
	return b.positive(e, "wait", usual)
}

func (b *builder) shapeDoor(m *Mover, e *entity) {
	const usualWaitSeconds = 2
	dir := b.direction(e)
	size := m.Bounds.Max.Sub(m.Bounds.Min)
	length := size.Dot(physics.Vec3{X: math.Abs(dir.X), Y: math.Abs(dir.Y), Z: math.Abs(dir.Z)})
	if staysInTheWay := length < max(size.X, size.Y)/2; staysInTheWay && e.headingIsOwn {
		dir = physics.Vec3{Z: 1}
		length = size.Z
	}
	usualSpeed := 400.0
	if b.dialect == quake1 {
		usualSpeed = 100
	}

	m.Kind = Door
	m.Active = dir.Scale(length - b.number(e, "lip", usualLipUnits))
	m.Speed = b.positive(e, "speed", usualSpeed)
	m.WaitSeconds = b.wait(e, usualWaitSeconds)
	m.Trigger = approach(m.Bounds)
}

// approach returns the room on either side of a door.
func approach(door physics.Box) physics.Box {
	const near, far = 8, 120
	reach := physics.Vec3{X: near, Y: near, Z: near}
	switch size := door.Max.Sub(door.Min); min(size.X, size.Y, size.Z) {
	case size.X:
		reach.X = far
	case size.Y:
		reach.Y = far
	default:
		reach.Z = far
	}
	return physics.Box{Min: door.Min.Sub(reach), Max: door.Max.Add(reach)}
}

// shapeLift lowers a lift, which mappers build at the top of its travel.
func (b *builder) shapeLift(m *Mover, e *entity) {
	const (
		usualSpeed         = 200 // in units a second
		usualWaitSeconds   = 1
		maxInsetUnits      = 32
		triggerHeightUnits = 8
	)
	size := m.Bounds.Max.Sub(m.Bounds.Min)
	usualHeight := max(size.Z-b.number(e, "lip", usualLipUnits), 0)
	m.Kind = Lift
	m.Rest.Z = -b.positive(e, "height", usualHeight)
	m.Speed = b.positive(e, "speed", usualSpeed)
	m.WaitSeconds = b.wait(e, usualWaitSeconds)

	// The inset keeps the lift down until the player is well on it.
	inset := physics.Vec3{X: min(size.X/3, maxInsetUnits), Y: min(size.Y/3, maxInsetUnits)}
	m.Trigger = physics.Box{Min: m.Bounds.Min.Add(inset), Max: m.Bounds.Max.Sub(inset)}.Translate(m.Rest)
	m.Trigger.Max.Z += triggerHeightUnits
}

func (b *builder) shapeBobbing(m *Mover, e *entity) {
	const (
		alongX, alongY     = 1, 2 // spawnflags
		usualSwingUnits    = 32
		usualPeriodSeconds = 4
	)
	axis := physics.Vec3{Z: 1}
	if b.flag(e, alongX) {
		axis = physics.Vec3{X: 1}
	} else if b.flag(e, alongY) {
		axis = physics.Vec3{Y: 1}
	}

	swing := b.number(e, "height", usualSwingUnits)
	periodSeconds := b.positive(e, "speed", usualPeriodSeconds)
	m.Kind = Bobbing
	m.Rest, m.Active = axis.Scale(-swing), axis.Scale(swing)
	m.Speed = 4 * math.Abs(swing) / periodSeconds

	lead := -b.number(e, "phase", 0)
	m.LeadSeconds = float64((lead - math.Floor(lead)) * periodSeconds)
}

// addDoors gives each door its trigger. That is its switch if it has exactly
// one. Otherwise it opens on approach, together with the leaves that it meets,
// so that no door stays shut for want of a script.
func (b *builder) addDoors() {
	const startsOpen = 1
	for _, d := range b.doors {
		m := d.Mover
		switches := b.switches[d.source.word("targetname")]
		if b.flag(d.source, startsOpen) {
			m.Rest, m.Active = m.Active, m.Rest
		}
		switch {
		case len(switches) == 1:
			m.Trigger = switches[0]
		case m.Active.IsZero():
			// It would shut in the face of whoever came near.
			d.source.offset = d.source.offset.Add(m.Rest)
			b.addGeometry(&b.static, d.source, collides|drawn)
			continue
		default:
			team := d.source.word("team")
			for _, other := range b.doors {
				touching := other.Bounds.Grow(1).Overlaps(d.Bounds)
				sameTeam := team != "" && team == other.source.word("team")
				if touching || sameTeam {
					m.Trigger = m.Trigger.Union(other.Trigger)
				}
			}
		}
		b.Movers = append(b.Movers, m)
	}
}
