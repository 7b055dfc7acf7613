package game

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

// maxPlayers bounds MaxPlayers and Bots, each.
const maxPlayers = 4096

// ServerConfig sets up a server. Every zero field has a default.
type ServerConfig struct {
	// Name is what the server calls itself.
	Name string
	// Map is one of Game.Maps by name, a .glb, .gltf, .map, .bsp or .pk3 file, or ARCHIVE.pk3:NAME.
	Map  string
	Bots int
	// MaxPlayers is 64 by default. Bots do not count.
	MaxPlayers int
	// TickRate is from 10 to 128 a second, 60 by default. SnapshotRate divides it, and equals it by default.
	TickRate, SnapshotRate int
	Mode                   netsync.Mode
	// MaxRewind is how far back a shot can reach: at most 1 s, and 500 ms by default.
	MaxRewind time.Duration
	// MaxViewDelay is how far behind its newest snapshots a client may draw, and so the most that one can gain by
	// lying about it: 200 ms by default.
	MaxViewDelay time.Duration
	// RejoinWindow is how long a player whose link failed keeps its entity: 2 minutes by default, none if negative.
	RejoinWindow time.Duration
	// Off switches techniques off, for the server and its clients.
	Off netsync.Techniques
	// Admit, if set, decides who may join: nil admits. It runs between ticks, so it must not block. With Admit or Verify
	// set, a player's change of name waits for its next join.
	Admit func(Applicant) *transport.Closed
	// Verify, if set, is asked about those whom Admit lets in, and nil admits. It runs on a goroutine of its own, so it
	// may wait for a backend, and must not touch the server. After VerifyTimeout (5 s by default, at most 20 s) its
	// context ends and the applicant is refused.
	Verify        func(context.Context, Applicant) *transport.Closed
	VerifyTimeout time.Duration
	// Seed makes a match repeatable. Zero picks one at random.
	Seed uint64
	// Uptime starts the clock and every counter as if the server had run this long.
	Uptime time.Duration
	// Logger is silent if nil.
	Logger *slog.Logger
}

// Applicant is someone who asks to join. Only Address is not of the client's own choosing.
type Applicant struct {
	Name, Password, Token string
	Address               string
}

func (c *ServerConfig) rules() control.Rules {
	tickRate := cmp.Or(c.TickRate, 60)
	return control.Rules{
		TickRate: tickRate, SnapshotRate: cmp.Or(c.SnapshotRate, tickRate), Mode: c.Mode, Off: c.Off,
		MaxRewind: cmp.Or(c.MaxRewind, 500*time.Millisecond), MaxViewDelay: cmp.Or(c.MaxViewDelay, 200*time.Millisecond),
	}
}

// Validate names the first field that is out of range, and what is allowed.
func (c *ServerConfig) Validate() error {
	switch {
	case c.Bots < 0 || c.Bots > maxPlayers:
		return fmt.Errorf("the number of bots is %d: use 0 to %d", c.Bots, maxPlayers)
	case c.MaxPlayers < 0 || c.MaxPlayers > maxPlayers:
		return fmt.Errorf("the player limit is %d: use 1 to %d", c.MaxPlayers, maxPlayers)
	case c.VerifyTimeout < 0 || c.VerifyTimeout > maxVerifyTimeout:
		return fmt.Errorf("the time to verify a player is %v: use at most %v", c.VerifyTimeout, maxVerifyTimeout)
	case c.Uptime < 0:
		return fmt.Errorf("the uptime is %v: it cannot be negative", c.Uptime)
	}
	return c.rules().Validate()
}

func orSilent(logger *slog.Logger) *slog.Logger {
	if logger == nil {
		return slog.New(slog.DiscardHandler)
	}
	return logger
}
