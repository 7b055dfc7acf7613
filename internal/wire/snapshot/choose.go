package snapshot

import (
	"math"
	"slices"
)

// cost guesses at the room that an entry takes.
func (e *dueEntry) cost(roll int64) int {
	if e.baseSeq == roll && roll != 0 {
		return int(e.bits.span.Len) + rollOverheadBits
	}
	return int(e.bits.span.Len) + entryOverheadBits
}

// Bands sort priorities roughly, eight to each doubling, so that only one band needs sorting in full.
const (
	bands     = 256
	bandShift = 20
	leastBand = (127 - 16) << 3 // the exponent of a float32, and three more bits
)

func (e *dueEntry) band() uint8 {
	return uint8(min(max(int32(math.Float32bits(e.priority))>>bandShift-leastBand, 0), bands-1))
}

// choose assigns the most urgent entries to a datagram and returns how many are left. The most urgent of all may
// exceed roomBits, up to maxBits, or a large entity would never be sent on a thin link.
func (s *Sender) choose(due []dueEntry, datagram int8, roll int64, roomBits, maxBits int) (left int) {
	if s.encoder.mostBits <= roomBits {
		for i := range due {
			if due[i].datagram == deferred {
				due[i].datagram = datagram
			}
		}
		return 0
	}
	needBits := 0
	for i := range due {
		if due[i].datagram == deferred {
			needBits += due[i].cost(roll)
		}
	}
	edge := -1 // the highest band that does not fit whole
	if needBits > roomBits {
		edge = edgeBand(due, roll, roomBits)
	}
	ranks := s.encoder.ranks[:0]
	mayExceed := datagram == 0
	for i := range due {
		switch entry := &due[i]; {
		case entry.datagram != deferred:
		case edge < 0 || int(entry.band()) > edge:
			entry.datagram, roomBits, mayExceed = datagram, roomBits-entry.cost(roll), false
		default:
			left++
			if int(entry.band()) == edge {
				ranks = append(ranks, uint64(^math.Float32bits(entry.priority))<<32|uint64(i))
			}
		}
	}
	slices.Sort(ranks)
	for _, rank := range ranks {
		entry := &due[uint32(rank)]
		if bits := entry.cost(roll); bits <= roomBits || mayExceed && bits <= maxBits {
			entry.datagram = datagram
			roomBits = roomBits - bits
			left = left - 1
		}
		mayExceed = false
	}
	// Small entries of any band fill what room a large one has left.
	for i := 0; i < len(due) && left > 0 && roomBits > rollOverheadBits; i++ {
		if entry := &due[i]; entry.datagram == deferred && entry.cost(roll) <= roomBits {
			entry.datagram, roomBits, left = datagram, roomBits-entry.cost(roll), left-1
		}
	}
	s.encoder.ranks = ranks
	return left
}

// edgeBand returns the highest band that has entries, and does not fit with all those above it.
func edgeBand(due []dueEntry, roll int64, roomBits int) int {
	var needBits [bands]int32
	for i := range due {
		if due[i].datagram == deferred {
			needBits[due[i].band()] += int32(due[i].cost(roll))
		}
	}
	for band := bands - 1; band > 0; band-- {
		roomBits -= int(needBits[band])
		if roomBits < 0 && needBits[band] > 0 {
			return band
		}
	}
	return 0
}

// overflowsInComfort reports whether the due entries need several datagrams, and half of the budget holds them all.
// Priority then decides nothing.
func (c *Encoder) overflowsInComfort(budget Budget) bool {
	datagramBits := budget.DatagramBytes * 8
	budgetBits := min(budget.Bytes*8, MaxDatagramsPerTick*datagramBits)
	return c.mostBits > datagramBits && c.mostBits < budgetBits/2 &&
		!slices.ContainsFunc(c.due, func(e dueEntry) bool { return int(e.bits.span.Len) > datagramBits/4 })
}

// chooseInOrder fills a datagram with neighbours, which share a baseline and leave no gaps to code.
func chooseInOrder(due []dueEntry, datagram int8, roomBits int) (left int) {
	var baseSeq int64
	for i := range due {
		if entry := &due[i]; entry.datagram == deferred {
			roomBits = roomBits - entry.cost(baseSeq) - inOrderSlackBits
			baseSeq = entry.baseSeq
			if roomBits >= 0 {
				entry.datagram = datagram
			} else {
				left++
			}
		}
	}
	return left
}
