package client

import (
	"math"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Screen is the picture that was drawn last. Outside commands it is the space's Picture.
type Screen struct {
	Frame      rewind.View
	Correction world.Column[Correction]
	// GroundYaw is how far the ground under the player has turned since the frame before.
	GroundYaw float64
	// Eased hears of each correction that Ease starts.
	Eased world.Signal[Easing]

	drawn   *arche.CachedFilter
	decoded rewind.Decoded
}

// Easing is one correction of an entity.
type Easing struct {
	Entity world.Entity
	Correction
}

// Correction is the part of a drawn pose that is still fading out after a misprediction.
type Correction struct {
	Offset physics.Vec3
	Yaw    float64
	Turn   physics.Vec3
	// Left is the share of those that is still shown. Slower is how many more SmoothTimes than one it takes to fade.
	Left, Slower float64
}

func (s *Screen) init(c *Client) {
	s.Frame = rewind.View{Space: c.Space, Viewer: &c.Pilot}
	s.Correction, s.drawn = world.Private[Correction](c.World), c.With(c.Drawn.ID)
	c.Space.Picture = (*picture)(c)
}

// picture is a client's screen as a space.Picture.
type picture Client

func (p *picture) Pose(e world.Entity) (components.Pose, bool) {
	if drawn := p.Drawn.Get(e); drawn != nil {
		return drawn.Pose, drawn.Visible
	}
	return p.Space.Present(e)
}

func (p *picture) Layers(e world.Entity) physics.Layers {
	var seen components.Hitbox
	p.Component(e, world.HitboxIndex, unsafe.Pointer(&seen))
	return seen.Layers
}

func (p *picture) Component(e world.Entity, component int, into unsafe.Pointer) bool {
	if id := p.ID(e); id != 0 && id != p.Pilot.ID {
		return p.Frame.Component(id, component, into, &p.decoded)
	}
	return p.Space.Now().Component(e, component, into)
}

func (p *picture) Clock(e world.Entity) netsync.Time { return p.Frame.Clock(p.ID(e)) }

func (p *picture) Near(_ *space.Probe, found []world.Entity) []world.Entity {
	return rewind.AllColliders(p.World, p.drawn, found)
}

// DrawnEye returns where an entity is drawn looking from.
func (c *Client) DrawnEye(e world.Entity) physics.Vec3 {
	m := c.Pilot.Driving(c.ID(e))
	if m == nil {
		pose, _ := c.Space.Pose(e)
		if eye := (*components.Eye)(c.Space.Seen(e, world.EyeIndex)); eye != nil {
			return pose.Origin.Add(c.Space.EyeOffset(&c.Frame, e, eye.Offset, pose.Angles, c.Space.MountOf(e)))
		}
		if c.Alive(e) && pose.Shape.Kind == physics.ShapeBox { // a walker in a demo that holds no eyes
			return pose.Origin.Add(physics.Vec3{Z: c.Def.Move.EyeHeight(pose.Shape.B.Z < c.Def.Move.Standing.Max.Z)})
		}
		return pose.Origin
	}
	eye := c.Frame.EyeOf(&m.Trail)
	if drawn := c.Drawn.Get(e); drawn != nil && drawn.Visible && c.Attached.Has(e) { // it follows its parent's correction
		eye = eye.Add(drawn.Origin.Sub(c.Frame.TrailPose(&m.Trail).Origin))
	} else if correction := c.Correction.Get(e); correction != nil {
		eye = eye.AddScaled(correction.Offset, correction.Left)
	}
	if c.Def.Cameras {
		return command.CameraAt(eye).Near(eye)
	}
	return eye
}

// Camera returns where the player's picture is drawn from, in a game whose commands carry that.
func (c *Client) Camera() command.Camera {
	if !c.Def.Cameras || !c.Alive(c.Pilot.First()) {
		return command.Camera{}
	}
	return command.CameraAt(c.DrawnEye(c.Pilot.First()))
}

// Correct keeps an entity drawn where it was, unless the error is large enough to snap.
func (c *Client) Correct(e world.Entity, offset physics.Vec3, yaw float64) {
	correction := c.Correction.Get(e)
	if correction == nil || offset.IsZero() && yaw == 0 || c.Off.Has(netsync.ErrorSmoothing) {
		return
	}
	*correction = Correction{Offset: offset.AddScaled(correction.Offset, correction.Left), Yaw: yaw + float64(correction.Yaw*correction.Left), Left: 1}
	if correction.Offset.Len() > c.SnapUnits {
		correction.Offset = physics.Vec3{}
	}
	if math.Abs(correction.Yaw) > c.SnapDegrees {
		correction.Yaw = 0
	}
}

// A correction that never snaps takes one more SmoothTime for every slowerUnits, up to mostSlower more.
const slowerUnits, mostSlower = 32, 3

// Ease keeps an entity drawn in one pose that would now be drawn in another, however far apart those are.
func (c *Client) Ease(e world.Entity, from, to *components.Pose) {
	correction := c.Correction.Get(e)
	step := Correction{Offset: from.Origin.Sub(to.Origin)}
	if !c.Walker.Has(e) { // whose angles are its aim
		step.Turn = space.TurnBetween(to.Angles, from.Angles)
	}
	if correction == nil || step == (Correction{}) || c.Off.Has(netsync.ErrorSmoothing) {
		return
	}
	c.Eased.Raise(Easing{e, step})
	offset := step.Offset.AddScaled(correction.Offset, correction.Left)
	turn := physics.QuatAbout(correction.Turn.Scale(correction.Left)).Mul(physics.QuatAbout(step.Turn)).Turn()
	*correction = Correction{Offset: offset, Turn: turn, Left: 1, Slower: min(offset.Len()/slowerUnits, mostSlower)}
}
