//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/internal/wire/gamepacket"
	"github.com/hindsight/hindsight/netsync/transport"
)

const warmUp = 4 * time.Second

// crowd starts a match on virtual time with clients that the game's bot drives, and warms it up. The tape may be nil.
func crowd(g *game.Game[arena.Input], config game.ServerConfig, players int, link transport.Link, t *tape) (*match.Match[arena.Input], error) {
	config.MaxPlayers = players
	m, err := match.New(g, config)
	if err != nil {
		return nil, err
	}
	joining := match.Joining{Link: link, FrameRate: 60}
	if t != nil {
		joining.Wrap = func(conn transport.Conn) transport.Conn { return t.wrap(conn, &m.Now) }
	}
	for range players {
		c, err := m.Join(joining)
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
	bytesPerClient, payloadPerClient, seen, speed, deferred, deathsPerMinute float64
}

func observe(m *match.Match[arena.Input], span time.Duration) (o observed, err error) {
	const looks = 10
	before := m.Server.Counts(game.Player{})
	deaths := arena.Frags(m.Server)
	players := float64(len(m.Clients))
	for range looks {
		m.Run(span / looks)
		for _, c := range m.Clients {
			pose, _ := c.Pose(c.Self())
			o.seen += playersSeen(c.Client) / players / looks
			o.speed += pose.Velocity.Len() / players / looks
		}
	}
	after := m.Server.Counts(game.Player{})
	o.bytesPerClient = float64(after.BytesDown-before.BytesDown) / players / span.Seconds()
	o.payloadPerClient = o.bytesPerClient + gamepacket.DownOverheadPerSecond(float64(after.Datagrams-before.Datagrams)/players/span.Seconds())
	o.deferred, o.deathsPerMinute = float64(after.DeferredEntries-before.DeferredEntries), float64(arena.Frags(m.Server)-deaths)/span.Minutes()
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
	fmt.Fprintln(b.out, "UDP payload a second to each client, on a clean link. The clients run, turn, jump and fire machine guns a third of")
	fmt.Fprintln(b.out, "the time, as the peer's did. Items are in play. Ours have hit zones and their own random paths.")
	table := tabwriter.NewWriter(b.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "map\tHz\tclients\tpeer\tours\tratio\tseen\tspeed\tdeferred")
	for _, row := range peerBandwidth {
		name, err := b.peerMap(row.mapName)
		if err != nil {
			return err
		}
		g := peersLoad()
		results, err := repeat(b, fmt.Sprint(row.mapName, " ", row.rate, " Hz, ", row.clients), func(seed uint64) (observed, error) {
			m, err := crowd(g, game.ServerConfig{Map: name, TickRate: row.rate, Seed: seed}, row.clients, transport.Link{}, nil)
			if err != nil {
				return observed{}, err
			}
			return observe(m, b.span)
		})
		if err != nil {
			return err
		}
		row.ours = median(results, func(o observed) float64 { return o.payloadPerClient })
		b.bandwidth = append(b.bandwidth, row)
		fmt.Fprintf(table, "%s\t%d\t%d\t%.0f\t%.0f\t%.2f\t%.1f\t%.0f\t%.0f\n", row.mapName, row.rate, row.clients, row.peer, row.ours, row.ours/row.peer,
			median(results, func(o observed) float64 { return o.seen }), median(results, func(o observed) float64 { return o.speed }),
			median(results, func(o observed) float64 { return o.deferred }))
	}
	return table.Flush()
}
