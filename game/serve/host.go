package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"slices"
	"sync/atomic"
	"time"

	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/serve/internal/access"
	"github.com/hindsight/hindsight/game/serve/internal/config"
	"github.com/hindsight/hindsight/game/serve/internal/site"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/host/demo"
	"github.com/hindsight/hindsight/internal/plumbing/version"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/quic"
)

const (
	// tickWait is how long other goroutines wait for their turn between ticks.
	tickWait = 5 * time.Second
	// hangLimit is how long a server that should stop may go without a tick.
	hangLimit = 15 * time.Second
)

var (
	errStopping = errors.New("the server is stopping")
	errStalled  = errors.New("the server has not finished a tick for 5 s")
)

// host is a running server.
type host struct {
	rules       rules
	log         *slog.Logger
	logs        *logQueue
	listener    *quic.Listener
	bans        *access.Bans
	metrics     *metrics
	profiler    *ecs.Profiler
	join        string
	link        string     // to the page, or ""
	site        *site.Site // nil if off
	monitorAddr net.Addr   // nil if off
	closers     []func()

	work       chan func()
	stopped    chan struct{}
	lastTick   atomic.Int64 // as time since started
	drainSince atomic.Pointer[time.Time]
	profiling  atomic.Bool
	overloaded atomic.Bool
	started    time.Time

	// The rest belongs to the goroutine that ticks. Others reach it through do.
	settings *config.Config
	server   *game.Server
	state    *server.Server
	guesses  access.Guesses
	// waitingBots is how many more an admin has asked for than have joined yet.
	waitingBots int
	recorder    *demo.Recorder
	stop        context.CancelCauseFunc
	failure     error // why it stopped, if no one asked it to
}

// start opens everything. After it succeeds, call run and then close.
func start(r rules, settings *config.Config, logTo io.Writer) (*host, error) {
	h := &host{rules: r, settings: settings, logs: newLogQueue(logTo), work: make(chan func()), stopped: make(chan struct{}), started: time.Now()}
	h.log = slog.New(newLogHandler(h.logs, settings.LogFormat, &settings.LogLevel))
	h.closers = append(h.closers, h.logs.close)
	if err := h.open(); err != nil {
		h.close()
		return nil, err
	}
	h.log.Info("listening", "address", h.listener.Addr().String(), "join", h.join, "game", h.state.World.Def.Name, "map", h.state.World.Level.Name, "version", version.String())
	return h, nil
}

func (h *host) open() (err error) {
	settings := h.settings
	if err := h.lockState(); err != nil {
		return err
	}
	h.bans, err = access.OpenBans(settings.StateDir)
	if err != nil {
		return err
	}
	limits := settings.Limits
	limits.Identity, err = loadIdentity(settings)
	if err != nil {
		return err
	}
	if limits.MaxPerAddress == 0 && isLoopback(settings.Listen) {
		limits.MaxPerAddress = limits.MaxConnections
	}
	limits.Browsers = browserConfig(settings)
	h.listener, err = quic.Listen(settings.Listen, limits)
	if err != nil {
		return settings.BlameLine("listen", err)
	}
	h.closers = append(h.closers, func() { _ = h.listener.Close() })
	h.join = joinString(settings.Advertise, h.listener.Addr().(*net.UDPAddr), limits.Identity.Fingerprint())

	match := settings.Match
	match.Verify = h.rules.Verify
	match.Name = settings.Name()
	match.Logger = h.log
	match.Admit = h.admit
	h.server, err = newMatch(h.rules, settings, h.listener, match)
	if err != nil {
		return err
	}
	h.state = (*engine.Handle)(h.server.World).State().Server
	h.refuseNewcomersWhileDraining()
	h.state.Gate.Policy.Describe = h.describeEntry
	h.state.Gate.Policy.FixedNames = h.rules.Admit != nil || h.rules.Verify != nil // the server's own checks read no name
	h.metrics, h.profiler = newMetrics(h), ecs.NewProfiler(ecs.ProfilerConfig{})
	if err := h.openMonitor(); err != nil {
		return settings.BlameLine("metrics", err)
	}
	if err := h.openPage(limits); err != nil {
		return err
	}
	if err := h.openAdminSocket(); err != nil {
		return settings.BlameLine("admin-socket", err)
	}
	if settings.Record != "" {
		h.recorder, err = demo.Record(settings.Record, h.server.World)
		if err != nil {
			return settings.BlameLine("record", err)
		}
		h.closers = append(h.closers, h.stopRecording)
	}
	return nil
}

// run ticks until the context ends, the time is up, a drain is over or the console says quit.
func (h *host) run(ctx context.Context) {
	ctx, h.stop = context.WithCancelCause(ctx)
	defer h.stop(nil)
	began := time.Now()
	h.server.Run(ctx, func() {
		h.metrics.tickSeconds.Observe((time.Since(began) - h.state.Clock.Now).Seconds())
		h.overloaded.Store(h.server.Speed() < 1)
		h.lastTick.Store(int64(time.Since(h.started)))
		select {
		case work := <-h.work:
			work()
		case err := <-h.listener.Failed():
			h.failure = fmt.Errorf("the socket cannot be read: %w", err)
			h.stop(h.failure)
		default:
		}
		h.admitWaitingBots()
		if h.recorder != nil && h.recorder.Err() != nil {
			h.stopRecording()
		}
		if limit := h.settings.Duration; limit > 0 && time.Since(began) >= limit {
			h.stop(fmt.Errorf("it has run for %v", limit))
		}
		if over := h.drainOver(); over != nil {
			h.stop(over)
		}
	})
	h.log.Info("stopping", "reason", context.Cause(ctx).Error())
	if h.draining() {
		for player := range h.server.Players() {
			h.server.Kick(player, transport.ReasonShutdown, "it was drained for maintenance")
		}
	}
}

// close finishes the demo, tells the players and frees everything.
func (h *host) close() {
	close(h.stopped)
	for _, closer := range slices.Backward(h.closers) {
		closer()
	}
}

func (h *host) stopRecording() {
	if h.recorder == nil {
		return
	}
	recorder := h.recorder
	done := make(chan struct{})
	h.recorder = nil
	if err := recorder.Err(); err != nil {
		// Close would hold up the tick on the very disk that has failed, so the file stays open until the exit.
		h.log.Error("the match goes on without its demo", "error", err)
		return
	}
	go func() {
		defer close(done)
		if err := recorder.Close(); err != nil {
			h.log.Error("the demo is incomplete", "error", err)
		}
	}()
	select {
	case <-done:
	case <-time.After(tickWait):
		h.log.Error("the demo is incomplete", "error", "the disk does not answer")
	}
}

// do runs a function between two ticks, and waits for it.
func (h *host) do(work func() error) error {
	result := make(chan error, 1)
	select {
	case h.work <- func() { result <- work() }:
		return <-result
	case <-h.stopped:
		return errStopping
	case <-time.After(tickWait):
		return errStalled
	}
}

func (h *host) sinceTick() time.Duration {
	return time.Since(h.started) - time.Duration(h.lastTick.Load())
}

func (h *host) healthy() bool { return h.lastTick.Load() > 0 && h.sinceTick() < tickWait }

// hangs waits for the server to stop, and is true if it was asked to but has not ticked within a limit.
func (h *host) hangs(ctx context.Context, limit time.Duration) bool {
	for ctx.Err() == nil && !h.draining() || h.sinceTick() < limit {
		select {
		case <-h.stopped:
			return false
		case <-time.After(limit / 10):
		}
	}
	return true
}
