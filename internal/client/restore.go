package client

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
)

// Materialise returns the entity with an id, which it makes if the world lacks it.
func (c *Client) Materialise(id components.ID) world.Entity {
	if e, alive := c.Entity(id); alive {
		return e
	}
	e := c.Arche.NewEntity(c.Identity.ID)
	c.Install(e, id)
	return e
}

// Install gives an entity a slot, in place of its last tenant.
func (c *Client) Install(e world.Entity, id components.ID) {
	if tenant := world.Row(&c.Slots, id).ID; tenant != 0 {
		c.Unbind(tenant)
	}
	c.Bind(e, id)
}

// Restore makes an entity what a sample says.
func (c *Client) Restore(e world.Entity, sample *snapshot.Sample) {
	record := &sample.Version.Record
	mask := record.Mask
	if record.Has(world.PublishedIndex) {
		mask |= 1 << world.TransformIndex
	}
	c.Reshape(e, mask)
	placed := c.Transform.Has(e)
	if placed {
		c.Drawn.Ensure(e)
		c.Correction.Ensure(e)
	}
	if placed && record.Has(world.ShiftableIndex) {
		c.SavedState.Ensure(e)
	} else {
		c.SavedState.Remove(e)
	}
	c.Apply(e, record, false)
	if published := c.Published.Get(e); c.Walker.Has(e) || published != nil && published.Parent != 0 {
		c.Walkers.Footing.Ensure(e).Tick = c.Acked
	}
	c.Place(e, sample.Tick)
}

// Place gives someone else's entity the Transform that it had at a tick.
func (c *Client) Place(e world.Entity, tick int64) {
	c.Changes.Note(e)
	published := c.Published.Get(e)
	transform := c.Transform.Get(e)
	if published == nil || transform == nil {
		return
	}
	pose := components.Pose{Velocity: published.Velocity, Origin: published.Origin, Angles: published.Angles, Life: published.Life, Teleports: published.Teleports}
	by := space.Placing{Path: c.Trajectory.Get(e), At: netsync.AtTick(tick), Course: c.Space.CourseOf(e)}
	by.Mount = space.PublishedMount(published.Parent, published.Origin, c.Attached.Get(e))
	if !space.Place(c.World, c.Space.At(by.At), &pose, by, 0) { // its parent has gone, or has yet to arrive
		pose.Origin = transform.Origin
	}
	if by.Kind == space.Turned {
		pose.Angles = published.Angles
	}
	*transform = space.TransformOf(&pose)
	if footing := c.Walkers.Footing.Get(e); footing != nil {
		footing.Tick = tick
	}
}
