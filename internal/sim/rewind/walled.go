package rewind

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// Walled remembers, by slot, until when the level has hidden each entity from one player. The player never aimed at
// such an entity, so a rewind tests it by time alone.
type Walled []walledRow

type walledRow struct {
	id       components.ID
	lastTick uint32 // its low bits
}

// Note records that an entity is walled up to a tick.
func (w *Walled) Note(id components.ID, lastTick int64) {
	row := world.Row((*[]walledRow)(w), id)
	row.id = id
	row.lastTick = uint32(lastTick)
}

// End records that an entity is walled no longer.
func (w Walled) End(id components.ID, tick int64) {
	if w.At(id, tick) {
		w[world.SlotOf(id)].lastTick = uint32(tick - 1)
	}
}

// Forget records that something other than the level withholds an entity.
func (w Walled) Forget(id components.ID) {
	if slot := world.SlotOf(id); slot < len(w) {
		w[slot].id = 0
	}
}

// At reports whether an entity was walled at a tick or since.
func (w Walled) At(id components.ID, tick int64) bool {
	slot := world.SlotOf(id)
	return slot < len(w) && w[slot].id == id && int32(w[slot].lastTick-uint32(tick)) >= 0
}
