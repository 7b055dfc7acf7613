package sim

import (
	"math/bits"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/netsync/schema"
	"github.com/hindsight/hindsight/netsync"
)

// Quantiser moves an entity onto the values that its receivers hold, and skips the components whose bytes have not
// changed since it last did.
type Quantiser struct {
	Record schema.Record
	bytes  []byte
	mask   arche.Mask
	only   uint64
	// unread holds the components that are not yet in the record, and touched those that the store has not yet seen.
	unread, touched uint64
}

// update keeps a record of the components in only, and brings those in check up to date. Those in writeBack are left
// quantised in the world.
func (q *Quantiser) update(w *World, e Entity, only, check, writeBack uint64) {
	s := &w.Def.Schema
	if has := w.Arche.Mask(e); has != q.mask || only != q.only {
		s.Resize(&q.Record, w.MaskOf(e)&only)
		q.bytes, q.mask, q.only, q.unread, q.touched = q.bytes[:0], has, only, schema.Every, schema.Every
		for mask := q.Record.Mask; mask != 0; mask &= mask - 1 {
			q.bytes = append(q.bytes, make([]byte, s.Types[bits.TrailingZeros64(mask)].Bytes)...)
		}
	}
	parts, rest := s.Walk(&q.Record), q.bytes
	for mask := q.Record.Mask; mask != 0; mask &= mask - 1 {
		i := bits.TrailingZeros64(mask)
		t, bit := s.Types[i], mask&-mask
		words, known := parts.Take(i), rest[:t.Bytes]
		if rest = rest[t.Bytes:]; check&bit == 0 || t.Bytes == 0 {
			continue
		}
		p := w.Pointer(e, i)
		if memory := unsafe.Slice((*byte)(p), t.Bytes); q.unread&bit != 0 || string(known) != string(memory) {
			if w.CheckRange(t.Capture(p, words)); writeBack&bit != 0 {
				t.Apply(p, words)
			}
			copy(known, memory)
			q.touched |= bit
		}
	}
	q.unread &^= check
}

// Quantise leaves a seat's entity exactly as its owner would be sent it. A client finds that state in seat.Record.
func (w *World) Quantise(seat *Seat) {
	owned := w.Def.Schema.Visible(schema.Owner)
	if w.Server == nil {
		seat.update(w, seat.Entity, owned, owned, owned)
	} else {
		w.Server.Facts(seat.ID).quantiser.update(w, seat.Entity, w.Server.sentOf(seat.Entity), owned, owned)
	}
}

func (s *Server) sentOf(e Entity) uint64 {
	if s.Off.Has(netsync.Trajectories) && s.Missile.Has(e) {
		return schema.Every &^ (1 << TrajectoryIndex)
	}
	return schema.Every
}

// Publish copies an entity into the store. What a controller is sent is left quantised in the world, so that the
// next command starts from the same state on both sides.
func (s *Server) Publish(e Entity, id components.ID) {
	facts, only, writeBack := s.Facts(id), s.sentOf(e), uint64(1<<TrajectoryIndex)
	if facts.IsPlayer || s.Controlled.Has(e) {
		writeBack = only &^ (1 << PublishedIndex) // which SmoothClients has quantised
	} else {
		only &^= 1 << TransformIndex // no one is sent it
	}
	q := &facts.quantiser
	if q.update(&s.World, e, only, only, writeBack); q.touched != 0 {
		s.Store.Put(uint32(id), &q.Record, q.touched)
		q.touched = 0
	}
}
