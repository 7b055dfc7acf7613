package serve

import (
	"errors"
	"slices"
	"time"

	"github.com/hindsight/hindsight/game/serve/internal/access"
	"github.com/hindsight/hindsight/internal/netsync/control"
	"github.com/hindsight/hindsight/internal/sim"
	"github.com/hindsight/hindsight/netsync/transport"
)

func (h *host) drain() error {
	return h.do(func() error {
		if !h.draining.Swap(true) {
			h.drainSince = time.Now()
			h.log.Info("draining", "limit", h.settings.DrainLimit.String())
		}
		return nil
	})
}

// drainOver returns why a draining server may now stop, or nil.
func (h *host) drainOver() error {
	switch {
	case !h.draining.Load():
		return nil
	case h.state.Info().Players == 0:
		return errors.New("drained: no one is playing")
	case h.rules.betweenMatches != nil && h.rules.betweenMatches(h.server):
		return errors.New("drained: the match is over")
	case time.Since(h.drainSince) >= h.settings.DrainLimit:
		return errors.New("drained: the time limit has passed")
	}
	return nil
}

// refuseNewcomersWhileDraining still lets a player whose link failed come back to finish the match.
func (h *host) refuseNewcomersWhileDraining() {
	admit := h.state.Admit
	h.state.Admit = func(hello *control.Hello, address string) *transport.Closed {
		returning := func(p *sim.Player) bool { return p.Rejoin != "" && access.Matches(hello.Rejoin, p.Rejoin) }
		if h.draining.Load() && !slices.ContainsFunc(h.state.Players, returning) && !slices.ContainsFunc(h.state.Away, returning) {
			return &transport.Closed{Reason: transport.ReasonRefused, Text: "it stops after this match, and takes no new players"}
		}
		return admit(hello, address)
	}
}
