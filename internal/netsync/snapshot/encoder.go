package snapshot

import (
	"math/bits"

	"github.com/hindsight/hindsight/internal/netsync/bitio"
	"github.com/hindsight/hindsight/internal/netsync/schema"
)

// Encoder is the working memory of Sender.Send. Senders may run in parallel, each on an encoder of its own, as
// they only read the store: what they would change in it waits here for Finish.
type Encoder struct {
	store *Store
	// Each entity's change is coded once for each baseline, and shared by the senders that need it.
	deltas bitio.Writer
	slots  []codedSlot
	used   []int32

	released []*Version
	rings    [ringSizes][][]Sample // spare, by size

	due      []dueEntry
	order    []int32
	datagram bitio.Writer
	bytes    []byte
	warmth   int64
}

// maxSharedDeltas bounds the search for a delta that another client already needed.
const maxSharedDeltas = 32

type codedSlot struct {
	deltas  []codedDelta
	version *Version
	samples int32 // new references to version
}

type codedDelta struct {
	base  *Version
	ticks int32
	class schema.Class
	bits  bitio.Span
}

// NewEncoder returns an encoder for the senders of a store.
func NewEncoder(store *Store) *Encoder { return &Encoder{store: store} }

// Finish must follow the sends of a tick, once no sender is running and before the store changes.
func (c *Encoder) Finish() {
	for _, slot := range c.used {
		coded := &c.slots[slot]
		coded.version.refs += coded.samples
		*coded = codedSlot{deltas: coded.deltas[:0]}
	}
	for _, version := range c.released {
		c.store.pool.release(version)
	}
	c.used, c.released = c.used[:0], c.released[:0]
	c.deltas.Truncate(0)
}

// delta codes an entity's state against a baseline, which may be nil, that is some ticks old.
func (c *Encoder) delta(slot int, base *Version, ticks int64, class schema.Class) bitio.Span {
	for slot >= len(c.slots) {
		c.slots = append(c.slots, codedSlot{deltas: make([]codedDelta, 0, 8)})
	}
	if ticks > int64(c.store.TickRate) {
		ticks = 0 // see elapsedSeconds
	}
	coded := &c.slots[slot]
	for i := range coded.deltas {
		if d := &coded.deltas[i]; d.base == base && d.ticks == int32(ticks) && d.class == class {
			return d.bits
		}
	}
	e := &c.store.entities[slot]
	if coded.version == nil {
		coded.version, c.used = e.current, append(c.used, int32(slot))
	}
	var baseRecord schema.Record
	var same uint64
	if base != nil {
		baseRecord = base.Record
		for left := base.Mask & e.current.Mask; left != 0; left &= left - 1 {
			if part := bits.TrailingZeros64(left); e.partTicks[part] <= base.tick {
				same |= 1 << part
			}
		}
	}
	start := c.deltas.Len()
	c.store.Schema.Write(&c.deltas, &baseRecord, &e.current.Record, class, c.store.elapsedSeconds(ticks), same)
	span := c.deltas.Since(start)
	if len(coded.deltas) < maxSharedDeltas {
		coded.deltas = append(coded.deltas, codedDelta{base, int32(ticks), class, span})
	}
	return span
}

// retain returns the state of a slot that delta has coded, for a new sample.
func (c *Encoder) retain(slot int) *Version {
	c.slots[slot].samples++
	return c.slots[slot].version
}

// dropFirst releases the first n samples and closes the gap.
func (c *Encoder) dropFirst(samples []Sample, n int) []Sample {
	for i := range n {
		if samples[i].Version != nil {
			c.released = append(c.released, samples[i].Version)
		}
	}
	return samples[:copy(samples, samples[n:])]
}
