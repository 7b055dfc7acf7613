// Package wayfind joins navigation to a world: its level, its walkers, and the obstacles that are put in it during play.
package wayfind

import (
	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/internal/sim/nav"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// swimmingWaterLevel is the Walker.WaterLevel from which a body swims.
const swimmingWaterLevel = 2

// Wayfinder finds ways in one world. It costs nothing until it is first asked.
type Wayfinder struct {
	space  *space.Space
	level  *level.Level
	finder *nav.Finder

	solids, movers *arche.CachedFilter
	obstacles      []nav.Obstacle
	surveyedTick   int64

	// These are for the follower that is being steered.
	query space.Query
	body  nav.Body
	// moverEntities is by the map's index. An entry may be stale.
	moverEntities []world.Entity
}

// New returns the wayfinder of a space.
func New(s *space.Space) *Wayfinder { return &Wayfinder{space: s} }

// Finder returns that of the present level, which it maps if no one has yet.
func (f *Wayfinder) Finder() *nav.Finder {
	w := f.space.World
	if f.level == w.Level {
		return f.finder
	}
	if f.solids == nil {
		f.solids = w.Lacking(w.Walker.ID, w.Transform.ID, w.Hitbox.ID)
		f.movers = w.With(w.Mover.ID)
	}
	f.level = w.Level
	f.finder = nav.NewFinder(w.Level.Graph(w.Def.Move))
	f.surveyedTick = 0
	f.moverEntities = nil
	if f.finder.Partial {
		w.Log.Warn("the level is too intricate to map whole: there are no paths in the part furthest from its spawns", "limit", nav.MaxNodes)
	}
	return f.finder
}

// Path appends the way between two points, among the obstacles as they are now.
func (f *Wayfinder) Path(path []nav.Waypoint, from, to physics.Vec3, avoid nav.Way) ([]nav.Waypoint, bool) {
	finder := f.Finder()
	finder.SetObstacles(f.listObstacles())
	return finder.Path(path, from, to, avoid)
}

// SurveyObstacles does its work at most once a tick.
func (f *Wayfinder) SurveyObstacles() {
	if tick := f.space.World.Tick(); f.surveyedTick != tick {
		f.surveyedTick = tick
		f.finder.SetObstacles(f.listObstacles())
	}
}

// listObstacles returns the entities that block walkers, and that stay where they are.
func (f *Wayfinder) listObstacles() []nav.Obstacle {
	f.obstacles = f.obstacles[:0]
	w := f.space.World
	for query := w.Arche.Query(f.solids); query.Next(); {
		e := query.Entity()
		hitbox, at := w.Hitbox.In(&query), w.Transform.In(&query)
		if hitbox.Layers&w.Def.Move.Layers == 0 || hitbox.Shape.Kind == physics.ShapeNone || !at.Velocity.IsZero() {
			continue
		}
		if w.Prop.Has(e) || w.Mover.Has(e) || w.Attached.Has(e) || w.Controlled.Has(e) {
			continue
		}
		obstacle := nav.Obstacle{ID: e.ID(), Origin: at.Origin, Box: hitbox.Shape.Bounds(physics.Vec3{}, at.Angles)}
		if hitbox.AsItLies && hitbox.Shape.Kind != physics.ShapeBox {
			obstacle.Yaw = at.Angles.Yaw
			obstacle.Box = hitbox.Shape.Bounds(physics.Vec3{}, physics.Angles{Pitch: at.Angles.Pitch, Roll: at.Angles.Roll})
		}
		f.obstacles = append(f.obstacles, obstacle)
	}
	return f.obstacles
}

// Body returns what a follower needs to know of a walker, or nil for any other entity. It is valid until the next call.
func (f *Wayfinder) Body(e world.Entity) *nav.Body {
	w := f.space.World
	if !w.Alive(e) || !w.Walker.Has(e) || !w.Transform.Has(e) {
		return nil
	}
	at, walker := w.Transform.Get(e), w.Walker.Get(e)
	f.query = f.space.Ask(e, w.Tick())
	f.body = nav.Body{
		Origin: at.Origin, Velocity: at.Velocity, OnGround: walker.OnGround, OnPad: walker.OnPad, JumpHeld: walker.JumpHeld,
		Swimming: walker.WaterLevel >= swimmingWaterLevel, Jumps: uint16(at.Teleports) | uint16(at.Life)<<8,
		Seconds: float64(w.Tick()) / float64(w.TickRate), Senses: f,
	}
	if ground, isMover := f.space.MoverWith(walker.Ground); isMover && w.Level.Mover(w.Mover.Get(ground).Model) != nil {
		f.body.Mover = int(w.Mover.Get(ground).Model)
	}
	return &f.body
}

// MoverOffset says where one of the map's movers is now.
func (f *Wayfinder) MoverOffset(index int) physics.Vec3 {
	w := f.space.World
	movers := w.Level.Map.Movers
	if f.moverEntities == nil {
		f.moverEntities = make([]world.Entity, len(movers))
	}
	if !w.Alive(f.moverEntities[index]) {
		for query := w.Arche.Query(f.movers); query.Next(); {
			if int(w.Mover.In(&query).Model) == index+1 {
				f.moverEntities[index] = query.Entity()
			}
		}
	}
	if pose, known := f.query.Present(f.moverEntities[index]); known {
		return pose.Origin
	}
	return movers[index].Rest
}

// BodyAhead returns the bounds of the first body that the walker would run into between two points, unless that is an
// obstacle.
func (f *Wayfinder) BodyAhead(from, to physics.Vec3) (physics.Box, bool) {
	w := f.space.World
	move := &w.Def.Move
	hull := move.Standing
	hull.Min.Z += move.StepHeight
	layers := move.Layers & physics.LayerBody &^ w.Walker.Get(f.query.Asker).Passes
	hit := f.query.Trace(physics.Sweep{From: from, To: to, Box: hull, Layers: layers}, nil)
	other, met := w.Current(components.ID(hit.Body))
	if !met || hit.Fraction == 1 || hit.StartSolid || f.space.IsMover(other) {
		return physics.Box{}, false
	}
	if f.finder.HasObstacle(other.ID()) { // the path goes round it already, by its true corners
		return physics.Box{}, false
	}
	pose, _ := f.query.Present(other)
	return pose.Shape.Bounds(pose.Origin, pose.Angles), true
}
