package relevancy

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
)

// An entity this far away has half the priority of one at arm's length. The fall is steep, so that on a thin link what
// is near stays smooth, and it has a floor, so that what is far still moves.
const (
	halfPriorityUnits  = 550
	leastPriorityShare = 1.0 / 32
)

// show tells the sender how to send an entity. In a crowd it also shows the player who controls the entity.
func (t *turn) show(id components.ID) {
	if !t.store.Holds(uint32(id)) {
		return
	}
	s := t.subject(id)
	set := &t.player.Predicted
	interest := snapshot.Interest{Class: t.classOf(id, s), Priority: t.priorityOf(s)}
	// A replay starts from the states of the whole predicted set, so those must be of one tick.
	interest.Essential = interest.Class == schema.Owner || t.justMade(s) || set.Touching(id) != nil || set.Prop(id) != nil
	if rate := s.interest.MaxRate; rate > 0 && !interest.Essential {
		interest.IntervalTicks = int32(float32(t.world.TickRate) / rate)
	}
	t.sender.Show(uint32(id), interest)

	if controller := s.traits.controller; controller != 0 && controller != id && len(t.roster.All()) > rosterLimit {
		t.show(controller)
	}
}

// classOf decides which of an entity's fields the player is sent.
func (t *turn) classOf(id components.ID, s *subject) schema.Class {
	switch watch := &t.viewer.watch; {
	case s.traits.controller == t.player.ID:
		return schema.Owner
	case watch.secrets && (watch.everything || id == watch.secretsOf || id == t.world.ID(watch.from)):
		return schema.Recorder
	case t.inGroup(t.player, s.traits.group):
		return schema.Teammate
	default:
		return schema.Stranger
	}
}

func (r *Rules) inGroup(p *player.Player, group uint16) bool {
	return group != 0 && group == r.subject(p.ID).traits.group
}

func (t *turn) priorityOf(s *subject) float32 {
	priority := s.interest.Priority
	if priority <= 0 {
		priority = 1
	}
	if !s.traits.placed || t.viewer.watch.everything {
		return priority
	}
	apart := s.origin.Sub(t.viewer.point)
	squared := float32(apart.Dot(apart) / (halfPriorityUnits * halfPriorityUnits))
	sixth := squared * (squared * squared)
	return priority * max(1/(1+float32(sixth*sixth)), leastPriorityShare)
}
