package rewind

import (
	"cmp"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

const (
	// An entity that a player's command has changed is drawn as predicted until the view is this far past that
	// command, and then goes over to the server's states in handoverSpan.
	handoverDelay = 50 * time.Millisecond
	handoverSpan  = 100 * time.Millisecond
)

// Trail is where a player's recent commands have left an entity. Both sides keep it, so both can find the entity at
// a stamp's eye time.
type Trail struct {
	ID     components.ID // zero while the entity is only predicted
	Entity world.Entity
	// Controlled is set if the player controls the entity.
	Controlled bool
	// For an entity that the player has borrowed or spawned, these are the first and the last commands that changed
	// it, and the last that moved it.
	FirstCommand, ChangedCommand, MovedCommand int64
	// Drawer is set for any other entity, such as a prop that the player predicts.
	Drawer Drawer

	points []Point // a ring, by command
}

// Drawer draws an entity that has a trail, by a rule that follows from the view alone.
type Drawer interface {
	Draw(view *View, trail *Trail, depth int) components.Drawn
}

// Point is where an entity was after one command.
type Point struct {
	Command int64
	components.Transform
	Eye    physics.Vec3
	Mount  space.Mount
	Ground components.ID

	movedCommand int64
}

// Reserve makes a trail remember so many commands.
func (t *Trail) Reserve(commands int) {
	if len(t.points) != commands {
		t.points = append(t.points[:0], make([]Point, commands)...)
	}
}

// Remembers reports whether the trail has any room for points.
func (t *Trail) Remembers() bool { return len(t.points) > 0 }

// Reset readies a trail for another entity, and keeps its storage.
func (t *Trail) Reset(id components.ID, e world.Entity) {
	*t = Trail{ID: id, Entity: e, points: t.points[:0]}
}

func (t *Trail) placeOf(command int64) *Point {
	return &t.points[uint64(command)%uint64(len(t.points))]
}

// Mark remembers where the entity is after a command.
func (t *Trail) Mark(s *space.Space, command int64) {
	if t.Remembers() {
		*t.placeOf(command) = t.now(s, command)
	}
}

// Undo forgets what the commands after one did.
func (t *Trail) Undo(command int64) {
	t.ChangedCommand = min(t.ChangedCommand, command)
	if t.MovedCommand <= command {
		return
	}
	t.MovedCommand = 0
	if point := t.Find(command); point != nil {
		t.MovedCommand = point.movedCommand
	}
}

func (t *Trail) now(s *space.Space, command int64) Point {
	w := s.World
	point := Point{Command: command, movedCommand: t.MovedCommand}
	pose, placed := s.PoseAt(t.Entity, netsync.AtTick(command))
	if !placed {
		return point
	}
	if borrowed := !t.Controlled && t.Drawer == nil; borrowed { // its player is sent only the published pose
		space.RoundAsPublished(w, &pose)
	}
	point.Transform = space.TransformOf(&pose)
	point.Mount = s.MountOf(t.Entity)
	if point.Mount.Kind == space.Turned {
		point.Angles = w.Transform.Get(t.Entity).Angles
	}
	if eye := w.Eye.Get(t.Entity); eye != nil {
		point.Eye = eye.Offset
	}
	if walker := w.Walker.Get(t.Entity); walker != nil {
		point.Ground = walker.Ground
	}
	return point
}

// Find returns the point of a command, or nil if the trail does not hold that.
func (t *Trail) Find(command int64) *Point {
	if !t.Remembers() {
		return nil
	}
	if point := t.placeOf(command); point.Command == command {
		return point
	}
	return nil
}

// At blends the states after two commands. Where the trail has neither, it gives the present.
func (t *Trail) At(s *space.Space, at netsync.Time) Point {
	from, to := t.Find(at.Tick()), t.Find(at.Tick()+1)
	switch {
	case from == nil && to == nil:
		return t.now(s, at.Tick())
	case from == nil:
		return *to
	case to == nil || to.Teleports != from.Teleports:
		return *from
	}
	point := *from
	fraction := at.Fraction()
	point.Origin = from.Origin.Lerp(to.Origin, fraction)
	point.Angles = space.BlendAngles(from.Angles, to.Angles, fraction)
	point.Eye = from.Eye.Lerp(to.Eye, fraction)
	return point
}

// Prefetch asks for the points of a command and the one before.
func (t *Trail) Prefetch(command int64) {
	if t.Remembers() {
		prefetch.Value(t.placeOf(command - 1))
		prefetch.Value(t.placeOf(command))
	}
}

// predictedShare returns how much of an entity's drawn pose comes from its trail. It follows from the stamp alone, so
// a shot meets the entity where it was drawn.
func (v *View) predictedShare(t *Trail) float64 {
	if t.Controlled {
		return 1
	}
	point := cmp.Or(t.Find(v.Eye.Tick()+1), t.Find(v.Eye.Tick()))
	if point == nil {
		return 0
	}
	newest := v.Samples(t.ID, v.Eye.Tick()).Older
	if departed := newest.Version == nil && newest.Tick >= t.FirstCommand; departed {
		return 0
	}
	return v.shareSince(point.movedCommand)
}

func (v *View) shareSince(command int64) float64 {
	w := v.Space.World
	past := v.View - netsync.AtTick(command+w.IntervalTicks()) - w.Span(handoverDelay)
	return min(max(1-float64(past)/float64(w.Span(handoverSpan)), 0), 1)
}

// TrailPose returns an entity where its trail has it at the eye time.
func (v *View) TrailPose(t *Trail) components.Pose { return v.trailPose(t, 0) }

func (v *View) trailPose(t *Trail, depth int) components.Pose {
	point := t.At(v.Space, v.Eye)
	return v.poseAt(t, &point, depth)
}

func (v *View) poseAt(t *Trail, point *Point, depth int) components.Pose {
	w := v.Space.World
	var hitbox *components.Hitbox
	if w.Alive(t.Entity) {
		hitbox = w.Hitbox.Get(t.Entity)
	}
	pose := space.OwnPose(&point.Transform, hitbox)
	space.Place(w, v, &pose, space.Placing{Mount: point.Mount}, depth)
	return pose
}

// EyeOf returns where one of the viewer's own entities looks from.
func (v *View) EyeOf(t *Trail) physics.Vec3 {
	point := t.At(v.Space, v.Eye)
	origin := v.poseAt(t, &point, 0).Origin
	return origin.Add(space.EyeOffset(v.Space.World, v, t.Entity, point.Eye, point.Angles, point.Mount))
}
