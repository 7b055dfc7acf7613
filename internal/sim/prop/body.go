package prop

import (
	"fmt"
	"math"
	"unsafe"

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
	if !p.Alive(e) {
		return physics.Body{}, false
	}
	prop := p.Prop.Get(e)
	transform := p.Transform.Get(e)
	if prop == nil || transform == nil || prop.OwnRules || p.placed(e) {
		return physics.Body{}, false
	}
	body := physics.Body{
		Mass: prop.Mass, Friction: prop.Friction, Bounce: prop.Bounce, Drag: prop.Drag, RestSeconds: prop.RestSeconds, Asleep: prop.Asleep,
		Origin: transform.Origin, Rotation: transform.Angles.Quat(), Velocity: transform.Velocity, Spin: prop.Spin,
	}
	if hitbox := p.Hitbox.Get(e); hitbox != nil {
		body.Shape = hitbox.Shape
	}
	return body, true
}

// placed reports whether a path or a parent says where a prop is. A client need not have been sent that parent.
func (p *Props) placed(e world.Entity) bool {
	attached := p.Attached.Get(e)
	return space.OnPath(p.Trajectory.Get(e)) || attached != nil && attached.Parent != 0
}

// Equip makes an entity with a Transform a shiftable prop that blocks walkers.
func (p *Props) Equip(e world.Entity, body *physics.Body) {
	p.Shiftable.Ensure(e)
	*p.Hitbox.Ensure(e) = components.Hitbox{Shape: body.Shape, Layers: physics.LayerBody | physics.LayerTarget}
	*p.Prop.Ensure(e) = components.Prop{Mass: body.Mass, Friction: body.Friction, Bounce: body.Bounce, Drag: body.Drag}
	p.store(e, body)
	p.Round(world.HitboxIndex, unsafe.Pointer(p.Hitbox.Get(e)))
	p.round(e)
}

func (p *Props) store(e world.Entity, body *physics.Body) {
	prop := p.Prop.Get(e)
	transform := p.Transform.Get(e)
	transform.Origin, transform.Angles, transform.Velocity = body.Origin, body.Rotation.Angles(), body.Velocity
	prop.Spin = body.Spin
	prop.RestSeconds = body.RestSeconds
	prop.Asleep = body.Asleep
}

// round leaves a prop as those who predict it are sent it, so that their replay repeats the server exactly.
func (p *Props) round(e world.Entity) {
	p.Round(world.TransformIndex, unsafe.Pointer(p.Transform.Get(e)))
	p.Round(world.PropIndex, unsafe.Pointer(p.Prop.Get(e)))
	p.Changes.Note(e)
}

// pushable returns a body that this side may change: on a client, one that it predicts, while it does so.
func (p *Props) pushable(e world.Entity) (physics.Body, bool) {
	body, rigid := p.BodyOf(e)
	rigid = rigid && body.Check() == nil
	if !rigid || p.Pilot == nil {
		return body, rigid
	}
	predicting := p.stepping || p.commands.Run.Active
	predicted := p.Pilot.Steps(p.World, e)
	if predicting && !predicted {
		p.MissedTick = max(p.MissedTick, p.Tick)
	}
	return body, predicting && predicted
}

// Push gives a body an impulse at a point of it as the caller sees it.
func (p *Props) Push(e world.Entity, impulse, point physics.Vec3) {
	if !(impulse.Dot(impulse)+point.Dot(point) <= math.MaxFloat64) {
		p.Fault("push", fmt.Errorf("a push must be of finite numbers, not %v at %v", impulse, point))
		return
	}
	body, ok := p.pushable(e)
	if !ok {
		return
	}
	seen, shown := p.space.Pose(e)
	if !shown {
		seen, _ = p.space.Present(e)
	}
	within := body.Shape.Bounds(physics.Vec3{}, physics.Angles{}).Nearest(space.Riding(0, &seen, point).Offset)
	body.Push(impulse, body.Origin.Add(body.Rotation.Rotate(within)))
	p.Transform.Get(e).Velocity, p.Prop.Get(e).Spin = body.Velocity, body.Spin
}

// bump shares a walker's momentum with the body that it has run into.
func (p *Props) bump(b walk.Bump) {
	e, _ := p.Entity(components.ID(b.Body))
	body, ok := p.pushable(e)
	ahead := physics.Vec3{X: -b.Normal.X, Y: -b.Normal.Y}.Normalize()
	closing := b.Velocity.Sub(body.Velocity).Dot(ahead)
	if !ok || closing <= 0 {
		return
	}
	prop, walker := p.Transform.Get(e), p.Transform.Get(b.Walker)
	prop.Velocity = prop.Velocity.AddScaled(ahead, closing*walkerMass/(walkerMass+body.Mass))
	walker.Velocity = walker.Velocity.AddScaled(ahead, prop.Velocity.Sub(walker.Velocity).Dot(ahead))
}
