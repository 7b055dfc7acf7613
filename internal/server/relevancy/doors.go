package relevancy

import (
	"slices"
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/internal/sim/sight"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// doors finds the movers and the occluders that hide what is behind them.
type doors struct {
	space             *space.Space
	level             *level.Level
	movers, occluders *arche.CachedFilter
	// known remembers each one's last pose. One of a game's own shape has its brush here.
	known map[components.ID]*knownDoor
	was   []sight.Door
}

type knownDoor struct {
	pose    components.Pose
	brushes *physics.World
}

func (d *doors) init(s *space.Space) {
	w := s.World
	d.space = s
	d.movers = w.With(w.Identity.ID, w.Transform.ID, w.Mover.ID, w.Trajectory.ID)
	d.occluders = w.With(w.Identity.ID, w.Transform.ID, w.Occluder.ID)
	d.known = map[components.ID]*knownDoor{}
	w.Unbound.Listen(func(id components.ID) { delete(d.known, id) })
}

// surveyDoors sets the scene for this tick. When a door is about to open, every proof is made afresh.
func (r *Rules) surveyDoors() {
	if opened := r.doors.fill(&r.scene); !opened {
		return
	}
	for _, p := range r.roster.All() {
		r.Refresh(p)
	}
	for i := range r.survey.subjects {
		r.survey.subjects[i].volumes.drop()
	}
}

// fill gives a scene the level and its closed doors, and reports whether one that was closed no longer is.
func (d *doors) fill(scene *sight.Scene) (opened bool) {
	w := d.space.World
	if d.level != w.Level {
		d.level = w.Level
		brushes, _ := w.Level.Collision.(*physics.World)
		scene.SetLevel(brushes) // a game's own tracer proves nothing
	}
	scene.Map = w.Level.Map
	scene.Doors, d.was = d.was[:0], scene.Doors

	for query := w.Arche.Query(d.movers); query.Next(); {
		if door, still := d.closed(query.Entity(), w.Identity.In(&query).ID); still {
			scene.Doors = append(scene.Doors, door)
		}
	}
	for query := w.Arche.Query(d.occluders); query.Next(); {
		if !d.space.IsMover(query.Entity()) {
			scene.Doors = append(scene.Doors, d.occluder(query.Entity(), w.Identity.In(&query).ID))
		}
	}
	return slices.ContainsFunc(d.was, func(door sight.Door) bool { return !slices.Contains(scene.Doors, door) })
}

// occluder returns a door that is another one whenever it has moved or changed.
func (d *doors) occluder(e world.Entity, id components.ID) sight.Door {
	box := d.space.World.Occluder.Get(e).Box
	shape := physics.AlignedBox(box.Min, box.Max)
	known := d.known[id]
	if known == nil || known.pose.Shape != shape {
		known = &knownDoor{pose: components.Pose{Shape: shape}}
		known.brushes = brushesOf(&known.pose)
		d.known[id] = known
	}
	pose := d.poseIn(e, 0)
	return sight.Door{ID: uint32(id), Brushes: known.brushes, Offset: pose.Origin, Bounds: box.Translate(pose.Origin), Passable: true}
}

// poseIn returns where an entity will be in some time from now.
func (d *doors) poseIn(e world.Entity, ahead time.Duration) components.Pose {
	w := d.space.World
	pose, _ := d.space.PoseAt(e, netsync.AtTick(w.Tick()+w.Ticks(ahead)))
	return pose
}

// closed returns a mover that has not moved since the last tick, and has no trip ahead of it.
func (d *doors) closed(e world.Entity, id components.ID) (door sight.Door, still bool) {
	w := d.space.World
	pose := d.poseIn(e, 0)
	known := d.known[id]
	if known == nil {
		known = &knownDoor{}
		d.known[id] = known
	}
	if pose != known.pose {
		*known = knownDoor{pose: pose}
		return door, false
	}
	if d.poseIn(e, time.Second/3) != pose || d.poseIn(e, time.Second) != pose {
		return door, false
	}

	door = sight.Door{ID: uint32(id), Offset: pose.Origin}
	if built := w.Level.Mover(w.Mover.Get(e).Model); built == nil {
		if known.brushes == nil {
			known.brushes = brushesOf(&pose)
		}
		door.Brushes = known.brushes
	} else if pose.Angles == (physics.Angles{}) {
		door.Brushes = built.Collision
	}
	door.Bounds = door.Brushes.Bounds().Translate(door.Offset)
	return door, door.Brushes != nil
}

// brushesOf returns a box as it lies, about its origin, and nothing for a round shape.
func brushesOf(pose *components.Pose) *physics.World {
	turn := physics.Angles{}.Quat()
	switch pose.Shape.Kind {
	case physics.ShapeBox:
	case physics.ShapeOrientedBox:
		turn = pose.Angles.Quat()
	default:
		return nil
	}
	var planes []physics.Plane
	for _, axis := range [...]physics.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		normal := turn.Rotate(axis)
		planes = append(planes,
			physics.Plane{Normal: normal, Dist: pose.Shape.B.Dot(axis)},
			physics.Plane{Normal: normal.Scale(-1), Dist: -pose.Shape.A.Dot(axis)})
	}
	brush, err := physics.NewBrush(planes, physics.LayerSolid)
	if err != nil { // it is flat
		return physics.NewWorld(nil)
	}
	return physics.NewWorld([]physics.Brush{brush})
}
