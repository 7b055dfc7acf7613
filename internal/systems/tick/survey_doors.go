package tick

import (
	"slices"
	"time"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/internal/sim/sight"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// doors finds the movers that hide what is behind them.
type doors struct {
	*server.Server
	level             *level.Level
	movers, occluders *arche.CachedFilter
	// known remembers each mover's last pose. One of a game's own shape has its brush here.
	known map[components.ID]*knownDoor
	was   []sight.Door
}

type knownDoor struct {
	pose    components.Pose
	brushes *physics.World
}

func newDoors(s *server.Server) *doors {
	d := &doors{Server: s, movers: s.With(s.Identity.ID, s.Transform.ID, s.Mover.ID, s.Trajectory.ID), known: map[components.ID]*knownDoor{}}
	d.occluders = s.With(s.Identity.ID, s.Transform.ID, s.Occluder.ID)
	s.Unbound.Listen(func(id components.ID) { delete(d.known, id) })
	return d
}

// survey sets the scene for this tick. When a door is about to open, every proof is made afresh.
func (d *doors) survey() {
	scene := &d.Scene
	if d.level != d.Level {
		built, _ := d.Level.Collision.(*physics.World)
		d.level = d.Level
		scene.SetLevel(built) // a game's own tracer proves nothing
	}
	scene.Map, scene.Doors, d.was = d.Level.Map, d.was[:0], scene.Doors
	for query := d.Arche.Query(d.movers); query.Next(); {
		if door, still := d.closed(query.Entity(), d.Identity.In(&query).ID); still {
			scene.Doors = append(scene.Doors, door)
		}
	}
	for query := d.Arche.Query(d.occluders); query.Next(); {
		if !d.Space.IsMover(query.Entity()) {
			scene.Doors = append(scene.Doors, d.occluder(query.Entity(), d.Identity.In(&query).ID))
		}
	}
	if !slices.ContainsFunc(d.was, func(door sight.Door) bool { return !slices.Contains(scene.Doors, door) }) {
		return
	}
	for _, p := range d.Players {
		p.Refresh = true
	}
	for i := range d.Subjects {
		d.Subjects[i].Volumes.Drop()
	}
}

// occluder returns a door that is another one whenever it has moved or changed.
func (d *doors) occluder(e world.Entity, id components.ID) sight.Door {
	box := d.Occluder.Get(e).Box
	known := d.known[id]
	if shape := physics.AlignedBox(box.Min, box.Max); known == nil || known.pose.Shape != shape {
		known = &knownDoor{pose: components.Pose{Shape: shape}}
		known.brushes = brushesOf(&known.pose)
		d.known[id] = known
	}
	pose, _ := d.Space.Present(e)
	return sight.Door{ID: uint32(id), Brushes: known.brushes, Offset: pose.Origin, Bounds: box.Translate(pose.Origin), Passable: true}
}

// closed returns a mover that has not moved since the last tick, and has no trip ahead of it.
func (d *doors) closed(e world.Entity, id components.ID) (door sight.Door, still bool) {
	pose, _ := d.Space.Present(e)
	known := d.known[id]
	if known == nil {
		known = &knownDoor{}
		d.known[id] = known
	}
	if pose != known.pose {
		*known = knownDoor{pose: pose}
		return door, false
	}
	for _, ahead := range [...]time.Duration{time.Second / 3, time.Second} {
		if later, _ := d.Space.PresentAt(e, netsync.AtTick(d.Tick()+d.Ticks(ahead))); later != pose {
			return door, false
		}
	}
	door = sight.Door{ID: uint32(id), Offset: pose.Origin}
	if built := d.Level.Mover(d.Mover.Get(e).Model); built == nil {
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
		planes = append(planes, physics.Plane{Normal: normal, Dist: pose.Shape.B.Dot(axis)}, physics.Plane{Normal: normal.Scale(-1), Dist: -pose.Shape.A.Dot(axis)})
	}
	brush, err := physics.NewBrush(planes, physics.LayerSolid)
	if err != nil { // it is flat
		return physics.NewWorld(nil)
	}
	return physics.NewWorld([]physics.Brush{brush})
}
