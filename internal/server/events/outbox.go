// Package events holds the events that a server has raised, until it has sent them.
package events

import (
	"slices"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server/relevancy"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/sight"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
)

// Cause names the command that raised an event, if its player's client expects a copy. It may be zero.
type Cause struct {
	Player  components.ID
	Command int64
}

// posted is an event. Its value is the outbox's words from start to end.
type posted struct {
	eventType  int
	start, end int
	to         relevancy.Audience
	cause      Cause
	// coded is set for an unreliable event, while any client is playing.
	coded *snapshot.CodedEvent
}

// Outbox is a server's events.
type Outbox struct {
	world  *world.World
	store  *snapshot.Store
	rules  *relevancy.Rules
	posted []posted
	words  []int32
	// sent is how many of posted have gone. They stay until the next tick, for recorders.
	sent       int
	volumes    []sight.Volume
	index      index
	candidates [][]int32         // scratch, by worker
	launch     world.LightLaunch // scratch
}

// NewOutbox returns an empty outbox, for so many workers.
func NewOutbox(w *world.World, store *snapshot.Store, rules *relevancy.Rules, workers int) *Outbox {
	return &Outbox{world: w, store: store, rules: rules, candidates: make([][]int32, workers)}
}

// Len returns how many events the outbox holds.
func (o *Outbox) Len() int { return len(o.posted) }

// Post queues the event that value points to.
func (o *Outbox) Post(eventType int, value unsafe.Pointer, to relevancy.Audience, cause Cause) {
	t := o.world.Def.Events[eventType]
	o.world.CheckRange(t.Capture(value, o.add(eventType, to, cause)))
}

// AnnounceMissile tells of a missile that has just been launched, if it is light.
func (o *Outbox) AnnounceMissile(q *space.Query, e world.Entity) {
	var light bool
	if o.launch, light = missile.Announce(q, e); light {
		o.Post(world.LightLaunchEvent, unsafe.Pointer(&o.launch), relevancy.Audience{Kind: relevancy.ToWatchers, ID: o.world.Missile.Get(e).Shooter}, Cause{})
	}
}

// PostWords is Post for an event that is already quantised.
func (o *Outbox) PostWords(eventType int, words []int32, to relevancy.Audience, cause Cause) {
	copy(o.add(eventType, to, cause), words)
}

// add returns the room for a new event's value.
func (o *Outbox) add(eventType int, to relevancy.Audience, cause Cause) []int32 {
	start := len(o.words)
	end := start + len(o.world.Def.Events[eventType].Words)
	o.words = slices.Grow(o.words, end-start)[:end]
	o.posted = append(o.posted, posted{eventType: eventType, start: start, end: end, to: to, cause: cause})
	return o.words[start:]
}

// Readdress gives the newest event another audience.
func (o *Outbox) Readdress(to relevancy.Audience) { o.posted[len(o.posted)-1].to = to }

// DropSent starts a tick.
func (o *Outbox) DropSent() {
	o.posted = slices.Delete(o.posted, 0, o.sent)
	o.sent = 0
	if len(o.posted) == 0 {
		o.words = o.words[:0]
	}
}

// Public visits the type and the value of each event of this tick that a bystander could have been sent.
func (o *Outbox) Public(yield func(eventType int, words []int32) bool) {
	for _, event := range o.posted[:o.sent] {
		private := event.to.Kind == relevancy.ToPlayer || event.to.Kind == relevancy.ToGroup
		if !private && !yield(event.eventType, o.words[event.start:event.end]) {
			return
		}
	}
}
