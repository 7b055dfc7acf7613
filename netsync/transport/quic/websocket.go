package quic

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	quicgo "github.com/quic-go/quic-go"

	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/internal/frame"
	"github.com/hindsight/hindsight/netsync/transport/internal/udp"
)

const (
	// socketBytesPerSecond is the budget of a WebSocket, as TCP keeps its window to itself.
	socketBytesPerSecond = 96 << 10
	heartbeatInterval    = time.Second
	// socketPieceBytes bounds each WebSocket message. A ping can go only between two, and a page hears nothing of one
	// until all of it has come.
	socketPieceBytes = 4 << 10
)

// socketSession is a server's end of a browser's connection by WebSocket, which carries frames of every kind.
type socketSession struct {
	connQueues
	socket  *websocket.Conn
	address string
	gone    context.Context
	hangUp  context.CancelCauseFunc
	// writingSince is when the write of datagrams that is under way began, or 0.
	writingSince atomic.Int64
	// writeTurn is held for all the pieces of a write, so that no other frames come between them.
	writeTurn chan struct{}
	// answered is set by each pong, which shows that the link works both ways.
	answered atomic.Bool
}

func (l *Listener) serveWebSocket(w http.ResponseWriter, r *http.Request) {
	address, err := netip.ParseAddrPort(r.RemoteAddr)
	if err != nil || !l.browsers.enter(&l.running) {
		http.Error(w, "the server takes no connections here", http.StatusServiceUnavailable)
		return
	}
	defer l.running.Done()

	peer := net.UDPAddrFromAddrPort(address)
	s, err := acceptSocket(w, r, addrPort(peer).String())
	if err != nil {
		return
	}

	// TCP has proved the address. Passing it as unproved defers the charge to complete, which gives a reason.
	if claim, err := l.admission.begin(s.gone, &quicgo.ClientInfo{RemoteAddr: peer}); err != nil {
		s.Close(transport.ReasonRefused, "it is busy")
	} else if refusal := l.admission.complete(claim, true); refusal != nil {
		s.end(refusal)
	} else {
		defer l.handToGame(s)()
	}
	s.run(l.admission.config.IdleTimeout)
}

// acceptSocket has answered the request if it fails, as it does for a page of another origin.
func acceptSocket(w http.ResponseWriter, r *http.Request, address string) (*socketSession, error) {
	s := &socketSession{address: address, writeTurn: make(chan struct{}, 1)}
	notePong := func(context.Context, []byte) { s.answered.Store(true) }
	socket, err := websocket.Accept(w, r, acceptOptions(notePong))
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(2 * maxBacklogBytes)
	s.socket = socket
	s.open()
	s.gone, s.hangUp = context.WithCancelCause(context.Background())
	return s, nil
}

func (s *socketSession) run(idleTimeout time.Duration) {
	var workers sync.WaitGroup
	workers.Go(func() { s.readMessages(&socketReader{session: s}) })
	workers.Go(func() { s.writeMessages(s) })
	workers.Go(s.writeDatagrams)
	workers.Go(s.heartbeat)
	workers.Go(func() { s.hangUpWhenSilent(idleTimeout) })

	s.await(s.gone, explainSocket)
	s.hangUp(nil)
	_ = s.socket.CloseNow()
	workers.Wait()
}

// explainSocket treats a socket that broke as a failed link, after which the player may come back.
func explainSocket(cause error) *transport.Closed {
	if websocket.CloseStatus(cause) >= 0 {
		return &transport.Closed{Reason: transport.ReasonLeft, Remote: true}
	}
	return &transport.Closed{Reason: transport.ReasonTimeout}
}

// heartbeat lets each end notice silence. A browser answers a ping by itself, but does not show it to the page.
func (s *socketSession) heartbeat() {
	for {
		select {
		case <-s.closing:
			return
		case <-time.After(heartbeatInterval):
		}
		s.SendDatagram(nil)
		_ = s.socket.Ping(s.gone) // it fails if it waits 5 s for its turn, which a short outage can cause
	}
}

// hangUpWhenSilent ends the connection once a pong is idleTimeout overdue.
func (s *socketSession) hangUpWhenSilent(idleTimeout time.Duration) {
	for silence := time.Duration(0); silence < idleTimeout+heartbeatInterval; silence += heartbeatInterval {
		if s.answered.Swap(false) {
			silence = 0
		}
		select {
		case <-s.closing:
			return
		case <-time.After(heartbeatInterval):
		}
	}
	s.hangUp(os.ErrDeadlineExceeded)
}

// socketReader joins a socket's messages into one stream.
type socketReader struct {
	session *socketSession
	message io.Reader
}

func (r *socketReader) Read(p []byte) (n int, err error) {
	if r.message == nil {
		_, r.message, err = r.session.socket.Reader(r.session.gone)
	}
	if err == nil {
		n, err = r.message.Read(p)
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is the socket's end, not the message's
			r.message = nil
			err = nil
		}
	}
	if err != nil {
		r.session.hangUp(err)
		return n, net.ErrClosed
	}
	return n, nil
}

// Write sends whole frames.
func (s *socketSession) Write(frames []byte) (int, error) {
	s.writeTurn <- struct{}{}
	defer func() { <-s.writeTurn }()
	for piece := range slices.Chunk(frames, socketPieceBytes) {
		if s.socket.Write(s.gone, websocket.MessageBinary, piece) != nil {
			return 0, net.ErrClosed
		}
	}
	return len(frames), nil
}

func (s *socketSession) writeDatagrams() {
	var frames []byte
	for s.datagramsOut.wait(s.closing) {
		frames = frames[:0]
		for packet, ok := s.datagramsOut.take(); ok; packet, ok = s.datagramsOut.take() {
			frames = frame.Append(frames, frame.Datagram, packet.Data)
		}
		s.writingSince.Store(int64(udp.Now()))
		_, _ = s.Write(frames) // an error is the end of the socket, which the reader reports
		s.writingSince.Store(0)
	}
}

func (s *socketSession) backedUp() bool {
	since := time.Duration(s.writingSince.Load())
	return since != 0 && udp.Now()-since > maxSendWait
}

// SendDatagram implements [transport.Conn].
func (s *socketSession) SendDatagram(p []byte) {
	if len(p) <= transport.MaxDatagramBytes && s.closed.Load() == nil && !s.backedUp() {
		s.datagramsOut.displace(udp.Now(), p, maxDatagramsOut)
		s.datagramsOut.wake()
	}
}

// Budget implements [transport.Conn].
func (s *socketSession) Budget(sendsPerSecond int) int {
	if s.backedUp() {
		return transport.MinBudgetBytes
	}
	return min(max(socketBytesPerSecond/max(sendsPerSecond, 1), transport.MinBudgetBytes), maxBudgetBytes)
}

// RemoteAddr implements [transport.Conn].
func (s *socketSession) RemoteAddr() string { return s.address }
