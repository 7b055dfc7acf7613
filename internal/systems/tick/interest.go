package tick

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/physics"
)

const (
	// A player's view is worked out afresh this often. Spawns, teleports and changes of control count at once.
	refreshPeriod = 100 * time.Millisecond
	// An entity this far away has half the priority of one at arm's length. The fall is steep, so that on a thin link
	// what is near stays smooth, and it has a floor, so that what is far still moves.
	halfPriorityUnits  = 550
	leastPriorityShare = 1.0 / 32
	// An entity that a player's command made goes in the same datagram as the player's own state for this long.
	spawnUrgency = time.Second
)

// viewing decides what one player is sent in this tick.
type viewing struct {
	*server.Server
	worker *server.Worker
	p      *server.Player
}

// updateInterest tells a player's sender which entities to send.
func updateInterest(s *server.Server, w *server.Worker, p *server.Player) {
	findViewpoint(s, p)
	w.Turn++
	v := viewing{s, w, p}
	period := max(s.Ticks(refreshPeriod), 1)
	ticksLeft := period - (s.Tick()+int64(p.ID))%period
	if s.Visible != nil {
		ticksLeft = 1
	} else if !p.Refresh && ticksLeft != period && !outgrown(s, p) {
		for _, id := range s.Changed {
			if v.consider(id, 0) != server.Sent && !s.Subject(id).Placed {
				p.Sender.Hide(uint32(id))
			}
		}
		for _, stray := range s.Strays {
			if p.Relies && inRange(s, p, stray.Origin, 0) && !p.Sender.Shows(uint32(stray.ID)) {
				v.consider(stray.ID, 0)
			}
		}
		return
	}
	p.Refresh = false
	p.Sender.Reconsider()
	lookAhead(s, p, ticksLeft)
	v.show(p.ID)
	for _, m := range p.Driven {
		v.consider(m.ID, 0)
	}
	for _, id := range s.Everywhere {
		v.consider(id, 0)
	}
	area := space.Around(p.Viewpoint, s.ViewDistance)
	if s.ViewDistance <= 0 || p.Roams {
		area = area.Grow(1 << 29)
	}
	w.Nearby = s.Places.Overlapping(area, w.Nearby[:0])
	for _, id := range w.Nearby {
		prefetch.Value(s.Subject(components.ID(id)))
	}
	for _, id := range w.Nearby {
		v.consider(components.ID(id), 0)
	}
	p.Sender.HideRest()
}

func findViewpoint(s *server.Server, p *server.Player) {
	var watching components.Watching
	if set := s.Watching.Get(p.Entity); set != nil {
		watching = *set
	}
	viewer, watches := s.Entity(watching.Entity)
	if !watches {
		viewer = p.First()
	}
	p.Refresh = p.Refresh || viewer != p.Viewer || watching.Everything != p.Roams
	var confidant components.ID
	if watches && watching.Secrets {
		confidant = s.Subject(watching.Entity).Controller
	}
	p.Refresh = p.Refresh || confidant != p.Confidant || watching.Secrets != p.Confided
	p.Confidant = confidant
	p.Confided = watching.Secrets
	p.Viewer = viewer
	p.Roams = watching.Everything
	if s.Alive(viewer) && s.Transform.Has(viewer) {
		transform := s.Transform.Get(viewer)
		p.Refresh = p.Refresh || transform.Teleports != p.Teleports
		p.Viewpoint = transform.Origin
		p.Teleports = transform.Teleports
	}
}

// consider shows an entity to the player or hides it. A parent is decided once in a turn.
func (v viewing) consider(id components.ID, depth int) server.Fate {
	subject := v.Subject(id)
	if subject.HasChildren {
		if known := world.Row(&v.worker.Verdicts, id); known.Turn == v.worker.Turn {
			return known.Fate
		}
	}
	fate := v.decide(id, subject, depth)
	if subject.HasChildren {
		*world.Row(&v.worker.Verdicts, id) = server.Verdict{Turn: v.worker.Turn, Fate: fate}
	}
	switch fate {
	case server.Sent:
		if !v.p.Sender.Shows(uint32(id)) {
			v.p.Walled.End(id, v.Tick())
		}
		v.show(id)
	case server.Walled:
		v.p.Walled.Note(id, v.Tick()+v.Ticks(refreshPeriod))
		v.p.Sender.Hide(uint32(id))
	case server.Withheld:
		v.p.Walled.Forget(id)
	}
	return fate
}

func (v viewing) decide(id components.ID, subject *server.Subject, depth int) server.Fate {
	p := v.p
	isRoot := subject.Root == id
	if isRoot && subject.Placed && !inRange(v.Server, p, subject.Origin, subject.SpanUnits) && !v.owns(id, subject) {
		return v.withhold(id)
	}
	e, alive := v.Entity(id)
	controls := subject.Controller == p.ID
	if !alive || subject.Player != nil && !controls && (subject.Player.Gone || len(v.Players) > rosterLimit) {
		return server.Withheld
	}
	fate := server.Sent
	if subject.Parent != 0 && depth > 2*world.MaxParents {
		fate = server.Withheld
	} else if subject.Parent != 0 {
		fate = v.consider(subject.Parent, depth+1)
	}
	switch {
	case controls:
		return server.Sent
	case fate == server.Withheld || v.Visible != nil && id != world.MatchID && !v.Visible(p, e):
		return v.withhold(id)
	case isRoot && subject.Hideable && !v.owns(id, subject) && v.walled(e, id):
		return server.Walled
	}
	return fate
}

func (v viewing) withhold(id components.ID) server.Fate {
	v.p.Sender.Hide(uint32(id))
	return server.Withheld
}

// walled reports whether walls hide a tree. A missile goes with its shooter. Without that, it waits for a path that
// does not lead back there.
func (v viewing) walled(e world.Entity, id components.ID) bool {
	missile := v.Missile.Get(e)
	if missile == nil {
		return hidden(v.Server, v.p, e, id)
	}
	if missile.Shooter != 0 && v.p.Sender.Shows(uint32(missile.Shooter)) || v.p.Sender.Shows(uint32(id)) {
		return false
	}
	if hidden(v.Server, v.p, e, id) {
		return true
	}
	stale := v.p.Sight.Tick != 0 && isStale(v.Server, e)
	if stale {
		v.worker.Stale = append(v.worker.Stale, id)
	}
	return stale
}

// owns reports whether the player has just made a tree's root, or controls any part of the tree.
func (v viewing) owns(root components.ID, subject *server.Subject) bool {
	if subject.Controller == v.p.ID || v.justMade(subject) || v.predicts(root) {
		return true
	}
	return subject.HasChildren && slices.ContainsFunc(v.p.Driven, func(m *predict.Member) bool { return v.Subject(m.ID).Root == root })
}

// predicts is false for what the player is letting go of, which may have gone anywhere.
func (v viewing) predicts(id components.ID) bool {
	if v.p.Foreseeing(id) == nil {
		return false
	}
	entry := v.Foresight.Get(v.p.Entity).Find(id)
	return entry != nil && !entry.Leaving
}

func (v viewing) justMade(subject *server.Subject) bool {
	return subject.Spawner == v.p.ID && v.Tick()-subject.SpawnTick < v.Ticks(spawnUrgency)
}

func inRange(s *server.Server, p *server.Player, point physics.Vec3, spanUnits float64) bool {
	apart := point.Sub(p.Viewpoint)
	units := s.ViewDistance + spanUnits
	return p.Roams || s.ViewDistance <= 0 || apart.Dot(apart) <= units*units
}

// show also shows the player who controls the entity.
func (v viewing) show(id components.ID) {
	if !v.Store.Holds(uint32(id)) {
		return
	}
	p := v.p
	subject := v.Subject(id)
	interest := snapshot.Interest{Priority: subject.Interest.Priority}
	if interest.Priority <= 0 {
		interest.Priority = 1
	}
	if subject.Placed && !p.Roams {
		apart := subject.Origin.Sub(p.Viewpoint)
		far := float32(apart.Dot(apart) / (halfPriorityUnits * halfPriorityUnits))
		far *= far * far
		interest.Priority *= max(1/(1+float32(far*far)), leastPriorityShare)
	}
	switch {
	case subject.Controller == p.ID:
		interest.Class = schema.Owner
		interest.Essential = true
	case p.Confided && (p.Roams || id == p.Confidant || id == v.ID(p.Viewer)):
		interest.Class = schema.Recorder
	case subject.Group != 0 && subject.Group == v.Subject(p.ID).Group:
		interest.Class = schema.Teammate
	}
	// A replay starts from the states of the whole predicted set, so those must be of one tick.
	if v.justMade(subject) || p.Touching(id) != nil || p.Foreseeing(id) != nil {
		interest.Essential = true
	}
	if rate := subject.Interest.MaxRate; rate > 0 && !interest.Essential {
		interest.IntervalTicks = int32(float32(v.TickRate) / rate)
	}
	p.Sender.Show(uint32(id), interest)
	if subject.Controller != 0 && subject.Controller != id && len(v.Players) > rosterLimit {
		v.show(subject.Controller)
	}
}
