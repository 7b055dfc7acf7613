package serve

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/serve/internal/site"
	"github.com/hindsight/hindsight/internal/plumbing/version"
	"github.com/hindsight/hindsight/netsync/transport"
)

// metrics reads the server when it is scraped. No label holds anything that a player chose.
type metrics struct {
	host        *host
	registry    *prometheus.Registry
	tickSeconds prometheus.Histogram
}

func newMetrics(h *host) *metrics {
	m := &metrics{host: h, registry: prometheus.NewRegistry()}
	m.tickSeconds = prometheus.NewHistogram(prometheus.HistogramOpts{
		Name:    "hindsight_tick_seconds",
		Help:    "Time to run one tick, and hand its packets to the socket.",
		Buckets: prometheus.ExponentialBuckets(0.000125, 2, 13), // from 125 µs to half a second
	})
	m.registry.MustRegister(m, m.tickSeconds, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// Describe names nothing, which leaves the collector unchecked.
func (m *metrics) Describe(chan<- *prometheus.Desc) {}

// Collect leaves out the match's figures while the tick is stalled.
func (m *metrics) Collect(out chan<- prometheus.Metric) {
	h := m.host
	var s samples
	err := h.do(func() error {
		s.addMatch(h)
		s.addSite(h.site)
		return nil
	})
	s.gauge("ticking", "1 if the server is running ticks.", oneIf(err == nil))
	s.gauge("draining", "1 if the server takes no new players.", oneIf(h.draining()))
	s.counter("log_lines_dropped_total", "Log lines over the rate, or that could not be written.", h.logs.dropped.Load())
	s.add(prometheus.GaugeValue, "build_info", "The engine's version.", 1, prometheus.Labels{"version": version.String()})

	network := h.listener.Stats()
	s.gauge("connections", "Open QUIC connections.", network.Connections)
	s.gauge("handshakes", "QUIC handshakes in progress.", network.Handshakes)
	s.counters("handshakes_total", "Attempts to connect.", "result", map[string]int64{
		"accepted":    int64(network.Accepted),
		"failed":      int64(network.FailedHandshakes),
		"retry":       int64(network.Retries),
		"busy":        int64(network.RefusedBusy),
		"full":        int64(network.RefusedFull),
		"per_address": int64(network.RefusedPerAddress),
	})
	s.counters("network_bytes_total", "UDP payload, with QUIC's overhead.", "direction", map[string]int64{
		"sent":     int64(network.BytesSent),
		"received": int64(network.BytesReceived),
	})
	s.counters("network_packets_total", "UDP packets.", "direction", map[string]int64{
		"sent":     int64(network.PacketsSent),
		"received": int64(network.PacketsReceived),
	})

	for _, sample := range s {
		out <- sample
	}
}

type samples []prometheus.Metric

func (s *samples) addMatch(h *host) {
	info := h.state.Gate.Info()
	c := h.server.Counts(game.Player{})
	s.gauge("players", "Players who are connected.", info.Players)
	s.gauge("players_away", "Players who may still rejoin.", len(h.state.Roster.Away()))
	s.gauge("max_players", "The player limit.", info.MaxPlayers)
	s.add(prometheus.GaugeValue, "speed_ratio", "1, or less while the server is overloaded and runs in slow motion.", h.server.Speed(), nil)
	s.add(prometheus.GaugeValue, "tick_rate_hertz", "Ticks a second, at that speed.", float64(h.state.World.TickRate)*h.server.Speed(), nil)
	s.gauge("bots", "Bots.", info.Bots)
	s.gauge("entities", "Entities in the world.", h.state.World.Arche.Stats().Entities.Used)
	s.gauge("recording", "1 while a demo is being written.", oneIf(h.recorder != nil))
	s.counter("ticks_total", "The number of the newest tick.", h.state.World.Tick())

	s.counters("commands_total", "Commands that ran as sent, stood in for a lost one, or were dropped as too early.", "result",
		map[string]int64{"run": c.Commands, "neutral": c.NeutralCommands, "early": c.EarlyCommands})
	s.counter("late_bursts_total", "Times that a player's commands fell more than 100 ms behind.", c.LateBursts)
	s.counters("packets_dropped_total", "Command packets with nothing new, or over the rate.", "cause",
		map[string]int64{"replayed": c.ReplayedPackets, "excess": c.ExcessPackets})
	s.counters("stamps_clamped_total", "View stamps that were not believed as sent.", "cause", map[string]int64{
		"future":       c.FutureStamps,
		"old":          c.OldStamps,
		"backward":     c.BackwardStamps,
		"unsent":       c.UnsentStamps,
		"eye":          c.BadEyes,
		"rewind_limit": c.LimitedStamps,
	})
	s.counters("snapshot_entries_total", "States of entities that were sent, or waited for lack of room.", "result",
		map[string]int64{"sent": c.Entries, "deferred": c.DeferredEntries})
	s.counter("events_dropped_total", "Events that expired before they could be sent.", c.DroppedEvents)

	// Every reason is listed from the start, so that a scraper sees its first increase.
	disconnects := map[string]int64{}
	for reason := range transport.ReasonRefused + 1 {
		disconnects[reason.String()] = 0
	}
	for reason, count := range h.state.Roster.Disconnects() {
		disconnects[reason.String()] += count
	}
	s.counters("disconnects_total", "Connections that ended or were refused.", "reason", disconnects)
}

func (s *samples) addSite(page *site.Site) {
	if page == nil {
		return
	}
	web := page.Stats()
	s.gauge("web_connections", "Open TCP connections to the page, WebSockets included.", web.Connections)
	s.counters("web_connections_total", "TCP connections to the page.", "result",
		map[string]int64{"accepted": web.Accepted, "full": web.RefusedFull, "per_address": web.RefusedPerAddress})
}

func (s *samples) add(kind prometheus.ValueType, name, help string, value float64, labels prometheus.Labels) {
	*s = append(*s, prometheus.MustNewConstMetric(prometheus.NewDesc("hindsight_"+name, help, nil, labels), kind, value))
}

func (s *samples) gauge(name, help string, value int) {
	s.add(prometheus.GaugeValue, name, help, float64(value), nil)
}

func (s *samples) counter(name, help string, value int64) {
	s.add(prometheus.CounterValue, name, help, float64(value), nil)
}

func (s *samples) counters(name, help, label string, values map[string]int64) {
	for key, value := range values {
		s.add(prometheus.CounterValue, name, help, float64(value), prometheus.Labels{label: key})
	}
}

func oneIf(set bool) int {
	if set {
		return 1
	}
	return 0
}
