package site

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"
)

const (
	requestWait    = 10 * time.Second
	idleWait       = 30 * time.Second
	downloadWait   = 5 * time.Minute
	maxHeaderBytes = 16 << 10
	// socketBufferBytes keeps snapshots from going stale in the kernel when a WebSocket's link slows.
	socketBufferBytes = 32 << 10
)

// Config describes a site.
type Config struct {
	Address string
	Page    Page
	// Join answers the page's requests to join the match.
	Join http.Handler
	// TLS is nil for plain http.
	TLS *tls.Config
	// MaxConnections and MaxPerAddress bound TCP connections. More are closed at once.
	MaxConnections, MaxPerAddress int
	Log                           *slog.Logger
}

// Site is a running web server.
type Site struct {
	Addr   *net.TCPAddr
	limits *limited
	server *http.Server
	done   chan struct{}
}

type connKey struct{}

// Open starts to serve.
func Open(c Config) (*Site, error) {
	tcp, err := net.Listen("tcp", c.Address)
	if err != nil {
		return nil, fmt.Errorf("cannot serve the page: %w", err)
	}

	routes := http.NewServeMux()
	routes.Handle("GET /", c.Page)
	routes.HandleFunc("GET /join", func(w http.ResponseWriter, r *http.Request) {
		if conn, ok := r.Context().Value(connKey{}).(*counted); ok && r.Header.Get("Upgrade") != "" {
			_ = conn.SetWriteBuffer(socketBufferBytes) // if that fails, the game still plays
		}
		c.Join.ServeHTTP(w, r)
	})

	server := &http.Server{
		Handler:        routes,
		ReadTimeout:    requestWait,
		WriteTimeout:   downloadWait,
		IdleTimeout:    idleWait,
		MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:       slog.NewLogLogger(c.Log.Handler(), slog.LevelDebug), // anyone can cause these
		ConnContext:    withTCPConn,
	}
	s := &Site{Addr: tcp.Addr().(*net.TCPAddr), limits: newLimited(tcp, c), server: server, done: make(chan struct{})}

	var listener net.Listener = s.limits
	if c.TLS != nil {
		listener = tls.NewListener(listener, c.TLS)
	}
	go func() {
		defer close(s.done)
		_ = s.server.Serve(listener) // ends only with Close
	}()
	return s, nil
}

// withTCPConn lets a handler reach the connection under its request, and under any TLS.
func withTCPConn(ctx context.Context, conn net.Conn) context.Context {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	return context.WithValue(ctx, connKey{}, conn)
}

// Stats returns the current counts.
func (s *Site) Stats() Stats {
	s.limits.mutex.Lock()
	defer s.limits.mutex.Unlock()
	return s.limits.stats
}

// Close stops serving. WebSockets belong to the game's listener, and end with that.
func (s *Site) Close() {
	_ = s.server.Close()
	<-s.done
}
