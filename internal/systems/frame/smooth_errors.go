package frame

import (
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// SmoothErrors adds what is left of each correction to the drawn pose. Only what the player predicts has one: no
// smoothing ever moves a target away from its hitbox.
func SmoothErrors(c *client.Client) func() {
	corrected := c.With(c.Correction.ID, c.Drawn.ID)
	children := c.With(c.Attached.ID, c.Drawn.ID)
	others := c.Lacking(c.Attached.ID, c.Published.ID, c.Drawn.ID)
	return func() {
		if c.Phase != client.Playing {
			return
		}
		for query := c.Arche.Query(corrected); query.Next(); {
			correction := c.Correction.In(&query)
			if correction.Left == 0 {
				continue
			}
			if isTarget(c, query.Entity()) {
				correction.Left = 0
			}
			correction.Left = max(correction.Left-float64(c.Elapsed)/float64(c.SmoothTime)/(1+correction.Slower), 0)
			drawn := c.Drawn.In(&query)
			drawn.Origin = drawn.Origin.AddScaled(correction.Offset, correction.Left)
			drawn.Angles.Yaw += float64(correction.Yaw * correction.Left)
			drawn.Angles = space.Spun(drawn.Angles, correction.Turn.Scale(correction.Left))
		}
		for query := c.Arche.Query(children); query.Next(); {
			follow(c, query.Entity(), 0)
		}
		for query := c.Arche.Query(others); query.Next(); {
			if under, riding := c.Entity(c.Published.In(&query).Parent); riding && c.Pilot.Steps(c.World, under) && follow(c, under, 0) {
				moveWith(c, query.Entity(), under)
			}
		}
	}
}

// isTarget is false for what the player predicts, and for what hangs on a prop that it predicts.
func isTarget(c *client.Client, e world.Entity) bool {
	id := c.ID(e)
	return c.Shiftable.Has(e) && c.Pilot.Driving(id) == nil && c.Pilot.Foreseeing(id) == nil && !c.Pilot.Steps(c.World, c.Space.ParentOf(e))
}

// moveWith gives an entity all of the correction of what carries it.
func moveWith(c *client.Client, e, carrier world.Entity) {
	own := c.Frame.Draw(c.ID(e))
	from := c.Frame.Draw(c.ID(carrier))
	to := c.Drawn.Get(carrier)
	drawn := c.Drawn.Get(e)
	drawn.Origin = space.Carried(own.Origin, &from.Pose, &to.Pose)
	if c.Attached.Has(e) {
		drawn.Angles = space.Spun(own.Angles, space.TurnBetween(from.Angles, to.Angles))
	}
}

// follow reports whether an entity is drawn apart from where the stamp has it, as a corrected one and a missile are,
// and hangs a child of such a one on it anew.
func follow(c *client.Client, e world.Entity, depth int) (apart bool) {
	parent := c.Space.ParentOf(e)
	drawn := c.Drawn.Get(e)
	switch {
	case drawn == nil || isTarget(c, e) || depth > world.MaxParents:
		return false
	case parent.IsZero():
		return predict.FliesAlone(c.World, e) || c.Correction.Has(e) && c.Correction.Get(e).Left > 0
	case !follow(c, parent, depth+1):
		return false
	}
	mount := c.Space.MountOf(e)
	above := c.Drawn.Get(parent)
	if mount.Kind == space.Turned {
		moveWith(c, e, parent)
	} else {
		mount.Hang(&drawn.Pose, &above.Pose)
	}
	drawn.Visible = drawn.Visible && above.Visible
	return true
}
