package island

import (
	"sync"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync/transport"
)

type (
	testMatch  = gametest.Match[Input]
	testClient = gametest.Client[Input]
)

var (
	laggy = gametest.JoinConfig{Link: transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond}, 1), FrameRate: 60}
	lossy = gametest.JoinConfig{Link: transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond, Loss: 0.05}, 1), FrameRate: 60}

	fullServer = game.ServerConfig{MaxPlayers: 100, SnapshotRate: 30}
)

// withoutDeath returns the game with all damage healed before it can add up, so that a load stays the same.
func withoutDeath() *game.Game[Input] {
	g := New()
	g.Server.Add("Heal", func(s *game.Server) {
		for _, soldier := range game.Each[Soldier](s) {
			soldier.Health = FullHealth
		}
	})
	return g
}

// joinAt adds a client, and stands its soldier at a point.
func joinAt(m *testMatch, config gametest.JoinConfig, at vec) *testClient {
	c := m.Join(config)
	m.RunUntil(5*time.Second, func() bool { return !c.Self().IsZero() })
	place(m.Server, c.OnServer(c.Self()), at)
	return c
}

func place(s *game.Server, body game.Entity, near vec) {
	at, _ := s.NearestWalkable(onGround(near))
	game.Get[components.Transform](s, body).Teleport(at)
}

// soldierOf returns the server's state of a client's soldier, or nil if that is dead.
func soldierOf(m *testMatch, c *testClient) *Soldier {
	return game.Get[Soldier](m.Server, c.OnServer(c.Self()))
}

func jeepsOf(s *game.Server) (jeeps []game.Entity) {
	for jeep := range game.Each[components.Vehicle](s) {
		jeeps = append(jeeps, jeep)
	}
	return jeeps
}

// Each test's game would otherwise map the island's floors for itself, which takes two seconds.
var sharedGame = sync.OnceValue(New)

func newMatch(t *testing.T) *testMatch {
	m := gametest.New(t, sharedGame(), game.ServerConfig{})
	m.Run(time.Second)
	return m
}

// quietMatch has no sentries.
func quietMatch(t *testing.T) *testMatch {
	m := newMatch(t)
	for body := range game.Each[sentry](m.Server) {
		m.Server.Despawn(body)
	}
	return m
}
