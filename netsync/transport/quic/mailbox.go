package quic

import (
	"sync"
	"time"

	"github.com/hindsight/hindsight/netsync/transport/internal/queue"
)

// mailbox passes packets between the game's goroutine, which never waits, and
// one of a session's, which does.
type mailbox struct {
	mutex   sync.Mutex
	packets queue.Queue
	changed chan struct{}
}

// offer adds a copy of data if that keeps within both limits.
func (m *mailbox) offer(data []byte, maxPackets, maxBytes int) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.packets.Len() >= maxPackets || m.packets.Bytes()+len(data) > maxBytes {
		return false
	}
	m.packets.Push(0, data)
	return true
}

// displace adds a copy of data, at the cost of the oldest if there is no room.
func (m *mailbox) displace(at time.Duration, data []byte, maxPackets int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.packets.Len() >= maxPackets {
		m.packets.Drop()
	}
	m.packets.Push(at, data)
}

// take removes the oldest packet, which is valid until the next call.
func (m *mailbox) take() (queue.Packet, bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.packets.Len() == 0 {
		return queue.Packet{}, false
	}
	return m.packets.Pop(), true
}

func (m *mailbox) wake() {
	select {
	case m.changed <- struct{}{}:
	default:
	}
}

// wait reports true after a wake, and false once stop is closed.
func (m *mailbox) wait(stop <-chan struct{}) bool {
	select {
	case <-m.changed:
		return true
	case <-stop:
		return false
	}
}
