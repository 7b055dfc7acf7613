package snapshot

import (
	"slices"

	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/schema"
)

// Outlet takes datagrams, which it must copy.
type Outlet interface{ SendDatagram(p []byte) }

// Budget is how much one snapshot may carry.
type Budget struct {
	Bytes         int
	DatagramBytes int
}

// dueEntry is a track that has something to say.
type dueEntry struct {
	sentEntry
	slot     uint16
	datagram int8 // where it goes, or one of the four below
	priority float32
	// baseSeq is zero if it has no baseline. ageTicks is the time since the entity was last known to be as there.
	ageTicks int32
	baseSeq  int64
	bits     codedBits
}

const (
	essential = -1
	deferred  = -2
	written   = -3 // in the datagram that is being made
	sent      = -4

	// What an entry's slot and form usually take. The writer enforces the real limit.
	entryOverheadBits = 12
	rollOverheadBits  = 2
	inOrderSlackBits  = 2
	closingBits       = 8
)

// Send writes this tick's datagrams: the client's own state, then events, then entities by accumulated priority.
func (s *Sender) Send(encoder *Encoder, receipt Receipt, budget Budget, out Outlet) {
	s.encoder = encoder
	encoder.fitStore()
	due := s.collect()
	w := &s.encoder.datagram
	inOrder := encoder.overflowsInComfort(budget)
	unsent := len(due)
	for n := int8(0); n < MaxDatagramsPerTick; n++ {
		limitBits := min(budget.Bytes, budget.DatagramBytes)*8 - closingBits
		w.Truncate(0)
		w.Bits(uint64(s.NextSeq()), bitio.CounterBits)
		roll := s.writeTick(w)
		if w.Bool(n == 0) {
			receipt.write(w, s.store.tick)
			s.writeEntries(w, encoder.essentials, essential, roll, budget.DatagramBytes*8-2*closingBits)
			// The client's own state must not starve the rest for good, on a link too thin for it.
			limitBits = min(max(limitBits, w.Len()+minimumRoomBits), budget.DatagramBytes*8-closingBits)
		}
		s.writeEvents(w, w.Len()+(limitBits-w.Len())/2, budget.DatagramBytes*8-closingBits)
		var left int
		if inOrder {
			left = chooseInOrder(due, n, limitBits-w.Len())
		} else {
			left = s.choose(due, n, roll, limitBits-w.Len(), budget.DatagramBytes*8-closingBits-w.Len())
		}
		if n == 0 && roll != 0 {
			encoder.listChosen(n, roll)
			s.writeRoll(w, roll, budget.DatagramBytes*8-closingBits)
		} else {
			encoder.listChosen(n, noRollSeq)
		}
		left += s.writeEntries(w, encoder.listed, n, roll, budget.DatagramBytes*8-closingBits)

		s.encoder.bytes = w.AppendTo(s.encoder.bytes[:0])
		out.SendDatagram(s.encoder.bytes)
		unsent -= s.record(due)
		s.Stats.Datagrams++
		s.Stats.Bytes += int64(len(s.encoder.bytes))
		budget.Bytes -= len(s.encoder.bytes) + packetOverheadBytes
		if left == 0 && !s.events.unsent() || budget.Bytes < minimumDatagramBytes {
			break
		}
	}
	s.Stats.Deferred += int64(unsent)
}

// noRollSeq is no entry's baseline.
const noRollSeq = -1

// listChosen sorts a datagram's entries into those that can answer a roll, and those that must be listed.
func (c *Encoder) listChosen(datagram int8, roll int64) {
	due := c.due
	answering := slices.Grow(c.answering[:0], len(due))[:len(due)]
	listed := slices.Grow(c.listed[:0], len(due))[:len(due)]
	answers, listings := 0, 0
	for i := range due {
		switch entry := &due[i]; {
		case entry.datagram != datagram:
		case entry.baseSeq == roll && entry.restAge() == 0:
			answering[answers] = entry
			answers++
		default:
			listed[listings] = entry
			listings++
		}
	}
	c.answering = answering[:answers]
	c.listed = listed[:listings]
}

// record puts the datagram that has just gone into the log, and returns how many entries it had.
func (s *Sender) record(due []dueEntry) (count int) {
	seq := s.NextSeq()
	entries := slices.Grow(s.encoder.written[:0], len(due))[:len(due)]
	tracks := s.tracks
	for i := range due {
		entry := &due[i]
		if entry.datagram != written {
			continue
		}
		entry.datagram = sent
		entries[count] = entry.sentEntry
		count++
		t := &tracks[entry.track]
		t.waiting = 0
		t.lastSeq = seq
		if t.intervalTicks > 1 {
			s.histories[entry.track].sentTick = s.store.tick
		}
	}
	s.log.add(s.store.tick, entries[:count])
	s.encoder.written = entries
	s.Stats.Entries += int64(count)
	return count
}

// writeTick codes the tick against that of the datagram whose roll can be called, which it returns, or else whole.
func (s *Sender) writeTick(w *bitio.Writer) (roll int64) {
	roll = s.rollSeq()
	if !w.Bool(roll != 0) {
		w.Bits(uint64(s.store.tick), bitio.CounterBits)
		return 0
	}
	w.Uint(uint64(s.NextSeq()-roll-1), 1)
	w.Int(s.store.tick-s.log.tickOf(roll)-(s.NextSeq()-roll), 0)
	return roll
}

const (
	minimumRoomBits      = 24 * 8
	minimumDatagramBytes = 96
	packetOverheadBytes  = 40
)

// writeEntries returns how many of the datagram's entries did not fit after all.
func (s *Sender) writeEntries(w *bitio.Writer, entries []*dueEntry, datagram int8, lastBaseSeq int64, limitBits int) (left int) {
	nextSlot := 0
	for _, entry := range entries {
		if entry.datagram != datagram {
			continue
		}
		start := w.Len()
		schema.WriteGap(w, int(entry.slot)-nextSlot)
		if !w.Bool(entry.baseSeq != 0 && entry.baseSeq == lastBaseSeq && entry.restAge() == 0) {
			s.writeForm(w, entry)
		}
		s.encoder.copyTo(w, &entry.bits)
		if w.Len() > limitBits {
			if w.Len()-start > limitBits*7/8 || datagram == essential {
				s.Stats.Oversized++
			}
			w.Truncate(start)
			entry.datagram = deferred
			left++
			continue
		}
		nextSlot = int(entry.slot) + 1
		if entry.baseSeq != 0 {
			lastBaseSeq = entry.baseSeq
		}
		entry.datagram = written
	}
	schema.WriteEnd(w)
	return left
}

func (s *Sender) writeForm(w *bitio.Writer, entry *dueEntry) {
	switch {
	case entry.gone():
		w.Bits(formGone, formBits)
		return
	case entry.baseSeq == 0:
		w.Bits(formWhole, formBits)
		w.Uint(uint64(s.tracks[entry.track].id>>SlotBits), 2)
		w.Bits(uint64(entry.class()), 2)
	default:
		w.Bits(formDelta, formBits)
		w.Uint(uint64(s.NextSeq()-entry.baseSeq-1), 2)
	}
	w.Uint(uint64(entry.restAge()), 0)
}
