package tick

import (
	"fmt"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// publication is an entity as SmoothClients last published it.
type publication struct {
	transform components.Transform
	hitbox    components.Hitbox
	// tick is that of the last look at it. atRest is set if it stays as published until one of the two changes.
	tick   int64
	atRest bool
}

// SmoothClients writes the pose that others see. While a player's commands are late it is extrapolated with the
// game's own movement; the true state is not touched.
func SmoothClients(s *server.Server) func() {
	last := world.Private[publication](s.World)
	placed := s.With(s.Identity.ID, s.Transform.ID, s.Published.ID, last.ID)
	return func() {
		for query := s.Arche.Query(placed); query.Next(); {
			e := query.Entity()
			id := s.Identity.In(&query).ID
			was := last.In(&query)
			if id == 0 {
				continue
			}
			was.tick = s.Tick()
			if hitbox := s.Hitbox.In(&query); hitbox != nil && *hitbox != was.hitbox {
				s.Snap(e, id, 1<<world.HitboxIndex)
				was.hitbox = *hitbox
				s.Changes.Note(e)
			}
			transform := s.Transform.In(&query)
			published := s.Published.In(&query)
			follows := query.Has(s.Trajectory.ID) || query.Has(s.Attached.ID)
			if follows {
				s.Space.Follow(e)
			}
			movesAlone := !follows && !query.Has(s.Controlled.ID)
			if *transform != was.transform || follows {
				s.Changes.Note(e) // the game may have written through a pointer that it kept
			} else if was.atRest && movesAlone {
				continue
			}
			publish(s, e, id, published)
			was.transform, was.atRest = *transform, movesAlone && published.Parent == 0 && published.Velocity.IsZero()
		}
	}
}

func publish(s *server.Server, e world.Entity, id components.ID, published *components.Published) {
	pose := *s.Transform.Get(e)
	poseTick := s.Tick()
	mount := s.Space.MountOf(e)
	if controlled := s.Controlled.Get(e); controlled != nil && mount.Parent == 0 && !s.Prop.Has(e) {
		if p := s.PlayerByID(controlled.Player); p != nil {
			pose = correctSkip(s, e, p, pose)
			poseTick = p.Inbox.Last.Number
		}
	}
	before := published.Origin
	walker := s.Walker.Get(e)
	*published = space.PublishedOf(&pose)
	sentAsPath := space.OnPath(s.Trajectory.Get(e)) && (!s.Off.Has(netsync.Trajectories) || !s.Missile.Has(e))
	if walker != nil && walker.Ground != 0 && mount.Parent == 0 {
		if mover, riding := s.Walkers.Carrier(e); riding {
			under := s.Space.MoverAt(mover, poseTick)
			mount = space.Riding(s.ID(mover), &under, pose.Origin)
		}
	}
	switch {
	case sentAsPath:
		published.Origin = physics.Vec3{} // each side evaluates the trajectory
		if s.Space.Routed(e) {
			published.Angles = physics.Angles{}
		}
	case mount.Parent != 0:
		published.Parent = mount.Parent
		published.Origin = mount.Offset
	case walker != nil && published.Origin != before:
		published.Origin = clearOfWalls(s, e, walker, published.Origin)
	}
	s.Snap(e, id, 1<<world.PublishedIndex)
	if published.Origin == before || sentAsPath { // so that no one extrapolates it
		published.Velocity = physics.Vec3{}
	}
}

// clearOfWalls keeps the rounding of a walker's origin from putting it in a wall.
func clearOfWalls(s *server.Server, e world.Entity, walker *components.Walker, origin physics.Vec3) physics.Vec3 {
	if footing := s.Walkers.Footing.Get(e); footing != nil && footing.RoomyOrigin == origin {
		return origin
	}
	move := &s.Def.Move
	return physics.Snap(origin, world.PublishedStep, move.Hull(walker.Crouched), move.Layers&^walker.Passes, s.Level)
}

// correctSkip goes by how far the player's commands lag, not by whether one came in this tick: jitter that the
// client's lead absorbs never sets it off.
func correctSkip(s *server.Server, e world.Entity, p *server.Player, pose components.Transform) components.Transform {
	lagTicks := s.Tick() - p.Inbox.Last.Number
	limit := s.Ticks(world.MaxSkipCorrection)
	if lagTicks <= 0 || p.Conn == nil || s.Off.Has(netsync.SkipCorrection) {
		return pose
	}
	if s.Coast != nil && !s.Walker.Has(e) {
		s.Space.Self = e
		pose = s.Coast(e, pose, float64(min(lagTicks, limit))/float64(s.TickRate))
		s.Space.Self = world.Entity{}
	} else {
		pose = s.Walkers.Coast(e, pose, p.Inbox.Last.Number, min(lagTicks, limit))
	}
	return pose
}

// WatchForLateMoves returns a check, for after a game's system, that it moved nothing that this tick has published.
func WatchForLateMoves(s *server.Server) func(system string) {
	last := world.Private[publication](s.World)
	placed := s.With(s.Transform.ID, last.ID)
	return func(system string) {
		for query := range ecs.Query(s.Arche, placed) {
			was := last.In(query)
			if was.tick == s.Tick() && s.Transform.In(query).Origin.Dist(was.transform.Origin) > components.OriginStep {
				s.Fault("moved "+system, fmt.Errorf("%s moves an entity after SmoothClients has published its pose and StoreHistory stores it, "+
					"so clients and rewinds lag a tick behind: add it with no option, or with ecs.Before(systems.SmoothClients)", system))
				return
			}
		}
	}
}
