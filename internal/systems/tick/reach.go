package tick

import (
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/sight"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// missileUnits allows for what is drawn around a missile.
const missileUnits = 16

func isWalking(s *server.Server, e world.Entity) bool { return s.Walker.Has(e) && !s.Attached.Has(e) }

// travel returns how far an entity may get in some seconds: at its own speed or at a run, and if it walks, by a jump,
// a fall, a crouch, a lift or a jump pad.
func travel(s *server.Server, e world.Entity, seconds float64) (offsets physics.Box) {
	move := &s.Def.Move
	at := s.Transform.Get(e)
	if !isWalking(s, e) {
		return offsets.Grow(float64(max(move.Speed, at.Velocity.Len()) * seconds))
	}
	// It speeds up from what it has in a direction, or from rest, which a wall can bring it to.
	run := func(speed float64) float64 {
		lacking := max(move.Speed-max(speed, 0), 0)
		gain := float64(move.Speed * max(move.GroundAcceleration, move.AirAcceleration))
		ramp := min(lacking/gain, seconds)
		return float64(max(speed, move.Speed)*seconds) - float64(lacking*ramp) + float64(gain*ramp*ramp/2)
	}
	v := at.Velocity
	fall := float64(max(-v.Z, 0)*seconds) + float64(move.Gravity*seconds*seconds/2) + move.StandingEye - move.CrouchedEye
	offsets.Min = physics.Vec3{X: -run(-v.X), Y: -run(-v.Y), Z: -fall}
	offsets.Max = physics.Vec3{X: run(v.X), Y: run(v.Y), Z: float64(max(v.Z, move.JumpSpeed) * seconds)}
	if mover, riding := s.Walkers.Carrier(e); riding {
		now := s.Space.MoverAt(mover, s.Tick())
		later := s.Space.MoverAt(mover, s.Tick()+int64(seconds*float64(s.TickRate))+1)
		offsets = offsets.Union(offsets.Translate(space.Carried(at.Origin, &now, &later).Sub(at.Origin)))
	}
	if level := s.Level.Map; level != nil {
		touched := physics.Box{Min: offsets.Min.Add(move.Standing.Min), Max: offsets.Max.Add(move.Standing.Max)}.Translate(at.Origin)
		for i := range level.Pads {
			if pad := &level.Pads[i]; pad.Volume.Bounds.Overlaps(touched) {
				flight := pad.Launch(move.Gravity).Scale(seconds)
				offsets = offsets.Union(physics.Box{Min: flight, Max: flight})
			}
		}
	}
	return offsets
}

// bodyReach returns where a tree may be drawn before the next snapshot but one.
func bodyReach(s *server.Server, e world.Entity, subject *server.Subject) sight.Reach {
	way := s.Transform.Get(e).Velocity.Scale(2 / float64(s.SnapshotRate))
	reach := sight.Reach{From: subject.Origin, Stopped: physics.Box{}.Union(physics.Box{Min: way, Max: way})}
	var radius float64
	hitbox := s.Hitbox.Get(e)
	if hitbox != nil {
		radius = s.Space.Reach(e, hitbox.Shape)
	}
	switch {
	case s.Missile.Has(e):
		radius = max(radius, missileUnits)
	case hitbox != nil && isWalking(s, e): // walls stop its whole box, but not what it carries
		body := s.Def.Move.Standing.Grow(radius - hitbox.Shape.Reach())
		reach.Stopped = physics.Box{Min: reach.Stopped.Min.Add(body.Min), Max: reach.Stopped.Max.Add(body.Max)}
		reach.Overhang = physics.Box{}.Grow(max(subject.RadiusUnits-s.Def.Move.Standing.Max.X, 0))
		return reach
	}
	reach.Overhang = physics.Box{}.Grow(max(radius, subject.RadiusUnits))
	return reach
}
