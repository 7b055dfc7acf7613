package events

import (
	"math/bits"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server/relevancy"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// index files a tick's unreliable events by who may hear them, so that no player goes through them all. An event is
// known by its place in the outbox.
type index struct {
	// byPlayer holds those that are for one player or were caused by one, and byEntity those for an entity's watchers.
	byPlayer, byEntity bySlot
	// others are for audiences that every player must be tested against.
	others []int32
}

func (x *index) reset() {
	x.byPlayer.reset()
	x.byEntity.reset()
	x.others = x.others[:0]
}

func (x *index) add(place int32, event *posted) {
	switch event.to.Kind {
	case relevancy.ToPlayer:
		x.byPlayer.add(event.to.ID, place)
	case relevancy.ToWatchers:
		x.byEntity.add(event.to.ID, place)
	default:
		x.others = append(x.others, place)
		return
	}
	if event.cause.Player != 0 {
		x.byPlayer.add(event.cause.Player, place)
	}
}

// candidates returns, in order, the events that a player may hear. shown has a bit for each slot in its view.
func (x *index) candidates(player components.ID, shown []uint64, storage []int32) []int32 {
	found := x.byPlayer.appendTo(storage[:0], world.SlotOf(player))
	used := x.byEntity.used[:min(len(x.byEntity.used), len(shown))]
	for group, slots := range used {
		for slots &= shown[group]; slots != 0; slots &= slots - 1 {
			found = x.byEntity.appendTo(found, group*64+bits.TrailingZeros64(slots))
		}
	}
	if len(found) == 0 {
		return append(found, x.others...)
	}
	found = append(found, x.others...)
	slices.Sort(found)
	return slices.Compact(found)
}

// bySlot is a list of events for each slot.
type bySlot struct {
	used   []uint64 // a bit for each slot that has a list
	newest []int32  // by slot: an index into links
	links  []link
}

type link struct {
	place   int32
	earlier int32 // an index into links, or -1
}

func (b *bySlot) reset() {
	clear(b.used)
	b.links = b.links[:0]
}

func (b *bySlot) has(slot int) bool {
	return slot/64 < len(b.used) && b.used[slot/64]>>(slot%64)&1 != 0
}

func (b *bySlot) add(id components.ID, place int32) {
	slot := world.SlotOf(id)
	newest := world.Row(&b.newest, id)
	if !b.has(slot) {
		*newest = -1
	}
	for slot/64 >= len(b.used) {
		b.used = append(b.used, 0)
	}
	b.used[slot/64] |= 1 << (slot % 64)
	b.links = append(b.links, link{place, *newest})
	*newest = int32(len(b.links) - 1)
}

func (b *bySlot) appendTo(found []int32, slot int) []int32 {
	if !b.has(slot) {
		return found
	}
	for at := b.newest[slot]; at >= 0; at = b.links[at].earlier {
		found = append(found, b.links[at].place)
	}
	return found
}
