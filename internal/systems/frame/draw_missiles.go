package frame

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// flightCopy is a client's own copy of the trajectory that it was sent. It bounces as the server's will.
type flightCopy struct {
	sent, flown      components.Trajectory
	sweptTick        int64
	started, stopped bool
}

// DrawMissiles writes the drawn pose of each missile that cannot be shot. The client flies those itself, ahead of the
// view, and stops them at walls.
func DrawMissiles(c *client.Client) func() {
	copies := world.Private[flightCopy](c.World)
	launched := c.Lacking(copies.ID, c.Missile.ID, c.Trajectory.ID, c.Drawn.ID)
	flying := c.Lacking(c.Shiftable.ID, c.Missile.ID, c.Trajectory.ID, c.Transform.ID, c.Drawn.ID, copies.ID)
	var found []world.Entity
	return func() {
		if c.Phase != client.Playing {
			return
		}
		found = c.Collect(launched, found)
		for _, e := range found {
			copies.Ensure(e)
		}
		for query := c.Arche.Query(flying); query.Next(); {
			e := query.Entity()
			spawned := c.Spawned.In(&query)
			id := c.ID(e)
			mine := spawned != nil && spawned.Player == c.Pilot.ID
			_, shown := c.Current(id)
			if !mine && c.Off.Has(netsync.EarlyTransition) {
				shown = c.Frame.Draw(id).Visible
			}
			if shown || id == 0 {
				drawMissile(c, e, copies.In(&query), missileTime(c, e, mine))
			} else {
				c.Drawn.In(&query).Visible = false
			}
		}
	}
}

func drawMissile(c *client.Client, e world.Entity, copied *flightCopy, at netsync.Time) {
	missile := c.Missile.Get(e)
	sent := *c.Trajectory.Get(e)
	known := copied.started
	var before physics.Vec3
	replaced := !known || sent != copied.sent && (netsync.AtTick(sent.StartTick) <= at || missile.Bounce == 0)
	if replaced {
		if known {
			before, _ = flyCopy(c, copied, missile, at)
		}
		*copied = flightCopy{sent: sent, flown: sent, sweptTick: sent.StartTick - 1, started: true}
		if sent.LeadSeconds == 0 && missile.Bounce > 0 && known { // a bounce starts where the leg before ended
			copied.sweptTick++
		}
	}
	drawn := c.Drawn.Get(e)
	drawn.Pose = space.OwnPose(c.Transform.Get(e), c.Hitbox.Get(e))
	drawn.Origin, drawn.Velocity = flyCopy(c, copied, missile, at)
	drawn.Angles = physics.AnglesOf(drawn.Velocity)
	drawn.Visible = !copied.stopped
	if known && replaced {
		c.Correct(e, before.Sub(drawn.Origin), 0)
	}
}

// maxLegsPerFrame bounds how much of a falling missile's flight one frame retraces.
const maxLegsPerFrame = 512

// missileTime is the player's own time for its own missiles. Other players' straight ones are drawn ahead of the
// view, so that they can be dodged where they really are.
func missileTime(c *client.Client, e world.Entity, mine bool) netsync.Time {
	switch missile := c.Missile.Get(e); {
	case mine && !c.Off.Has(netsync.Prediction):
		return c.Frame.Eye
	case c.Off.Has(netsync.ProjectileNudge) || missile.Bounce > 0 || c.Trajectory.Get(e).Kind != physics.PathLinear:
		return c.Frame.View
	}
	return c.Frame.View + netsync.AtTick(c.IntervalTicks()) + c.Span(min(c.ProjectileNudge, c.Ping()))
}

func flyCopy(c *client.Client, copied *flightCopy, missile *components.Missile, at netsync.Time) (origin, velocity physics.Vec3) {
	path := &copied.flown
	from := path.Base
	if missile.Bounce > 0 || path.Kind == physics.PathGravity {
		for legs := 0; copied.sweptTick < at.Tick() && !copied.stopped && legs < maxLegsPerFrame; legs++ {
			copied.sweptTick++
			leg := space.Leg(c.World, path, copied.sweptTick)
			if leg.Length == 0 {
				continue
			}
			if hit := c.Level.Cast(leg.From, leg.End(), missile.Radius, physics.LayerSolid); hit.Fraction < 1 && missile.Bounce > 0 {
				space.Bounce(c.World, path, missile.Bounce, leg.At(float64(leg.Length*hit.Fraction)), hit.Normal, copied.sweptTick)
			} else if hit.Fraction < 1 {
				copied.stopped = true
			}
		}
		from = path.Base
		if copied.sweptTick >= path.StartTick {
			from, _ = space.Along(c.World, path, netsync.AtTick(copied.sweptTick))
		}
	}
	to, velocity := space.Along(c.World, path, at)
	hit := c.Level.Cast(from, to, missile.Radius, physics.LayerSolid)
	copied.stopped = copied.stopped || hit.Fraction < 1 && missile.Bounce == 0
	return hit.End, velocity
}
