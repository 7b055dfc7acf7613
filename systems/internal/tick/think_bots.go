package tick

import (
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/netsync"
)

// ThinkBots gives each bot this tick's command. A bot sees the present, so its stamp is the last tick.
func ThinkBots(s *space.Space, roster *player.Roster) func() {
	w := s.World
	var previous [schema.MaxWords]int32
	return func() {
		lastTick := netsync.AtTick(w.Tick() - 1)
		for _, p := range roster.All() {
			if p.Bot == nil || p.Bot.Dismissed() {
				continue
			}
			next := &p.Inbox.Last
			copy(previous[:], next.Input)
			p.Bot.Think(s.Ask(p.Predicted.First(), w.Tick()), next.Input)
			w.Changes.EndSystem(true) // what one bot has read need not be checked again for the next

			command.MarkPresses(w.Def.Input, previous[:], next.Input)
			next.Number = w.Tick()
			next.Stamp = command.Stamp{View: lastTick, Eye: lastTick}
		}
	}
}
