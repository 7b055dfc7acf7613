package sim

import (
	"hash/maphash"
	"math/bits"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/netsync/schema"
	"github.com/hindsight/hindsight/netsync"
)

// Quantiser moves an entity onto the values that its receivers hold, and skips the components whose bytes have not
// changed since it last did. It keeps a digest of those bytes, as a copy would not stay in the cache.
type Quantiser struct {
	Record  schema.Record
	digests []uint64
	mask    arche.Mask
	only    uint64
	// touched holds the components that the store has not yet seen.
	touched uint64
}

var digestSeed = maphash.MakeSeed()

// update keeps a record of the components in only, and brings those in check up to date. Those in writeBack are left
// quantised in the world.
func (q *Quantiser) update(w *World, e Entity, only, check, writeBack uint64) {
	s := &w.Def.Schema
	if has := w.Arche.Mask(e); has != q.mask || only != q.only {
		s.Resize(&q.Record, w.MaskOf(e)&only)
		q.digests = append(q.digests[:0], make([]uint64, bits.OnesCount64(q.Record.Mask))...)
		q.mask, q.only, q.touched = has, only, schema.Every
	}
	for mask := q.Record.Mask & check; mask != 0; mask &= mask - 1 {
		i, bit := bits.TrailingZeros64(mask), mask&-mask
		t, n := s.Types[i], bits.OnesCount64(q.Record.Mask&(bit-1))
		p := w.Pointer(e, i)
		memory := unsafe.Slice((*byte)(p), t.Bytes)
		if digest := maphash.Bytes(digestSeed, memory); digest != q.digests[n] {
			words := s.Part(&q.Record, i)
			if w.CheckRange(t.Capture(p, words)); writeBack&bit != 0 {
				t.Apply(p, words)
				digest = maphash.Bytes(digestSeed, memory)
			}
			q.digests[n], q.touched = digest, q.touched|bit
		}
	}
}

// Quantise leaves a seat's entity exactly as its owner would be sent it. A client finds that state in seat.Record.
func (w *World) Quantise(seat *Seat) {
	owned := w.Def.Schema.Visible(schema.Owner)
	if w.Server == nil {
		seat.update(w, seat.Entity, owned, owned, owned)
	} else {
		w.Server.Snap(seat.Entity, seat.ID, owned)
	}
}

// Snap leaves some of an entity's components quantised.
func (s *Server) Snap(e Entity, id components.ID, mask uint64) {
	s.Facts(id).quantiser.update(&s.World, e, s.sentOf(e, id), mask, mask)
}

// sentOf returns the components that anyone is sent of an entity.
func (s *Server) sentOf(e Entity, id components.ID) uint64 {
	sent := schema.Every
	if s.Off.Has(netsync.Trajectories) && s.Missile.Has(e) {
		sent &^= 1 << TrajectoryIndex
	}
	if !s.Controlled.Has(e) && !s.Facts(id).IsPlayer {
		sent &^= 1 << TransformIndex
	}
	return sent
}

// Keep copies an entity into the store. What a controller is sent is left quantised in the world, so that the
// next command starts from the same state on both sides.
func (s *Server) Keep(e Entity, id components.ID) {
	q, sent, writeBack := &s.Facts(id).quantiser, s.sentOf(e, id), uint64(1<<PublishedIndex|1<<HitboxIndex|1<<TrajectoryIndex)
	if owned := sent>>TransformIndex&1 != 0; owned {
		writeBack = sent
	}
	if q.update(&s.World, e, sent, sent, writeBack); q.touched != 0 {
		s.Store.Put(uint32(id), &q.Record, q.touched)
		q.touched = 0
	}
}
