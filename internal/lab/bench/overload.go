//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"text/tabwriter"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/internal/client/replica"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/netsync/transport/quic"
)

const overloadClients = 6

// overloadPhase is what clients saw in a part of an overloaded match.
type overloadPhase struct {
	seen, confirmed int64
	longestGap      time.Duration
	speed           float64
}

func (b *bench) overload() error {
	fmt.Fprintf(b.out, "%d clients over QUIC on loopback, 60 ms away. A system of the 60 Hz server starts to sleep in every tick, and later stops.\n", overloadClients)
	table := tabwriter.NewWriter(b.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "sleep ms\twhen\tspeed at the end\thits seen\tconfirmed\tlongest gap ms")
	for _, sleep := range []time.Duration{18 * time.Millisecond, 27 * time.Millisecond} {
		phases, err := b.playOverloaded(sleep)
		if err != nil {
			return err
		}
		for i, name := range []string{"under load", "the first second after", "from then on"} {
			phase := phases[i]
			fmt.Fprintf(table, "%d\t%s\t%.2f\t%d\t%d\t%d\n", sleep.Milliseconds(), name, phase.speed, phase.seen, phase.confirmed, phase.longestGap.Milliseconds())
		}
	}
	return table.Flush()
}

func (b *bench) playOverloaded(load time.Duration) (phases [3]overloadPhase, err error) {
	var sleep atomic.Int64
	g := onField(aimingRunners(), overloadClients)
	g.Server.Add("Slow", func(*game.Server) { time.Sleep(time.Duration(sleep.Load())) })
	listener, fingerprint, err := listen()
	if err != nil {
		return phases, err
	}
	defer func() { err = errors.Join(err, listener.Close()) }()
	server, err := game.NewServer(g, listener, game.ServerConfig{Seed: 1})
	if err != nil {
		return phases, err
	}
	ctx, stopServer := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { server.Run(ctx, nil) })
	defer serving.Wait()
	defer stopServer()

	dial := quic.DialConfig{Fingerprint: fingerprint, Link: scaleLink}
	clients, frame, err := autoplay(onField(aimingRunners(), overloadClients), listener.Addr().String(), dial, overloadClients)
	if err != nil {
		return phases, err
	}
	var longestGap time.Duration
	for _, client := range clients {
		watchGaps(client, &longestGap)
	}
	began := time.Now()
	play := func(span time.Duration) (phase overloadPhase) {
		longestGap = 0
		seenBefore, confirmedBefore := hitsOf(clients)
		stop := atSixtyHertz(len(clients), func(i int, _ time.Duration) { frame(i, time.Since(began)) })
		time.Sleep(span)
		stop()
		seen, confirmed := hitsOf(clients)
		return overloadPhase{seen - seenBefore, confirmed - confirmedBefore, longestGap, clients[0].Speed()}
	}

	play(warmUp)
	sleep.Store(int64(load))
	phases[0] = play(3 * b.span)
	sleep.Store(0)
	phases[1] = play(time.Second)
	phases[2] = play(b.span)
	return phases, leave(clients)
}

func hitsOf(clients []*game.Client[arena.Input]) (seen, confirmed int64) {
	for _, client := range clients {
		stats := client.Stats()
		seen += stats.HitsSeen
		confirmed += stats.HitsConfirmed
	}
	return seen, confirmed
}

// watchGaps raises longest to each time between two of a client's snapshots.
func watchGaps(client *game.Client[arena.Input], longest *time.Duration) {
	state := (*engine.Handle)(client.World).State().Client
	var last time.Duration
	state.Replica.Arrivals.Listen(func(replica.Arrival) {
		at := state.Timeline.Now() - state.Timeline.SinceKnown()
		if last != 0 {
			*longest = max(*longest, at-last)
		}
		last = at
	})
}
