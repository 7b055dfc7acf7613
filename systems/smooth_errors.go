package systems

import (
	"math"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// priorPose is where prediction had one of the player's entities before a replay.
type priorPose struct {
	entity    sim.Entity
	transform components.Transform
}

func notePoses(c *sim.Client, poses []priorPose) {
	for i, seat := range c.Pilot.Seats {
		if t := c.Transform.Get(seat.Entity); t != nil && !c.Attached.Has(seat.Entity) && c.Predicted >= c.Acked {
			poses[i] = priorPose{seat.Entity, *t}
		}
	}
}

// correct turns what a replay changed into corrections that fade.
func correct(c *sim.Client, before []priorPose) {
	for _, prior := range before {
		if !c.Alive(prior.entity) || !c.Transform.Has(prior.entity) {
			continue
		}
		now := c.Transform.Get(prior.entity)
		if now.Teleports != prior.transform.Teleports || c.Attached.Has(prior.entity) {
			c.Correction.Remove(prior.entity)
		} else {
			addCorrection(c, prior.entity, prior.transform.Origin.Sub(now.Origin), math.Remainder(prior.transform.Angles.Yaw-now.Angles.Yaw, 360))
		}
	}
}

// addCorrection keeps an entity drawn where it was, unless the error is large enough to snap.
func addCorrection(c *sim.Client, e sim.Entity, offset physics.Vec3, yaw float64) {
	if offset.IsZero() && yaw == 0 || c.Off.Has(netsync.ErrorSmoothing) {
		return
	}
	correction := c.Correction.Ensure(e)
	*correction = sim.Correction{Offset: offset.AddScaled(correction.Offset, correction.Left), Yaw: yaw + correction.Yaw*correction.Left, Left: 1}
	if correction.Offset.Len() > c.SnapUnits {
		correction.Offset = physics.Vec3{}
	}
	if math.Abs(correction.Yaw) > c.SnapDegrees {
		correction.Yaw = 0
	}
}

// smoothErrors adds what is left of each correction to the drawn pose. Only what the player predicts has one: no
// smoothing ever moves a target away from its hitbox.
func smoothErrors(c *sim.Client) {
	if c.Phase != sim.Playing {
		return
	}
	fade := func(e sim.Entity, id components.ID) {
		correction, drawn := c.Correction.Get(e), c.Drawn.Get(e)
		if correction == nil || drawn == nil || id != 0 && c.Replica(id).Merging {
			return
		}
		if c.Shiftable.Has(e) && c.Pilot.SeatOf(id) == nil {
			correction.Left = 0
		}
		correction.Left = max(correction.Left-float64(c.Elapsed)/float64(c.SmoothTime), 0)
		drawn.Origin = drawn.Origin.AddScaled(correction.Offset, correction.Left)
		drawn.Angles.Yaw += correction.Yaw * correction.Left
	}
	for _, slot := range c.Slots {
		if e, alive := c.Entity(slot.ID); alive {
			fade(e, slot.ID)
		}
	}
	for _, spawn := range c.Spawns {
		if c.Alive(spawn.Entity) {
			fade(spawn.Entity, 0)
		}
	}
}
