package quic

import (
	"bufio"
	"bytes"
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/internal/frame"
)

// thinLink is a page's end of a pipe, which reads at 256 kbit/s.
type thinLink struct {
	net.Conn
	outage atomic.Int64 // how long to pause within the next large read
}

func (l *thinLink) Read(p []byte) (int, error) {
	const bytesPerSecond, packetBytes = 32_000, 1400
	n, err := l.Conn.Read(p[:min(len(p), packetBytes)])
	time.Sleep(time.Duration(n) * time.Second / bytesPerSecond)
	if n == packetBytes {
		time.Sleep(time.Duration(l.outage.Swap(0)))
	}
	return n, err
}

// pipeUpgrade hands a WebSocket's request to a session, over a pipe that virtual time can drive.
type pipeUpgrade struct {
	*httptest.ResponseRecorder
	serverEnd net.Conn
	link      *thinLink
	session   *socketSession
}

func (u *pipeUpgrade) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return u.serverEnd, bufio.NewReadWriter(bufio.NewReader(u.serverEnd), bufio.NewWriter(u.serverEnd)), nil
}

func (u *pipeUpgrade) RoundTrip(r *http.Request) (*http.Response, error) {
	var err error
	u.session, err = acceptSocket(u, r, "page")
	return &http.Response{StatusCode: u.Code, Header: u.Header(), Body: u.link}, err
}

func openThinSocket(t *testing.T) (*socketSession, net.Conn, *thinLink) {
	serverEnd, pageEnd := net.Pipe()
	u := &pipeUpgrade{ResponseRecorder: httptest.NewRecorder(), serverEnd: serverEnd, link: &thinLink{Conn: pageEnd}}
	options := &websocket.DialOptions{HTTPClient: &http.Client{Transport: u}}
	page, _, err := websocket.Dial(t.Context(), "ws://game.test/join", options) //nolint:bodyclose // it is the socket
	if err != nil {
		t.Fatal(err)
	}
	go u.session.run(defaultIdleTimeout)
	t.Cleanup(func() { _ = page.CloseNow() })
	return u.session, websocket.NetConn(context.Background(), page, websocket.MessageBinary), u.link
}

func TestAWebSocketOutlastsALongDownloadOnAThinLink(t *testing.T) {
	for _, outage := range []time.Duration{0, 10 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			const chunks = 64
			server, page, link := openThinSocket(t)
			link.outage.Store(int64(outage))
			chunk := bytes.Repeat([]byte("map "), 4<<10)
			sent := 0
			for range chunks {
				for sent < chunks && server.SendMessage(chunk) == nil {
					sent++
				}
				if got := nextFrame(t, page, frame.Message); !bytes.Equal(got, chunk) {
					t.Fatal("a chunk was damaged")
				}
			}
			if err := server.Err(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestAWebSocketThatNeverAnswersTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, _, link := openThinSocket(t)
		go func() { // takes the pings off the wire, unanswered
			for buffer := make([]byte, 100); ; {
				if _, err := link.Conn.Read(buffer); err != nil {
					return
				}
			}
		}()
		time.Sleep(defaultIdleTimeout)
		if err := server.Err(); err != nil {
			t.Fatal("too soon:", err)
		}
		time.Sleep(2 * heartbeatInterval)
		if closed := server.closed.Load(); closed == nil || closed.Reason != transport.ReasonTimeout {
			t.Error("got", closed)
		}
	})
}
