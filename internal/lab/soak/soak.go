// Package soak plays a long match on virtual time while a seed decides what goes wrong: joins, leaves, stalls,
// outages, map changes and drifting clocks. After every tick and frame it checks what must hold regardless.
package soak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/netsync/transport"
)

const (
	maxPlayers = 1024
	// The heap is measured after a warm-up and at the end, each after a calm spell on the first map with everyone in.
	maxWarmUp = 20 * time.Minute
	maxCalm   = 30 * time.Second
	// heapSlackBytes is how far beyond twice its first size the heap may grow.
	heapSlackBytes = 16 << 20
)

// Config describes a soak. The same Config and game give the same run.
type Config struct {
	// Server holds the seed and the uptime too.
	Server   game.ServerConfig
	Duration time.Duration
	// Players is the most that are in at once.
	Players int
	// Link is every client's, but for spells of a worse one.
	Link      transport.Link
	FrameRate float64
	// Overload has the server keep time as Server.Run does, and adds spells of slow ticks. Without it, Server.Advance runs.
	Overload bool
	// Progress, if set, is called twenty times.
	Progress func(played time.Duration, ticks int64, heapBytes uint64)
}

// Report is what a soak did and found.
type Report struct {
	Ticks          int64  `json:"ticks"`
	Violations     int    `json:"violations"`
	HeapStartBytes uint64 `json:"heap_start_bytes"`
	HeapEndBytes   uint64 `json:"heap_end_bytes"`

	Seed      uint64 `json:"seed"`
	FirstTick int64  `json:"first_tick"`
	LastTick  int64  `json:"last_tick"`
	// Events counts what was made to happen, by kind.
	Events          map[string]int `json:"events"`
	CommandsChecked int64          `json:"commands_checked"`
	SamplesChecked  int64          `json:"samples_checked"`
	PeakEntities    int            `json:"peak_entities"`
	// SlowTicks counts those that ran in slow motion.
	SlowTicks int64 `json:"slow_ticks"`
	// Violation is the first. The soak stops at the end of its step.
	Violation *Violation `json:"violation,omitempty"`
}

// Violation is a broken invariant.
type Violation struct {
	Invariant string `json:"invariant"`
	Detail    string `json:"detail"`
	Tick      int64  `json:"tick"`
	After     string `json:"after"`
	// Before lists the last events that led up to it.
	Before []string `json:"before"`
}

// Validate names the first setting that is out of range.
func (c *Config) Validate() error {
	switch up := c.Link.Up; {
	case c.Duration < time.Second || c.Duration > 10_000*time.Hour:
		return fmt.Errorf("the duration is %v: use 1s to 10000h", c.Duration)
	case c.Server.Uptime > 1_000_000*time.Hour:
		return fmt.Errorf("the uptime is %v: use up to 1000000h", c.Server.Uptime)
	case c.Players < 1 || c.Players > maxPlayers:
		return fmt.Errorf("the number of players is %d: use 1 to %d", c.Players, maxPlayers)
	case !(c.FrameRate >= 10 && c.FrameRate <= 1000):
		return fmt.Errorf("the frame rate is %v: use 10 to 1000", c.FrameRate)
	case up.Loss > 0.3 || up.Burst > 10 || up.Delay+up.Jitter > 500*time.Millisecond:
		return errors.New("a soak expects play to go on between its own outages: use a loss up to 0.3, a burst up to 10 and a round trip, with jitter, up to 1s")
	}
	return cmp.Or(c.Link.Validate(), c.Server.Validate())
}

// soak is one run.
type soak[I any] struct {
	Config
	report Report
	match  *match.Match[I]
	server *server.Server
	rand   *rand.Rand

	players   []*player[I]
	firstMap  string
	nextEvent time.Duration
	// upsetUntil is when the last stall or map change of the server's ended.
	upsetUntil time.Duration
	overload   overload
	epoch      int
	recent     []string

	ledger ledger
	ran    map[*predict.Set]*lastRun
}

// Run plays a soak. A violation is in the report, and is no error.
func Run[I any](ctx context.Context, g *game.Game[I], config Config) (Report, error) {
	if err := config.Validate(); err != nil {
		return Report{}, err
	}
	if g.NewBot == nil {
		return Report{}, errors.New("the game has no bots to play with: set Game.NewBot")
	}
	config.Server.Seed = cmp.Or(config.Server.Seed, 1)
	config.Server.MaxPlayers = 4 * config.Players // those who vanish hold their place for a while
	m, err := match.New(g, config.Server)
	if err != nil {
		return Report{}, err
	}
	s := &soak[I]{
		Config: config, match: m, server: (*engine.Handle)(m.Server.World).State().Server, rand: rand.New(rand.NewPCG(config.Server.Seed, 0)),
		firstMap: cmp.Or(config.Server.Map, g.DefaultMap), ledger: ledger{}, ran: map[*predict.Set]*lastRun{},
	}
	s.report = Report{Seed: config.Server.Seed, FirstTick: s.server.World.Tick() + 1, LastTick: s.server.World.Tick(), Events: map[string]int{}}
	s.watchServer()
	err = s.run(ctx)
	return s.report, err
}

func (s *soak[I]) run(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			s.violate("no panic", "%v\n%s", cause, debug.Stack())
		}
	}()
	warmUp := min(s.Duration/4, maxWarmUp)
	s.report.HeapStartBytes, err = s.playUntil(ctx, warmUp)
	if err != nil || s.report.Violation != nil {
		return err
	}
	s.report.HeapEndBytes, err = s.playUntil(ctx, s.Duration)
	if s.report.HeapEndBytes > 2*s.report.HeapStartBytes+heapSlackBytes {
		s.violate("flat heap", "the heap grew from %d to %d bytes", s.report.HeapStartBytes, s.report.HeapEndBytes)
	}
	return err
}

// playUntil returns the size of the live heap at the end.
func (s *soak[I]) playUntil(ctx context.Context, end time.Duration) (uint64, error) {
	const stride = 100 * time.Millisecond
	calmFrom := end - min(maxCalm, (end-s.played())/5)
	calm := false
	for s.players == nil || s.played() < end && s.report.Violation == nil {
		if err := ctx.Err(); err != nil {
			return 0, fmt.Errorf("stopped after %v: %w", s.played().Round(time.Second), context.Cause(ctx))
		}
		if s.players == nil || !calm && s.played() >= calmFrom {
			calm = s.players != nil
			s.calmDown()
		} else if !calm && s.match.Now >= s.nextEvent {
			s.upset()
		}
		before := s.played()
		s.match.RunUntil(min(stride, end-before), func() bool { return s.report.Violation != nil })
		s.tendPlayers()
		if part := s.Duration / 20; s.Progress != nil && before/part != s.played()/part {
			s.Progress(s.played(), s.report.Ticks, s.liveHeapBytes())
		}
	}
	return s.liveHeapBytes(), nil
}

func (s *soak[I]) liveHeapBytes() uint64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	runtime.KeepAlive(s)
	return memory.HeapAlloc
}

func (s *soak[I]) played() time.Duration { return s.match.Now - s.Server.Uptime }

func (s *soak[I]) violate(invariant, format string, args ...any) {
	s.report.Violations++
	if s.report.Violation == nil {
		s.report.Violation = &Violation{invariant, fmt.Sprintf(format, args...), s.server.World.Tick(), s.played().Round(time.Millisecond).String(), s.recent}
	}
}
