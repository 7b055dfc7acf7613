//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/internal/host/demo"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/netsync/transport"
)

func TestATapedMatchRepeats(t *testing.T) {
	taped, _, err := tapeCrowd(12, 1, time.Second)
	if err != nil {
		t.Fatal(err)
	}
	for seed, repeats := range map[uint64]bool{1: true, 2: false} {
		taped.Seed = seed
		if _, err := taped.play(taped.newGame(), (*game.Server).Advance); (err == nil) != repeats {
			t.Errorf("with seed %d: %v", seed, err)
		}
	}
}

func TestATapesFingerprintFollowsItsMatch(t *testing.T) {
	var tapes []*tape
	for _, seed := range []uint64{1, 1, 2} {
		taped, _, err := tapeCrowd(4, seed, time.Second)
		if err != nil {
			t.Fatal(err)
		}
		tapes = append(tapes, taped)
	}
	first := tapes[0]
	again := tapes[1]
	other := tapes[2]
	if first.fingerprint() != again.fingerprint() {
		t.Errorf("one match gave %s, and then %s", first.fingerprint(), again.fingerprint())
	}
	if first.StateHash == other.StateHash || first.Checksum == other.Checksum {
		t.Errorf("two matches gave %s and %s", first.fingerprint(), other.fingerprint())
	}
}

// BenchmarkTick reports the server's share of a match. In a CPU profile, focus on the tag side=server.
func BenchmarkTick(b *testing.B) {
	for _, players := range []int{64, 256, 1000} {
		b.Run(fmt.Sprint(players), func(b *testing.B) {
			m, err := crowd(onField(aimingRunners(), players), game.ServerConfig{}, players, scaleLink, nil)
			if err != nil {
				b.Fatal(err)
			}
			var ticks []time.Duration
			clients := pprof.WithLabels(context.Background(), pprof.Labels("side", "client"))
			m.Tick = func(now time.Duration) (next time.Duration) {
				began := time.Now()
				pprof.Do(clients, pprof.Labels("side", "server"), func(context.Context) { next = m.Server.Advance(now) })
				ticks = append(ticks, time.Since(began))
				return next
			}
			for b.Loop() {
				pprof.Do(context.Background(), pprof.Labels("side", "client"), func(context.Context) { m.Run(time.Second / 60) })
			}
			b.ReportMetric(quantile(ticks, 0.5).Seconds()*1e6, "server-p50-µs")
			b.ReportMetric(quantile(ticks, 0.99).Seconds()*1e6, "server-p99-µs")
		})
	}
}

// BenchmarkMatch is a minute of the arena with eight clients at 200 ms and 5% loss, their bots included.
func BenchmarkMatch(b *testing.B) {
	g := arena.New()
	for b.Loop() {
		m, err := crowd(g, game.ServerConfig{}, 8, transport.Symmetric(transport.Conditions{Delay: 100 * time.Millisecond, Loss: 0.05}, 1), nil)
		if err != nil {
			b.Fatal(err)
		}
		m.Run(time.Minute - m.Now)
	}
}

// BenchmarkDemoSize records ten minutes of 16 bots.
func BenchmarkDemoSize(b *testing.B) {
	for b.Loop() {
		m, err := match.New(arena.New(), game.ServerConfig{Bots: 16})
		if err != nil {
			b.Fatal(err)
		}
		path := filepath.Join(b.TempDir(), "match.demo")
		recorder, err := demo.Record(path, m.Server.World)
		if err != nil {
			b.Fatal(err)
		}
		m.Run(10 * time.Minute)
		if err := recorder.Close(); err != nil {
			b.Fatal(err)
		}
		info, err := os.Stat(path)
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(info.Size())/1e6, "MB")
	}
}

func TestTwoCommitsAreComparedFigureByFigure(t *testing.T) {
	var out strings.Builder
	compare(&out, medianLines([]string{"oa_dm4  16  100\n", "oa_dm4  16  900\n", "oa_dm4 16 200\n"}), medianLines([]string{"new 1\noa_dm4 16 150\n"}))
	if want := "new 1 (only in this commit)\noa_dm4 16 200>150 (-25%)\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
