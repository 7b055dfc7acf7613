package accuracy

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// The screen's verdict on a missile owes nothing to package missile. It steps along the unstopped path, an instant at
// a time, and casts each step through the client's picture of that instant, as an ordinary ray.

const (
	// In stepSpan a runner moves a twentieth of a unit.
	stepSpan = 150 * time.Microsecond
	// A missile passes an edge if its verdict is the same innerUnits to each side, and differs outerUnits to some side.
	innerUnits, outerUnits = 0.15, 1.0
	sides                  = 8
	// A stride of steps is passed over if nothing is within strideUnits of it, half way through.
	stepsPerStride, strideUnits = 12, 4
	// looseUnits is how far beyond its reach a drawn entity may have been since the frame before.
	looseUnits = 24
)

// strand is the missile's path, or a copy that is moved aside.
type strand struct {
	offset physics.Vec3
	ended  bool
	hit    components.ID
}

// screenFlight is a missile on its shooter's screen.
type screenFlight struct {
	client *client.Client
	path   *components.Trajectory
	// strands holds the missile itself, then the inner copies, then the outer ones.
	strands  [1 + 2*sides]strand
	last     command.Stamp
	at, end  netsync.Time
	ended    bool // the strands that have met nothing have then missed
	crossing crossing

	metMover, predictedProp bool
}

// crossing is the last picture in which some strand met a target.
type crossing struct {
	stamp  command.Stamp
	target components.ID
	pose   components.Pose
	state  []int32
}

func (f *screenFlight) start(c *client.Client, path *components.Trajectory, fired command.Stamp, endTick int64) {
	lead := netsync.Time(path.LeadSeconds * float64(c.World.TickRate) * float64(netsync.OneTick))
	*f = screenFlight{client: c, path: path, last: fired, at: netsync.AtTick(path.StartTick) - lead, end: netsync.AtTick(endTick)}
	facing := physics.AnglesOf(path.Rate)
	for i := range sides {
		facing.Roll = 360 * float64(i) / sides
		_, side, _ := facing.Axes()
		f.strands[1+i].offset = side.Scale(innerUnits)
		f.strands[1+sides+i].offset = side.Scale(outerUnits)
	}
}

func (f *screenFlight) hit() components.ID { return f.strands[0].hit }

func (f *screenFlight) atEdge() bool {
	differs := func(s strand) bool { return s.hit != f.hit() }
	return !slices.ContainsFunc(f.strands[1:1+sides], differs) && slices.ContainsFunc(f.strands[1+sides:], differs)
}

func (f *screenFlight) between(from, to netsync.Time) physics.Ray {
	start, _ := space.Along(f.client.World, f.path, from)
	end, _ := space.Along(f.client.World, f.path, to)
	return space.RayBetween(start, end)
}

// advance takes the strands on to a frame.
func (f *screenFlight) advance(frame command.Stamp) {
	w := f.client.World
	until := min(frame.Eye, f.end)
	step := max(w.Span(stepSpan), 1)
	near := f.drawnNear(f.between(f.at, until))
	for f.at < until && !f.ended {
		next := min(f.at+stepsPerStride*step, until)
		ray := f.between(f.at, next)
		if !inReach(near, ray) || !f.skims(ray, f.stampAt((f.at+next)/2, frame)) {
			f.ended = w.Level.Cast(ray.From, ray.End(), 0, physics.LayerSolid).Fraction < 1
			f.at = next
		}
		for f.at < next && !f.ended {
			to := min(f.at+step, next)
			f.castStrands(f.between(f.at, to), f.stampAt((f.at+to)/2, frame))
			f.at = to
		}
	}
	f.ended = f.ended || f.at >= f.end
	f.last = frame
}

// stampAt returns the picture at an instant between the last frame and this one.
func (f *screenFlight) stampAt(eye netsync.Time, frame command.Stamp) command.Stamp {
	share := max(float64(eye-f.last.Eye), 0) / float64(max(frame.Eye-f.last.Eye, 1))
	return command.Stamp{View: f.last.View + netsync.Time(share*float64(frame.View-f.last.View)+0.5), Eye: eye, Held: frame.Held}
}

// sphere holds all of an entity.
type sphere struct {
	centre physics.Vec3
	radius float64
}

// drawnNear returns the entities about a ray, as they are drawn now and at the time of the frame before.
func (f *screenFlight) drawnNear(ray physics.Ray) (near []sphere) {
	c := f.client
	before := *c.Screen.View()
	before.View, before.Eye = f.last.View, f.last.Eye
	for _, slot := range c.World.Slots {
		e, alive := c.World.Entity(slot.ID)
		if !alive || e == c.Predicted.First() || !c.World.Drawn.Has(e) || !c.World.Hitbox.Has(e) && !c.Space.IsMover(e) {
			continue
		}
		for _, drawn := range [...]components.Drawn{*c.World.Drawn.Get(e), before.Draw(slot.ID)} {
			around := sphere{drawn.Origin, c.Space.Reach(e, drawn.Shape) + looseUnits}
			if mover := c.World.Mover.Get(e); mover != nil && c.World.Level.Mover(mover.Model) != nil {
				bounds := c.World.Level.Mover(mover.Model).Bounds
				around = sphere{drawn.Origin.Add(bounds.Center()), bounds.Max.Dist(bounds.Min) + looseUnits}
			}
			if drawn.Visible && inReach([]sphere{around}, ray) {
				near = append(near, around)
			}
		}
	}
	return near
}

func inReach(spheres []sphere, ray physics.Ray) bool {
	return slices.ContainsFunc(spheres, func(s sphere) bool {
		along := min(max(s.centre.Sub(ray.From).Dot(ray.Dir), 0), ray.Length)
		return s.centre.Dist(ray.At(along)) <= s.radius
	})
}

// picture runs a function on the client's picture of a stamp.
func (f *screenFlight) picture(stamp command.Stamp, look func(q space.Query)) {
	c := f.client
	view := *c.Screen.View()
	view.Stamp = stamp
	view.PresentTick = c.World.Tick()
	c.Shifter.Shift(c.Space.Ask(c.Predicted.First(), c.World.Tick()), &view, look)
}

func (f *screenFlight) skims(stride physics.Ray, stamp command.Stamp) (met bool) {
	f.picture(stamp, func(q space.Query) { _, met = q.Cast(&space.Cast{Ray: stride, Radius: strideUnits}) })
	return met
}

func (f *screenFlight) castStrands(ray physics.Ray, stamp command.Stamp) {
	f.picture(stamp, func(q space.Query) {
		_, skims := q.Cast(&space.Cast{Ray: ray, Radius: outerUnits + physics.Gap, Layers: physics.LayerTarget})
		if !skims {
			var wall space.Hit
			wall, f.ended = q.Cast(&space.Cast{Ray: ray, Layers: physics.LayerSolid})
			f.metMover = f.metMover || !wall.Entity.IsZero()
			return
		}
		f.ended = true
		for i := range f.strands {
			if s := &f.strands[i]; !s.ended {
				var hit space.Hit
				hit, s.ended = q.Cast(&space.Cast{Ray: physics.Ray{From: ray.From.Add(s.offset), Dir: ray.Dir, Length: ray.Length}})
				s.hit = f.noteHit(&q, hit.Entity, stamp)
				f.ended = f.ended && s.ended
			}
		}
	})
}

// noteHit returns the id of what a strand has met, if that is a target.
func (f *screenFlight) noteHit(q *space.Query, e game.Entity, stamp command.Stamp) components.ID {
	c := f.client
	if !c.Space.IsTarget(e) {
		f.metMover = f.metMover || !e.IsZero()
		return 0
	}
	id := c.World.ID(e)
	pose, _ := q.Pose(e)
	f.crossing = crossing{stamp, id, pose, seenState(q, e)}
	f.predictedProp = f.predictedProp || c.Predicted.Prop(id) != nil
	return id
}

// revised reports whether the crossing looks otherwise with the datagrams of a later stamp. A snapshot that arrives
// between the frame of the crossing and the next command's does that, if the target was being extrapolated.
func (f *screenFlight) revised(later command.Stamp) (differs bool) {
	e, alive := f.client.World.Entity(f.crossing.target)
	if !alive {
		return false
	}
	stamp := f.crossing.stamp
	stamp.Held = later.Held
	f.picture(stamp, func(q space.Query) {
		pose, _ := q.Pose(e)
		differs = pose != f.crossing.pose || !slices.Equal(seenState(&q, e), f.crossing.state)
	})
	return differs
}
