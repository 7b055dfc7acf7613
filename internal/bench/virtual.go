//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"text/tabwriter"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/internal/match"
	"github.com/hindsight/hindsight/netsync/transport"
)

const warmUp = 4 * time.Second

// crowd starts a match on virtual time with clients that the game's bot drives, and warms it up.
func crowd(g *game.Game[arena.Input], config game.ServerConfig, players int, link transport.Link) (*match.Match[arena.Input], error) {
	config.MaxPlayers = players
	m, err := match.New(g, config)
	if err != nil {
		return nil, err
	}
	for range players {
		c, err := m.Join(match.Joining{Link: link, FrameRate: 60})
		if err != nil {
			return nil, err
		}
		if err := m.Autoplay(c); err != nil {
			return nil, err
		}
	}
	m.Run(warmUp + time.Duration(players)*time.Second/time.Duration(cmp.Or(config.TickRate, 60))/16)
	for _, c := range m.Clients {
		if c.Phase() != game.Playing {
			return nil, fmt.Errorf("a client is not playing: %w", cmp.Or(c.Err(), errors.New("it is still joining")))
		}
	}
	return m, nil
}

// observed is what a span of a virtual match cost.
type observed struct {
	bytesPerClient, seen, speed, deferred, deathsPerMinute float64
	p50, p99                                               time.Duration
	allocsPerTick, quietShare                              float64
}

func observe(m *match.Match[arena.Input], span time.Duration) (o observed, err error) {
	var ticks []time.Duration
	var memory [2]runtime.MemStats
	m.Tick = func(now time.Duration) time.Duration {
		runtime.ReadMemStats(&memory[0])
		began := time.Now()
		next := m.Server.Advance(now)
		took := time.Since(began)
		runtime.ReadMemStats(&memory[1])
		ticks = append(ticks, took)
		if o.allocsPerTick += float64(memory[1].Mallocs - memory[0].Mallocs); memory[1].Mallocs == memory[0].Mallocs {
			o.quietShare++
		}
		return next
	}
	const looks = 10
	before, deaths, players := m.Server.Counts(game.Player{}), m.Game.Frags(m.Server), float64(len(m.Clients))
	for range looks {
		m.Run(span / looks)
		for _, c := range m.Clients {
			pose, _ := c.Pose(c.Self())
			o.seen += playersSeen(c.Client) / players / looks
			o.speed += pose.Velocity.Len() / players / looks
		}
	}
	m.Tick = nil
	after := m.Server.Counts(game.Player{})
	o.bytesPerClient = float64(after.BytesDown-before.BytesDown) / players / span.Seconds()
	o.deferred, o.deathsPerMinute = float64(after.DeferredEntries-before.DeferredEntries), float64(m.Game.Frags(m.Server)-deaths)/span.Minutes()
	o.p50, o.p99 = quantile(ticks, 0.5), quantile(ticks, 0.99)
	o.allocsPerTick, o.quietShare = o.allocsPerTick/float64(len(ticks)), o.quietShare/float64(len(ticks))
	return o, m.Faults()
}

type bandwidthRow struct {
	mapName       string
	rate, clients int
	peer, ours    float64
}

// peerBandwidth is the UDP payload that each of OpenArena 0.8.8's clients received a second. It was measured once,
// with headless clients that are not part of the peer's script; bytes do not depend on the machine.
var peerBandwidth = []bandwidthRow{
	{"oa_dm4", 20, 16, 3596, 0}, {"oa_dm4", 20, 32, 6907, 0}, {"oa_dm4", 20, 64, 11362, 0},
	{"oa_dm4", 60, 16, 10106, 0}, {"oa_dm4", 60, 32, 15103, 0}, {"oa_dm4", 60, 64, 30005, 0},
	{"wrackdm17", 20, 16, 6949, 0}, {"wrackdm17", 20, 32, 13430, 0}, {"wrackdm17", 20, 64, 26966, 0},
	{"wrackdm17", 60, 16, 17898, 0}, {"wrackdm17", 60, 32, 34502, 0}, {"wrackdm17", 60, 64, 71874, 0},
}

func (b *bench) bandwidthTable() error {
	fmt.Fprintln(b.out, "Game bytes a second to each client, on a clean link. The clients run, turn, jump and fire machine guns a third of")
	fmt.Fprintln(b.out, "the time, as the peer's did. Ours have hit zones and their own random paths, and the map has no items.")
	table := tabwriter.NewWriter(b.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "map\tHz\tclients\tpeer\tours\tratio\tseen\tspeed\tdeferred")
	for _, row := range peerBandwidth {
		name, err := b.peerMap(row.mapName)
		if err != nil {
			return err
		}
		g := runnersArena(false)
		results, err := repeat(b, fmt.Sprint(row.mapName, " ", row.rate, " Hz, ", row.clients), func(seed uint64) (observed, error) {
			m, err := crowd(g, game.ServerConfig{Map: name, TickRate: row.rate, Seed: seed}, row.clients, transport.Link{})
			if err != nil {
				return observed{}, err
			}
			return observe(m, b.span)
		})
		if err != nil {
			return err
		}
		row.ours = median(results, func(o observed) float64 { return o.bytesPerClient })
		b.bandwidth = append(b.bandwidth, row)
		fmt.Fprintf(table, "%s\t%d\t%d\t%.0f\t%.0f\t%.2f\t%.1f\t%.0f\t%.0f\n", row.mapName, row.rate, row.clients, row.peer, row.ours, row.ours/row.peer,
			median(results, func(o observed) float64 { return o.seen }), median(results, func(o observed) float64 { return o.speed }),
			median(results, func(o observed) float64 { return o.deferred }))
	}
	return table.Flush()
}

type scaleRow struct {
	players              int
	p50Millis, p99Millis float64
}

// scaleLink is an ordinary home connection, so that shots rewind and deltas span several ticks.
var scaleLink = transport.Symmetric(60*time.Millisecond, 2*time.Millisecond, 0, 1, 1)

func liveHeapMiB() float64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc) / (1 << 20)
}

func (b *bench) scale() error {
	fmt.Fprintln(b.out, "The server's tick at 60 Hz with real clients in memory, 60 ms away, who aim and shoot, on a field that grows with them.")
	table := tabwriter.NewWriter(b.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "players\tp50 ms\tp99 ms\theap MiB\tseen\tdeaths/min\tbytes/s each\tallocs/tick\tticks with none")
	for _, players := range []int{100, 256, 1000} {
		type result struct {
			observed
			heapMiB float64
		}
		results, err := repeat(b, fmt.Sprint(players, " players"), func(seed uint64) (r result, err error) {
			empty := liveHeapMiB()
			m, err := crowd(onField(runnersArena(true), players), game.ServerConfig{Seed: seed}, players, scaleLink)
			if err != nil {
				return r, err
			}
			r.observed, err = observe(m, b.span)
			m.Clients = nil
			r.heapMiB = liveHeapMiB() - empty
			runtime.KeepAlive(m)
			return r, err
		})
		if err != nil {
			return err
		}
		row := scaleRow{players, median(results, func(r result) float64 { return r.p50.Seconds() * 1e3 }), median(results, func(r result) float64 { return r.p99.Seconds() * 1e3 })}
		b.scaling = append(b.scaling, row)
		fmt.Fprintf(table, "%d\t%.2f\t%.2f\t%.0f\t%.1f\t%.0f\t%.0f\t%.2f\t%.0f%%\n", players, row.p50Millis, row.p99Millis,
			median(results, func(r result) float64 { return r.heapMiB }), median(results, func(r result) float64 { return r.seen }),
			median(results, func(r result) float64 { return r.deathsPerMinute }), median(results, func(r result) float64 { return r.bytesPerClient }),
			median(results, func(r result) float64 { return r.allocsPerTick }), 100*median(results, func(r result) float64 { return r.quietShare }))
	}
	return table.Flush()
}
