// Package rig hosts the matches that a lab measures, so that one experiment runs on any transport.
package rig

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/netsync/transport"
)

// Host runs a server and its clients on the caller's goroutine.
type Host[I any] interface {
	Server() *game.Server
	// Join connects a client, which does nothing until the next Run.
	Join(Seat[I]) (*game.Client[I], error)
	Run(span time.Duration)
	Now() time.Duration
	Close()
}

// Seat describes one client.
type Seat[I any] struct {
	Name      string
	Link      transport.Link
	FrameRate float64
	// Script decides the input in each frame, once that is drawn and before it is presented.
	Script func(*game.Client[I]) I
}

// ErrNoBot is for a game whose players a lab cannot drive.
var ErrNoBot = errors.New("the game has no bot to play it: set Game.NewBot")

// Bot returns a script that lets the game's bot play.
func Bot[I any](g *game.Game[I]) func(*game.Client[I]) I {
	think := g.NewBot()
	return func(c *game.Client[I]) I { return think(c.Senses()) }
}

// joinLimit is ample for a handshake and a map over the worst link.
const joinLimit = time.Minute

// Await runs until every client is playing.
func Await[I any](ctx context.Context, run func(time.Duration), clients []*game.Client[I]) error {
	const step = 50 * time.Millisecond
	for waited := time.Duration(0); len(clients) > 0; {
		switch c := clients[0]; {
		case ctx.Err() != nil:
			return ctx.Err()
		case c.Err() != nil:
			return fmt.Errorf("a client could not join: %w", c.Err())
		case c.Phase() == game.Playing:
			clients = clients[1:]
		case waited > joinLimit:
			return fmt.Errorf("a client could not join within %v: the link is too bad", joinLimit)
		default:
			run(step)
			waited += step
		}
	}
	return nil
}

// Memory is a Host on virtual time.
type Memory[I any] struct{ Match *match.Match[I] }

// NewMemory starts a server.
func NewMemory[I any](g *game.Game[I], config game.ServerConfig) (*Memory[I], error) {
	m, err := match.New(g, config)
	return &Memory[I]{m}, err
}

// Server implements Host.
func (m *Memory[I]) Server() *game.Server { return m.Match.Server }

// Join implements Host.
func (m *Memory[I]) Join(seat Seat[I]) (*game.Client[I], error) {
	c, err := m.Match.Join(match.Joining{ClientConfig: game.ClientConfig{Name: seat.Name}, Link: seat.Link, FrameRate: seat.FrameRate})
	if err != nil {
		return nil, err
	}
	c.Script = func() I { return seat.Script(c.Client) }
	return c.Client, nil
}

// Run implements Host.
func (m *Memory[I]) Run(span time.Duration) { m.Match.Run(span) }

// Now implements Host.
func (m *Memory[I]) Now() time.Duration { return m.Match.Now }

// Close implements Host.
func (m *Memory[I]) Close() {}
