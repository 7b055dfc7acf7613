//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/netsync/transport/quic"
)

const (
	socketPlayers = 1000
	// The clients share the server's machine, and cost many times as much. So the server rests this long for each
	// after every tick, and the match runs in slow motion.
	restPerPlayer = 250 * time.Microsecond
	joinsPerFrame = 16
	// The match is measured for socketTicks, after socketWarmUpTicks with everyone in it.
	socketWarmUpTicks, socketTicks = 120, 120
)

// serveField is the child of the sockets part.
func serveField(ctx context.Context, r role, asked <-chan struct{}) {
	listener, fingerprint, err := listen()
	check(err)
	server, err := game.NewServer(onField(aimingRunners(), r.FieldPlayers), listener, game.ServerConfig{Seed: r.Seed, MaxPlayers: r.FieldPlayers})
	check(err)
	state := (*engine.Handle)(server.World).State().Server
	report{Address: listener.Addr().String(), Fingerprint: fingerprint}.print()
	var ticks []time.Duration
	began := time.Now()
	server.Run(ctx, func() {
		ticks = append(ticks, time.Since(began)-state.Clock.Now)
		select {
		case <-asked:
			report{Counts: server.Counts(game.Player{}), Wire: listener.Stats(), Ticks: ticks}.print()
			ticks = ticks[:0]
		default:
		}
		time.Sleep(time.Duration(len(state.Roster.All())) * restPerPlayer)
	})
}

func (b *bench) sockets() error {
	server, err := startChild(role{FieldPlayers: socketPlayers, Seed: 1})
	if err != nil {
		return err
	}
	defer server.stop()
	crowd := socketCrowd{game: onField(aimingRunners(), socketPlayers), server: server, began: time.Now()}
	for len(crowd.frames) < socketPlayers && err == nil {
		err = crowd.join(min(joinsPerFrame, socketPlayers-len(crowd.frames)))
		crowd.play(1)
	}
	var reports [2]report
	for i, ticks := range []int{socketWarmUpTicks, socketTicks} {
		if err == nil {
			crowd.play(ticks)
			reports[i], err = server.report()
		}
	}
	if err := errors.Join(err, leave(crowd.clients)); err != nil {
		return err
	}

	before, after := reports[0], reports[1]
	ticks := float64(len(after.Ticks))
	each := func(count int64) float64 { return float64(count) / ticks / socketPlayers }
	fmt.Fprintf(b.out, "%d clients of the scale part's match over QUIC on loopback, in one run. They share the machine, so the match runs\n", socketPlayers)
	fmt.Fprintln(b.out, "in slow motion. A tick lasts until its last packet is with the kernel. The CPU is the whole server process's.")
	fmt.Fprintf(b.out, "tick p50 %.1f ms, p99 %.1f ms; CPU %.1f ms a tick; peak memory %.0f MiB\n", quantile(after.Ticks, 0.5).Seconds()*1e3,
		quantile(after.Ticks, 0.99).Seconds()*1e3, (after.CPU-before.CPU).Seconds()*1e3/ticks, after.PeakMiB)
	fmt.Fprintf(b.out, "for each client and tick: %.2f commands, %.2f packets down, %.1f entries, %.0f game bytes\n",
		each(after.Counts.Commands-before.Counts.Commands), each(int64(after.Wire.PacketsSent-before.Wire.PacketsSent)),
		each(after.Counts.Entries-before.Counts.Entries), each(after.Counts.BytesDown-before.Counts.BytesDown))
	return nil
}

// socketCrowd is clients that each draw one frame for each of the server's ticks.
type socketCrowd struct {
	game    *game.Game[arena.Input]
	server  *child
	began   time.Time
	clients []*game.Client[arena.Input]
	frames  []func(now time.Duration)
}

func (c *socketCrowd) join(count int) error {
	clients, frame, err := autoplay(c.game, c.server.first.Address, quic.DialConfig{Fingerprint: c.server.first.Fingerprint}, count)
	c.clients = slices.Concat(c.clients, clients)
	for i := range clients {
		c.frames = append(c.frames, func(now time.Duration) { frame(i, now) })
	}
	return err
}

func (c *socketCrowd) play(ticks int) {
	for range ticks {
		start := time.Now()
		for _, frame := range c.frames {
			frame(time.Since(c.began))
		}
		if len(c.clients) > 0 {
			time.Sleep(time.Duration(float64(time.Second/60)/c.clients[0].Speed()) - time.Since(start))
		}
	}
}
