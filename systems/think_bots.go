package systems

import (
	"github.com/hindsight/hindsight/internal/netsync/command"
	"github.com/hindsight/hindsight/internal/netsync/schema"
	"github.com/hindsight/hindsight/internal/sim"
	"github.com/hindsight/hindsight/netsync"
)

// thinkBots gives each bot this tick's command. A bot sees the present, so its stamp is the last tick.
func thinkBots(s *sim.Server) {
	var previous [schema.MaxWords]int32
	for _, p := range s.Players {
		if p.Think == nil {
			continue
		}
		next, now := &p.Inbox.Last, netsync.AtTick(s.Tick()-1)
		copy(previous[:], next.Input)
		s.Self = p.First()
		p.Think(next.Input)
		command.MarkPresses(s.Def.Input, previous[:], next.Input)
		next.Number, next.Stamp = s.Tick(), command.Stamp{View: now, Eye: now}
	}
	s.Self = sim.Entity{}
}
