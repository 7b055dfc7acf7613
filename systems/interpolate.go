package systems

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// maxLegsPerFrame bounds how much of a falling missile's flight one frame retraces.
const maxLegsPerFrame = 512

// interpolate writes every entity's drawn pose from the frame's stamp alone, and lets go of the entities whose
// removal the view has reached.
func interpolate(c *sim.Client) {
	if c.Phase != sim.Playing {
		return
	}
	c.Stats.Frames++
	c.Frame.Stamp = c.Stamp()
	c.Events.Release(c.Frame.View)
	for _, slot := range c.Slots {
		e, alive := c.Entity(slot.ID)
		if !alive {
			continue
		}
		departed, shown := c.Replica(slot.ID).Departed, false
		if c.Drawn.Has(e) && c.Transform.Has(e) {
			shown = draw(c, e, slot.ID, departed)
		}
		if departed && !shown && !c.Frame.Expects(slot.ID) {
			c.Unbind(slot.ID)
		}
	}
	for _, spawn := range c.Spawns {
		if e := spawn.Entity; c.Alive(e) && c.Transform.Has(e) {
			if c.Missile.Has(e) && c.Trajectory.Has(e) {
				drawMissile(c, e, c.Frame.Eye)
				continue
			}
			drawn := c.Drawn.Get(e)
			drawn.Pose, drawn.Visible = c.Present(e)
			if trajectory := c.Trajectory.Get(e); trajectory != nil {
				drawn.Origin, drawn.Velocity = c.Along(trajectory, c.Frame.Eye)
			}
		}
	}
}

// draw reports whether the entity is in the picture.
func draw(c *sim.Client, e sim.Entity, id components.ID, departed bool) bool {
	spawned := c.Spawned.Get(e)
	mine := spawned != nil && spawned.Player == c.Pilot.ID
	// One that can be shot is drawn where it will be rewound to, and so never ahead.
	if c.Missile.Has(e) && c.Trajectory.Has(e) && !c.Shiftable.Has(e) {
		waits := !mine && c.Off.Has(netsync.EarlyTransition)
		if waits && !c.Frame.Draw(id).Visible || !waits && departed {
			c.Drawn.Get(e).Visible = false
			return false
		}
		drawMissile(c, e, missileTime(c, e, mine))
		return true
	}
	drawn, next := c.Drawn.Get(e), c.Frame.Draw(id)
	if mine && !departed && !c.Shiftable.Has(e) && drawn.Visible && (!next.Visible || c.Replica(id).Merging) {
		// It was predicted: it stays until the view reaches the server's, then fades over to that.
		if c.Replica(id).Merging = !next.Visible; !next.Visible {
			if trajectory := c.Trajectory.Get(e); trajectory != nil {
				drawn.Origin, drawn.Velocity = c.Along(trajectory, c.Frame.Eye)
			}
			return true
		}
		addCorrection(c, e, drawn.Origin.Sub(next.Origin), 0)
		drawn = c.Drawn.Get(e)
	}
	*drawn = next
	if next.Visible && !next.Velocity.IsZero() && c.Pilot.SeatOf(id) == nil && !c.Trajectory.Has(e) {
		c.Stats.Sightings++
		if next.Frozen {
			c.Stats.FrozenSightings++
		}
	}
	return next.Visible
}

// missileTime is the player's own time for its own missiles. Other players' straight ones are drawn ahead of the
// view, so that they can be dodged where they really are.
func missileTime(c *sim.Client, e sim.Entity, mine bool) netsync.Time {
	switch missile := c.Missile.Get(e); {
	case mine && !c.Off.Has(netsync.Prediction):
		return c.Frame.Eye
	case c.Off.Has(netsync.ProjectileNudge) || missile.Bounce > 0 || c.Trajectory.Get(e).Kind != physics.PathLinear:
		return c.Frame.View
	}
	return c.Frame.View + netsync.AtTick(c.IntervalTicks()) + c.Span(min(c.ProjectileNudge, c.Ping()))
}

// drawMissile flies the client's own copy of a missile, which bounces as the server's will and stops at walls.
func drawMissile(c *sim.Client, e sim.Entity, at netsync.Time) {
	known := c.Flight.Has(e)
	flight := c.Flight.Ensure(e)
	missile, sent := *c.Missile.Get(e), *c.Trajectory.Get(e)
	var before physics.Vec3
	replaced := !known || sent != flight.Sent && (netsync.AtTick(sent.StartTick) <= at || missile.Bounce == 0)
	if replaced {
		before, _ = flyCopy(c, flight, &missile, at)
		*flight = sim.Flight{Sent: sent, Flown: sent, SweptTick: sent.StartTick - 1}
		if sent.LeadSeconds == 0 && missile.Bounce > 0 && known { // a bounce starts where the leg before ended
			flight.SweptTick++
		}
	}
	drawn := c.Drawn.Get(e)
	drawn.Pose, _ = c.Present(e)
	drawn.Origin, drawn.Velocity = flyCopy(c, flight, &missile, at)
	drawn.Angles, drawn.Visible = physics.AnglesOf(drawn.Velocity), !flight.Stopped
	if known && replaced && before != drawn.Origin {
		addCorrection(c, e, before.Sub(drawn.Origin), 0)
	}
}

func flyCopy(c *sim.Client, flight *sim.Flight, missile *components.Missile, at netsync.Time) (origin, velocity physics.Vec3) {
	path := &flight.Flown
	sweep := physics.Sweep{From: path.Base, Box: physics.Box{}.Grow(missile.Radius), Layers: physics.LayerSolid}
	if missile.Bounce > 0 || path.Kind == physics.PathGravity {
		for legs := 0; flight.SweptTick < at.Tick() && !flight.Stopped && legs < maxLegsPerFrame; legs++ {
			flight.SweptTick++
			leg := c.Leg(path, flight.SweptTick)
			if sweep.From, sweep.To = leg.From, leg.End(); leg.Length == 0 {
				continue
			}
			if hit := c.Level.Trace(sweep); hit.Fraction < 1 && missile.Bounce > 0 {
				c.Bounce(path, missile.Bounce, leg.At(float64(leg.Length*hit.Fraction)), hit.Normal, flight.SweptTick)
			} else if hit.Fraction < 1 {
				flight.Stopped = true
			}
		}
		if sweep.From = path.Base; flight.SweptTick >= path.StartTick {
			sweep.From, _ = c.Along(path, netsync.AtTick(flight.SweptTick))
		}
	}
	sweep.To, velocity = c.Along(path, at)
	hit := c.Level.Trace(sweep)
	flight.Stopped = flight.Stopped || hit.Fraction < 1 && missile.Bounce == 0
	return hit.End, velocity
}
