package prop

import (
	"cmp"
	"fmt"
	"math"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/walk"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// walkerMass is what a walker weighs against a prop that it runs into.
const walkerMass = 80

// BodyOf returns an entity as a rigid body. It is false for one that is no prop, has its own rules, or is placed by a
// path or a parent.
func (p *Props) BodyOf(e world.Entity) (physics.Body, bool) {
	w := p.world
	if !w.Alive(e) {
		return physics.Body{}, false
	}
	prop := w.Prop.Get(e)
	transform := w.Transform.Get(e)
	if prop == nil || transform == nil || prop.OwnRules || p.placed(e) {
		return physics.Body{}, false
	}
	body := physics.Body{
		Mass: prop.Mass, Friction: prop.Friction, Bounce: prop.Bounce, Drag: prop.Drag, RestSeconds: prop.RestSeconds, Asleep: prop.Asleep,
		Origin: transform.Origin, Rotation: transform.Angles.Quat(), Velocity: transform.Velocity, Spin: prop.Spin,
		CenterOffset: prop.CenterOffset, Compound: w.CompoundOf(e),
	}
	if vehicle := w.Vehicle.Get(e); vehicle != nil {
		body.Vehicle = w.Def.VehicleOf(vehicle)
		body.Controls = vehicle.Controls
	}
	if hitbox := w.Hitbox.Get(e); hitbox != nil {
		body.Shape = hitbox.Shape
	}
	return body, true
}

// placed reports whether a path or a parent says where a prop is. A client need not have been sent that parent.
func (p *Props) placed(e world.Entity) bool {
	attached := p.world.Attached.Get(e)
	return space.OnPath(p.world.Trajectory.Get(e)) || attached != nil && attached.Parent != 0
}

// Check says what keeps a body from being a prop, or returns nil.
func (p *Props) Check(body *physics.Body) error {
	_, _, unknown := p.world.Def.NumberBody(body)
	return cmp.Or(body.Check(), unknown)
}

// Equip makes an entity with a Transform a shiftable prop that blocks walkers. The body must have passed Check.
func (p *Props) Equip(e world.Entity, body *physics.Body) {
	const roundingUnits = 0.125
	w := p.world
	compound, vehicle, _ := w.Def.NumberBody(body)
	shape := body.Shape
	if compound != 0 {
		shape = body.Compound.Bounds()
		bounds := physics.Box{Min: shape.A, Max: shape.B}.Grow(roundingUnits)
		shape = physics.OrientedBox(bounds.Min, bounds.Max)
	}
	if vehicle != 0 {
		*w.Vehicle.Ensure(e) = components.Vehicle{Kind: vehicle, Controls: body.Controls}
	}
	w.Shiftable.Ensure(e)
	*w.Hitbox.Ensure(e) = components.Hitbox{Shape: shape, Layers: physics.LayerBody | physics.LayerTarget}
	*w.Prop.Ensure(e) = components.Prop{
		Mass: body.Mass, Friction: body.Friction, Bounce: body.Bounce, Drag: body.Drag, CenterOffset: body.CenterOffset, Compound: compound,
	}
	p.storePose(e, body)
	p.storeMotion(e, body)
	w.Hitbox.Round(w.Hitbox.Get(e))
	p.round(e)
}

func (p *Props) storePose(e world.Entity, body *physics.Body) {
	transform := p.world.Transform.Get(e)
	transform.Origin = body.Origin
	transform.Angles = body.Rotation.Angles()
}

func (p *Props) storeMotion(e world.Entity, body *physics.Body) {
	p.world.Transform.Get(e).Velocity = body.Velocity
	prop := p.world.Prop.Get(e)
	prop.Spin = body.Spin
	prop.RestSeconds = body.RestSeconds
	prop.Asleep = body.Asleep
}

// dither moves a body's velocity and spin by under half a step, and by another share in each tick. Rounding then takes
// nothing from them and adds nothing, on average. Otherwise it would undo all that drag takes from a slow body.
func dither(body *physics.Body, tick int64) {
	const (
		velocityStep, spinStep = 1.0 / 16, 1.0 / 8
		goldenShare            = 0x9e3779b9 // of 2³², which spreads the shares evenly
	)
	share := float64(float64(int32(uint32(tick)*goldenShare)) * (0.99 / (1 << 32)))
	each := physics.Vec3{X: share, Y: share, Z: share}
	body.Velocity = body.Velocity.AddScaled(each, velocityStep)
	body.Spin = body.Spin.AddScaled(each, spinStep)
}

// round leaves a prop as those who predict it are sent it, so that their replay repeats the server exactly.
func (p *Props) round(e world.Entity) {
	w := p.world
	w.Transform.Round(w.Transform.Get(e))
	w.Prop.Round(w.Prop.Get(e))
	w.Changes.Note(e)
}

// pushable returns a body that this side may change at a tick.
func (p *Props) pushable(e world.Entity, tick int64) (physics.Body, bool) {
	body, rigid := p.BodyOf(e)
	return body, rigid && body.Check() == nil && (p.MayPush == nil || p.MayPush(e, tick))
}

// Push gives a body an impulse at a point of it as a query's picture shows it.
func (p *Props) Push(q *space.Query, e world.Entity, impulse, point physics.Vec3) {
	w := p.world
	if finite := impulse.Dot(impulse)+point.Dot(point) <= math.MaxFloat64; !finite {
		w.Fault("push", fmt.Errorf("a push must be of finite numbers, not %v at %v", impulse, point))
		return
	}
	body, ok := p.pushable(e, q.Tick)
	if !ok {
		return
	}
	seen, shown := q.Pose(e)
	if !shown {
		seen, _ = q.Present(e)
	}
	within := body.Shape.Bounds(physics.Vec3{}, physics.Angles{}).Nearest(space.Riding(0, &seen, point).Offset)
	body.Push(impulse, body.Origin.Add(body.Rotation.Rotate(within)))
	w.Transform.Get(e).Velocity = body.Velocity
	w.Prop.Get(e).Spin = body.Spin
}

// bump shares a walker's momentum with the body that it has run into.
func (p *Props) bump(b walk.Bump) {
	w := p.world
	e, _ := w.Entity(components.ID(b.Body))
	body, ok := p.pushable(e, b.Tick)
	ahead := physics.Vec3{X: -b.Normal.X, Y: -b.Normal.Y}.Normalize()
	closing := b.Velocity.Sub(body.Velocity).Dot(ahead)
	if !ok || closing <= 0 {
		return
	}
	prop, walker := w.Transform.Get(e), w.Transform.Get(b.Walker)
	prop.Velocity = prop.Velocity.AddScaled(ahead, closing*walkerMass/(walkerMass+body.Mass))
	walker.Velocity = walker.Velocity.AddScaled(ahead, prop.Velocity.Sub(walker.Velocity).Dot(ahead))
}
