package quic

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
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
}

func (l *Listener) serveWebSocket(w http.ResponseWriter, r *http.Request) {
	address, err := netip.ParseAddrPort(r.RemoteAddr)
	if err != nil || !l.browsers.enter(&l.running) {
		http.Error(w, "the server takes no connections here", http.StatusServiceUnavailable)
		return
	}
	defer l.running.Done()

	socket, err := websocket.Accept(w, r, nil) // which refuses, and answers, a page of another origin
	if err != nil {
		return
	}

	socket.SetReadLimit(2 * maxBacklogBytes)
	peer := net.UDPAddrFromAddrPort(address)
	s := &socketSession{socket: socket, address: addrPort(peer).String()}
	s.open()
	s.gone, s.hangUp = context.WithCancelCause(context.Background())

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

func (s *socketSession) run(idleTimeout time.Duration) {
	var workers sync.WaitGroup
	workers.Go(func() { s.readMessages(&socketReader{session: s}) })
	workers.Go(func() { s.writeMessages(s) })
	workers.Go(s.writeDatagrams)
	workers.Go(func() { s.heartbeat(idleTimeout) })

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
func (s *socketSession) heartbeat(idleTimeout time.Duration) {
	for {
		select {
		case <-s.closing:
			return
		case <-time.After(heartbeatInterval):
		}
		s.SendDatagram(nil)
		patience, cancel := context.WithTimeout(s.gone, idleTimeout)
		err := s.socket.Ping(patience)
		cancel()
		if err != nil && !errors.Is(err, net.ErrClosed) { // the reader knows why it was closed
			s.hangUp(err)
		}
	}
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
	if len(frames) > 0 && s.socket.Write(s.gone, websocket.MessageBinary, frames) != nil {
		return 0, net.ErrClosed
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
