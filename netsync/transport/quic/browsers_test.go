package quic

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	quicgo "github.com/quic-go/quic-go"
	"github.com/quic-go/webtransport-go"

	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/internal/frame"
)

// webServer is a listener with the address that its page comes from.
type webServer struct {
	testServer
	link string
}

func listenForBrowsers(t *testing.T, config ListenConfig) webServer {
	config.Browsers = &BrowserConfig{}
	s := listen(t, config)
	site := httptest.NewServer(s.BrowserHandler())
	t.Cleanup(site.Close)
	return webServer{s, site.URL}
}

// A pageDialer connects as a page does, and returns its stream of frames.
type pageDialer func(t *testing.T, s webServer, origin string) (io.ReadWriter, error)

func dialSocket(t *testing.T, s webServer, origin string) (io.ReadWriter, error) {
	socket, _, err := websocket.Dial(t.Context(), s.link, &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}}) //nolint:bodyclose // Dial does
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { _ = socket.CloseNow() })
	return websocket.NetConn(t.Context(), socket, websocket.MessageBinary), nil
}

func dialTransport(t *testing.T, s webServer, origin string) (io.ReadWriter, error) {
	dialer := &webtransport.Transport{
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
		QUICConfig:      &quicgo.Config{EnableDatagrams: true, EnableStreamResetPartialDelivery: true, RequireStreamCreditRelease: true},
	}
	t.Cleanup(func() { dialer.Close() })
	_, session, err := dialer.Dial(t.Context(), "https://"+s.Addr().String(), http.Header{"Origin": {origin}}) //nolint:bodyclose // it is the session
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { _ = session.CloseWithError(0, "") })
	return session.OpenStream()
}

func asBothPages(t *testing.T, test func(*testing.T, pageDialer)) {
	t.Run("WebTransport", func(t *testing.T) { t.Parallel(); test(t, dialTransport) })
	t.Run("WebSocket", func(t *testing.T) { t.Parallel(); test(t, dialSocket) })
}

func nextFrame(t *testing.T, page io.Reader, want byte) []byte {
	t.Helper()
	for {
		kind, body, err := frame.Read(page, nil)
		if err != nil {
			t.Fatal(err)
		}
		if kind == want {
			return body
		}
	}
}

func TestAPageTalksBesideANativeClientAndHearsWhyItEnds(t *testing.T) {
	asBothPages(t, func(t *testing.T, dial pageDialer) {
		s := listenForBrowsers(t, ListenConfig{})
		native, nativeEnd := s.join(t, transport.Link{})
		page := must(dial(t, s, s.link))
		long := bytes.Repeat([]byte("x"), transport.MaxMessageBytes)
		must(page.Write(frame.Append(nil, frame.Message, long)))
		conn := s.accept(t)
		eventually(t, "the message arrives", func() bool { got, _ := conn.ReceiveMessage(); return bytes.Equal(got, long) })
		awaitDatagram(t, native, nativeEnd, "still here")
		if stats := s.Stats(); stats.Connections != 2 || !strings.HasPrefix(conn.RemoteAddr(), "127.0.0.1:") {
			t.Errorf("%s, with %+v", conn.RemoteAddr(), stats)
		}
		must(0, conn.SendMessage([]byte("last words")))
		conn.Close(transport.ReasonKicked, "why")
		if got := nextFrame(t, page, frame.Message); string(got) != "last words" {
			t.Errorf("got %q", got)
		}
		if got := frame.Closed(nextFrame(t, page, frame.Close)); got.Reason != transport.ReasonKicked || got.Text != "why" {
			t.Errorf("got %v", got)
		}
		eventually(t, "its place is free", func() bool { return s.Stats().Connections == 1 })
	})
}

func TestAPageOfAnotherHostIsRefused(t *testing.T) {
	asBothPages(t, func(t *testing.T, dial pageDialer) {
		if _, err := dial(t, listenForBrowsers(t, ListenConfig{}), "https://other.test"); err == nil || !strings.Contains(err.Error(), "403") {
			t.Errorf("got %v", err)
		}
	})
}

func TestAPagesBadFrameEndsIt(t *testing.T) {
	asBothPages(t, func(t *testing.T, dial pageDialer) {
		s := listenForBrowsers(t, ListenConfig{})
		must(must(dial(t, s, s.link)).Write([]byte{frame.Message, 255, 255, 255}))
		if closed := awaitClosed(t, s.accept(t)); closed.Reason != transport.ReasonProtocol {
			t.Errorf("got %v", &closed)
		}
	})
}

func TestPagesShareTheLimitsOfNativeClients(t *testing.T) {
	for want, limits := range map[transport.Reason]ListenConfig{
		transport.ReasonFull: {MaxConnections: 1}, transport.ReasonRefused: {MaxPerAddress: 1},
	} {
		t.Run(want.String(), func(t *testing.T) {
			t.Parallel()
			s := listenForBrowsers(t, limits)
			s.join(t, transport.Link{})
			if _, err := dialTransport(t, s, s.link); err == nil {
				t.Error("WebTransport got past the limit")
			}
			if got := frame.Closed(nextFrame(t, must(dialSocket(t, s, s.link)), frame.Close)); got.Reason != want {
				t.Errorf("the fallback is told %v", got)
			}
		})
	}
}

func TestASilentWebSocketTimesOut(t *testing.T) {
	t.Parallel()
	s := listenForBrowsers(t, ListenConfig{IdleTimeout: time.Second})
	must(dialSocket(t, s, s.link)) // which answers no ping, as nothing reads it
	if closed := awaitClosed(t, s.accept(t)); closed.Reason != transport.ReasonTimeout {
		t.Errorf("got %v", &closed)
	}
}

func TestBrowserCertificatesAreAlwaysFitAndAnnounced(t *testing.T) {
	const clockError = 3 * 24 * time.Hour
	r := rotation{period: maxRotation}
	now := time.Now()
	before := must(r.at(now))
	changes := 0
	for step := range 200 {
		gap := 7 * time.Hour
		if step == 100 {
			gap = 100 * 24 * time.Hour // no one has asked for months
		}
		now = now.Add(gap)
		pair := must(r.at(now))
		shown := must(x509.ParseCertificate(pair[0].Certificate[0]))
		if shown.NotAfter.Sub(shown.NotBefore) > 14*24*time.Hour || now.Sub(shown.NotBefore) < clockError || shown.NotAfter.Sub(now) < clockError {
			t.Fatalf("at %v it shows one from %v to %v", now, shown.NotBefore, shown.NotAfter)
		}
		if !bytes.Equal(shown.Raw, before[0].Certificate[0]) {
			changes++
			if step != 100 && !bytes.Equal(shown.Raw, before[1].Certificate[0]) {
				t.Fatalf("at step %d it shows one that was not announced", step)
			}
		}
		before = pair
	}
	if changes != 9 {
		t.Errorf("%d changes", changes)
	}
}
