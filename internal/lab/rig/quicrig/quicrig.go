// Package quicrig is a rig.Host over real QUIC, in real time. Links are simulated below QUIC.
package quicrig

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/lab/rig"
	"github.com/hindsight/hindsight/netsync/transport/quic"
)

// Remote says which server to join.
type Remote struct{ Address, Fingerprint, Password string }

// Host is clients, with or without a server of their own.
type Host[I any] struct {
	Remote Remote
	// Listener is nil if the server is elsewhere.
	Listener *quic.Listener

	ctx      context.Context
	game     *game.Game[I]
	server   *game.Server
	start    time.Time
	nextTick time.Duration
	clients  []*client[I]
}

type client[I any] struct {
	*game.Client[I]
	conn              *quic.Conn
	script            func(*game.Client[I]) I
	input             I
	period, nextFrame time.Duration
}

// Connect returns a host for clients of a server that runs elsewhere.
func Connect[I any](ctx context.Context, g *game.Game[I], remote Remote) *Host[I] {
	return &Host[I]{Remote: remote, ctx: ctx, game: g, start: time.Now()}
}

// Listen starts a server on a free port of the loopback address.
func Listen[I any](ctx context.Context, g *game.Game[I], config game.ServerConfig) (*Host[I], error) {
	identity, err := quic.NewIdentity()
	if err != nil {
		return nil, err
	}
	room := max(2*config.MaxPlayers, 128)
	listener, err := quic.Listen("127.0.0.1:0", quic.ListenConfig{Identity: identity, MaxConnections: room, MaxPerAddress: room})
	if err != nil {
		return nil, err
	}
	h := Connect(ctx, g, Remote{Address: listener.Addr().String(), Fingerprint: identity.Fingerprint()})
	h.Listener = listener
	h.server, err = game.NewServer(g, listener, config)
	if err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

// Server implements rig.Host.
func (h *Host[I]) Server() *game.Server { return h.server }

// Now implements rig.Host.
func (h *Host[I]) Now() time.Duration { return time.Since(h.start) }

// Join implements rig.Host. Those who have already joined play on during the handshake.
func (h *Host[I]) Join(seat rig.Seat[I]) (*game.Client[I], error) {
	c := &client[I]{script: seat.Script, period: time.Duration(float64(time.Second) / seat.FrameRate)}
	seat.Link.Seed = seat.Link.Seed<<16 + uint64(len(h.clients))
	dialled := make(chan error, 1)
	go func() {
		var err error
		c.conn, err = quic.Dial(h.ctx, h.Remote.Address, quic.DialConfig{Fingerprint: h.Remote.Fingerprint, Link: seat.Link, Logger: slog.Default()})
		dialled <- err
	}()
	for len(dialled) == 0 {
		h.Run(time.Millisecond)
	}
	err := <-dialled
	if err != nil {
		return nil, err
	}
	c.Client, err = game.NewClient(h.game, c.conn, game.ClientConfig{Name: seat.Name, Password: h.Remote.Password})
	if err != nil {
		return nil, err
	}
	c.nextFrame = h.Now() + c.period*time.Duration(len(h.clients)%8)/8
	h.clients = append(h.clients, c)
	return c.Client, nil
}

// Run implements rig.Host.
func (h *Host[I]) Run(span time.Duration) {
	for end := h.Now() + span; h.Now() < end; {
		next := end
		if h.server != nil {
			if h.nextTick <= h.Now() {
				h.nextTick = h.server.Advance(h.Now())
			}
			next = min(next, h.nextTick)
		}
		for _, c := range h.clients {
			if now := h.Now(); c.nextFrame <= now {
				c.frame(now)
			}
			next = min(next, c.nextFrame)
		}
		time.Sleep(next - h.Now())
	}
}

func (c *client[I]) frame(now time.Duration) {
	c.nextFrame += (now-c.nextFrame)/c.period*c.period + c.period
	c.Advance(now, c.input)
	if c.Phase() == game.Playing {
		c.input = c.script(c.Client)
	}
	c.Present(c.input)
}

// Close implements rig.Host. It waits until the server has heard that the clients left.
func (h *Host[I]) Close() {
	var closing sync.WaitGroup
	for _, c := range h.clients {
		c.Close()
		closing.Go(func() { <-c.conn.Done() })
	}
	closing.Wait()
	if h.Listener != nil {
		h.Listener.Close()
	}
}
