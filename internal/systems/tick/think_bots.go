package tick

import (
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/netsync"
)

// ThinkBots gives each bot this tick's command. A bot sees the present, so its stamp is the last tick.
func ThinkBots(s *server.Server) func() {
	return func() {
		var previous [schema.MaxWords]int32
		for _, p := range s.Players {
			if p.Think == nil {
				continue
			}
			next, now := &p.Inbox.Last, netsync.AtTick(s.Tick()-1)
			copy(previous[:], next.Input)
			s.Space.Self = p.First()
			s.Thinking = &p.Asked
			p.Think(next.Input)
			s.Changes.EndSystem(true) // what one bot has read need not be checked again for the next
			command.MarkPresses(s.Def.Input, previous[:], next.Input)
			next.Number = s.Tick()
			next.Stamp = command.Stamp{View: now, Eye: now}
		}
		s.Space.Self = world.Entity{}
		s.Thinking = nil
	}
}
