package snapshot

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/internal/netsync/bitio"
	"github.com/hindsight/hindsight/internal/netsync/schema"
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
	track    int32
	bits     bitio.Span
	baseSeq  int64 // zero: no baseline
	restAge  int32
	priority float32
	datagram int8 // where it goes, or one of the two below
}

const (
	essential = -1
	deferred  = -2

	// What an entry's slot and form usually take. The writer enforces the real limit.
	entryOverheadBits = 12
	closingBits       = 8
)

// Send writes this tick's datagrams: the client's own state, then events, then entities by accumulated priority.
func (s *Sender) Send(encoder *Encoder, receipt Receipt, budget Budget, out Outlet) {
	s.encoder = encoder
	due := s.collect()
	w := &s.encoder.datagram
	for n := int8(0); n < MaxDatagramsPerTick; n++ {
		limitBits := min(budget.Bytes, budget.DatagramBytes)*8 - closingBits
		w.Truncate(0)
		w.Bits(uint64(s.nextSeq), bitio.CounterBits)
		w.Bits(uint64(s.store.tick), bitio.CounterBits)
		if w.Bool(n == 0) {
			receipt.write(w, s.store.tick)
			s.writeEntries(w, due, essential, budget.DatagramBytes*8-2*closingBits)
			// The client's own state must not starve the rest for good, on a link too thin for it.
			limitBits = min(max(limitBits, w.Len()+minimumRoomBits), budget.DatagramBytes*8-closingBits)
		}
		s.writeEvents(w, w.Len()+(limitBits-w.Len())/2, budget.DatagramBytes*8-closingBits)
		left := s.choose(due, n, limitBits-w.Len(), budget.DatagramBytes*8-closingBits-w.Len())
		left += s.writeEntries(w, due, n, budget.DatagramBytes*8-closingBits)

		s.encoder.bytes = w.AppendTo(s.encoder.bytes[:0])
		out.SendDatagram(s.encoder.bytes)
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
}

const (
	// Essential entries other than the client's own take at most this; the rest lead the following datagrams.
	maxUrgentBits        = 400 * 8
	minimumRoomBits      = 24 * 8
	minimumDatagramBytes = 96
	packetOverheadBytes  = 40
)

// collect settles every track, forgets the finished ones, and codes an entry for each that is due.
func (s *Sender) collect() []dueEntry {
	store, kept, urgentBits := s.store, 0, 0
	due := s.encoder.due[:0]
	s.Lagging = s.Lagging[:0]
	s.prefetch()
	for i := range s.tracks {
		t := &s.tracks[i]
		h := &store.heads[Slot(t.id)]
		if t.shown && h.id != t.id {
			s.hide(t)
		}
		s.settle(t)
		changedTick, knownTick := t.flipTick, max(t.restTick, t.ackedTick)
		if t.shown {
			changedTick = max(changedTick, h.changed[t.Class])
		}
		upToDate := t.base >= 0 && knownTick >= changedTick
		if !t.shown && (t.sentTick == 0 || upToDate && s.forgettable(t, h)) {
			s.encoder.recycle(t.samples)
			continue
		}
		if kept != i {
			s.tracks[kept] = *t
			t = &s.tracks[kept]
		}
		if !upToDate && t.base >= 0 && store.tick-knownTick > s.LagTicks {
			t.laggingTick = store.tick
		}
		if store.tick-t.laggingTick <= store.KeepTicks {
			s.Lagging = append(s.Lagging, t.id)
		}
		if upToDate && (!t.shown || t.Class != schema.Owner) {
			t.restTick = store.tick
		} else if store.tick-t.sentTick >= int64(t.IntervalTicks) {
			entry := s.entryFor(t, kept)
			if entry.datagram == essential && t.Class != schema.Owner {
				if urgentBits += int(entry.bits.Len); urgentBits > maxUrgentBits {
					entry.datagram, entry.priority = deferred, math.MaxFloat32
				}
			}
			due = append(due, entry)
		}
		kept++
	}
	s.tracks, s.encoder.due = s.tracks[:kept], due
	return due
}

// prefetch touches the samples that collect is about to read and write. In a loop of their own these loads do not
// wait for each other, and with many clients they all miss the cache.
func (s *Sender) prefetch() {
	var sum int64
	for i := range s.tracks {
		if t := &s.tracks[i]; int(t.checked) < len(t.samples) {
			sum += t.samples[t.checked].Seq + t.samples[len(t.samples)-1].Seq
		}
	}
	s.encoder.warmth = sum
}

// forgettable reports whether a hidden entity can no longer be drawn, nor come back as a delta.
func (s *Sender) forgettable(t *track, h *head) bool {
	age := s.store.tick - t.sentTick
	return age > s.store.KeepTicks && (h.id != t.id || age > hiddenBaselineSeconds*int64(s.store.TickRate))
}

func (s *Sender) entryFor(t *track, index int) dueEntry {
	t.waiting += t.Priority
	entry := dueEntry{track: int32(index), priority: t.waiting, datagram: deferred}
	if t.Essential {
		entry.datagram = essential
	}
	if !t.shown {
		return entry
	}
	var base *Version
	var baseTick int64
	if t.base >= 0 {
		sample := &t.samples[t.base]
		if sample.Version == nil {
			sample = s.beforeHiding(t)
		}
		baseTick = sample.Tick
		if sample.Shows(t.id) && sample.Class == t.Class {
			base, entry.baseSeq = sample.Version, sample.Seq
		}
	}
	if t.restTick > baseTick && t.restTick >= t.flipTick {
		baseTick, entry.restAge = t.restTick, int32(s.store.tick-t.restTick)
	}
	if base == nil {
		baseTick = s.store.tick
	}
	entry.bits = s.encoder.delta(Slot(t.id), base, s.store.tick-baseTick, t.Class)
	return entry
}

// beforeHiding returns the last state that the client acknowledged of an entity that then left its view, if the
// client still keeps that, so that a return costs a delta rather than the whole entity.
func (s *Sender) beforeHiding(t *track) *Sample {
	for i := t.base - 1; i >= 0 && s.store.tick-t.samples[i].Tick < hiddenBaselineSeconds*int64(s.store.TickRate); i-- {
		if sample := &t.samples[i]; sample.acked && sample.Version != nil {
			return sample
		}
	}
	return &t.samples[t.base]
}

// choose assigns the most urgent entries to a datagram and returns how many are left. The most urgent of all may
// exceed roomBits, up to maxBits, or a large entity would never be sent on a thin link.
func (s *Sender) choose(due []dueEntry, datagram int8, roomBits, maxBits int) (left int) {
	order, needBits := s.encoder.order[:0], 0
	for i := range due {
		if due[i].datagram == deferred {
			order = append(order, int32(i))
			needBits += int(due[i].bits.Len) + entryOverheadBits
		}
	}
	s.encoder.order = order
	if needBits > roomBits {
		slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(due[b].priority, due[a].priority), int(a-b)) })
	}
	for n, i := range order {
		bits := int(due[i].bits.Len) + entryOverheadBits
		if bits <= roomBits || n == 0 && datagram == 0 && bits <= maxBits {
			due[i].datagram = datagram
			roomBits -= bits
		} else {
			left++
		}
	}
	return left
}

// writeEntries returns how many of the datagram's entries did not fit after all.
func (s *Sender) writeEntries(w *bitio.Writer, due []dueEntry, datagram int8, limitBits int) (left int) {
	nextSlot, lastBaseSeq := 0, int64(0)
	for i := range due {
		entry := &due[i]
		if entry.datagram != datagram {
			continue
		}
		t, start := &s.tracks[entry.track], w.Len()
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
		s.record(t, entry)
	}
	schema.WriteEnd(w)
	return left
}

func (s *Sender) writeForm(w *bitio.Writer, t *track, entry *dueEntry) {
	switch {
	case !t.shown:
		w.Bits(formGone, formBits)
		return
	case entry.baseSeq == 0:
		w.Bits(formWhole, formBits)
		w.Uint(uint64(t.id>>SlotBits), 2)
		w.Bits(uint64(t.Class), 2)
	default:
		w.Bits(formDelta, formBits)
		w.Uint(uint64(s.nextSeq-entry.baseSeq-1), 2)
	}
	w.Uint(uint64(entry.restAge), 0)
}

// record remembers that the datagram being written holds an entry.
func (s *Sender) record(t *track, entry *dueEntry) {
	sample := Sample{Seq: s.nextSeq, Tick: s.store.tick}
	if t.shown {
		sample.Version, sample.Class, sample.restAge = s.encoder.retain(Slot(t.id)), t.Class, entry.restAge
	}
	if len(t.samples) == cap(t.samples) {
		if s.prune(t); len(t.samples) >= cap(t.samples)*7/8 { // room enough that pruning stays rare
			t.samples = s.encoder.widen(t.samples)
		}
	}
	t.samples, t.waiting, t.sentTick = append(t.samples, sample), 0, sample.Tick
	s.Stats.Entries++
}
