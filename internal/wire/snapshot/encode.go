package snapshot

import (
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
	place    int32 // in the sender's view
	bits     bitio.Span
	baseSeq  int64 // zero: no baseline
	restAge  int32
	priority float32
	datagram int8 // where it goes, or one of the three below
}

const (
	essential = -1
	deferred  = -2
	written   = -3

	// What an entry's slot and form usually take. The writer enforces the real limit.
	entryOverheadBits = 12
	rollOverheadBits  = 2
	inOrderSlackBits  = 2
	closingBits       = 8
)

// Send writes this tick's datagrams: the client's own state, then events, then entities by accumulated priority.
func (s *Sender) Send(encoder *Encoder, receipt Receipt, budget Budget, out Outlet) {
	s.encoder = encoder
	if len(encoder.newest) < len(s.store.heads) {
		encoder.newest = append(encoder.newest, make([]int32, cap(s.store.heads)-len(encoder.newest))...)
	}
	due := s.collect()
	w := &s.encoder.datagram
	inOrder := overflowsInComfort(due, budget)
	for n := int8(0); n < MaxDatagramsPerTick; n++ {
		limitBits := min(budget.Bytes, budget.DatagramBytes)*8 - closingBits
		w.Truncate(0)
		w.Bits(uint64(s.nextSeq), bitio.CounterBits)
		roll := s.writeTick(w)
		if w.Bool(n == 0) {
			receipt.write(w, s.store.tick)
			s.writeEntries(w, due, essential, roll, budget.DatagramBytes*8-2*closingBits)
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
		if roll != 0 && n == 0 {
			s.writeRoll(w, due, roll, budget.DatagramBytes*8-closingBits)
		}
		left += s.writeEntries(w, due, n, roll, budget.DatagramBytes*8-closingBits)

		s.encoder.bytes = w.AppendTo(s.encoder.bytes[:0])
		out.SendDatagram(s.encoder.bytes)
		s.ticks[s.nextSeq%(maxRollAge+1)] = s.store.tick
		s.nextSeq++
		s.Stats.Datagrams++
		s.Stats.Bytes += int64(len(s.encoder.bytes))
		budget.Bytes -= len(s.encoder.bytes) + packetOverheadBytes
		if left == 0 && !s.events.unsent() || budget.Bytes < minimumDatagramBytes {
			break
		}
	}
	for i := range due {
		if due[i].datagram == deferred {
			s.Stats.Deferred++
		}
	}
	encoder.prefetchRuns(encoder.unpruned)
	for _, t := range encoder.unpruned {
		s.prune(t)
	}
	encoder.unpruned = encoder.unpruned[:0]
}

// writeTick codes the tick against that of the datagram whose roll can be called, which it returns, or else whole.
func (s *Sender) writeTick(w *bitio.Writer) (roll int64) {
	roll = s.rollSeq()
	if !w.Bool(roll != 0) {
		w.Bits(uint64(s.store.tick), bitio.CounterBits)
		return 0
	}
	w.Uint(uint64(s.nextSeq-roll-1), 1)
	w.Int(s.store.tick-s.ticks[roll%(maxRollAge+1)]-(s.nextSeq-roll), 0)
	return roll
}

const (
	minimumRoomBits      = 24 * 8
	minimumDatagramBytes = 96
	packetOverheadBytes  = 40
)

// writeEntries returns how many of the datagram's entries did not fit after all.
func (s *Sender) writeEntries(w *bitio.Writer, due []dueEntry, datagram int8, lastBaseSeq int64, limitBits int) (left int) {
	nextSlot := 0
	for i := range due {
		entry := &due[i]
		if entry.datagram != datagram {
			continue
		}
		t := &s.view[entry.place]
		start := w.Len()
		schema.WriteGap(w, Slot(t.id)-nextSlot)
		if !w.Bool(entry.baseSeq != 0 && entry.baseSeq == lastBaseSeq && entry.restAge == 0) {
			s.writeForm(w, t, entry)
		}
		w.Copy(&s.encoder.deltas, entry.bits)
		if w.Len() > limitBits {
			if w.Len()-start > limitBits*7/8 || datagram == essential {
				s.Stats.Oversized++
			}
			w.Truncate(start)
			entry.datagram = deferred
			left++
			continue
		}
		nextSlot = Slot(t.id) + 1
		if entry.baseSeq != 0 {
			lastBaseSeq = entry.baseSeq
		}
		s.record(t, entry.restAge)
		s.Stats.Entries++
	}
	schema.WriteEnd(w)
	return left
}

func (s *Sender) writeForm(w *bitio.Writer, t *viewed, entry *dueEntry) {
	switch {
	case !t.shown:
		w.Bits(formGone, formBits)
		return
	case entry.baseSeq == 0:
		w.Bits(formWhole, formBits)
		w.Uint(uint64(t.id>>SlotBits), 2)
		w.Bits(uint64(t.class), 2)
	default:
		w.Bits(formDelta, formBits)
		w.Uint(uint64(s.nextSeq-entry.baseSeq-1), 2)
	}
	w.Uint(uint64(entry.restAge), 0)
}
