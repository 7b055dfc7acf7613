package relevancy

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/proppredict"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// An entity that a player's command made goes in the same datagram as the player's own state for this long.
const spawnUrgency = time.Second

// decision is what becomes of an entity for one player.
type decision uint8

const (
	withheld decision = iota
	// occluded is withheld by the level alone, so a bullet that passes walls can still meet it.
	occluded
	sent
)

// decided is a decision, and the turn in which it was made.
type decided struct {
	turn     uint64
	decision decision
}

// consider shows an entity to the player or hides it. A parent is decided once in a turn.
func (t *turn) consider(id components.ID, depth int) decision {
	s := t.subject(id)
	if s.hasChildren {
		if known := world.Row(&t.scratch.decided, id); known.turn == t.scratch.turn {
			return known.decision
		}
	}
	result := t.decide(id, s, depth)
	if s.hasChildren {
		*world.Row(&t.scratch.decided, id) = decided{t.scratch.turn, result}
	}

	now := t.world.Tick()
	switch result {
	case sent:
		if !t.sender.Shows(uint32(id)) {
			t.viewer.occlusions.end(id, now)
		}
		t.show(id)
	case occluded:
		t.viewer.occlusions.note(id, now+t.world.Ticks(refreshPeriod))
		t.sender.Hide(uint32(id))
	case withheld:
		t.viewer.occlusions.forget(id)
	}
	return result
}

// decide holds the rules of relevancy for an entity, in the order in which they apply.
func (t *turn) decide(id components.ID, s *subject, depth int) decision {
	if s.traits.light && s.traits.spawner != t.player.ID {
		return withheld
	}
	isRoot := s.traits.root == id
	if isRoot && s.traits.placed && !t.inRange(t.viewer, s.origin, s.spanUnits) && !t.owns(id, s) {
		return t.withhold(id)
	}
	// These two are left as they are: the sender hides what has gone, and a refresh hides a player's entity.
	e, alive := t.world.Entity(id)
	controls := s.traits.controller == t.player.ID
	if !alive || s.player != nil && !controls && !t.listsPlayer(s) {
		return withheld
	}

	byParent := t.decideParent(s, depth)
	switch {
	case controls:
		return sent
	case byParent == withheld || id != world.MatchID && !t.visible(t.player, e):
		return t.withhold(id)
	case isRoot && s.traits.hideable && !t.owns(id, s) && t.wallsHide(e, id):
		return occluded
	default:
		return byParent
	}
}

func (t *turn) withhold(id components.ID) decision {
	t.sender.Hide(uint32(id))
	return withheld
}

func (t *turn) decideParent(s *subject, depth int) decision {
	switch {
	case s.traits.parent == 0:
		return sent
	case depth > 2*world.MaxParents:
		return withheld
	default:
		return t.consider(s.traits.parent, depth+1)
	}
}

// listsPlayer reports whether another player's entity is sent for its own sake.
func (t *turn) listsPlayer(s *subject) bool {
	switch {
	case s.player.Gone():
		return false
	case len(t.roster.All()) <= rosterLimit || s.interest.Everywhere:
		return true
	default:
		return t.inGroup(t.player, s.traits.group) && len(t.survey.groupMates(s.traits.group)) > 0
	}
}

// visible asks the game's own filter.
func (r *Rules) visible(p *player.Player, e world.Entity) bool {
	return r.config.Visible == nil || r.config.Visible(p, e)
}

// seenThroughWalls asks the game for an exception to line of sight.
func (r *Rules) seenThroughWalls(p *player.Player, e world.Entity) bool {
	return r.config.ThroughWalls != nil && r.config.ThroughWalls(p, e)
}

// wallsHide reports whether walls hide a tree. A missile goes with its shooter. Without that, it waits for a path that
// does not lead back there.
func (t *turn) wallsHide(e world.Entity, id components.ID) bool {
	kind := t.world.Missile.Get(e)
	if kind == nil {
		return t.provedHidden(e, id)
	}
	shooterIsSent := kind.Shooter != 0 && t.sender.Shows(uint32(kind.Shooter))
	if shooterIsSent || t.sender.Shows(uint32(id)) {
		return false
	}
	if t.provedHidden(e, id) {
		return true
	}
	tells := t.viewer.usesSight() && missile.LeadsToShooter(t.world, e, refreshPeriod)
	if tells {
		t.scratch.tellingMissiles = append(t.scratch.tellingMissiles, id)
	}
	return tells
}

// owns reports whether the player predicts a tree's root, or controls any part of the tree.
func (t *turn) owns(root components.ID, s *subject) bool {
	set := &t.player.Predicted
	if s.traits.controller == t.player.ID || t.justMade(s) || len(set.Props) > 0 && proppredict.Predicts(t.world, set, root) {
		return true
	}
	return s.hasChildren && slices.ContainsFunc(set.Controlled, func(m *predict.Member) bool {
		return t.subject(m.ID).traits.root == root
	})
}

func (t *turn) justMade(s *subject) bool {
	return s.traits.spawner == t.player.ID && t.world.Tick()-s.spawnTick < t.world.Ticks(spawnUrgency)
}
