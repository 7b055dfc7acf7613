package snapshot

import "github.com/hindsight/hindsight/internal/wire/schema"

// sentLog is a sender's memory of its recent datagrams: the tick of each, and which entities it had an entry for. An
// entity that keeps moving needs nothing else, as its states are in the store.
type sentLog struct {
	// firstSeq is the number of the oldest datagram, and firstEntry how many entries have been dropped before it.
	firstSeq   int64
	firstEntry uint32
	datagrams  queue[sentDatagram]
	entries    queue[sentEntry]
}

type sentDatagram struct {
	tick int64
	// These count the entries since the sender began, and may wrap.
	firstEntry, endEntry uint32
}

// sentEntry is a sample, less what its datagram and the store say.
type sentEntry struct {
	track trackNumber
	// detail holds a class in its lowest two bits, then goneBit, and then the age of a rest.
	detail uint16
}

const (
	goneBit      = 1 << 2
	restAgeShift = 3
	// maxRestAge is the most that an entry can hold. An entry that has waited longer names no rest.
	maxRestAge = 1<<(16-restAgeShift) - 1
)

// gone reports whether the entry says that its entity left view or was removed.
func (e sentEntry) gone() bool          { return e.detail&goneBit != 0 }
func (e sentEntry) class() schema.Class { return schema.Class(e.detail % schema.ClassCount) }
func (e sentEntry) restAge() int32      { return int32(e.detail >> restAgeShift) }

// nextSeq returns the number of the next datagram.
func (l *sentLog) nextSeq() int64 { return l.firstSeq + int64(len(l.datagrams.items)) }

func (l *sentLog) tickOf(seq int64) int64 { return l.datagrams.items[seq-l.firstSeq].tick }

// entriesOf returns a datagram's entries, by slot.
func (l *sentLog) entriesOf(seq int64) []sentEntry {
	d := &l.datagrams.items[seq-l.firstSeq]
	return l.entries.items[d.firstEntry-l.firstEntry : d.endEntry-l.firstEntry]
}

// firstAfter returns the first datagram of a later tick than some, or the next if there is none.
func (l *sentLog) firstAfter(tick int64) (seq int64) {
	datagrams := l.datagrams.items
	low, high := 0, len(datagrams)
	for low < high {
		middle := int(uint(low+high) / 2)
		if datagrams[middle].tick > tick {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return l.firstSeq + int64(low)
}

// add appends a datagram.
func (l *sentLog) add(tick int64, entries []sentEntry) {
	first := l.firstEntry + uint32(len(l.entries.items))
	l.entries.reserve(len(entries))
	l.entries.items = append(l.entries.items, entries...)
	l.datagrams.reserve(1)
	l.datagrams.items = append(l.datagrams.items, sentDatagram{tick, first, first + uint32(len(entries))})
}

// dropBefore forgets the datagrams before one that is later than the first.
func (l *sentLog) dropBefore(seq int64) {
	end := l.datagrams.items[seq-1-l.firstSeq].endEntry
	l.entries.items = l.entries.items[end-l.firstEntry:]
	l.datagrams.items = l.datagrams.items[seq-l.firstSeq:]
	l.firstSeq = seq
	l.firstEntry = end
}

// queue is a slice that grows at its end and shrinks at its start, in storage that is used again.
type queue[T any] struct{ items, storage []T }

func newQueue[T any](room int) queue[T] {
	storage := make([]T, 0, room)
	return queue[T]{storage, storage}
}

// reserve makes room to append so many items.
func (q *queue[T]) reserve(count int) {
	needed := len(q.items) + count
	if needed <= cap(q.items) {
		return
	}
	if nearlyFull := needed > cap(q.storage)-cap(q.storage)/8; nearlyFull {
		q.storage = make([]T, 0, needed+needed/2)
	}
	q.items = append(q.storage[:0], q.items...)
}
