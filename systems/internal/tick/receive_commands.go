package tick

import (
	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
	"github.com/hindsight/hindsight/internal/plumbing/workers"
	"github.com/hindsight/hindsight/internal/server/admission"
	"github.com/hindsight/hindsight/internal/server/player"
)

// ReceiveCommands admits and drops players, and reads their packets.
func ReceiveCommands(gate *admission.Gate, roster *player.Roster, pool *workers.Pool) func() {
	receive := func(_, from, to int) {
		batch := roster.All()[from:to]
		prefetchPackets(batch)
		for _, p := range batch {
			if p.Link != nil {
				p.Link.Receive(p.Inbox, &p.Predicted.Preferences)
			}
		}
	}
	return func() {
		roster.DropLeavers()
		gate.Admit()
		pool.Share(len(roster.All()), player.Split, receive)
	}
}

// prefetchPackets asks for what it takes to read some players' packets, one link of the way to it at a time.
func prefetchPackets(batch []*player.Player) {
	for _, p := range batch {
		prefetch.Value(p)
	}
	for _, p := range batch {
		prefetch.Value(p.Link)
		prefetch.Value(p.Inbox)
	}
	for _, p := range batch {
		if p.Link != nil {
			p.Link.PrefetchReceive()
			p.Inbox.Prefetch()
		}
	}
}
