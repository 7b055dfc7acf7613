package world

import (
	"hash/maphash"
	"math/bits"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
	"github.com/hindsight/hindsight/internal/wire/schema"
)

// Quantiser moves an entity onto the values that its receivers hold, and skips the components whose bytes have not
// changed since it last did. It keeps a digest of those bytes, as a copy would not stay in the cache.
type Quantiser struct {
	Record  schema.Record
	digests []uint64
	mask    arche.Mask
	only    uint64
	// Changed gains each component that Update finds changed. Its reader clears it.
	Changed uint64
}

var digestSeed = maphash.MakeSeed()

// Update keeps a record of the components in only, and brings those in check up to date. Those in writeBack are left
// quantised in the world. It returns those that it finds changed.
func (q *Quantiser) Update(w *World, e Entity, only, check, writeBack uint64) (changed uint64) {
	s := &w.Def.Schema
	if has := w.Arche.Mask(e); has != q.mask || only != q.only {
		s.Resize(&q.Record, w.MaskOf(e)&only)
		q.digests = append(q.digests[:0], make([]uint64, bits.OnesCount64(q.Record.Mask))...)
		q.mask = has
		q.only = only
		q.Changed = schema.Every
	}
	for mask := q.Record.Mask & check; mask != 0; mask &= mask - 1 {
		i := bits.TrailingZeros64(mask)
		bit := mask & -mask
		t := s.Types[i]
		n := bits.OnesCount64(q.Record.Mask & (bit - 1))
		p := w.Pointer(e, i)
		memory := unsafe.Slice((*byte)(p), t.Bytes)
		if digest := maphash.Bytes(digestSeed, memory); digest != q.digests[n] {
			words := s.Part(&q.Record, i)
			w.CheckRange(t.Capture(p, words))
			if writeBack&bit != 0 {
				t.Apply(p, words)
				digest = maphash.Bytes(digestSeed, memory)
			}
			q.digests[n] = digest
			changed = changed | bit
		}
	}
	q.Changed |= changed
	return changed
}

// Reset readies a quantiser for another entity, and keeps its storage.
func (q *Quantiser) Reset() { q.only = 0 }

// Prefetch asks for the storage that Update reads.
func (q *Quantiser) Prefetch() {
	prefetch.Slice(q.digests)
	prefetch.Slice(q.Record.Words)
}
