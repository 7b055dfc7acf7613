package prop

import (
	"math"

	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// A prop that shoves shares its momentum with each walker in its way, and moves that aside before the solver runs. The
// solver still meets the walker, so one that is pinned to a wall stops the prop, and the two never overlap.

func (p *Props) shoveWalkers(tick int64) {
	w := p.world
	for i, e := range p.rigid {
		body := &p.bodies[i]
		if !w.Prop.Get(e).Shoves || body.Velocity.IsZero() && body.Spin.IsZero() {
			continue
		}
		q := p.space.Ask(e, tick)
		pose, _ := q.Present(e)
		collider := space.Collider{Entity: e, Layers: physics.LayerBody, Lies: true, Pose: pose, Compound: body.Compound}
		speed := body.Velocity.Len() + float64(body.Spin.Len()*(math.Pi/180)*pose.Shape.Reach())
		q.Gather(&p.near, &space.Area{Bounds: collider.Bounds().Grow(speed/float64(w.TickRate) + 1), Layers: physics.LayerBody})
		for j := range p.near.Near {
			p.shove(body, &collider, &p.near.Near[j], tick)
		}
	}
}

func (p *Props) shove(body *physics.Body, prop *space.Collider, walker *space.Solid, tick int64) {
	const steepestZ = 0.7 // of a face that shoves; a flatter one is stood on, or comes down on a head
	w := p.world
	e := walker.Entity
	carrier, _ := p.walkers.Carrier(e)
	if walker.Shape.Kind != physics.ShapeBox || carrier == prop.Entity || !p.space.ParentOf(e).IsZero() {
		return
	}
	if p.MayShove != nil && !p.MayShove(e) {
		// A client has someone else's walker only where it was. The server will move that, so the prop goes on.
		if w.Controlled.Has(e) {
			world.Row(&p.rows, walker.ID).passedStep = p.steps
		}
		return
	} else if !w.Walker.Has(e) {
		return
	}

	seconds := 1 / float64(w.TickRate)
	point := walker.Box.Nearest(body.Center())
	travel := body.VelocityAt(point).Scale(seconds)
	hull := physics.Box{Min: walker.Shape.A, Max: walker.Shape.B}
	hit := prop.Trace(physics.Sweep{From: walker.Origin, To: walker.Origin.Sub(travel), Box: hull, Layers: physics.LayerBody})
	if hit.Fraction == 1 || hit.AllSolid || math.Abs(hit.Normal.Z) > steepestZ {
		return
	}

	ahead := physics.Vec3{X: hit.Normal.X, Y: hit.Normal.Y}.Normalize()
	transform := w.Transform.Get(e)
	if closing := body.VelocityAt(point).Sub(transform.Velocity).Dot(ahead); closing > 0 {
		impulse := closing * walkerMass * body.Mass / (walkerMass + body.Mass)
		body.Velocity = body.Velocity.AddScaled(ahead, -impulse/body.Mass)
		transform.Velocity = transform.Velocity.AddScaled(ahead, impulse/walkerMass)
		p.hear(Contact{Prop: prop.Entity, Other: e, Point: point, Normal: ahead.Scale(-1), Speed: closing, Impulse: impulse})
	}

	if r := world.Row(&p.rows, walker.ID); r.step != p.steps {
		r.step = p.steps
		r.from = walker.Pose
		r.body = 0
	}
	gap := float64(travel.Dot(hit.Normal) * hit.Fraction)
	needed := float64(body.VelocityAt(point).Dot(hit.Normal)*seconds) - gap + physics.Gap
	p.walkers.GiveWay(e, prop.Entity, ahead.Scale(max(needed, 0)/ahead.Dot(hit.Normal)), tick)
	w.Transform.Round(transform)
}
