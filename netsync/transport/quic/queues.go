package quic

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/internal/udp"
)

// connQueues lies between the game and a connection's goroutines, for every kind of connection. Only those goroutines make
// calls that can block, and the game reaches them through bounded mailboxes.
type connQueues struct {
	closed     atomic.Pointer[transport.Closed]
	closing    chan struct{} // closed once closed is set
	peerClosed chan struct{} // closed once the peer's reason has been read

	datagramsIn, datagramsOut mailbox
	messagesIn, messagesOut   mailbox
}

func (s *connQueues) open() {
	s.closing = make(chan struct{})
	s.peerClosed = make(chan struct{})
	for _, box := range []*mailbox{&s.datagramsIn, &s.datagramsOut, &s.messagesIn, &s.messagesOut} {
		box.changed = make(chan struct{}, 1)
	}
}

// await returns when the underlying connection may be closed. Closing it discards what is still on its way. So the
// reason is sent after the last message, and the peer hangs up when it has read the reason.
func (s *connQueues) await(gone context.Context, explain func(error) *transport.Closed) {
	select {
	case <-gone.Done():
		s.end(explain(context.Cause(gone)))
	case <-s.closing:
	}
	select {
	case <-gone.Done():
	case <-s.peerClosed:
	case <-time.After(closeLinger):
	}
}

func (s *connQueues) end(closed *transport.Closed) {
	closed.Text = closed.Text[:min(len(closed.Text), transport.MaxCloseTextBytes)]
	if s.closed.CompareAndSwap(nil, closed) {
		close(s.closing)
	}
}

// Close implements [transport.Conn].
func (s *connQueues) Close(reason transport.Reason, text string) {
	s.end(&transport.Closed{Reason: reason, Text: text})
}

// Err implements [transport.Conn].
func (s *connQueues) Err() error {
	if closed := s.closed.Load(); closed != nil {
		return closed
	}
	return nil
}

// ReceiveDatagram implements [transport.Conn].
func (s *connQueues) ReceiveDatagram() (p []byte, waited time.Duration, ok bool) {
	packet, ok := s.datagramsIn.take()
	if !ok {
		return nil, 0, false
	}
	return packet.Data, udp.Now() - packet.At, true
}
