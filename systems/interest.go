package systems

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/netsync/schema"
	"github.com/hindsight/hindsight/internal/netsync/snapshot"
	"github.com/hindsight/hindsight/internal/sim"
	"github.com/hindsight/hindsight/physics"
)

const (
	// A player's view is worked out afresh this often. Spawns, teleports and changes of control count at once.
	refreshPeriod = 100 * time.Millisecond
	// Up to this many players, everyone is sent every player's entity. Beyond it, only those of the players in view.
	rosterLimit = 64
	// An entity this far away has half the priority of one at arm's length. The fall is steep, so that on a thin link
	// what is near stays smooth, and it has a floor, so that what is far still moves.
	halfPriorityUnits  = 550
	leastPriorityShare = 1.0 / 32
	// An entity that a player's command made goes in the same datagram as the player's own state for this long.
	spawnUrgency = time.Second
)

// survey notes what decides an entity's audience.
func survey(s *sim.Server, e sim.Entity, id components.ID) {
	facts := s.Facts(id)
	audience := sim.AudienceFacts{Known: true}
	if controlled := s.Controlled.Get(e); controlled != nil {
		audience.Controller = controlled.Player
	} else if facts.IsPlayer {
		audience.Controller = id
	}
	group := s.Group.Get(e)
	if controller, alive := s.Entity(audience.Controller); group == nil && alive {
		group = s.Group.Get(controller)
	}
	if group != nil {
		audience.Group = group.Number
	}
	if spawned := s.Spawned.Get(e); spawned != nil {
		audience.Spawner = spawned.Player
	}
	facts.Interest = components.Interest{}
	if interest := s.Interest.Get(e); interest != nil {
		facts.Interest = *interest
	}
	transform, wasPlaced := s.Transform.Get(e), facts.Placed
	if facts.Placed = transform != nil && !facts.Interest.Everywhere && !s.Mover.Has(e); facts.Placed {
		audience.Teleports = transform.Teleports
		if audience.Teleports != facts.Audience.Teleports {
			facts.Spread.Tick = 0
		}
		if transform.Origin != facts.Origin || !wasPlaced {
			s.Places.Set(uint32(id), physics.Box{Min: transform.Origin, Max: transform.Origin})
		}
	} else if !facts.IsPlayer || len(s.Players) <= rosterLimit {
		s.Everywhere = append(s.Everywhere, id)
	}
	facts.Hideable = facts.Placed && s.LineOfSight && (audience.Controller != 0 || s.History.Has(e))
	if transform != nil {
		facts.Origin = transform.Origin
	}
	if attached := s.Attached.Get(e); attached != nil {
		audience.Parent = attached.Parent
	}
	if audience != facts.Audience {
		facts.Audience, s.Touched = audience, append(s.Touched, id)
		if controller := s.PlayerByID(audience.Controller); controller != nil {
			controller.Refresh = true
		}
	}
}

// updateInterest tells a player's sender which entities to send.
func updateInterest(s *sim.Server, w *sim.Worker, p *sim.Player) {
	findViewpoint(s, p)
	period := max(s.Ticks(refreshPeriod), 1)
	if !p.Refresh && s.Visible == nil && (s.Tick()+int64(p.ID))%period != 0 {
		for _, id := range s.Touched {
			if !consider(s, p, id) && !s.Facts(id).Placed {
				p.Sender.Hide(uint32(id))
			}
		}
		return
	}
	p.Refresh = false
	lookAhead(s, p)
	show(s, p, p.ID, 0)
	for _, seat := range p.Seats {
		consider(s, p, seat.ID)
	}
	for _, id := range s.Everywhere {
		consider(s, p, id)
	}
	area := physics.Box{Min: p.Viewpoint, Max: p.Viewpoint}.Grow(s.ViewDistance)
	if s.ViewDistance <= 0 || p.Roams {
		area = area.Grow(1 << 29)
	}
	w.Nearby = s.Places.Overlapping(area, w.Nearby[:0])
	for _, id := range w.Nearby {
		consider(s, p, components.ID(id))
	}
	p.Sender.HideRest()
}

func findViewpoint(s *sim.Server, p *sim.Player) {
	var watching components.Watching
	if set := s.Watching.Get(p.Entity); set != nil {
		watching = *set
	}
	viewer, watches := s.Entity(watching.Entity)
	if !watches {
		viewer = p.First()
	}
	p.Refresh = p.Refresh || viewer != p.Viewer || watching.Everything != p.Roams
	if p.Viewer, p.Roams = viewer, watching.Everything; s.Alive(viewer) && s.Transform.Has(viewer) {
		p.Viewpoint = s.Transform.Get(viewer).Origin
	}
}

// consider shows an entity to a player if the player may see it.
func consider(s *sim.Server, p *sim.Player, id components.ID) bool {
	facts := s.Facts(id)
	own := facts.Audience.Controller == p.ID || justSpawnedBy(s, p, facts)
	if !own && facts.Placed && !inRange(s, p, facts.Origin) {
		p.Sender.Hide(uint32(id))
		return false
	}
	e, alive := s.Entity(id)
	if !alive {
		return false
	}
	if !own && facts.IsPlayer && (facts.Player.Gone || len(s.Players) > rosterLimit) {
		return false
	}
	if !own && facts.Hideable && hidden(s, p, id) ||
		facts.Audience.Controller != p.ID && s.Visible != nil && id != sim.MatchID && !s.Visible(p, e) {
		p.Sender.Hide(uint32(id))
		return false
	}
	show(s, p, id, 0)
	return true
}

func justSpawnedBy(s *sim.Server, p *sim.Player, facts *sim.Facts) bool {
	return facts.Audience.Spawner == p.ID && s.Tick()-facts.SpawnTick < s.Ticks(spawnUrgency)
}

func inRange(s *sim.Server, p *sim.Player, point physics.Vec3) bool {
	apart := point.Sub(p.Viewpoint)
	return p.Roams || s.ViewDistance <= 0 || apart.Dot(apart) <= s.ViewDistance*s.ViewDistance
}

// show also shows what the entity makes no sense without: its parent, and the player who controls it.
func show(s *sim.Server, p *sim.Player, id components.ID, depth int) {
	if !s.Store.Holds(uint32(id)) || depth > sim.MaxParents {
		return
	}
	facts := s.Facts(id)
	audience := &facts.Audience
	interest := snapshot.Interest{Priority: facts.Interest.Priority}
	if interest.Priority <= 0 {
		interest.Priority = 1
	}
	if facts.Placed && !p.Roams {
		apart := facts.Origin.Sub(p.Viewpoint)
		far := float32(apart.Dot(apart) / (halfPriorityUnits * halfPriorityUnits))
		far *= far * far
		interest.Priority *= max(1/(1+float32(far*far)), leastPriorityShare)
	}
	switch {
	case audience.Controller == p.ID:
		interest.Class, interest.Essential = schema.Owner, true
	case audience.Group != 0 && audience.Group == s.Facts(p.ID).Audience.Group:
		interest.Class = schema.Teammate
	}
	if justSpawnedBy(s, p, facts) {
		interest.Essential = true
	}
	if rate := facts.Interest.MaxRate; rate > 0 && !interest.Essential {
		interest.IntervalTicks = int32(float32(s.TickRate) / rate)
	}
	p.Sender.Show(uint32(id), interest)
	if audience.Parent != 0 {
		show(s, p, audience.Parent, depth+1)
	}
	if audience.Controller != 0 && audience.Controller != id && len(s.Players) > rosterLimit {
		show(s, p, audience.Controller, depth+1)
	}
}
