package systems

import (
	"math"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// smoothClients writes the pose that others see. While a player's commands are late it is extrapolated with the
// game's own movement; the true state is not touched.
func smoothClients(s *sim.Server) {
	for _, impact := range s.Impacts {
		s.Despawn(impact.Missile)
	}
	s.Impacts = s.Impacts[:0]
	s.RemoveDoomed()
	for _, p := range s.Players {
		connection := s.Connection.Get(p.Entity)
		connection.Interrupted = p.Conn != nil && s.Tick()-p.Inbox.Last.Number > s.Ticks(sim.MaxSkipCorrection)
		if (s.Tick()+int64(p.ID))%int64(s.TickRate) == 0 || connection.PingMillis == 0 {
			connection.PingMillis = uint16(min(math.Round(p.Ping.Mean*1000), math.MaxUint16))
		}
	}
	for _, slot := range s.Slots {
		if slot.ID == 0 {
			continue
		}
		if !s.Arche.Alive(slot.Entity) { // removed through Arche itself
			s.Unbind(slot.ID)
		} else if s.Transform.Has(slot.Entity) {
			publish(s, slot.Entity, slot.ID)
		}
	}
	s.Sealed = true
}

func publish(s *sim.Server, e sim.Entity, id components.ID) {
	equip(s, e)
	facts, transform, published := s.Facts(id), s.Transform.Get(e), s.Published.Get(e)
	if hitbox := s.Hitbox.Get(e); hitbox != nil && *hitbox != facts.Hitbox {
		s.Snap(e, id, 1<<sim.HitboxIndex)
		if hitbox.Layers != facts.Hitbox.Layers && facts.Hitbox != (components.Hitbox{}) {
			facts.LayersTick = s.Tick()
		}
		facts.Hitbox, facts.Settled = *hitbox, false
	}
	s.Follow(e)
	onPath := false
	if trajectory := s.Trajectory.Get(e); trajectory != nil && trajectory.Kind != physics.PathInterpolated {
		transform.Origin, transform.Velocity = s.Along(trajectory, netsync.AtTick(s.Tick()))
		onPath = !s.Off.Has(netsync.Trajectories) || !s.Missile.Has(e)
	}
	var controller *sim.Player
	if controlled := s.Controlled.Get(e); controlled != nil {
		controller = s.PlayerByID(controlled.Player)
	}
	attached := s.Attached.Get(e)
	if facts.Settled && *transform == facts.Transform && controller == nil && attached == nil && published.Parent == 0 && published.Velocity.IsZero() && !s.Mover.Has(e) {
		return
	}
	facts.Transform, facts.Settled = *transform, true
	s.Index(e, id)

	pose, poseTick := *transform, s.Tick()
	if controller != nil && attached == nil {
		pose, poseTick = correctSkip(s, e, controller, pose), controller.Inbox.Last.Number
	}
	before := *published
	*published = sim.PublishedOf(&pose)
	switch walker := s.Walker.Get(e); {
	case onPath:
		published.Origin = physics.Vec3{} // each side evaluates the trajectory
	case attached != nil && alive(s, attached.Parent):
		published.Parent, published.Origin = attached.Parent, attached.Offset
	case walker != nil && walker.Ground != 0:
		if mover, riding := s.MoverEntity(walker.Ground); riding {
			published.Parent, published.Origin = walker.Ground, pose.Origin.Sub(s.MoverOrigin(mover, poseTick))
		}
	}
	// Rounding must not put a walker in a wall.
	if walker := s.Walker.Get(e); walker != nil && published.Parent == 0 && published.Origin != before.Origin && published.Origin != facts.RoomyOrigin {
		move := &s.Def.Move
		published.Origin = physics.Snap(published.Origin, sim.PublishedStep, move.Hull(walker.Crouched), move.Layers&^walker.Passes, s.Level)
	}
	s.Snap(e, id, 1<<sim.PublishedIndex)
	if published.Origin == before.Origin || onPath { // so that no one extrapolates it
		published.Velocity = physics.Vec3{}
	}
}

func alive(s *sim.Server, id components.ID) bool {
	e, found := s.Entity(id)
	return found && s.Transform.Has(e)
}

// equip gives an entity the components that its others call for.
func equip(s *sim.Server, e sim.Entity) {
	s.Published.Ensure(e)
	if shiftable := s.Shiftable.Has(e); shiftable && !s.History.Has(e) {
		s.SavedState.Ensure(e)
		s.History.Ensure(e)
	} else if !shiftable && s.History.Has(e) {
		s.History.Remove(e)
		s.SavedState.Remove(e)
	}
}

// correctSkip goes by how far the player's commands lag, not by whether one came in this tick: jitter that the
// client's lead absorbs never sets it off.
func correctSkip(s *sim.Server, e sim.Entity, p *sim.Player, pose components.Transform) components.Transform {
	lagTicks, limit := s.Tick()-p.Inbox.Last.Number, s.Ticks(sim.MaxSkipCorrection)
	if lagTicks <= 0 || p.Conn == nil || s.Off.Has(netsync.SkipCorrection) {
		return pose
	}
	if s.GameCoast != nil && !s.Walker.Has(e) {
		s.Self = e
		pose = s.GameCoast(e, pose, float64(min(lagTicks, limit))/float64(s.TickRate))
		s.Self = sim.Entity{}
	} else {
		pose = s.Coast(e, pose, p.Inbox.Last.Number, min(lagTicks, limit))
	}
	return pose
}
