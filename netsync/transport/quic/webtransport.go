package quic

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	quicgo "github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"

	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/internal/udp"
)

// upgradeWait is how long an HTTP/3 connection may take to become a player's.
const upgradeWait = 10 * time.Second

// webSession is a server's end of a browser's connection by WebTransport. The page opens one stream, for messages.
type webSession struct {
	connQueues
	quic      *quicgo.Conn
	listening *udp.Server
	throttle  throttle
	// claimed is set by the first request, which is the only one.
	claimed atomic.Bool
	session chan *webtransport.Session
}

type webSessionKey struct{}

func (l *Listener) serveHTTP3(conn *quicgo.Conn) {
	s := &webSession{quic: conn, listening: l.socket, session: make(chan *webtransport.Session, 1)}
	s.open()
	l.browsers.sessions.Store(conn, s)
	defer l.browsers.sessions.Delete(conn)

	var workers sync.WaitGroup
	defer workers.Wait()
	workers.Go(func() { _ = l.browsers.server.ServeQUICConn(conn) }) // until the connection ends
	defer func() { _ = conn.CloseWithError(quicgo.ApplicationErrorCode(http3.ErrCodeNoError), "") }()

	opening, cancel := context.WithTimeout(l.closing, upgradeWait)
	defer cancel()
	select {
	case <-opening.Done():
	case <-conn.Context().Done():
	case session := <-s.session:
		stream, err := session.AcceptStream(opening)
		if err != nil {
			return
		}
		defer l.handToGame(s)()
		workers.Go(func() { s.readDatagrams(session) })
		workers.Go(func() { s.writeDatagrams(session) })
		workers.Go(func() { s.readMessages(stream) })
		workers.Go(func() { s.writeMessages(stream) })
		s.await(session.Context(), s.explain)
	}
}

func (l *Listener) serveWebTransport(w http.ResponseWriter, r *http.Request) {
	s, _ := r.Context().Value(webSessionKey{}).(*webSession)
	if s == nil || s.claimed.Swap(true) {
		w.WriteHeader(http.StatusTooManyRequests)
		return
	}
	session, err := l.browsers.server.Upgrade(w, r)
	if err != nil {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	s.session <- session
}

func (b *browsers) noteSession(ctx context.Context, conn *quicgo.Conn) context.Context {
	s, _ := b.sessions.Load(conn)
	return context.WithValue(ctx, webSessionKey{}, s)
}

// explain treats any end but a timeout as a closed tab, as each browser has codes of its own.
func (s *webSession) explain(cause error) *transport.Closed {
	for _, err := range []error{cause, context.Cause(s.quic.Context())} {
		if e, ok := errors.AsType[net.Error](err); ok && e.Timeout() {
			return &transport.Closed{Reason: transport.ReasonTimeout}
		}
	}
	return &transport.Closed{Reason: transport.ReasonLeft, Remote: true}
}

// SendDatagram implements [transport.Conn].
func (s *webSession) SendDatagram(p []byte) {
	if len(p) > transport.MaxDatagramBytes || s.closed.Load() != nil {
		return
	}
	if now := udp.Now(); s.throttle.admit(now, s.quic.ConnectionStats(), len(p)) {
		s.datagramsOut.displace(now, p, maxDatagramsOut)
		s.datagramsOut.wake()
	}
}

// Budget implements [transport.Conn].
func (s *webSession) Budget(sendsPerSecond int) int {
	return s.throttle.budget(udp.Now(), s.quic.ConnectionStats(), sendsPerSecond)
}

// RemoteAddr implements [transport.Conn].
func (s *webSession) RemoteAddr() string { return addrPort(s.quic.RemoteAddr()).String() }

func (s *webSession) readDatagrams(session *webtransport.Session) {
	for {
		data, err := session.ReceiveDatagram(s.quic.Context())
		if err != nil {
			return
		}
		if len(data) <= transport.MaxDatagramBytes {
			s.datagramsIn.displace(s.listening.Arrival(addrPort(s.quic.RemoteAddr()), len(data)), data, maxDatagramsIn)
		}
	}
}

func (s *webSession) writeDatagrams(session *webtransport.Session) {
	for s.datagramsOut.wait(s.closing) {
		for packet, ok := s.datagramsOut.take(); ok; packet, ok = s.datagramsOut.take() {
			_ = session.SendDatagram(packet.Data) // an error is the end of the session, which await reports
		}
	}
}
