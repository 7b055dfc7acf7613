package space

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// Collider is anything but the level that a query can meet, at one instant: a body, a target or a mover.
type Collider struct {
	Entity Entity
	Layers physics.Layers
	Mover  bool
	// Lies is set, for movement, if its turned shape blocks rather than the bounds of that.
	Lies bool
	components.Pose
	// Built, for a mover of the map, has the brushes that stand in for a shape.
	Built *maps.Mover
	// Compound, for a prop, stands in for the shape too. The shape bounds it.
	Compound *physics.Compound
}

// IsMover reports whether an entity has all that a mover needs.
func (s *Space) IsMover(e Entity) bool { return s.World.Mover.Has(e) && s.World.Trajectory.Has(e) }

// IsTarget reports whether meeting an entity, which may be zero, counts as a hit: a mover is only in the way, unless
// it is on the layer of targets.
func (s *Space) IsTarget(e Entity) bool {
	if !s.World.Alive(e) {
		return false
	}
	hitbox := s.World.Hitbox.Get(e)
	return hitbox != nil && (!s.IsMover(e) || hitbox.Layers&physics.LayerTarget != 0)
}

func (s *Space) collides(e Entity) bool {
	return s.World.Transform.Has(e) && (s.World.Hitbox.Has(e) || s.IsMover(e))
}

// liesAsItIs reports whether an entity's turned shape blocks movement, rather than the bounds of that.
func (s *Space) liesAsItIs(e Entity) bool {
	hitbox := s.World.Hitbox.Get(e)
	return hitbox != nil && hitbox.Shape.Kind != physics.ShapeBox && (hitbox.AsItLies || s.World.Prop.Has(e) || s.World.Route.Has(e))
}

// meet fills in an entity's collider as the picture shows it, and reports whether the query meets it.
func (q *Query) meet(c *Collider, e Entity, layers physics.Layers, filter func(Entity) bool) (met bool) {
	if !q.mayMeet(c, e, layers, filter) {
		return false
	}
	c.Pose, met = q.Pose(e)
	return met && c.hasVolume()
}

func (c *Collider) hasVolume() bool { return c.Built != nil || c.Shape.Kind != physics.ShapeNone }

// mayMeet is meet, up to the collider's pose.
func (q *Query) mayMeet(c *Collider, e Entity, layers physics.Layers, filter func(Entity) bool) bool {
	s := q.Space
	if e == q.Asker || !s.World.Arche.Alive(e) || !s.collides(e) {
		return false
	}
	c.Entity = e
	c.Layers = q.Layers(e)
	c.Mover = s.IsMover(e)
	c.Built = nil
	c.Compound = s.World.CompoundOf(e)
	if c.Mover {
		c.Layers |= physics.LayerSolid
		c.Built = s.World.Level.Mover(s.World.Mover.Get(e).Model)
	}
	if c.Built != nil {
		c.Layers |= physics.LayerClip
	}
	return c.Layers&layers != 0 && (filter == nil || filter(e))
}

// Bounds returns the smallest box that holds the collider.
func (c *Collider) Bounds() physics.Box {
	switch {
	case c.Built == nil:
		return c.Shape.Bounds(c.Origin, c.Angles)
	case c.Angles == physics.Angles{}:
		return c.Built.Bounds.Translate(c.Origin)
	default:
		return c.hull().Bounds(c.Origin, c.Angles)
	}
}

// hull returns the collider's shape, or the box about its brushes.
func (c *Collider) hull() physics.Shape {
	if c.Built != nil {
		return physics.OrientedBox(c.Built.Bounds.Min, c.Built.Bounds.Max)
	}
	return c.Shape
}

// Trace sweeps a box against a map's brushes, a shape as it lies, or the bounds of one.
func (c *Collider) Trace(sweep physics.Sweep) physics.Hit {
	var hit physics.Hit
	switch {
	case c.Built != nil:
		return c.Built.Collision.TraceAt(c.Origin, c.Angles, sweep)
	case c.Compound != nil:
		hit = c.Compound.Trace(c.Origin, c.Angles, sweep)
	case c.Lies:
		hit = c.Shape.Trace(c.Origin, c.Angles, sweep)
	default:
		hit = physics.TraceBox(sweep, c.Bounds())
	}
	hit.Layers &= c.Layers
	return hit
}

// cast sweeps a sphere against the collider as it lies.
func (c *Collider) cast(ray physics.Ray, radius float64, layers physics.Layers) (distance float64, normal physics.Vec3, met bool) {
	if c.Compound != nil {
		return c.Compound.Cast(c.Origin, c.Angles, ray, radius)
	} else if c.Built == nil {
		return c.Shape.Cast(c.Origin, c.Angles, ray, radius)
	}
	if c.Layers&layers&^(physics.LayerSolid|physics.LayerClip) != 0 { // a game has made it a target
		layers |= physics.LayerSolid
	}
	if !c.Bounds().Overlaps(ray.Bounds().Grow(radius + physics.Gap)) {
		return 0, normal, false
	}
	from, to := Riding(0, &c.Pose, ray.From).Offset, Riding(0, &c.Pose, ray.End()).Offset
	hit := c.Built.Collision.TraceSphere(from, to, radius, layers)
	return float64(ray.Length * hit.Fraction), turn(hit.Normal, c.Angles), hit.Fraction < 1
}
