package maps

import (
	"strings"

	"github.com/hindsight/hindsight/physics"
)

// What triggers do if they state no value.
const (
	usualPushSpeed      = 1000 // in units a second
	usualHurtPoints     = 5
	killPointsPerSecond = 100000
)

// region returns the volume of a trigger, or warns that it has none.
func (b *builder) region(e *entity) (Volume, bool) {
	if e.Class == "misc_teleporter" {
		const halfSizeUnits = 16
		return Volume{Bounds: physics.Box{}.Grow(halfSizeUnits).Translate(b.origin(e))}, true
	}
	var m model
	b.addGeometry(&m, e, collides|encloses)
	if e.node != nil && len(e.copies) == 0 {
		b.addHull(&m, e.place, cube.Parts, &e.node.at, air)
	}
	if len(m.parts) == 0 {
		b.warn(e.place, "skipped: this %s has no brushes", e.Class)
	}
	return m.volume(), len(m.parts) > 0
}

// target returns what e aims at, or warns that there is nothing.
func (b *builder) target(e *entity) *entity {
	target := b.named[e.word("target")]
	if target == nil {
		b.warn(e.place, "skipped: nothing has the targetname %.40q that this %s aims at", e.Keys["target"], e.Class)
	}
	return target
}

// addPad takes the volume from trigger and the flight from push, which may be the same entity.
func (b *builder) addPad(trigger, push *entity) {
	volume, ok := b.region(trigger)
	if !ok {
		return
	}
	if push.word("target") == "" {
		speed := b.positive(push, "speed", usualPushSpeed)
		if push == trigger {
			speed *= 10 // as Quake and Quake 2 read it
		}
		b.Pads = append(b.Pads, Pad{Volume: volume, Velocity: b.direction(push).Scale(speed)})
	} else if apex := b.target(push); apex != nil {
		top := b.origin(apex)
		if push != trigger && push.word("origin") != "" { // the flight is that from the push's own place
			top = top.Add(volume.Bounds.Center().Sub(b.origin(push)))
		}
		b.Pads = append(b.Pads, Pad{Volume: volume, Target: top})
	}
}

func (b *builder) addTeleporter(trigger, sender *entity) bool {
	const spectatorsOnly = 1
	forSpectators := b.dialect == compiled && b.flag(trigger, spectatorsOnly)
	startsOff := b.dialect == quake1 && trigger.word("targetname") != "" // in Quake a named one waits to be set off
	if forSpectators || startsOff {
		return false
	}
	if volume, ok := b.region(trigger); ok {
		if exit := b.target(sender); exit != nil {
			b.Teleporters = append(b.Teleporters, Teleporter{volume, b.origin(exit), b.angles(exit).Yaw})
			b.exits = append(b.exits, exit.place)
		}
	}
	return true
}

func (b *builder) addHurt(e *entity) bool {
	const startsOff, slow = 1, 16
	if b.dialect != quake1 && b.flag(e, startsOff) {
		return false
	}

	timesASecond := 10.0
	if b.dialect == quake1 || b.flag(e, slow) {
		timesASecond = 1
	}
	if volume, ok := b.region(e); ok {
		b.Hurts = append(b.Hurts, Hurt{volume, b.positive(e, "dmg", usualHurtPoints) * timesASecond})
	}
	return true
}

// addRelay handles a general trigger, and reports whether any of its targets works here.
func (b *builder) addRelay(e *entity) (works bool) {
	done := map[string]bool{}
	for _, target := range b.namesakes[e.word("target")] {
		if kind := strings.TrimSuffix(target.Class, "_rotating"); !done[kind] {
			done[kind] = true
			works = b.relay(e, target) || works
		}
	}
	return works
}

func (b *builder) relay(e, target *entity) bool {
	switch target.Class {
	case "target_push":
		b.addPad(e, target)
	case "target_teleporter":
		return b.addTeleporter(e, target)
	case "target_kill":
		if volume, ok := b.region(e); ok {
			b.Hurts = append(b.Hurts, Hurt{volume, killPointsPerSecond})
		}
	case "func_door", "func_door_rotating":
		if volume, ok := b.region(e); ok {
			b.addSwitch(e, volume.Bounds)
		}
	default:
		return false
	}
	return true
}

// addButton adds a button as scenery that sets off its target when a player is against it.
func (b *builder) addButton(e *entity) {
	const reachUnits = 8
	before := len(b.static.parts)
	b.addGeometry(&b.static, e, collides|drawn)
	if b.number(e, "health", 0) > 0 {
		b.warn(e.place, "this button cannot be shot, so its door opens on approach")
	} else if len(e.copies) > 0 {
		shape, _ := b.region(e)
		b.addSwitch(e, shape.Bounds.Grow(reachUnits))
	} else if button := (model{parts: b.static.parts[before:]}); len(button.parts) > 0 {
		b.addSwitch(e, button.volume().Bounds.Grow(reachUnits))
	}
}

func (b *builder) addSwitch(e *entity, at physics.Box) {
	if target := e.word("target"); target != "" {
		b.switches[target] = append(b.switches[target], at)
	}
}

// addLiquidHurts makes one Hurt of the brushes of a pool, so that a seam does no double harm.
func (b *builder) addLiquidHurts() {
	const recentPools = 256 // searched for each brush
	type pool struct {
		model
		bounds physics.Box
	}
	for _, liquid := range []struct {
		matter    matter
		perSecond float64
	}{{lava, 90}, {slime, 30}} {

		var pools []pool
		for _, p := range b.static.parts {
			if p.matter != liquid.matter {
				continue
			}
			joined := pool{model{parts: []part{p}}, p.Bounds()}
			for i := len(pools) - 1; i >= max(len(pools)-recentPools, 0); i-- {
				if other := pools[i]; other.bounds.Grow(1).Overlaps(p.Bounds()) {
					joined = pool{model{parts: append(other.parts, joined.parts...)}, other.bounds.Union(joined.bounds)}
					pools = append(pools[:i], pools[i+1:]...)
				}
			}
			pools = append(pools, joined)
		}

		for _, p := range pools {
			b.Hurts = append(b.Hurts, Hurt{p.volume(), liquid.perSecond})
		}
	}
}
