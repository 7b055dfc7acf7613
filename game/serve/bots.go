package serve

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/netsync/transport"
)

// So many bots join when an admin asks for more, and then so many in each tick. Thousands at once would stall the match.
const botsAtOnce, botsPerTick = 64, 2

func botsOf(state *server.Server) []*player.Player {
	return slices.DeleteFunc(slices.Clone(state.Roster.All()), func(p *player.Player) bool { return p.Bot == nil || p.Bot.Dismissed() })
}

// setBots dismisses bots, or starts to add them, until there are so many.
func (h *host) setBots(wanted int) error {
	bots := botsOf(h.state)
	for _, bot := range bots[min(wanted, len(bots)):] {
		bot.Dismiss(transport.ReasonKicked, "")
	}
	h.waitingBots = max(wanted-len(bots), 0)
	return h.addBots(botsAtOnce)
}

// admitWaitingBots follows each tick. No more join a server that is already overloaded.
func (h *host) admitWaitingBots() {
	if h.waitingBots == 0 {
		return
	}
	if h.server.Speed() < 1 {
		h.log.Warn("no more bots join, as the server is overloaded", "bots", len(botsOf(h.state)), "left_out", h.waitingBots)
		h.waitingBots = 0
	} else if err := h.addBots(botsPerTick); err != nil {
		h.log.Error("no more bots join", "error", err)
	}
}

// addBots lets at most so many of the waiting bots join.
func (h *host) addBots(most int) error {
	count := min(h.waitingBots, most)
	h.waitingBots -= count
	err := addBots(h.server, count)
	if err != nil {
		h.waitingBots = 0
	}
	return err
}

// addBots gives each new bot the lowest number that none has.
func addBots(to *game.Server, count int) error {
	taken := map[string]bool{}
	for _, bot := range botsOf((*engine.Handle)(to.World).State().Server) {
		taken[bot.Name] = true
	}
	for number := 1; count > 0; number++ {
		name := fmt.Sprintf("Bot %d", number)
		if taken[name] {
			continue
		}
		if _, err := to.AddBot(name); err != nil {
			return err
		}
		count--
	}
	return nil
}
