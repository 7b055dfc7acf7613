// Package gametest plays whole matches inside go test: a real server and real clients, in one goroutine, on
// virtual time, over seeded bad links. A minute of play takes a fraction of a second, and repeats exactly.
package gametest

import (
	"cmp"
	"errors"
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/netsync/transport"
)

// joinLimit is ample for a handshake and a map over the worst link.
const joinLimit = time.Minute

// Match is a server and its clients. Read and change either's world between calls to Run.
type Match[I any] struct {
	Server *game.Server

	t     testing.TB
	match *match.Match[I]
}

// New starts a server, with seed 1 unless the config has another. The test fails if the game makes a mistake that a real
// server would only log, such as a value out of its range; and a test that fails prints its seed. The match starts at tick
// 1024, and not 0.
func New[I any](t testing.TB, g *game.Game[I], config game.ServerConfig) *Match[I] {
	t.Helper()
	m, err := match.New(g, config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := m.Faults(); err != nil {
			t.Error(err)
		}
		if t.Failed() {
			t.Logf("the match's seed was %d", cmp.Or(config.Seed, 1))
		}
	})
	return &Match[I]{Server: m.Server, t: t, match: m}
}

// JoinConfig describes one client. Its zero value is a perfect link at 144 frames a second.
type JoinConfig struct {
	game.ClientConfig
	Link      transport.Link
	FrameRate float64
}

// Client is a client and the hand on its controls.
type Client[I any] struct {
	*game.Client[I]
	host  *match.Client[I]
	match *Match[I]
}

// Join connects a client and plays until it has its first snapshot. Events that came meanwhile, such as those of
// OnJoin, fire in its next frame.
func (m *Match[I]) Join(config JoinConfig) *Client[I] {
	m.t.Helper()
	host := m.connect(config)
	if host.Phase() != game.Playing {
		m.t.Fatalf("the client could not join: %v", host.Err())
	}
	return &Client[I]{Client: host.Client, host: host, match: m}
}

// Refused connects a client and returns why the server turns it away. The test fails if it gets in.
func (m *Match[I]) Refused(config JoinConfig) *transport.Closed {
	m.t.Helper()
	host := m.connect(config)
	refusal, ended := errors.AsType[*transport.Closed](host.Err())
	if !ended {
		m.t.Fatal("the client was not refused")
	}
	m.match.Forget(host)
	return refusal
}

func (m *Match[I]) connect(config JoinConfig) *match.Client[I] {
	m.t.Helper()
	host, err := m.match.Join(match.Joining{ClientConfig: config.ClientConfig, Link: config.Link, FrameRate: config.FrameRate})
	if err != nil {
		m.t.Fatal(err)
	}
	m.match.AwaitPlay(host, joinLimit)
	return host
}

// StallServer keeps the server from ticking for a span from now, while its clients run on.
func (m *Match[I]) StallServer(span time.Duration) { m.match.ServerStalledUntil = m.match.Now + span }

// Run plays for a span of virtual time.
func (m *Match[I]) Run(span time.Duration) { m.match.Run(span) }

// RunUntil plays until done, which it asks after every tick and frame, and fails the test if the limit comes first.
func (m *Match[I]) RunUntil(limit time.Duration, done func() bool) {
	m.t.Helper()
	if !m.match.RunUntil(limit, done) {
		m.t.Fatalf("what the test waits for did not happen within %v", limit)
	}
}

// Now returns the virtual time.
func (m *Match[I]) Now() time.Duration { return m.match.Now }

// Hold keeps an input down until the next Hold or Script. A button's press uses the `aim` fields of the picture that is
// already on screen, as a real click does. So to fire along a new aim, hold that aim alone first, and Run for a frame.
func (c *Client[I]) Hold(input I) {
	c.host.Input = input
	c.host.Script = nil
}

// Script calls a function once each frame is drawn, for the input to make in that picture. It is also the place to
// read game.Events, which last one frame.
func (c *Client[I]) Script(script func() I) { c.host.Script = script }

// Autoplay lets Game.NewBot drive the client.
func (c *Client[I]) Autoplay() {
	c.match.t.Helper()
	if err := c.match.match.Autoplay(c.host); err != nil {
		c.match.t.Fatal(err)
	}
}

// SetLink changes the client's link from now on. A Loss of 1 is an outage.
func (c *Client[I]) SetLink(link transport.Link) { c.host.Conn.SetLink(link) }

// OnServer returns the server's entity for one of this client's, or zero if it has none.
func (c *Client[I]) OnServer(e game.Entity) game.Entity {
	found, _ := c.match.Server.Entity(c.ID(e))
	return found
}
