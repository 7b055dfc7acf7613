// Package transport is the boundary between a game and the network: a
// connection that carries unreliable datagrams and reliable messages and never
// blocks, and a description of a bad link to try it on.
//
// It opens no socket. Package memory implements it on virtual time, and package
// quic over UDP.
package transport

import (
	"errors"
	"time"
)

const (
	// MaxDatagramBytes is the largest datagram. It fits one packet on any path.
	MaxDatagramBytes = 1100
	// MaxMessageBytes is the largest reliable message.
	MaxMessageBytes = 64 << 10
	// MinBudgetBytes is the least that [Conn.Budget] returns.
	MinBudgetBytes = 64
)

var (
	// ErrBacklog means that a message was not taken because too many are still
	// on their way. Nothing is lost: send it again later.
	ErrBacklog = errors.New("too many messages are waiting to be sent")
	// ErrTooLarge means that a message is longer than [MaxMessageBytes].
	ErrTooLarge = errors.New("the message is longer than 64 KiB")
)

// Conn is one end of a connection. No method blocks. One goroutine at a time
// uses a Conn, but a server with many uses different ones at the same time.
type Conn interface {
	// SendDatagram sends a copy of p, which may be lost, repeated or overtaken.
	// It is dropped if it cannot go soon or is longer than MaxDatagramBytes.
	SendDatagram(p []byte)
	// ReceiveDatagram returns the next datagram and the time since it arrived.
	// p is valid until the next call.
	ReceiveDatagram() (p []byte, waited time.Duration, ok bool)
	// SendMessage sends a copy of p, reliably and in order. It fails with
	// ErrBacklog, ErrTooLarge or the error from Err.
	SendMessage(p []byte) error
	// ReceiveMessage returns the next message. p is valid until the next call.
	// Messages that came before the peer closed can still be read afterwards.
	ReceiveMessage() (p []byte, ok bool)
	// Budget is the payload, in bytes, that each of so many sends a second may
	// carry now without queueing. Above MaxDatagramBytes, a send is several
	// datagrams. It is at least MinBudgetBytes.
	Budget(sendsPerSecond int) int
	// RemoteAddr is the peer's address as host:port. It can change during play.
	RemoteAddr() string
	// Close ends the connection, and the peer's Err gives the reason and text.
	// Messages already sent arrive first when the link allows. Only the first
	// call counts.
	Close(reason Reason, text string)
	// Err is nil while the connection is open, and a *Closed after either end
	// closed it or the link timed out.
	Err() error
}

// Listener hands a server its new connections.
type Listener interface {
	// Accept returns the next new connection, if there is one. It never blocks.
	Accept() (Conn, bool)
	// Close refuses new connections and ends the open ones with ReasonShutdown.
	Close() error
}
