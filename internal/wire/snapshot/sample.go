// Package snapshot replicates entities from a server's Store, through one Sender a client, to a Receiver.
// Both ends keep the same samples of each entity, so either can name the two that a picture was drawn from.
// It takes bytes and ticks and returns bytes: no sockets, goroutines or clocks.
package snapshot

import "github.com/hindsight/hindsight/internal/wire/schema"

// An entity's id is a slot, which keeps the wire short, under a generation, which tells its tenants apart.
const (
	SlotBits = 16
	MaxSlots = 1 << SlotBits
)

// Slot returns the slot of an id.
func Slot(id uint32) int { return int(id & (MaxSlots - 1)) }

// Sample is one explicit entry in a datagram.
type Sample struct {
	Seq, Tick int64
	Version   *Version // nil: the entity left view or was removed
	restAge   int32
	Class     schema.Class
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
