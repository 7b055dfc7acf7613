package tick

import (
	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server/entities"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/server/relevancy"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/walk"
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
// game's own movement; the true state is not touched. coast may be nil.
func SmoothClients(s *space.Space, walkers *walk.Walkers, table *entities.Table, roster *player.Roster, rules *relevancy.Rules,
	coast walk.CoastFunc) func() {
	w := s.World
	p := &publisher{
		world: w, space: s, walkers: walkers, entities: table, roster: roster, rules: rules, coast: coast,
		last: world.Private[publication](w),
	}
	placed := w.With(w.Identity.ID, w.Transform.ID, w.Published.ID, p.last.ID)
	return func() {
		rules.AskAboutCarriers()
		for query := w.Arche.Query(placed); query.Next(); {
			if id := w.Identity.In(&query).ID; id != 0 {
				p.look(&query, id)
			}
		}
	}
}

type publisher struct {
	world    *world.World
	space    *space.Space
	walkers  *walk.Walkers
	entities *entities.Table
	roster   *player.Roster
	rules    *relevancy.Rules
	coast    walk.CoastFunc
	last     world.Column[publication]
}

// look publishes the entity that a query is at, unless it is at rest.
func (p *publisher) look(query *arche.Query, id components.ID) {
	w := p.world
	e := query.Entity()
	was := p.last.In(query)
	was.tick = w.Tick()
	if hitbox := w.Hitbox.In(query); hitbox != nil && *hitbox != was.hitbox {
		p.entities.Round(e, id, w.Hitbox.Bit)
		was.hitbox = *hitbox
		w.Changes.Note(e)
	}

	follows := query.Has(w.Trajectory.ID) || query.Has(w.Attached.ID)
	if follows {
		p.space.Follow(e, w.Tick())
	}
	transform := w.Transform.In(query)
	movesAlone := !follows && !query.Has(w.Controlled.ID)
	if *transform != was.transform || follows {
		w.Changes.Note(e) // the game may have written through a pointer that it kept
	} else if was.atRest && movesAlone {
		return
	}

	published := w.Published.In(query)
	p.publish(e, id, published)
	was.transform = *transform
	was.atRest = movesAlone && published.Parent == 0 && published.Velocity.IsZero()
}

func (p *publisher) publish(e world.Entity, id components.ID, published *components.Published) {
	w := p.world
	pose := *w.Transform.Get(e)
	poseTick := w.Tick()
	mount := p.space.MountOf(e)
	if controlled := w.Controlled.Get(e); controlled != nil && mount.Parent == 0 && !w.Prop.Has(e) {
		if controller := p.roster.ByID(controlled.Player); controller != nil {
			pose = p.correctSkip(e, controller, pose)
			poseTick = controller.LastCommand()
		}
	}
	walker := w.Walker.Get(e)
	if walker != nil && walker.Ground != 0 && mount.Parent == 0 {
		mount = p.riding(e, pose.Origin, poseTick)
	}

	before := published.Origin
	*published = space.PublishedOf(&pose)
	sentAsPath := space.OnPath(w.Trajectory.Get(e)) && (!w.Off.Has(netsync.Trajectories) || !w.Missile.Has(e))
	switch {
	case sentAsPath:
		published.Origin = physics.Vec3{} // each side evaluates the trajectory
		if p.space.Routed(e) {
			published.Angles = physics.Angles{}
		}
	case mount.Parent != 0:
		published.Parent = mount.Parent
		published.Origin = mount.Offset
	case walker != nil && published.Origin != before:
		published.Origin = p.clearOfWalls(e, walker, published.Origin)
	}
	p.entities.Round(e, id, w.Published.Bit)
	if published.Origin == before || sentAsPath { // so that no one extrapolates it
		published.Velocity = physics.Vec3{}
	}
}

// riding returns the mount of a walker on whatever carries it, as that was at a tick. It has none if some client is
// not sent the carrier, as that client could not place the walker.
func (p *publisher) riding(e world.Entity, origin physics.Vec3, tick int64) space.Mount {
	carrier, rides := p.walkers.Carrier(e)
	if !rides || !p.rules.SentToAll(carrier) {
		return space.Mount{}
	}
	now := p.space.Now()
	under := now.MoverAt(carrier, tick)
	return space.Riding(p.world.ID(carrier), &under, origin)
}

// clearOfWalls keeps the rounding of a walker's origin from putting it in a wall.
func (p *publisher) clearOfWalls(e world.Entity, walker *components.Walker, origin physics.Vec3) physics.Vec3 {
	if footing := p.walkers.Footing.Get(e); footing != nil && footing.RoomyOrigin == origin {
		return origin
	}
	move := &p.world.Def.Move
	return physics.Snap(origin, world.PublishedStep, move.Hull(walker.Crouched), move.Layers&^walker.Passes, p.world.Level)
}

// correctSkip goes by how far the player's commands lag, not by whether one came in this tick: jitter that the
// client's lead absorbs never sets it off.
func (p *publisher) correctSkip(e world.Entity, controller *player.Player, pose components.Transform) components.Transform {
	w := p.world
	lagTicks := w.Tick() - controller.LastCommand()
	if lagTicks <= 0 || controller.Link == nil || w.Off.Has(netsync.SkipCorrection) {
		return pose
	}
	ticks := min(lagTicks, w.Ticks(world.MaxSkipCorrection))
	if p.coast != nil && !w.Walker.Has(e) {
		return p.coast(p.space.Ask(e, w.Tick()), pose, float64(ticks)/float64(w.TickRate))
	}
	return p.walkers.Coast(e, pose, controller.LastCommand(), ticks)
}
