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

// rollSeq returns the datagram whose roll the next can call, or zero. That is the newest that was acknowledged.
func (s *Sender) rollSeq() int64 {
	seq := s.acks.newest
	if seq < s.log.firstSeq || s.NextSeq()-seq > maxRollAge || s.store.tick-s.log.tickOf(seq) >= s.store.KeepTicks {
		return 0
	}
	return seq
}

// writeRoll writes the entries that answer a roll. If that does not pay, it leaves them to be listed.
func (s *Sender) writeRoll(w *bitio.Writer, seq int64, limitBits int) {
	c := s.encoder
	start := w.Len()
	w.Bool(true)
	if absent := writeAbsences(w, s.log.entriesOf(seq), c.answering); absent < len(c.answering) {
		closing := w.Len() + closingBits
		schema.WriteEnd(w)
		first := w.Len()
		for _, entry := range c.answering {
			entry.datagram = written
			if size := entry.bits.span.Len; size <= 64 {
				w.Exact(entry.bits.head, uint(size))
			} else {
				w.Copy(&c.deltas, entry.bits.span)
			}
		}
		if closing+w.Len()-first <= limitBits {
			return
		}
		for _, entry := range c.answering {
			entry.datagram = 0
		}
	}
	w.Truncate(start)
	w.Bool(false)
	c.listChosen(0, noRollSeq)
}

// writeAbsences lists the places in a roll that no entry answers, and returns how many there are.
func writeAbsences(w *bitio.Writer, roll []sentEntry, answering []*dueEntry) (count int) {
	present := 0
	for _, called := range roll {
		switch {
		case len(answering) > 0 && answering[0].track == called.track:
			answering = answering[1:]
			present++
		case !called.gone():
			schema.WriteGap(w, present)
			present = 0
			count++
		}
	}
	return count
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
	r.slots = slices.Grow(r.slots[:0], len(c.pendingEntries))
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
