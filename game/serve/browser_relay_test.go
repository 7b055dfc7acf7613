//go:build browser

package serve

import (
	"bytes"
	"context"
	"math/rand/v2"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// relay stands before a server's UDP and TCP ports on loopback, and delays and loses what passes.
type relay struct {
	udp    net.PacketConn
	tcp    net.Listener
	oneWay time.Duration
	loss   float64
	// cut stops everything, as an outage does.
	cut atomic.Bool
	// muted swallows what TCP carries, and leaves its connections open.
	muted atomic.Bool
}

func newRelay(t testing.TB, roundTrip time.Duration, loss float64) *relay {
	r := &relay{oneWay: roundTrip / 2, loss: loss}
	var err error
	r.udp, err = net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	r.tcp, err = net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() {
		r.udp.Close()
		r.tcp.Close()
	})
	return r
}

// flag makes a server send browsers to the relay.
func (r *relay) flag() string { return "--advertise=" + r.udp.LocalAddr().String() }

// front starts to relay, and returns the link.
func (r *relay) front(s *running) string {
	go r.relayUDP(s.t.Context(), s.listener.Addr().String())
	go r.relayTCP(strings.Trim(strings.TrimPrefix(s.link, "http:"), "/"))
	return "http://" + r.tcp.Addr().String() + "/"
}

// lane delivers in order, each piece no sooner than it is due.
type lane chan piece

type piece struct {
	due  time.Time
	data []byte
}

func (l lane) deliver(write func([]byte)) {
	for p := range l {
		time.Sleep(time.Until(p.due))
		write(p.data)
	}
}

func (r *relay) passPacket(to lane, data []byte) {
	if !r.cut.Load() && rand.Float64() >= r.loss {
		to <- piece{time.Now().Add(r.oneWay), bytes.Clone(data)}
	}
}

func (r *relay) relayUDP(ctx context.Context, server string) {
	lanes := map[string]lane{}
	buffer := make([]byte, 2048)
	for {
		n, client, err := r.udp.ReadFrom(buffer)
		if err != nil {
			for _, up := range lanes {
				close(up)
			}
			return
		}
		if lanes[client.String()] == nil {
			far, err := net.Dial("udp", server)
			if err != nil {
				continue
			}
			context.AfterFunc(ctx, func() { far.Close() })
			up, down := make(lane, 1024), make(lane, 1024)
			lanes[client.String()] = up
			go up.deliver(func(p []byte) { _, _ = far.Write(p) })
			go down.deliver(func(p []byte) { _, _ = r.udp.WriteTo(p, client) })
			go func() {
				defer close(down)
				for buffer := make([]byte, 2048); ctx.Err() == nil; {
					if n, err := far.Read(buffer); err == nil {
						r.passPacket(down, buffer[:n])
					}
				}
			}()
		}
		r.passPacket(lanes[client.String()], buffer[:n])
	}
}

func (r *relay) relayTCP(server string) {
	for {
		near, err := r.tcp.Accept()
		if err != nil {
			return
		}
		if far, err := net.Dial("tcp", server); err == nil {
			go r.passStream(near, far)
			go r.passStream(far, near)
		}
	}
}

// passStream does to a stream what loss does to TCP: the piece is sent again once three later ones have been
// acknowledged, and holds up all that follows.
func (r *relay) passStream(from, to net.Conn) {
	const laterPieces = 50 * time.Millisecond
	pieces := make(lane, 1024)
	defer close(pieces)
	go func() {
		defer to.Close()
		pieces.deliver(func(p []byte) { _, _ = to.Write(p) })
	}()
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		if err != nil || r.cut.Load() {
			return
		}
		if r.muted.Load() {
			continue
		}
		due := time.Now().Add(r.oneWay)
		for rand.Float64() < r.loss {
			due = due.Add(2*r.oneWay + laterPieces)
		}
		pieces <- piece{due, bytes.Clone(buffer[:n])}
	}
}
