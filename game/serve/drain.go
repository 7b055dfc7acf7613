package serve

import (
	"errors"
	"slices"
	"time"

	"github.com/hindsight/hindsight/game/serve/internal/access"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync/transport"
)

// drain does not wait for a tick, so that it counts even on a server that has hung.
func (h *host) drain() {
	if now := time.Now(); h.drainSince.CompareAndSwap(nil, &now) {
		h.log.Info("draining")
	}
}

func (h *host) draining() bool { return h.drainSince.Load() != nil }

func (h *host) drainLeft() time.Duration {
	return h.settings.DrainLimit - time.Since(*h.drainSince.Load())
}

// drainOver returns why a draining server may now stop, or nil.
func (h *host) drainOver() error {
	switch {
	case !h.draining():
		return nil
	case h.state.Gate.Info().Players == 0:
		return errors.New("drained: no one is playing")
	case h.rules.BetweenMatches != nil && h.rules.BetweenMatches(h.server):
		return errors.New("drained: the match is over")
	case h.drainLeft() <= 0:
		return errors.New("drained: the time limit has passed")
	}
	return nil
}

// refuseNewcomersWhileDraining still lets a player whose link failed come back to finish the match.
func (h *host) refuseNewcomersWhileDraining() {
	admit := h.state.Gate.Policy.Admit
	h.state.Gate.Policy.Admit = func(hello *control.Hello, address string) *transport.Closed {
		returning := func(p *player.Player) bool { return p.RejoinKey() != "" && access.Matches(hello.Rejoin, p.RejoinKey()) }
		if h.draining() && !slices.ContainsFunc(h.state.Roster.All(), returning) && !slices.ContainsFunc(h.state.Roster.Away(), returning) {
			return &transport.Closed{Reason: transport.ReasonRefused, Text: "it stops after this match, and takes no new players"}
		}
		return admit(hello, address)
	}
}
