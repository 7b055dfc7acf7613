package world

import (
	"math/bits"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/internal/plumbing/digest"
	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
	"github.com/hindsight/hindsight/internal/wire/schema"
)

// Quantiser moves an entity onto the values that its receivers hold, and skips the components whose bytes have not
// changed since it last did. It must look at the bytes, as a game may write through a pointer that it has kept. It keeps
// a digest of them, as a copy would not stay in the cache.
type Quantiser struct {
	Record schema.Record
	parts  []quantised // one for each component of the record
	// identity is where the entity's Identity lay when parts was filled. Its other components move only with that.
	identity unsafe.Pointer
	mask     arche.Mask
	only     uint64
	// Changed gains each component that Update finds changed. Its reader clears it.
	Changed uint64
}

// quantised is a component's place in memory, and the digest of its bytes when they were last captured.
type quantised struct {
	memory unsafe.Pointer
	digest uint64
	bytes  uint32
	index  uint8 // in the schema
}

// Update keeps a record of the components in only, and brings those in check up to date. Those in writeBack are left
// quantised in the world. It returns those that it finds changed, and the first value that was out of its range.
// It changes nothing but the entity and itself, so several quantisers may run at once.
func (q *Quantiser) Update(w *World, e Entity, only, check, writeBack uint64) (changed uint64, err error) {
	q.locate(w, e, only)
	parts := q.parts
	if mask := q.Record.Mask; check&(check-1) == 0 {
		parts = parts[bits.OnesCount64(mask&(check-1)):][:bits.OnesCount64(mask&check)]
	}
	for at := firstChanged(parts, check); at < len(parts); at = firstChanged(parts, check) {
		part := &parts[at]
		parts = parts[at+1:]
		t := w.Def.Schema.Types[part.index]
		words := w.Def.Schema.Part(&q.Record, int(part.index))
		var outOfRange error
		if writeBack>>part.index&1 != 0 {
			outOfRange = t.Round(part.memory, words)
		} else {
			outOfRange = t.Capture(part.memory, words)
		}
		if err == nil {
			err = outOfRange
		}
		part.digest = digest.Of(part.memory, uintptr(part.bytes))
		changed |= 1 << part.index
	}
	q.Changed |= changed
	return changed, err
}

// firstChanged returns the place of the first part in a mask whose bytes have changed, or the number of parts.
func firstChanged(parts []quantised, mask uint64) int {
	for i := range parts {
		if part := &parts[i]; mask>>(part.index&63)&1 != 0 && digest.Of(part.memory, uintptr(part.bytes)) != part.digest {
			return i
		}
	}
	return len(parts)
}

// locate finds an entity's components, if they have moved or are others than before.
func (q *Quantiser) locate(w *World, e Entity, only uint64) {
	identity := unsafe.Pointer(w.Identity.Get(e))
	if identity == q.identity && identity != nil && only == q.only {
		return
	}
	q.identity = identity
	if has := w.Arche.Mask(e); has != q.mask || only != q.only {
		s := &w.Def.Schema
		s.Resize(&q.Record, w.MaskOf(e)&only)
		q.parts = q.parts[:0]
		for left := q.Record.Mask; left != 0; left &= left - 1 {
			index := bits.TrailingZeros64(left)
			q.parts = append(q.parts, quantised{bytes: uint32(s.Types[index].Bytes), index: uint8(index)})
		}
		q.mask = has
		q.only = only
		q.Changed = schema.Every
	}
	for i := range q.parts {
		q.parts[i].memory = w.Pointer(e, int(q.parts[i].index))
	}
}

// Reset readies a quantiser for another entity, and keeps its storage.
func (q *Quantiser) Reset() { q.only = 0 }

// Prefetch asks for the storage that Update reads.
func (q *Quantiser) Prefetch() {
	prefetch.Slice(q.parts)
	prefetch.Slice(q.Record.Words)
}
