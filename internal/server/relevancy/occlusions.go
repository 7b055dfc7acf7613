package relevancy

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// occlusions remembers, by slot, until when the level has hidden each entity from one player.
type occlusions []occlusion

type occlusion struct {
	id       components.ID
	lastTick uint32 // its low bits
}

// Occlusions returns what walls have hidden from a player, for its rewinds.
func (r *Rules) Occlusions(p *player.Player) rewind.Occlusions { return &r.viewers.Of(p).occlusions }

// OccludedSince implements rewind.Occlusions.
func (o *occlusions) OccludedSince(id components.ID, tick int64) bool {
	slot := world.SlotOf(id)
	return slot < len(*o) && (*o)[slot].id == id && int32((*o)[slot].lastTick-uint32(tick)) >= 0
}

// note records that an entity is occluded up to a tick.
func (o *occlusions) note(id components.ID, lastTick int64) {
	*world.Row((*[]occlusion)(o), id) = occlusion{id, uint32(lastTick)}
}

// end records that an entity is occluded no longer.
func (o *occlusions) end(id components.ID, tick int64) {
	if o.OccludedSince(id, tick) {
		(*o)[world.SlotOf(id)].lastTick = uint32(tick - 1)
	}
}

// forget records that something other than the level withholds an entity.
func (o *occlusions) forget(id components.ID) {
	if slot := world.SlotOf(id); slot < len(*o) {
		(*o)[slot].id = 0
	}
}
