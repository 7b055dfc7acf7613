package serve

import (
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/net/netutil"
)

const (
	maxMonitorConnections = 64
	maxScrapes            = 4
	maxMonitorHeaderBytes = 16 << 10
)

// openMonitor serves metrics, health and profiles. Nothing there changes the match.
func (h *host) openMonitor() error {
	if h.settings.Metrics == "" {
		return nil
	}
	listener, err := net.Listen("tcp", h.settings.Metrics)
	if err != nil {
		return fmt.Errorf("cannot serve metrics: %w", err)
	}

	server := &http.Server{
		Handler:        h.monitorRoutes(),
		ReadTimeout:    5 * time.Second,
		WriteTimeout:   maxProfile + 30*time.Second,
		IdleTimeout:    time.Minute,
		MaxHeaderBytes: maxMonitorHeaderBytes,
		ErrorLog:       slog.NewLogLogger(h.log.Handler(), slog.LevelWarn),
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = server.Serve(netutil.LimitListener(listener, maxMonitorConnections)) // ends only with Close
	}()

	h.monitorAddr = listener.Addr()
	h.server.SetProfiler(h.profiler)
	h.closers = append(h.closers, func() {
		_ = server.Close()
		<-done
	})

	h.log.Info("serving metrics", "address", h.monitorAddr.String())
	if !h.monitorAddr.(*net.TCPAddr).IP.IsLoopback() {
		h.log.Warn("the metrics address asks for no password: keep it behind a firewall")
	}
	return nil
}

func (h *host) monitorRoutes() *http.ServeMux {
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(h.metrics.registry, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapes}))
	routes.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) { h.answerProbe(w, false) })
	routes.HandleFunc("GET /ready", func(w http.ResponseWriter, _ *http.Request) { h.answerProbe(w, h.draining()) })
	routes.HandleFunc("GET /query", h.serveQuery)
	routes.HandleFunc("GET /profile", h.serveProfile)

	// Not pprof.Cmdline, which could show the password.
	routes.HandleFunc("GET /debug/pprof/", pprof.Index)
	routes.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	routes.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	return routes
}

func (h *host) answerProbe(w http.ResponseWriter, draining bool) {
	switch {
	case !h.healthy():
		http.Error(w, "not ticking", http.StatusServiceUnavailable)
	case draining:
		http.Error(w, "draining", http.StatusServiceUnavailable)
	case h.overloaded.Load(): // a restart would only end the match
		fmt.Fprintln(w, "overloaded: running in slow motion")
	default:
		fmt.Fprintln(w, "ok")
	}
}
