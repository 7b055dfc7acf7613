// Package admission turns new connections into players, or refuses them with the cause.
package admission

import (
	"context"
	"errors"
	"time"

	"github.com/hindsight/hindsight/internal/plumbing/version"
	"github.com/hindsight/hindsight/internal/server/link"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync/transport"
)

const (
	// maxHandshakes is as many connections as a listener may hold, so that a hello never waits behind silent ones.
	maxHandshakes = 1 << 16
	// maxVerifications bounds the calls to a game's backend that are under way. Further hellos wait.
	maxVerifications = 256
	handshakeTimeout = 10 * time.Second
	// maxJoinsPerTick keeps a rush of players from stalling those who are in.
	maxJoinsPerTick = 16
)

// ErrVerified ends a verification that admits.
var ErrVerified = errors.New("verified")

// Policy is a host's part in who gets in. It may change between ticks, and any function may be nil.
type Policy struct {
	// ServerName is what the server calls itself.
	ServerName string
	// Admit returns a refusal, or nil.
	Admit func(hello *control.Hello, address string) *transport.Closed
	// Verify returns a context that ends with a cause: a refusal, or ErrVerified.
	Verify func(hello *control.Hello, address string) context.Context
	// Describe adds the host's own conditions to the answer to a query.
	Describe func(info *control.Info)
	// FixedNames ignores a change of name, which would get round a check of the hello's.
	FixedNames bool
}

// Gate holds the connections that are not yet players.
type Gate struct {
	Policy Policy

	world      *world.World
	roster     *player.Roster
	store      *snapshot.Store
	clock      *link.Clock
	listener   transport.Listener
	hashes     []control.TypeHash
	handshakes []handshake
	verifying  int // handshakes that have a verification
}

// handshake is a connection that has not yet said who it is, or is not yet verified.
type handshake struct {
	conn         transport.Conn
	sinceTick    int64
	spoke        bool // its first message has been read
	hello        *control.Hello
	verification context.Context
}

// NewGate returns the gate of a listener, which may be nil.
func NewGate(w *world.World, roster *player.Roster, store *snapshot.Store, clock *link.Clock, listener transport.Listener) *Gate {
	return &Gate{world: w, roster: roster, store: store, clock: clock, listener: listener, hashes: w.Def.Hashes()}
}

// Waiting returns how many connections are in their handshake.
func (g *Gate) Waiting() int { return len(g.handshakes) }

// AwaitVerifications blocks until every verification has ended. A match on virtual time calls it, as they take real time.
func (g *Gate) AwaitVerifications() {
	for _, h := range g.handshakes {
		if h.verification != nil {
			<-h.verification.Done()
		}
	}
}

// Info describes the server.
func (g *Gate) Info() control.Info {
	w := g.world
	clients := g.roster.Clients()
	return control.Info{
		Protocol: control.Protocol, Version: version.String(), Game: w.Def.Name, Name: g.Policy.ServerName, Map: w.Level.Name,
		Players: clients, Bots: len(g.roster.All()) - clients, MaxPlayers: g.roster.Limits.MaxPlayers, Rules: w.Rules,
	}
}

// QueryAnswer is Info, with what the host adds for someone who may want to join.
func (g *Gate) QueryAnswer() control.Info {
	info := g.Info()
	if g.Policy.Describe != nil {
		g.Policy.Describe(&info)
	}
	return info
}

// Admit takes in new connections, answers those that have said hello, and grants changes of name.
func (g *Gate) Admit() {
	if !g.Policy.FixedNames {
		g.roster.GrantRenames()
	}

	for g.listener != nil && len(g.handshakes) < maxHandshakes {
		conn, ok := g.listener.Accept()
		if !ok {
			break
		}
		g.handshakes = append(g.handshakes, handshake{conn: conn, sinceTick: g.world.Tick()})
	}

	answered := 0
	waiting := g.handshakes[:0]
	for _, h := range g.handshakes {
		if answered == maxJoinsPerTick || !g.answer(&h) {
			waiting = append(waiting, h)
		} else if h.spoke {
			answered++
		}
	}
	clear(g.handshakes[len(waiting):])
	g.handshakes = waiting
}

// answer takes a handshake as far as it can go in this tick, and reports whether it is over.
func (g *Gate) answer(h *handshake) (over bool) {
	refusal, over := g.advance(h)
	if refusal != nil {
		g.roster.CountDisconnect(refusal.Reason)
		h.conn.Close(refusal.Reason, refusal.Text)
	}
	if over && h.verification != nil {
		g.verifying--
	}
	return over
}

// advance has made a player if it is over without a refusal.
func (g *Gate) advance(h *handshake) (refusal *transport.Closed, over bool) {
	if h.hello == nil {
		message, arrived := h.conn.ReceiveMessage()
		if !arrived {
			if h.conn.Err() == nil && g.world.Tick()-h.sinceTick < g.world.Ticks(handshakeTimeout) {
				return nil, false
			}
			return &transport.Closed{Reason: transport.ReasonTimeout, Text: "no hello arrived"}, true
		}
		h.spoke = true
		if refusal := g.readHello(h, message); refusal != nil {
			return refusal, true
		}
	}

	if h.verification == nil {
		if g.verifying == maxVerifications {
			if h.conn.Err() != nil {
				return &transport.Closed{Reason: transport.ReasonLeft}, true
			}
			return nil, false
		}
		if refusal := g.applyPolicy(h); refusal != nil {
			return refusal, true
		}
	}

	if h.verification != nil {
		cause := context.Cause(h.verification)
		if cause == nil {
			return nil, false
		}
		if refusal, refused := errors.AsType[*transport.Closed](cause); refused {
			return refusal, true
		}
		if h.conn.Err() != nil {
			return &transport.Closed{Reason: transport.ReasonLeft}, true
		}
	}
	return g.welcome(h.conn, h.hello), true
}
