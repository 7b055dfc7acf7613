// Package queue holds packets in order of time, and reuses their memory.
package queue

import (
	"slices"
	"time"
)

// A queue's buffers are all small until a packet needs more, and come many at a time, so that it stops
// allocating early. Packets above the large size are rare, and their buffers are not kept.
const (
	smallBytes      = 128
	largeBytes      = 1280
	firstRing       = 16
	firstBlockBytes = 4 * largeBytes
)

// Packet is some bytes and the time at which they arrive or arrived.
type Packet struct {
	At   time.Duration
	Data []byte
}

// Queue is a ring of packets. The zero value is empty. Its owner bounds it.
type Queue struct {
	ring        []Packet // its length is a power of two
	head, count int
	bytes       int
	free        [][]byte
	bufferBytes int    // the size of those that it keeps
	lent        []byte // what Pop last returned
}

// Len is the number of packets held.
func (q *Queue) Len() int { return q.count }

// Bytes is the total length of the packets held.
func (q *Queue) Bytes() int { return q.bytes }

// Index returns the packet i places from the front.
func (q *Queue) Index(i int) *Packet { return &q.ring[(q.head+i)&(len(q.ring)-1)] }

// Due reports whether the front packet's time has come.
func (q *Queue) Due(now time.Duration) bool { return q.count > 0 && q.Index(0).At <= now }

// Push adds a copy of data, behind every packet whose time is not later.
func (q *Queue) Push(at time.Duration, data []byte) {
	if q.count == len(q.ring) {
		grown := make([]Packet, max(firstRing, 2*q.count))
		for i := range q.count {
			grown[i] = *q.Index(i)
		}
		q.ring = grown
		q.head = 0
	}

	i := q.count
	for ; i > 0 && q.Index(i-1).At > at; i-- {
		*q.Index(i) = *q.Index(i - 1)
	}
	*q.Index(i) = Packet{At: at, Data: append(q.buffer(len(data)), data...)}
	q.count++
	q.bytes += len(data)
}

// Pop removes the front packet. Its Data is valid until the next Pop.
func (q *Queue) Pop() Packet {
	q.recycle(q.lent)
	packet := q.remove()
	q.lent = packet.Data
	return packet
}

// Drop discards the front packet, and leaves what Pop returned valid.
func (q *Queue) Drop() { q.recycle(q.remove().Data) }

func (q *Queue) remove() Packet {
	packet := *q.Index(0)
	*q.Index(0) = Packet{}
	q.head = (q.head + 1) & (len(q.ring) - 1)
	q.count--
	q.bytes -= len(packet.Data)
	return packet
}

func (q *Queue) buffer(bytes int) []byte {
	if bytes > largeBytes {
		return nil
	}

	if bytes > q.bufferBytes || q.bufferBytes == 0 {
		q.free = q.free[:0]
		q.bufferBytes = smallBytes
		if bytes > smallBytes {
			q.bufferBytes = largeBytes
		}
	}

	if len(q.free) == 0 {
		block := make([]byte, max(q.count, min(firstBlockBytes/q.bufferBytes, firstRing))*q.bufferBytes)
		q.free = slices.Grow(q.free, 2*len(q.ring))
		for buffer := range slices.Chunk(block, q.bufferBytes) {
			q.free = append(q.free, buffer)
		}
	}
	buffer := q.free[len(q.free)-1]
	q.free = q.free[:len(q.free)-1]
	return buffer[:0]
}

func (q *Queue) recycle(buffer []byte) {
	if buffer != nil && cap(buffer) == q.bufferBytes {
		q.free = append(q.free, buffer)
	}
}
