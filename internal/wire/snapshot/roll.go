package snapshot

import (
	"errors"
	"slices"

	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/schema"
)

// Most entries of a datagram are deltas of the very entities that the last acknowledged one showed. So a datagram may
// call that one's roll: it names it, lists the places in it that it skips, and gives a bare delta for each of the rest.

// maxRollAge is how many datagrams back a roll can be.
const maxRollAge = 255

var errBadRoll = errors.New("a datagram calls a roll that it cannot")

// rollSeq returns the datagram whose roll the next can call, or zero. Every entry of the newest that was
// acknowledged is its track's baseline, so the tracks say what it showed.
func (s *Sender) rollSeq() int64 {
	seq := s.acks.newest
	if seq == 0 || s.nextSeq-seq > maxRollAge || s.store.tick-s.ticks[seq%(maxRollAge+1)] >= s.store.KeepTicks {
		return 0
	}
	return seq
}

// writeRoll writes those of a datagram's entries that answer a roll.
func (s *Sender) writeRoll(w *bitio.Writer, due []dueEntry, seq int64, limitBits int) {
	start := w.Len()
	bits := 0
	called := s.encoder.order[:0]
	present := 0
	next := 0
	skipped := 0
	w.Bool(true)
	for place := range s.view {
		if s.view[place].baseSeq != uint32(seq) {
			continue
		}
		for next < len(due) && int(due[next].place) < place {
			next++
		}
		if next < len(due) && int(due[next].place) == place && due[next].datagram == 0 && due[next].baseSeq == seq && due[next].restAge == 0 {
			called = append(called, int32(next))
			present = present + 1
			bits += int(due[next].bits.Len)
		} else {
			schema.WriteGap(w, present)
			present = 0
			skipped = skipped + 1
		}
	}
	s.encoder.order = called
	if len(called) <= skipped || w.Len()+bits+closingBits > limitBits {
		w.Truncate(start)
		w.Bool(false)
		return
	}
	schema.WriteEnd(w)
	for _, i := range called {
		w.Copy(&s.encoder.deltas, due[i].bits)
		s.record(&s.view[due[i].place], 0)
		due[i].datagram = written
	}
	s.Stats.Entries += int64(len(called))
}

// roll is what a receiver remembers of a datagram: its tick, and the slots that it showed, in order.
type roll struct {
	seq, tick int64
	slots     []uint16
}

func (c *Receiver) rollOf(seq int64) *roll { return &c.rolls[uint64(seq)%uint64(len(c.rolls))] }

func (c *Receiver) noteRoll(d *Datagram) {
	r := c.rollOf(d.Seq)
	r.seq = d.Seq
	r.tick = d.Tick
	r.slots = r.slots[:0]
	for i := range c.pendingEntries {
		if entry := &c.pendingEntries[i]; entry.sample.Version != nil {
			r.slots = append(r.slots, uint16(entry.slot))
		}
	}
	slices.Sort(r.slots)
}

func (c *Receiver) readRoll(r *bitio.Reader, d *Datagram, called *roll) {
	c.answering = c.answering[:0]
	left := called.slots
	for present, more := schema.ReadGap(r); more; present, more = schema.ReadGap(r) {
		if present >= len(left) {
			r.Fail(errBadRoll)
			return
		}
		c.answering = append(c.answering, left[:present]...)
		left = left[present+1:]
	}
	c.answering = append(c.answering, left...)
	for _, slot := range c.answering {
		if r.Err() != nil {
			return
		}
		entry := pendingEntry{slot: int(slot), baseSeq: called.seq, sample: Sample{Seq: d.Seq, Tick: d.Tick}}
		c.readState(r, &entry, uint32(slot), true)
		c.pendingEntries = append(c.pendingEntries, entry)
	}
}
