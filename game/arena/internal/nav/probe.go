package nav

import (
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

const (
	blocking = physics.LayerSolid | physics.LayerClip
	// A flight is followed in steps of this length, for at most so many.
	flightStepSeconds = 0.06
	maxFlightSteps    = 120
	// floatUnits is how far below the surface a swimmer's origin floats.
	floatUnits = 8
	// teleportSpeed is that at which a walker leaves a teleporter.
	teleportSpeed = 400
)

// prober sweeps a standing walker through a level in which the doors that open on approach are open.
type prober struct {
	level *maps.Map
	move  physics.MoveConfig
	// fixed are the indexes of the movers that are in the way. All are at rest but raised, which is one more than
	// an index, or zero.
	fixed  []int
	raised int16
	bottom float64
	traces int
}

func newProber(level *maps.Map, move physics.MoveConfig) prober {
	p := prober{level: level, move: move, bottom: level.Collision.Bounds().Min.Z}
	for i := range level.Movers {
		mover := &level.Movers[i]
		remote := mover.Kind == maps.Door && !mover.Trigger.Overlaps(mover.Bounds.Translate(mover.Rest).Grow(move.StepHeight))
		if remote || carries(mover, move) {
			p.fixed = append(p.fixed, i)
		}
	}
	return p
}

// carries reports whether a mover takes up those who stand on it: a lift, or a flat door built to serve as one.
func carries(mover *maps.Mover, move physics.MoveConfig) bool {
	size := mover.Bounds.Max.Sub(mover.Bounds.Min)
	width := move.Standing.Max.X - move.Standing.Min.X
	platform := mover.Kind == maps.Door && min(size.X, size.Y) >= max(2*width, size.Z)
	return (mover.Kind == maps.Lift || platform) && mover.Active.Z > mover.Rest.Z
}

// sweep's hit has as its Body one more than the index of the mover that it met.
func (p *prober) sweep(from, to physics.Vec3) physics.Hit {
	p.traces++
	sweep := physics.Sweep{From: from, To: to, Box: p.move.Standing, Layers: blocking}
	hit := p.level.Collision.Trace(sweep)
	for _, i := range p.fixed {
		mover := &p.level.Movers[i]
		offset := mover.Rest
		if int(p.raised) == i+1 {
			offset = mover.Active
		}
		if mover.Bounds.Translate(offset).Overlaps(sweep.Bounds()) {
			met := mover.Collision.Trace(physics.Sweep{From: from.Sub(offset), To: to.Sub(offset), Box: sweep.Box, Layers: blocking})
			met.End = met.End.Add(offset)
			met.Body = uint32(i + 1)
			hit = hit.First(met)
		}
	}
	return hit
}

func (p *prober) hurts(origin physics.Vec3) bool {
	return p.hurtsWithin(p.move.Standing.Translate(origin))
}

func (p *prober) hurtsWithin(box physics.Box) bool {
	for i := range p.level.Hurts {
		if p.level.Hurts[i].Volume.Touches(box) {
			return true
		}
	}
	return false
}

func (p *prober) padAt(origin physics.Vec3) *maps.Pad {
	box := p.move.Standing.Translate(origin)
	for i := range p.level.Pads {
		if p.level.Pads[i].Volume.Touches(box) {
			return &p.level.Pads[i]
		}
	}
	return nil
}

func (p *prober) teleporterAt(origin physics.Vec3) *maps.Teleporter {
	box := p.move.Standing.Translate(origin)
	for i := range p.level.Teleporters {
		if p.level.Teleporters[i].Volume.Touches(box) {
			return &p.level.Teleporters[i]
		}
	}
	return nil
}

func (p *prober) triggers(origin physics.Vec3) bool {
	return p.padAt(origin) != nil || p.teleporterAt(origin) != nil
}

// footing is where a walker comes to rest.
type footing struct {
	origin physics.Vec3
	mover  int16
	wet    bool
}

// outcome is how a fall or a flight ends.
type outcome uint8

const (
	safe outcome = iota
	deadly
	slippery // on a slope too steep to stand on, or inside something
)

// settle lets a walker fall straight down, to a floor or the surface of water.
func (p *prober) settle(from physics.Vec3) (footing, outcome) {
	hit := p.sweep(from, from.Sub(physics.Vec3{Z: 3 * p.move.StepHeight}))
	if hit.Fraction == 1 {
		hit = p.sweep(from, physics.Vec3{X: from.X, Y: from.Y, Z: min(p.bottom, hit.End.Z)})
	}
	if hit.StartSolid {
		return footing{}, slippery
	}
	rest := footing{origin: hit.End, mover: int16(hit.Body)}
	water := p.level.Collision.Trace(physics.Sweep{From: from.Add(physics.Vec3{Z: p.move.StandingEye}), To: hit.End, Layers: physics.LayerWater})
	if !water.StartSolid && water.Fraction < 1 {
		rest = footing{origin: physics.Vec3{X: from.X, Y: from.Y, Z: min(max(water.End.Z-floatUnits, hit.End.Z), from.Z)}, wet: true}
	}
	switch passed := p.move.Standing.Translate(rest.origin).Union(p.move.Standing.Translate(from)); {
	case !rest.wet && hit.Fraction == 1 || p.hurtsWithin(passed):
		return rest, deadly
	case !rest.wet && hit.Normal.Z < p.move.WalkableNormalZ:
		return rest, slippery
	}
	return rest, safe
}

// fly follows a walker through the air, and through any pads and teleporters, while it pushes in a direction. It
// returns where it lands and how long that took.
func (p *prober) fly(origin, velocity, push physics.Vec3) (rest footing, seconds float64, ok bool) {
	for range maxFlightSteps {
		if gate := p.teleporterAt(origin); gate != nil {
			origin, velocity = gate.Destination, physics.Angles{Yaw: gate.Yaw}.Forward().Scale(teleportSpeed)
		} else if pad := p.padAt(origin); pad != nil {
			velocity = pad.Launch(p.move.Gravity)
		}
		before := velocity
		velocity.Z -= float64(p.move.Gravity * flightStepSeconds)
		if velocity.Dot(push) < p.move.Speed {
			velocity = velocity.AddScaled(push, p.move.AirAcceleration*p.move.Speed*flightStepSeconds)
		}
		stride := before.Lerp(velocity, 0.5).Scale(flightStepSeconds)
		hit := p.sweep(origin, origin.Add(stride))
		origin = hit.End
		seconds = seconds + flightStepSeconds
		switch {
		case hit.StartSolid || origin.Z < p.bottom || p.hurts(origin):
			return rest, 0, false
		case hit.Fraction == 1:
		case hit.Normal.Z >= p.move.WalkableNormalZ && !p.triggers(origin):
			rest, end := p.settle(origin)
			return rest, seconds, end == safe
		default:
			velocity, stride = along(velocity, hit.Normal), along(stride, hit.Normal)
			origin = p.sweep(origin, origin.AddScaled(stride, 1-hit.Fraction)).End
		}
	}
	return rest, 0, false
}

// along returns the part of a motion that slides along a surface.
func along(motion, normal physics.Vec3) physics.Vec3 {
	return motion.AddScaled(normal, -1.001*motion.Dot(normal))
}
