package world

import (
	"encoding/binary"
	"hash/fnv"
	"math/bits"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/internal/wire/schema"
)

// MaskOf returns the replicated components that an entity has.
func (w *World) MaskOf(e Entity) (mask uint64) {
	has := w.Arche.Mask(e)
	for i, id := range w.replicated {
		if has.Get(id) {
			mask |= 1 << i
		}
	}
	return mask
}

// Pointer returns an entity's component by its index in the schema.
func (w *World) Pointer(e Entity, component int) unsafe.Pointer {
	return w.Arche.GetUnchecked(e, w.replicated[component])
}

// Capture quantises the components of a mask into a record.
func (w *World) Capture(e Entity, mask uint64, record *schema.Record) {
	w.Def.Schema.Resize(record, mask)
	for ; mask != 0; mask &= mask - 1 {
		i := bits.TrailingZeros64(mask)
		w.CheckRange(w.Def.Schema.Types[i].Capture(w.Pointer(e, i), w.Def.Schema.Part(record, i)))
	}
}

// Apply writes a record into an entity. With copiedOnly it writes just the fields that are outside prediction.
func (w *World) Apply(e Entity, record *schema.Record, copiedOnly bool) {
	for mask := record.Mask; mask != 0; mask &= mask - 1 {
		i := bits.TrailingZeros64(mask)
		t := w.Def.Schema.Types[i]
		words := w.Def.Schema.Part(record, i)
		switch p := w.Pointer(e, i); {
		case p == nil: // prediction has removed it
		case copiedOnly:
			t.ApplyCopied(p, words)
		default:
			t.Apply(p, words)
		}
	}
}

// Reshape gives an entity exactly the replicated components of a mask.
func (w *World) Reshape(e Entity, mask uint64) {
	has := w.MaskOf(e)
	if has == mask {
		return
	}
	var add, remove []arche.ID
	for i, id := range w.replicated {
		if bit := uint64(1) << i; mask&^has&bit != 0 {
			add = append(add, id)
		} else if has&^mask&bit != 0 {
			remove = append(remove, id)
		}
	}
	w.Arche.Exchange(e, add, remove)
}

// Hash digests the replicated state of every entity.
func (w *World) Hash() uint64 {
	digest := fnv.New64a()
	var record schema.Record
	for _, slot := range w.Slots {
		if e, alive := w.Entity(slot.ID); alive && !slot.Departed {
			w.Capture(e, w.MaskOf(e), &record)
			_ = binary.Write(digest, binary.LittleEndian, []uint64{uint64(slot.ID), record.Mask})
			_ = binary.Write(digest, binary.LittleEndian, record.Words)
			_ = binary.Write(digest, binary.LittleEndian, record.Bulk)
		}
	}
	return digest.Sum64()
}

// decode writes one component of a record into p, and reports whether the record has it.
func (w *World) decode(record *schema.Record, component int, p unsafe.Pointer) bool {
	words := w.Def.Schema.Part(record, component)
	if words != nil {
		w.Def.Schema.Types[component].Apply(p, words)
	}
	return words != nil
}
