//go:build linux

package main

import (
	"fmt"
	"runtime"
	"text/tabwriter"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/netsync/transport"
)

type scaleRow struct {
	players              int
	p50Millis, p99Millis float64
}

// scaleLink is an ordinary home connection, so that shots rewind and deltas span several ticks.
var scaleLink = transport.Symmetric(transport.Conditions{Delay: 30 * time.Millisecond, Jitter: 2 * time.Millisecond}, 1)

func liveHeapMiB() float64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc) / (1 << 20)
}

// tickMeter times a server's ticks, and counts what they allocate.
type tickMeter struct {
	ticks       []time.Duration
	allocations uint64
}

func (t *tickMeter) advance(s *game.Server, now time.Duration) time.Duration {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	began := time.Now()
	next := s.Advance(now)
	took := time.Since(began)
	runtime.ReadMemStats(&after)
	t.ticks = append(t.ticks, took)
	t.allocations = t.allocations + after.Mallocs - before.Mallocs
	return next
}

func (t *tickMeter) millis(share float64) float64 { return quantile(t.ticks, share).Seconds() * 1e3 }

type scaleResult struct {
	observed
	shared, alone tickMeter
	heapMiB       float64
	oneCore       tickMeter
	serialShare   float64
	fingerprint   string
}

// tapeCrowd plays a match with real clients.
func tapeCrowd(players int, seed uint64, span time.Duration) (t *tape, r scaleResult, err error) {
	t = &tape{Seed: seed}
	m, err := crowd(onField(aimingRunners(), players), game.ServerConfig{Seed: seed}, players, scaleLink, t)
	if err != nil {
		return t, r, err
	}
	t.Start = m.Now
	m.Tick = func(now time.Duration) time.Duration { return r.shared.advance(m.Server, now) }
	r.observed, err = observe(m, span)
	t.End = m.Now
	t.StateHash = stateHash(m.Server)
	return t, r, err
}

// playOnOneCore returns the share of the ticks' time that more cores could not have split. The match must end in the same
// state as on any number of cores.
func playOnOneCore(t *tape, meter *tickMeter) (serialShare float64, err error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var sharable, whole time.Duration
	_, err = t.play(t.newGame(), func(s *game.Server, now time.Duration) time.Duration {
		pool := (*engine.Handle)(s.World).State().Server.Workers
		before := pool.SharableTime()
		next := meter.advance(s, now)
		sharable += pool.SharableTime() - before
		whole += meter.ticks[len(meter.ticks)-1]
		return next
	})
	return 1 - sharable.Seconds()/whole.Seconds(), err
}

func (b *bench) scale() error {
	fmt.Fprintln(b.out, "The server's tick at 60 Hz with real clients in memory, 60 ms away, who aim and shoot, on a field that grows with them.")
	fmt.Fprintln(b.out, "Shared: the clients run between the ticks, on the same cores and heap. Alone: the same match again, from their packets.")
	table := tabwriter.NewWriter(b.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "players\tshared p50 ms\tp99\talone p50 ms\tp99\theap MiB\tallocations\tseen\tdeaths/min\tbytes/s each")
	var notes []string
	for _, players := range []int{100, 256, 1000} {
		results, err := repeat(b, fmt.Sprint(players, " players"), func(seed uint64) (scaleResult, error) {
			t, r, err := tapeCrowd(players, seed, b.span)
			if err != nil {
				return r, err
			}
			empty := liveHeapMiB()
			server, err := t.play(t.newGame(), r.alone.advance)
			r.heapMiB = liveHeapMiB() - empty
			r.fingerprint = t.fingerprint()
			runtime.KeepAlive(server)
			runtime.KeepAlive(t)
			if err != nil {
				return r, err
			}
			r.serialShare, err = playOnOneCore(t, &r.oneCore)
			return r, err
		})
		if err != nil {
			return err
		}
		figure := func(of func(r scaleResult) float64) float64 { return median(results, of) }
		row := scaleRow{players, figure(func(r scaleResult) float64 { return r.alone.millis(0.5) }), figure(func(r scaleResult) float64 { return r.alone.millis(0.99) })}
		b.scaling = append(b.scaling, row)
		notes = append(notes, fmt.Sprintf("%d players on one core: p50 %.2f ms, of which %.0f%% is serial. The first tape: %s", players,
			figure(func(r scaleResult) float64 { return r.oneCore.millis(0.5) }),
			figure(func(r scaleResult) float64 { return 100 * r.serialShare }), results[0].fingerprint))
		fmt.Fprintf(table, "%d\t%.2f\t%.2f\t%.2f\t%.2f\t%.0f\t%.0f in %d ticks\t%.1f\t%.0f\t%.0f\n", players,
			figure(func(r scaleResult) float64 { return r.shared.millis(0.5) }), figure(func(r scaleResult) float64 { return r.shared.millis(0.99) }),
			row.p50Millis, row.p99Millis, figure(func(r scaleResult) float64 { return r.heapMiB }),
			figure(func(r scaleResult) float64 { return float64(r.alone.allocations) }), len(results[0].alone.ticks),
			figure(func(r scaleResult) float64 { return r.seen }), figure(func(r scaleResult) float64 { return r.deathsPerMinute }),
			figure(func(r scaleResult) float64 { return r.bytesPerClient }))
	}
	for _, line := range notes {
		fmt.Fprintln(table, line)
	}
	return table.Flush()
}
