// Package match plays a server and its clients in one goroutine, on virtual time, from a seed.
package match

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/memory"
)

// DefaultFrameRate does not divide the tick rate, so frames fall at every phase of a tick.
const DefaultFrameRate = 144

// Match is a server, its clients and their network.
type Match[I any] struct {
	Game    *game.Game[I]
	Server  *game.Server
	Network *memory.Network
	Clients []*Client[I]
	Now     time.Duration
	// ServerStalledUntil keeps the server from ticking.
	ServerStalledUntil time.Duration
	// Tick, if set, runs in place of Server.Advance. It must call that, or come from Paced.
	Tick func(now time.Duration) (next time.Duration)

	nextTick time.Duration
	seed     uint64
	joined   uint64
}

// Client is a client and its host.
type Client[I any] struct {
	*game.Client[I]
	Conn *memory.Conn
	// Input is what the player holds. Script, if set, replaces it after each frame is drawn.
	Input  I
	Script func() I
	// Hand, if set, runs just before each frame, and may change Input.
	Hand func()
	// FramePeriod and StalledUntil shape the host's loop, and Drift is how much faster its clock runs.
	FramePeriod, StalledUntil time.Duration
	Drift                     float64

	lastFrame, nextFrame, clock time.Duration
}

// Joining describes one client.
type Joining struct {
	game.ClientConfig
	// Link's seed is mixed with the match's and the client's place, so that no two lose the same packets.
	Link      transport.Link
	FrameRate float64
	// Wrap, if set, stands between the client and its connection.
	Wrap func(transport.Conn) transport.Conn
}

// New starts a match. A seed of zero means 1.
func New[I any](g *game.Game[I], config game.ServerConfig) (*Match[I], error) {
	config.Seed = cmp.Or(config.Seed, 1)
	m := &Match[I]{Game: g, Network: memory.NewNetwork(), seed: config.Seed, Now: config.Uptime, nextTick: config.Uptime}
	m.Network.SetTime(m.Now)
	var err error
	m.Server, err = game.NewServer(g, m.Network, config)
	return m, err
}

// Join connects a client, which is Playing a few round trips later.
func (m *Match[I]) Join(joining Joining) (*Client[I], error) {
	if err := joining.Link.Validate(); err != nil {
		return nil, err
	}
	m.joined++
	joining.Link.Seed += m.seed<<32 + m.joined
	c := &Client[I]{Conn: m.Network.Dial(joining.Link), lastFrame: m.Now, clock: m.Now}
	c.FramePeriod = time.Duration(float64(time.Second) / cmp.Or(joining.FrameRate, DefaultFrameRate))
	c.nextFrame = m.Now + c.FramePeriod*time.Duration(m.joined%4+1)/5
	var conn transport.Conn = c.Conn
	if joining.Wrap != nil {
		conn = joining.Wrap(conn)
	}
	var err error
	c.Client, err = game.NewClient(m.Game, conn, joining.ClientConfig)
	if err != nil {
		return nil, err
	}
	m.Clients = append(m.Clients, c)
	return c, nil
}

// AwaitPlay runs the match until a client is playing or has been refused, and reports false if the limit came first.
// What reads the client's events between frames then finds those of the join after the next frame.
func (m *Match[I]) AwaitPlay(c *Client[I], limit time.Duration) bool {
	gate := (*engine.Handle)(m.Server.World).State().Server.Gate
	events := (*engine.Handle)(c.World).State().Client.Events
	return m.RunUntil(limit, func() bool {
		gate.AwaitVerifications() // they take real time, in which virtual time stands still
		events.Postpone()
		return c.Phase() >= game.Playing
	})
}

// Autoplay lets the game's bot drive a client.
func (m *Match[I]) Autoplay(c *Client[I]) error {
	if m.Game.NewBot == nil {
		return errors.New("the game has no bots: set Game.NewBot")
	}
	think := m.Game.NewBot()
	c.Script = func() I { return think(c.Senses()) }
	return nil
}

// Forget stops running a client, without closing its connection.
func (m *Match[I]) Forget(c *Client[I]) {
	m.Clients = slices.DeleteFunc(m.Clients, func(other *Client[I]) bool { return other == c })
}

// Step runs the next tick or frames that are due, or moves on to limit if none is due by then.
func (m *Match[I]) Step(limit time.Duration) {
	tickAt := max(m.nextTick, m.ServerStalledUntil)
	next := min(tickAt, limit)
	for _, c := range m.Clients {
		next = min(next, max(c.nextFrame, c.StalledUntil))
	}
	m.Now = max(m.Now, next)
	m.Network.SetTime(m.Now)
	if tickAt <= m.Now && m.Tick != nil {
		m.nextTick = m.Tick(m.Now)
	} else if tickAt <= m.Now {
		m.nextTick = m.Server.Advance(m.Now)
	}
	for _, c := range m.Clients {
		if max(c.nextFrame, c.StalledUntil) <= m.Now {
			c.frame(m.Now)
		}
	}
}

func (c *Client[I]) frame(now time.Duration) {
	c.clock += time.Duration(float64(now-c.lastFrame) * (1 + c.Drift))
	c.lastFrame = now
	c.nextFrame = now + c.FramePeriod
	if c.Hand != nil {
		c.Hand()
	}
	c.Advance(c.clock, c.Input)
	if c.Script != nil && c.Phase() == game.Playing {
		c.Input = c.Script()
	}
	c.Present(c.Input)
}

// Run plays for a span of virtual time.
func (m *Match[I]) Run(span time.Duration) { m.RunUntil(span, func() bool { return false }) }

// RunUntil plays until done, which it asks after every step, and reports false if the limit came first.
func (m *Match[I]) RunUntil(limit time.Duration, done func() bool) bool {
	for end := m.Now + limit; !done(); m.Step(end) {
		if m.Now >= end {
			return false
		}
	}
	return true
}

// Faults returns the mistakes that the game has made on any side.
func (m *Match[I]) Faults() error {
	faults := slices.Clone((*engine.Handle)(m.Server.World).State().World.Faults())
	for _, c := range m.Clients {
		faults = append(faults, (*engine.Handle)(c.World).State().World.Faults()...)
	}
	return errors.Join(faults...)
}
