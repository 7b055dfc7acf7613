package relevancy

import (
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/sight"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

const (
	// missileUnits allows for what is drawn around a missile.
	missileUnits = 16
	// slackUnits lets the owner of a volume stray a little.
	slackUnits = 8
	// coveredSnapshots is how many a reach must last for, as one may be lost.
	coveredSnapshots = 2
	// maxLeadSeconds bounds how far a player's prediction is taken to run ahead of its view.
	maxLeadSeconds = 1
)

func (r *Rules) isPlaced(e world.Entity) bool { return r.world.Alive(e) && r.world.Transform.Has(e) }

func (r *Rules) isWalking(e world.Entity) bool {
	return r.world.Walker.Has(e) && !r.world.Attached.Has(e)
}

// eyeReach returns where a player's eye may be, on its screen, when that shows this tick. Its stamps say how far
// prediction runs ahead of the view.
func (r *Rules) eyeReach(p *player.Player, v *viewer) sight.Reach {
	w := r.world
	reach := sight.Reach{From: v.point}
	e := v.watch.from
	if !r.isPlaced(e) {
		return reach
	}
	stamp := &r.judge.Last(p).Stamp
	leadSeconds := max((stamp.Eye - stamp.View).Seconds(w.TickRate), p.Link.AckTrip().Mean)
	reach.Stopped = r.travel(e, min(leadSeconds, maxLeadSeconds)+coveredSnapshots/float64(w.SnapshotRate))
	reach.Stopped = reach.Stopped.Grow(max(r.config.CameraReach, 0)) // walls stop a boom as they do an eye
	if eye := w.Eye.Get(e); eye != nil {
		reach.From = reach.From.Add(eye.Offset)
	}
	return reach
}

// bodyReach returns where a tree may be drawn before the next snapshot but one.
func (r *Rules) bodyReach(e world.Entity, s *subject) sight.Reach {
	w := r.world
	way := w.Transform.Get(e).Velocity.Scale(coveredSnapshots / float64(w.SnapshotRate))
	reach := sight.Reach{From: s.origin, Stopped: physics.Box{}.Union(physics.Box{Min: way, Max: way})}
	radius := r.reachOf(e)
	switch hitbox := w.Hitbox.Get(e); {
	case w.Missile.Has(e):
		radius = max(radius, missileUnits)
	case hitbox != nil && r.isWalking(e): // walls stop its whole box, but not what it carries
		standing := w.Def.Move.Standing
		body := standing.Grow(radius - hitbox.Shape.Reach())
		reach.Stopped = physics.Box{Min: reach.Stopped.Min.Add(body.Min), Max: reach.Stopped.Max.Add(body.Max)}
		reach.Overhang = physics.Box{}.Grow(max(s.radiusUnits-standing.Max.X, 0))
		return reach
	}
	reach.Overhang = physics.Box{}.Grow(max(radius, s.radiusUnits))
	return reach
}

// lasting stretches an entity's reach over the ticks in which it is to hold.
func (r *Rules) lasting(e world.Entity, reach sight.Reach, ticks int64) sight.Reach {
	if r.isPlaced(e) {
		way := r.world.Transform.Get(e).Velocity.Scale(float64(ticks) / float64(r.world.TickRate))
		reach.Stopped = reach.Stopped.Union(reach.Stopped.Translate(way)).Grow(slackUnits)
	}
	return reach
}

// travel returns how far an entity may get in some seconds: at its own speed or at a run, and if it walks, by a jump,
// a fall, a crouch, a lift or a jump pad.
func (r *Rules) travel(e world.Entity, seconds float64) (offsets physics.Box) {
	w := r.world
	move := &w.Def.Move
	at := w.Transform.Get(e)
	v := at.Velocity
	if !r.isWalking(e) {
		return offsets.Grow(float64(max(move.Speed, v.Len()) * seconds))
	}
	fall := float64(max(-v.Z, 0)*seconds) + float64(move.Gravity*seconds*seconds/2) + move.StandingEye - move.CrouchedEye
	rise := float64(max(v.Z, move.JumpSpeed) * seconds)
	offsets.Min = physics.Vec3{X: -runUnits(move, -v.X, seconds), Y: -runUnits(move, -v.Y, seconds), Z: -fall}
	offsets.Max = physics.Vec3{X: runUnits(move, v.X, seconds), Y: runUnits(move, v.Y, seconds), Z: rise}

	if mover, riding := r.walkers.Carrier(e); riding {
		q := r.space.Now()
		from, to := q.MoverAt(mover, q.Tick), q.MoverAt(mover, q.Tick+int64(seconds*float64(w.TickRate))+1)
		offsets = offsets.Union(offsets.Translate(space.Carried(at.Origin, &from, &to).Sub(at.Origin)))
	}
	if level := w.Level.Map; level != nil {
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

// runUnits returns how far a walker can run in one direction. It speeds up from what it has in that direction, or from
// rest, which a wall can bring it to.
func runUnits(move *physics.MoveConfig, speed, seconds float64) float64 {
	lacking := max(move.Speed-max(speed, 0), 0)
	acceleration := float64(move.Speed * max(move.GroundAcceleration, move.AirAcceleration))
	rampSeconds := min(lacking/acceleration, seconds)
	return float64(max(speed, move.Speed)*seconds) - float64(lacking*rampSeconds) + float64(acceleration*rampSeconds*rampSeconds/2)
}
