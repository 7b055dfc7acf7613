// Package udp holds the sockets below QUIC: a client's, which can simulate a bad
// link, and a server's, which counts traffic and can read it in batches.
package udp

import (
	"sync/atomic"
	"time"
)

var epoch = time.Now()

// Now is the monotonic clock of every time in this package.
func Now() time.Duration { return time.Since(epoch) }

// Traffic counts one direction of a socket.
type Traffic struct{ bytes, packets atomic.Uint64 }

// Load returns the totals.
func (t *Traffic) Load() (bytes, packets uint64) { return t.bytes.Load(), t.packets.Load() }

func (t *Traffic) add(bytes, packets int) {
	t.bytes.Add(uint64(bytes))
	t.packets.Add(uint64(packets))
}
