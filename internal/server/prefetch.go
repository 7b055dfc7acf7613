package server

import (
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
)

// Each function here takes a batch of players, and follows one link of the way to their state at a time.

// Prefetcher asks for what a Job will read of some players.
type Prefetcher func(*Server, []*Player)

func prefetchPlayers(players []*Player) {
	for _, p := range players {
		prefetch.Value(p)
	}
}

// PrefetchPackets asks for what it takes to read packets.
func PrefetchPackets(_ *Server, players []*Player) {
	prefetchPlayers(players)
	for _, p := range players {
		if p.Conn != nil {
			prefetch.Value(p.Inbox)
			prefetch.Value(p.Sender)
			prefetch.Value(&p.AckedBy[uint64(p.NewestEcho+1)%command.Window])
			prefetch.Value(&p.SentAt[uint64(p.NewestAck+1)%uint64(len(p.SentAt))])
		}
	}
	for _, p := range players {
		if p.Conn != nil {
			p.Inbox.Prefetch()
		}
	}
}

// PrefetchCommands asks for what it takes to run commands. A bot's have just been made, and leave nothing quantised.
func PrefetchCommands(s *Server, players []*Player) {
	prefetchPlayers(players)
	var storage [playersPerBatch]*Player
	clients := slices.DeleteFunc(append(storage[:0], players...), func(p *Player) bool { return p.Conn == nil })
	for _, p := range clients {
		prefetch.Value(p.Inbox)
		prefetch.Value(p.Sender)
		prefetch.Slice(p.Driven)
		s.prefetchTenant(p.ID)
	}
	for _, p := range clients {
		p.Inbox.Prefetch()
		s.quantiserOf(p.ID).Prefetch()
		for _, m := range p.Driven {
			prefetch.Value(&m.Trail)
		}
	}
	for _, p := range clients {
		for _, m := range p.Driven {
			m.Trail.Prefetch(p.Inbox.Last.Number + 1)
			s.prefetchTenant(m.ID)
		}
	}
	for _, p := range clients {
		for _, m := range p.Driven {
			s.quantiserOf(m.ID).Prefetch()
		}
	}
}

// PrefetchSnapshots asks for what it takes to send snapshots.
func PrefetchSnapshots(s *Server, players []*Player) {
	prefetchPlayers(players)
	for _, p := range players {
		prefetch.Value(p.Sender)
		prefetch.Value(&p.Inbox.Last)
		prefetch.Slice(p.Driven)
	}
	for _, p := range players {
		p.Sender.Prefetch()
		prefetch.Value(&p.SentAt[uint64(p.Sender.NextSeq())%uint64(len(p.SentAt))])
		for _, m := range p.Driven {
			prefetch.Value(&m.Trail)
		}
	}
}

func (s *Server) prefetchTenant(id components.ID) {
	prefetch.Value(&s.tenancy.tenants[world.SlotOf(id)])
	prefetch.Value(s.Subject(id))
}
