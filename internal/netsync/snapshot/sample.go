// Package snapshot replicates entities from a server's Store, through one Sender a client, to a Receiver.
// Both ends keep the same samples of each entity, so either can name the two that a picture was drawn from.
// It takes bytes and ticks and returns bytes: no sockets, goroutines or clocks.
package snapshot

import (
	"math/bits"

	"github.com/hindsight/hindsight/internal/netsync/schema"
)

// An entity's id is a slot, which keeps the wire short, under a generation, which tells its tenants apart.
const (
	SlotBits = 16
	MaxSlots = 1 << SlotBits
)

// Slot returns the slot of an id.
func Slot(id uint32) int { return int(id & (MaxSlots - 1)) }

// Version is an entity's state between two changes. It is shared, and never changes while anything refers to it.
type Version struct {
	schema.Record
	ID   uint32
	refs int32
	tick int64 // when the state began
}

// Sample is one explicit entry in a datagram.
type Sample struct {
	Seq, Tick int64
	Version   *Version // nil: the entity left view or was removed
	restAge   int32
	Class     schema.Class
	acked     bool
}

// RestTick returns the last tick at which the entity is known to have been as in the sample before, or a tick
// long past if it was not at rest.
func (s *Sample) RestTick() int64 {
	if s.restAge == 0 {
		return 0
	}
	return s.Tick - int64(s.restAge)
}

// Shows reports whether the sample is a state of the given entity.
func (s *Sample) Shows(id uint32) bool { return s.Version != nil && s.Version.ID == id }

// Bracket is the newest sample at or before a tick, and the oldest after it. One that is missing is zero.
type Bracket struct {
	Older, Newer Sample
	// SkippedTick is the tick of the first change after Older that was sent but is not held, or zero.
	SkippedTick int64
}

// around picks the bracket among the samples that are held. Both ends call it, which is what makes a rewind
// exact. settled speaks for datagrams too old for held to cover.
func around(samples []Sample, tick int64, held Held, settled *ackLog) (b Bracket) {
	after := len(samples)
	for after > 0 && samples[after-1].Tick > tick {
		after--
	}
	for i := after; i < len(samples) && samples[i].Seq <= held.Newest; i++ {
		if samples[i].heldBy(held, settled) {
			b.Newer = samples[i]
			break
		}
	}
	for i := after - 1; i >= 0; i-- {
		if samples[i].heldBy(held, settled) {
			b.Older = samples[i]
			for i++; i < after && b.SkippedTick == 0; i++ {
				if samples[i].Version != b.Older.Version {
					b.SkippedTick = samples[i].Tick
				}
			}
			break
		}
	}
	return b
}

func (s *Sample) heldBy(held Held, settled *ackLog) bool {
	if held.Covers(s.Seq) {
		return held.Has(s.Seq)
	}
	return s.acked || settled.has(s.Seq)
}

// pool reuses versions by size, so that a steady tick allocates nothing.
type pool struct {
	free [18][]*Version
}

// sizeClass rounds up to a power of two, or to three quarters of one.
func sizeClass(words int) (class, capacity int) {
	power := max(bits.Len(uint(words)), 4)
	if capacity = 1 << power; words < capacity*3/4 {
		return min(2*(power-4), len(pool{}.free)-1), capacity * 3 / 4
	}
	return min(2*(power-4)+1, len(pool{}.free)-1), capacity
}

func (p *pool) clone(id uint32, tick int64, record *schema.Record) *Version {
	class, capacity := sizeClass(len(record.Words))
	var v *Version
	if free := p.free[class]; len(free) > 0 {
		v, p.free[class] = free[len(free)-1], free[:len(free)-1]
	} else {
		v = &Version{Record: schema.Record{Words: make([]int32, 0, capacity)}}
	}
	v.ID, v.tick, v.refs = id, tick, 1
	v.CopyFrom(record)
	return v
}

func (p *pool) release(v *Version) {
	if v == nil {
		return
	}
	if v.refs--; v.refs == 0 {
		class, _ := sizeClass(len(v.Words))
		p.free[class] = append(p.free[class], v)
	}
}
