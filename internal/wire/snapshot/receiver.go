package snapshot

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/schema"
)

// ErrStale is for a datagram that is well formed but of no use: a repeat, one too late to be named in a stamp, or
// one whose baseline is gone. It goes unacknowledged.
var ErrStale = errors.New("the datagram is stale")

var (
	errBadEntry   = errors.New("an entry is malformed")
	errOutOfOrder = errors.New("ticks do not follow sequence numbers")
	errTooMuch    = errors.New("the server sends more entity state than a client keeps")
)

const (
	// An honest server sends an entity at most once a tick; this bounds what a dishonest one can make us keep.
	maxSamplesPerEntity = 1024
	maxKeptWords        = 32 << 20
)

// Receiver is the client's half of replication.
type Receiver struct {
	Format
	held       Held
	newestTick int64
	slots      []received
	pool       pool
	sweepSlot  int
	rolls      [2 * (maxRollAge + 1)]roll

	scratch        schema.Record
	answering      []uint16
	pendingEntries []pendingEntry
	pendingEvents  []pendingEvent
	eventWords     []int32
	newestEvent    int64
	seenEvents     [eventWindow]uint16

	events  []Event
	updated []Update
}

type received struct {
	samples []Sample
	baseSeq int64 // the newest baseline that the server has named: it may name it again
}

type pendingEntry struct {
	slot      int
	baseSeq   int64
	essential bool
	sample    Sample
}

// Update is an entry that is the newest of its slot.
type Update struct {
	Slot      int
	Essential bool
	Sample
}

// Datagram is what one datagram brought. Its slices are valid until the next.
type Datagram struct {
	Seq, Tick  int64
	Newest     bool // no later one has arrived
	HasReceipt bool
	Receipt    Receipt
	Updates    []Update
	Events     []Event
}

// NewReceiver returns a receiver for the sender that starts at firstSeq.
func NewReceiver(format Format, firstSeq int64) *Receiver {
	return &Receiver{Format: format, held: Held{Newest: firstSeq - 1}}
}

// Held returns the datagrams applied so far.
func (c *Receiver) Held() Held { return c.held }

// NewestTick returns the tick of the newest datagram, or zero before the first.
func (c *Receiver) NewestTick() int64 { return c.newestTick }

// Newest returns the newest sample of a slot, which is zero if there is none.
func (c *Receiver) Newest(slot int) Sample {
	if slot >= len(c.slots) || len(c.slots[slot].samples) == 0 {
		return Sample{}
	}
	return c.slots[slot].samples[len(c.slots[slot].samples)-1]
}

// Around returns the samples of an entity's slot that a picture of a tick is drawn from. Sender.Around finds the
// same, which is what makes a rewind exact.
func (c *Receiver) Around(id uint32, tick int64, held Held) Bracket {
	if Slot(id) >= len(c.slots) {
		return Bracket{}
	}
	samples := c.slots[Slot(id)].samples
	b := Bracket{}
	after := len(samples)
	for after > 0 && samples[after-1].Tick > tick {
		after--
	}
	for i := after; i < len(samples) && b.Newer.Tick == 0; i++ {
		if seq := samples[i].Seq; !held.Covers(seq) || held.Has(seq) {
			b.Newer = samples[i]
		}
	}
	for i := after - 1; i >= 0 && b.Older.Tick == 0; i-- {
		if seq := samples[i].Seq; !held.Covers(seq) || held.Has(seq) {
			b.Older = samples[i]
		}
	}
	return b
}

// Receive applies a datagram entirely, or not at all. nearTick is an estimate of the server's tick.
func (c *Receiver) Receive(data []byte, nearTick int64) (Datagram, error) {
	r := bitio.NewReader(data)
	d := Datagram{Seq: r.Counter(c.held.Newest)}
	called := c.readTick(&r, &d, nearTick)
	d.HasReceipt = r.Bool()
	if r.Err() == nil && (!c.held.Covers(d.Seq) || c.held.Has(d.Seq) || called == nil) {
		return d, ErrStale
	}
	d.Newest = d.Seq > c.held.Newest
	if d.Tick <= 0 || d.Newest && d.Tick < c.newestTick || !d.Newest && d.Tick > c.newestTick {
		r.Fail(errOutOfOrder)
	}
	if r.Err() != nil {
		return d, fmt.Errorf("snapshot: %w", r.Err())
	}
	c.pendingEntries = c.pendingEntries[:0]
	if d.HasReceipt {
		d.Receipt = readReceipt(&r, d.Tick)
		c.readEntries(&r, &d, called.seq, true)
	}
	c.readEvents(&r, d.Tick)
	if d.HasReceipt && called.seq != 0 && r.Bool() {
		c.readRoll(&r, &d, called)
	}
	c.readEntries(&r, &d, called.seq, false)
	if err := r.Err(); err != nil {
		for _, entry := range c.pendingEntries {
			c.pool.release(entry.sample.Version)
		}
		return d, fmt.Errorf("snapshot: %w", err)
	}
	c.held.add(d.Seq)
	c.noteRoll(&d)
	c.newestTick = max(c.newestTick, d.Tick)
	c.sweep()
	d.Updates, d.Events = c.acceptEntries(), c.acceptEvents()
	return d, nil
}

var noRoll roll

// readTick returns the roll that the datagram can call, or nil if that is forgotten.
func (c *Receiver) readTick(r *bitio.Reader, d *Datagram, nearTick int64) *roll {
	if !r.Bool() {
		d.Tick = r.Counter(nearTick)
		return &noRoll
	}
	age := r.Bounded(1, maxRollAge) + 1
	called := c.rollOf(d.Seq - age)
	d.Tick = called.tick + age + int64(int16(r.Int(0)))
	if called.seq != d.Seq-age || called.seq == 0 {
		return nil
	}
	return called
}

func (c *Receiver) readEntries(r *bitio.Reader, d *Datagram, lastBaseSeq int64, essential bool) {
	nextSlot := 0
	for gap, more := schema.ReadGap(r); more; gap, more = schema.ReadGap(r) {
		entry := pendingEntry{slot: nextSlot + gap, essential: essential, sample: Sample{Seq: d.Seq, Tick: d.Tick}}
		nextSlot = entry.slot + 1
		if entry.slot >= MaxSlots || entry.slot == 0 {
			r.Fail(errBadEntry)
			return
		}
		id := uint32(entry.slot)
		form := uint64(formDelta)
		if r.Bool() {
			entry.baseSeq = lastBaseSeq
		} else if form = r.Bits(formBits); form != formGone {
			switch form {
			case formWhole:
				id |= uint32(r.Bounded(2, MaxSlots-1)) << SlotBits
				entry.sample.Class = schema.Class(r.Bits(2))
			case formDelta:
				entry.baseSeq = d.Seq - 1 - r.Bounded(2, 1<<40)
			default:
				r.Fail(errBadEntry)
			}
			entry.sample.restAge = int32(r.Bounded(0, 1<<30))
		}
		if form == formDelta {
			lastBaseSeq = entry.baseSeq
		}
		if form != formGone && r.Err() == nil {
			c.readState(r, &entry, id, form == formDelta)
		}
		c.pendingEntries = append(c.pendingEntries, entry)
	}
}

func (c *Receiver) readState(r *bitio.Reader, entry *pendingEntry, id uint32, delta bool) {
	sample := &entry.sample
	var base schema.Record
	var ticks int64
	var like *Version
	if delta {
		from := c.baseline(entry.slot, entry.baseSeq)
		if from == nil {
			r.Fail(ErrStale)
			return
		}
		like = from.Version
		base = from.Version.Record
		id = from.Version.ID
		sample.Class = from.Class
		ticks = sample.Tick - max(from.Tick, sample.RestTick())
	}
	c.readDelta(r, &base, sample.Class, sample.Tick, ticks)
	if c.pool.liveWords > maxKeptWords {
		r.Fail(errTooMuch)
	}
	if r.Err() == nil {
		if like != nil && !schema.Equal(like.Bulk, c.scratch.Bulk) {
			like = nil
		}
		sample.Version = c.pool.clone(id, sample.Tick, &c.scratch, like)
	}
}

func (c *Receiver) baseline(slot int, seq int64) *Sample {
	if slot >= len(c.slots) {
		return nil
	}
	samples := c.slots[slot].samples
	for i := len(samples) - 1; i >= 0 && samples[i].Seq >= seq; i-- {
		if samples[i].Seq == seq && samples[i].Version != nil {
			return &samples[i]
		}
	}
	return nil
}

func (c *Receiver) acceptEntries() []Update {
	c.updated = c.updated[:0]
	for _, entry := range c.pendingEntries {
		for entry.slot >= len(c.slots) {
			c.slots = append(c.slots, received{})
		}
		slot := &c.slots[entry.slot]
		slot.baseSeq = max(slot.baseSeq, entry.baseSeq)
		c.prune(slot)
		at := len(slot.samples)
		for at > 0 && slot.samples[at-1].Seq > entry.sample.Seq {
			at--
		}
		if at > 0 && slot.samples[at-1].Seq == entry.sample.Seq {
			c.pool.release(entry.sample.Version)
			continue
		}
		if at == len(slot.samples) {
			c.updated = append(c.updated, Update{entry.slot, entry.essential, entry.sample})
		}
		slot.samples = slices.Insert(slot.samples, at, entry.sample)
	}
	return c.updated
}

// prune keeps what a view can reach, and everything from the newest named baseline on, since any of that may be
// named next.
func (c *Receiver) prune(slot *received) {
	oldest := c.newestTick - c.KeepTicks
	drop := 0
	for s := slot.samples; drop+1 < len(s) && s[drop+1].Tick < oldest && s[drop].Seq < slot.baseSeq; {
		drop++
	}
	c.dropFirst(slot, max(drop, len(slot.samples)-maxSamplesPerEntity))
}

func (c *Receiver) dropFirst(slot *received, n int) {
	if n == 0 {
		return
	}
	for i := range n {
		c.pool.release(slot.samples[i].Version)
	}
	slot.samples = slot.samples[:copy(slot.samples, slot.samples[n:])]
}

// sweep visits a few slots for each datagram, to free those that have been out of view for too long to be drawn.
func (c *Receiver) sweep() {
	for range min(len(c.slots), 16) {
		c.sweepSlot = (c.sweepSlot + 1) % len(c.slots)
		slot := &c.slots[c.sweepSlot]
		if last := len(slot.samples) - 1; last >= 0 && slot.samples[last].Version == nil &&
			slot.samples[last].Tick < c.newestTick-c.KeepTicks-goneGraceSeconds*int64(c.TickRate) {
			c.dropFirst(slot, last+1)
		}
	}
}

const (
	// A server names the last state of a hidden entity as a baseline for this long.
	hiddenBaselineSeconds = 4
	// goneGraceSeconds outlasts that, and any late datagram that could bring an entity back from the dead.
	goneGraceSeconds = 15
)
