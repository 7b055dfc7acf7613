//go:build linux

package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync/transport/quic"
)

// peerWarmUp is the peer script's own.
const peerWarmUp = 8 * time.Second

func (b *bench) bots() error {
	name, err := b.peerMap("oa_dm4")
	if err != nil {
		return err
	}
	type cost struct {
		Cores  float64 `json:"cores"`
		Deaths float64 `json:"deaths_per_min"`
	}
	results, err := repeat(b, "24 bots", func(seed uint64) (both [2]cost, err error) {
		text, err := b.runPeer("cpu", "--seconds", fmt.Sprint(int(b.span.Seconds())))
		if err != nil {
			return both, err
		}
		server, err := startChild(role{Map: name, Bots: 24, Seed: seed})
		if err != nil {
			return both, err
		}
		defer server.stop()
		r, err := server.measure(peerWarmUp, b.span)
		both[1] = cost{r[1].coresSince(r[0]), float64(r[1].Deaths-r[0].Deaths) / b.span.Minutes()}
		return both, errors.Join(err, json.Unmarshal(text, &both[0]))
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(b.out, "24 bots on oa_dm4 at 60 Hz, with no clients, turn about with the peer. Each server has its own bots, rules and items.")
	for i, server := range []string{"peer", "ours"} {
		fmt.Fprintf(b.out, "%s: %.2f%% of a core, %.0f deaths a minute\n", server,
			100*median(results, func(c [2]cost) float64 { return c[i].Cores }), median(results, func(c [2]cost) float64 { return c[i].Deaths }))
	}
	fmt.Fprintf(b.out, "CPU ratio: %.2f\n", median(results, func(c [2]cost) float64 { return c[1].Cores / c[0].Cores }))
	return nil
}

// atSixtyHertz runs the frames of some clients until the returned function is called. They are spread over the tick,
// as those of clients on machines of their own are.
func atSixtyHertz(clients int, frame func(client int, now time.Duration)) (stop func()) {
	var running sync.WaitGroup
	var stopped atomic.Bool
	running.Go(func() {
		const period = time.Second / 60
		for n, start, due := 0, time.Now(), time.Duration(0); !stopped.Load(); n++ {
			due = max(due+period/time.Duration(clients), time.Since(start)-period) // frames lost to a stall stay lost
			time.Sleep(due - time.Since(start))
			frame(n%clients, time.Since(start))
		}
	})
	return func() { stopped.Store(true); running.Wait() }
}

// autoplay joins clients over QUIC, and returns the function that runs a frame of one.
func autoplay[I any](g *game.Game[I], address string, config quic.DialConfig, count int) (clients []*game.Client[I], frame func(int, time.Duration), err error) {
	inputs := make([]I, count)
	minds := make([]func(*game.Senses) I, count)
	for i := range count {
		config.Link.Seed++
		conn, err := quic.Dial(context.Background(), address, config)
		if err != nil {
			return nil, nil, err
		}
		client, err := game.NewClient(g, conn, game.ClientConfig{})
		if err != nil {
			return nil, nil, err
		}
		clients, minds[i] = append(clients, client), g.NewBot()
	}
	return clients, func(i int, now time.Duration) {
		clients[i].Advance(now, inputs[i])
		if clients[i].Phase() == game.Playing {
			inputs[i] = minds[i](clients[i].Senses())
		}
		clients[i].Present(inputs[i])
	}, nil
}

func leave[I any](clients []*game.Client[I]) (err error) {
	for _, client := range clients {
		err = errors.Join(err, client.Err())
		client.Close()
	}
	return err
}

const quicClients = 64

type quicCost struct{ cores, bareCores, gameBytes, wireBytes, packets, upBytes, peakMiB, commands float64 }

func (b *bench) overQUIC() error {
	fmt.Fprintln(b.out, "64 clients over QUIC on loopback at 60 Hz, under the bandwidth part's load; then a bare quic-go server that")
	fmt.Fprintln(b.out, "exchanges datagrams of the same mean sizes at 60 Hz. Each server is a process of its own. Bytes are a second, for each client.")
	for _, row := range []bandwidthRow{peerBandwidth[5], peerBandwidth[11]} {
		name, err := b.peerMap(row.mapName)
		if errors.Is(err, errNoPeer) && row == peerBandwidth[5] {
			name = "foundry"
			row = bandwidthRow{mapName: "foundry"}
		} else if err != nil {
			return err
		}
		results, err := repeat(b, "64 over QUIC on "+row.mapName, func(seed uint64) (quicCost, error) {
			cost, err := b.oursOverQUIC(name, seed)
			if err == nil {
				cost.bareCores, err = b.bareOverQUIC(int(cost.gameBytes/60), int(cost.upBytes/60))
			}
			return cost, err
		})
		if err != nil {
			return err
		}
		fmt.Fprintf(b.out, "%s: ours %.1f%% of a core, bare %.1f%%, ratio %.2f; peak memory %.0f MiB; %.1f commands a second run\n", row.mapName,
			100*median(results, func(c quicCost) float64 { return c.cores }), 100*median(results, func(c quicCost) float64 { return c.bareCores }),
			median(results, func(c quicCost) float64 { return c.cores / c.bareCores }), median(results, func(c quicCost) float64 { return c.peakMiB }),
			median(results, func(c quicCost) float64 { return c.commands }))
		fmt.Fprintf(b.out, "  game bytes %.0f down and %.0f up; the transport adds %.0f down, for %.0f of UDP payload (the peer's: %.0f) in %.0f packets\n",
			median(results, func(c quicCost) float64 { return c.gameBytes }), median(results, func(c quicCost) float64 { return c.upBytes }),
			median(results, func(c quicCost) float64 { return c.wireBytes - c.gameBytes }), median(results, func(c quicCost) float64 { return c.wireBytes }), row.peer,
			median(results, func(c quicCost) float64 { return c.packets }))
		if median(results, func(c quicCost) float64 { return c.commands }) < 57 {
			fmt.Fprintln(b.out, "  not valid: the machine is too busy for the clients to send 60 commands a second")
		}
	}
	return nil
}

func (b *bench) oursOverQUIC(mapName string, seed uint64) (quicCost, error) {
	server, err := startChild(role{Map: mapName, Runners: true, Seed: seed})
	if err != nil {
		return quicCost{}, err
	}
	defer server.stop()
	g := peersLoad()
	if _, err := game.NewServer(g, nil, game.ServerConfig{Map: mapName}); err != nil { // so that the clients have the map
		return quicCost{}, err
	}
	clients, frame, err := autoplay(g, server.first.Address, quic.DialConfig{Fingerprint: server.first.Fingerprint}, quicClients)
	if err != nil {
		return quicCost{}, err
	}
	stop := atSixtyHertz(quicClients, frame)
	r, err := server.measure(warmUp, b.span)
	stop()
	each := func(count int64) float64 { return float64(count) / quicClients / r[1].At.Sub(r[0].At).Seconds() }
	return quicCost{
		cores: r[1].coresSince(r[0]), peakMiB: r[1].PeakMiB, wireBytes: each(int64(r[1].Wire.BytesSent - r[0].Wire.BytesSent)),
		gameBytes: each(r[1].Counts.BytesDown - r[0].Counts.BytesDown), upBytes: each(r[1].Counts.BytesUp - r[0].Counts.BytesUp),
		packets: each(int64(r[1].Wire.PacketsSent - r[0].Wire.PacketsSent)), commands: each(r[1].Counts.Commands - r[0].Counts.Commands),
	}, errors.Join(err, leave(clients))
}

func (b *bench) bareOverQUIC(downBytes, upBytes int) (cores float64, err error) {
	server, err := startChild(role{BareSendBytes: downBytes})
	if err != nil {
		return 0, err
	}
	defer server.stop()
	certificate, err := x509.ParseCertificate(server.first.Certificate)
	if err != nil {
		return 0, err
	}
	trust := &tls.Config{RootCAs: x509.NewCertPool(), ServerName: bareName, NextProtos: []string{bareName}}
	trust.RootCAs.AddCert(certificate)
	var conns []*quicgo.Conn
	for range quicClients {
		conn, err := quicgo.DialAddr(context.Background(), server.first.Address, trust, &quicgo.Config{EnableDatagrams: true})
		if err != nil {
			return 0, err
		}
		defer func() { _ = conn.CloseWithError(0, "") }()
		go drain(context.Background(), conn)
		conns = append(conns, conn)
	}
	payload := make([]byte, upBytes)
	var sendErr error
	stop := atSixtyHertz(quicClients, func(i int, _ time.Duration) { sendErr = cmp.Or(sendErr, conns[i].SendDatagram(payload)) })
	r, err := server.measure(time.Second, b.span)
	stop()
	return r[1].coresSince(r[0]), errors.Join(err, sendErr)
}
