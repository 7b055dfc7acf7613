// Package queue holds packets in order of time, and reuses their memory.
package queue

import (
	"math/bits"
	"time"
)

// Buffers above this size are rare, so they are not worth keeping.
const maxKeptBytes = 2048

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
	bufferBytes int    // the size of new buffers: enough for any seen so far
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
		grown := make([]Packet, max(8, 2*q.count))
		for i := range q.count {
			grown[i] = *q.Index(i)
		}
		q.ring, q.head = grown, 0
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
	if bytes > maxKeptBytes {
		return nil
	}
	q.bufferBytes = max(q.bufferBytes, 1<<bits.Len(uint(max(bytes, 128)-1)))
	for len(q.free) > 0 {
		last := len(q.free) - 1
		buffer := q.free[last]
		q.free[last], q.free = nil, q.free[:last]
		if cap(buffer) >= bytes {
			return buffer[:0]
		}
	}
	return make([]byte, 0, q.bufferBytes)
}

func (q *Queue) recycle(buffer []byte) {
	if buffer != nil && cap(buffer) <= maxKeptBytes {
		q.free = append(q.free, buffer)
	}
}
