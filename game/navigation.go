package game

import (
	"github.com/hindsight/hindsight/internal/sim/nav"
	"github.com/hindsight/hindsight/physics"
)

// Ways is a set of means to travel, other than plain walking.
type Ways uint8

// The ways. A door counts only if it opens on approach: one that needs a button is a wall.
const (
	Doors = Ways(nav.Doors)
	Drops = Ways(nav.Drops)
	Jumps = Ways(nav.Jumps)
	Pads  = Ways(nav.Pads) // and teleporters
	Lifts = Ways(nav.Lifts)
)

// Waypoint is a corner of a path.
type Waypoint struct {
	// Origin is where a walker's origin is there, which is above the floor.
	Origin physics.Vec3
	// By is how it is reached from the one before, or zero for a straight walk.
	By Ways
}

// FindPath returns the way between the walkable points nearest to two others, which must be within 256 units. It is false
// if there is none without the ways to avoid.
//
// It goes round any entity whose hitbox blocks walkers and that stands still, such as a wall that a player has built. It
// does not lead over one. Walkers and props are left to a [Follower] to step round.
//
// The engine maps a level's floors, with the walker of Game.Movement, when a path or a walkable point is first asked for.
// That takes a tenth of a second for an arena and seconds for 2 km, so ask once in Game.OnLevel. Paths do not crouch or
// swim, and do not use trains, turning things or movers of the game's own.
func (w *World) FindPath(from, to physics.Vec3, avoid Ways) ([]Waypoint, bool) {
	found, ok := w.state().Wayfinder.Path(nil, from, to, nav.Way(avoid))
	path := make([]Waypoint, len(found))
	for i, point := range found {
		path[i] = Waypoint{point.Origin, Ways(point.By)}
	}
	return path, ok
}

// TravelDistance estimates the length of the way between two walkable points, with jumps and drops counted as longer than
// they are. It needs no search, so use it to choose among many goals. It ignores obstacles, and may be too short. It is false
// if there is sure to be no way.
func (w *World) TravelDistance(from, to physics.Vec3) (units float64, ok bool) {
	return w.state().Wayfinder.Finder().Distance(from, to)
}

// NearestWalkable returns the closest point at which a walker's origin can stand in the level. It is false if there is none
// within 2,048 units. The first call on a level can take seconds: see [World.FindPath].
func (w *World) NearestWalkable(point physics.Vec3) (physics.Vec3, bool) {
	return w.state().Wayfinder.Finder().Nearest(point)
}

// RandomWalkable returns a point that walking alone joins to another, and that is within a radius of it on the plan. A
// radius of zero is no limit. It is false where NearestWalkable is.
func (w *World) RandomWalkable(random *physics.Rand, near physics.Vec3, radius float64) (physics.Vec3, bool) {
	return w.state().Wayfinder.Finder().Random(random, near, radius)
}

// Follower steers one walker: a bot's, or an NPC. It finds its own paths, takes jumps, pads and lifts, and steps round
// other bodies. The zero Follower is ready, and it holds no pointer, so it can be a component: see [Register]. Its first
// path on a level can take seconds: see [World.FindPath].
type Follower struct {
	// Avoid is the ways that it will not take.
	Avoid Ways
	state nav.Follower
}

// Progress is how a follower is getting on.
type Progress uint8

// The kinds of progress.
const (
	Moving  = Progress(nav.Moving)
	Waiting = Progress(nav.Waiting) // for a lift, or on one
	Arrived = Progress(nav.Arrived)
	NoWay   = Progress(nav.NoWay) // it asks again each second
	Stuck   = Progress(nav.Stuck) // it has been held up three times in one place, and is still trying
)

// Steering is what a follower asks of its walker in one tick.
type Steering struct {
	// Push is along the ground, and at most 1 long.
	Push physics.Vec3
	Jump bool
	// Look is a point further along the way.
	Look     physics.Vec3
	Progress Progress
}

// Towards steers a walker to the walkable point nearest a goal, which may move. Call it in every tick, and hand the
// result's Input to [Server.Walk], or put it in a bot's input. An entity that is no walker has no way.
func (f *Follower) Towards(s Scope, walker Entity, goal physics.Vec3) Steering {
	wayfinder := s.world().state().Wayfinder
	body := wayfinder.Body(walker)
	if body == nil {
		return Steering{Look: goal, Progress: NoWay}
	}
	return steeringOf(f.state.Towards(wayfinder.Finder(), body, goal, nav.Way(f.Avoid)))
}

// Along steers a walker as near to a direction as firm, harmless floor allows, as in strafing or wandering.
func (f *Follower) Along(s Scope, walker Entity, direction physics.Vec3) Steering {
	wayfinder := s.world().state().Wayfinder
	body := wayfinder.Body(walker)
	if body == nil {
		return Steering{Progress: NoWay}
	}
	return steeringOf(f.state.Along(wayfinder.Finder(), body, direction))
}

func steeringOf(s nav.Steering) Steering {
	return Steering{s.Push, s.Jump, s.Look, Progress(s.Progress)}
}

// Input returns the input that pushes a walker as the steering asks, while it faces any way.
func (s Steering) Input(aim physics.Angles) physics.MoveInput {
	push := s.Push.RotateZ(-aim.Yaw)
	// Speed follows the larger of the two inputs, and not their length.
	if larger := max(push.X, -push.X, push.Y, -push.Y); larger > 0 {
		push = push.Scale(min(push.Len(), 1) / larger)
	}
	input := physics.MoveInput{Forward: min(max(push.X, -1), 1), Right: min(max(-push.Y, -1), 1), Aim: aim}
	if s.Jump {
		input.Up = 1
	}
	return input
}

// Walk moves an NPC by one tick, with the players' own movement: see [Command.Walk]. Make the entity with
// [World.SpawnWalker], give it to no player, and call this from a server system in every tick, even to stand still, or it
// will not fall or ride a lift.
func (s *Server) Walk(npc Entity, input physics.MoveInput) Step {
	if !s.entities().Alive(npc) {
		return Step{}
	}
	step, walked := s.state().Walkers.Walk(npc, s.Tick(), input)
	if !walked {
		panic("Walk needs a walker: make the entity with SpawnWalker")
	}
	return Step(step)
}
