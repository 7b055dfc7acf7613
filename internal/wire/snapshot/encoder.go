package snapshot

import (
	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/schema"
)

// Encoder is the working memory of Sender.Send. Senders may run in parallel, each on an encoder of its own, as
// they only read the store: what they would change in it waits here for Finish.
type Encoder struct {
	store *Store
	coder schema.Coder
	// Each entity's change is coded once for each age of baseline, into deltas. tables finds it, by class, and then by
	// age and slot. Age zero is the whole entity.
	deltas      bitio.Writer
	tables      [schema.ClassCount][]codedBits
	ages, slots int
	filled      []*codedBits

	retained, released []*Version

	// The rest is scratch for one sender.
	due []dueEntry
	// mostBits is the room that all of due takes, if none answers a roll.
	mostBits                               int
	uncoded, essentials, answering, listed []*dueEntry
	busy                                   []*watched
	written                                []sentEntry
	ranks                                  []uint64
	replaced                               []bool // by track
	datagram                               bitio.Writer
	bytes                                  []byte
}

// codedBits is a span of an encoder's deltas, with a copy of its first 64 bits, which are mostly all.
type codedBits struct {
	head uint64
	span bitio.Span
}

// NewEncoder returns an encoder for the senders of a store.
func NewEncoder(store *Store) *Encoder {
	const room = 1024 // from the start, so that play seldom allocates
	return &Encoder{
		store: store, coder: schema.Coder{Schema: store.Schema},
		ages:       max(store.TickRate/2, 32), // an older baseline is seldom that of two clients
		deltas:     bitio.NewWriter(make([]uint64, 16*room)),
		filled:     make([]*codedBits, 0, 4*room),
		retained:   make([]*Version, 0, 4*room),
		released:   make([]*Version, 0, 4*room),
		due:        make([]dueEntry, 0, room),
		uncoded:    make([]*dueEntry, 0, room),
		essentials: make([]*dueEntry, 0, room),
		busy:       make([]*watched, 0, room),
		listed:     make([]*dueEntry, 0, room),
		answering:  make([]*dueEntry, 0, room),
		written:    make([]sentEntry, 0, room),
		ranks:      make([]uint64, 0, room),
		replaced:   make([]bool, 0, room),
		datagram:   bitio.NewWriter(make([]uint64, room/4)),
		bytes:      make([]byte, 0, 2*room),
	}
}

// Finish must follow the sends of a tick, once no sender is running and before the store changes.
func (c *Encoder) Finish() {
	for _, bits := range c.filled {
		*bits = codedBits{}
	}
	for _, version := range c.retained {
		version.refs++
	}
	for _, version := range c.released {
		prefetch.Value(&version.refs)
	}
	for _, version := range c.released {
		c.store.pool.release(version)
	}
	c.filled = c.filled[:0]
	c.retained = c.retained[:0]
	c.released = c.released[:0]
	c.deltas.Truncate(0)
}

// fitStore makes room for every slot. A store grows only between ticks, while the tables are empty.
func (c *Encoder) fitStore() {
	if len(c.store.heads) > c.slots {
		c.slots = cap(c.store.heads)
		clear(c.tables[:])
	}
}

// shared returns the place of an entity's delta in the tables, or nil if it has none.
func (c *Encoder) shared(slot uint16, class schema.Class, ageTicks int32) *codedBits {
	table := c.tables[class%schema.ClassCount]
	if at := uint(int(ageTicks)*c.slots + int(slot)); at < uint(len(table)) {
		return &table[at]
	}
	return nil
}

// code gives an entry its bits. If its baseline is neither in the store nor pinned by its track's anchor, it becomes the
// whole entity.
func (c *Encoder) code(entry *dueEntry, anchor *anchor) {
	class := entry.class()
	e := &c.store.entities[entry.slot]
	base := &noRecord
	same := uint64(0)
	sharable := class != schema.Owner
	if entry.baseSeq != 0 {
		fromTick := c.store.tick - int64(entry.ageTicks)
		if at := e.indexAt(fromTick); at >= 0 {
			base = &e.past[at].version.Record
			same = e.sameSince(at)
		} else if unchanged := c.store.seenAt(int(entry.slot), fromTick, class); unchanged != nil {
			base = &unchanged.Record
		} else if anchor.pinned != nil && anchor.pinnedSeq == entry.baseSeq {
			base = &anchor.pinned.Record
			sharable = false
		} else {
			entry.baseSeq = 0
			entry.ageTicks = 0
		}
	}
	if sharable && c.tables[class] == nil {
		c.tables[class] = make([]codedBits, c.ages*c.slots)
	}
	shared := c.shared(entry.slot, class, entry.ageTicks)
	if sharable && shared != nil && shared.span.Len != 0 {
		entry.bits = *shared
		return
	}

	start := c.deltas.Len()
	c.writeDelta(base, &e.newest().Record, class, int64(entry.ageTicks), same)
	entry.bits.span = c.deltas.Since(start)
	entry.bits.head = c.deltas.Head(entry.bits.span)
	c.deltas.Align()
	if sharable && shared != nil {
		*shared = entry.bits
		c.filled = append(c.filled, shared)
	}
}

// noRecord is the baseline of a whole entity.
var noRecord schema.Record

// copyTo appends coded bits to a datagram.
func (c *Encoder) copyTo(w *bitio.Writer, bits *codedBits) {
	if bits.span.Len <= 64 {
		w.Exact(bits.head, uint(bits.span.Len))
	} else {
		w.Copy(&c.deltas, bits.span)
	}
}

func (c *Encoder) retain(v *Version) *Version {
	if v != nil {
		c.retained = append(c.retained, v)
	}
	return v
}

func (c *Encoder) release(v *Version) {
	if v != nil {
		c.released = append(c.released, v)
	}
}
