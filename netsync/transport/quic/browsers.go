package quic

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	quicgo "github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"

	"github.com/hindsight/hindsight/netsync/transport"
)

// offerVersion changes whenever a page could no longer read the offer, or speak what it leads to.
const offerVersion = 1

// BrowserConfig sets up a listener for web pages. The zero value is a good one.
type BrowserConfig struct {
	// Port is the UDP port that pages dial, if a router makes that differ from the listener's own.
	Port uint16
	// Rotation is how long each certificate for browsers is shown, from 1 s to 6 days, which is the default.
	Rotation time.Duration
}

func (c *BrowserConfig) validate() error {
	if c != nil && c.Rotation != 0 && (c.Rotation < time.Second || c.Rotation > maxRotation) {
		return fmt.Errorf("Browsers.Rotation is %v, and must be from 1s to %v", c.Rotation, maxRotation)
	}
	return nil
}

// browsers is the part of a listener that web pages use.
type browsers struct {
	port         uint16
	idleTimeout  time.Duration
	certificates rotation
	server       webtransport.Server
	sessions     sync.Map // of each *quicgo.Conn, its *webSession

	mutex   sync.Mutex
	stopped bool
}

// welcomeBrowsers adds HTTP/3 to what the port speaks.
func (l *Listener) welcomeBrowsers(config BrowserConfig, secure *tls.Config, limits *quicgo.Config) {
	const maxHeaderBytes = 16 << 10
	b := &browsers{port: cmp.Or(config.Port, addrPort(l.Addr()).Port()), idleTimeout: limits.MaxIdleTimeout}
	b.certificates.period = cmp.Or(config.Rotation, maxRotation)
	b.server.H3 = &http3.Server{Handler: http.HandlerFunc(l.serveWebTransport), MaxHeaderBytes: maxHeaderBytes, ConnContext: b.noteSession}
	b.server.CheckOrigin = fromOwnHost
	// Safari wants all three.
	b.server.Config = &webtransport.Config{MaxIncomingStreams: 1, MaxIncomingUniStreams: 1, MaxIncomingData: receiveWindowBytes}
	l.browsers = b

	// A request and the game's stream, and HTTP/3's own three. Those that a native peer opens are never read.
	limits.MaxIncomingStreams = 2
	limits.MaxIncomingUniStreams = 3
	limits.EnableStreamResetPartialDelivery = true

	secure.GetConfigForClient = func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		if !slices.Contains(hello.SupportedProtos, http3.NextProtoH3) {
			return nil, nil
		}
		pair, err := b.certificates.at(time.Now())
		return &tls.Config{Certificates: pair[:1], NextProtos: []string{http3.NextProtoH3}, SessionTicketsDisabled: true}, err
	}
}

// fromOwnHost allows a page of the host that it dials, on any port, and a program that is no browser.
func fromOwnHost(r *http.Request) bool {
	header := r.Header.Get("Origin")
	if header == "" {
		return true
	}
	origin, err := url.Parse(header)
	if err != nil {
		return false
	}
	dialled := (&url.URL{Host: r.Host}).Hostname()
	localhostByNumber := origin.Hostname() == "localhost" && dialled == "127.0.0.1"
	return localhostByNumber || strings.EqualFold(origin.Hostname(), dialled)
}

// BrowserHandler answers a page's requests for "join", beside the page. A plain GET gets the port and the certificates
// for WebTransport, and a WebSocket is the fallback. Both kinds of connection come out of Accept, under the same
// limits as native ones. It panics unless ListenConfig.Browsers was set.
func (l *Listener) BrowserHandler() http.Handler {
	if l.browsers == nil {
		panic("quic: BrowserHandler needs a listener whose ListenConfig has Browsers")
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Upgrade") != "" {
			l.serveWebSocket(w, r)
		} else {
			l.browsers.serveOffer(w)
		}
	})
}

// serveOffer lists the next certificate too, in case it takes over before the page dials.
func (b *browsers) serveOffer(w http.ResponseWriter) {
	pair, err := b.certificates.at(time.Now())
	if err != nil {
		http.Error(w, "no certificate could be made", http.StatusInternalServerError)
		return
	}

	offer := struct {
		Version    int      `json:"hindsight"`
		Port       uint16   `json:"port"`
		Hashes     [][]byte `json:"hashes"`
		IdleMillis int64    `json:"idleMillis"`
	}{Version: offerVersion, Port: b.port, IdleMillis: b.idleTimeout.Milliseconds()}
	for _, certificate := range pair {
		hash := sha256.Sum256(certificate.Certificate[0])
		offer.Hashes = append(offer.Hashes, hash[:])
	}

	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	_ = json.NewEncoder(w).Encode(offer) // the page has gone
}

// enter counts a request's goroutine among those that Close waits for, unless it is too late.
func (b *browsers) enter(running *sync.WaitGroup) bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if !b.stopped {
		running.Add(1)
	}
	return !b.stopped
}

func (b *browsers) stop() {
	if b != nil {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		b.stopped = true
	}
}

// handToGame gives the game a browser's connection, and returns what to call when that has ended.
func (l *Listener) handToGame(conn transport.Conn) (ended func() bool) {
	select {
	case l.accepted <- conn:
	default:
		conn.Close(transport.ReasonFull, "")
	}
	return context.AfterFunc(l.closing, func() { conn.Close(transport.ReasonShutdown, "") })
}
