package game

import (
	"iter"
	"time"

	"github.com/hindsight/hindsight/netsync"

	"github.com/hindsight/hindsight/netsync/transport"
)

// Players visits the players and bots who are present, in order of joining.
func (s *Server) Players() iter.Seq[Player] {
	return func(yield func(Player) bool) {
		for _, p := range s.side.Roster.All() {
			if !yield(playerOf(p)) {
				return
			}
		}
	}
}

// Control hands an entity to a player, whose commands then drive it, or to no one if p is the zero Player. A player
// controls at most eight, and a ninth is a panic. Each command system runs once for each of them. What a player still
// controls when it leaves is despawned: see Game.OnLeave.
func (s *Server) Control(p Player, e Entity) {
	s.side.Roster.Control(s.side.Roster.ByID(p.ID), e)
}

// Self returns the first entity that a player controls, as [Client.Self] does, or false if there is none.
func (s *Server) Self(p Player) (Entity, bool) {
	if found := s.side.Roster.ByID(p.ID); found != nil && len(found.Predicted.Controlled) > 0 {
		return found.Predicted.First(), true
	}
	return Entity{}, false
}

// Loading reports whether a player's client cannot yet show the level, as after joining or a change of map. While it is
// true, give the player no body that can be hurt.
func (s *Server) Loading(p Player) bool {
	found := s.side.Roster.ByID(p.ID)
	return found != nil && found.Link != nil && !found.Link.Ready()
}

// Applicant returns what a player was admitted with, but for the password, and its address now. OnJoin can tie a
// player to an account with it.
func (s *Server) Applicant(p Player) (a Applicant) {
	if found := s.side.Roster.ByID(p.ID); found != nil {
		a.Name = found.Name
		a.Token = found.Token
		if found.Link != nil {
			a.Address = found.Link.Conn().RemoteAddr()
		}
	}
	return a
}

// Kick removes a player or a bot at the start of the next tick, and tells the player why.
func (s *Server) Kick(p Player, reason transport.Reason, text string) {
	if found := s.side.Roster.ByID(p.ID); found != nil {
		found.Dismiss(reason, text)
	}
}

// Counts is what a server has counted of one player, or of all who have ever joined.
type Counts struct {
	// Commands ran as sent. NeutralCommands stood in for those that never came.
	Commands, NeutralCommands int64
	// These were dropped: commands too far ahead of the clock, packets with nothing new, and packets over the rate.
	EarlyCommands, ReplayedPackets, ExcessPackets int64
	// These stamps were clamped: ahead of their command, older than the link explains, behind the stamp before,
	// naming a datagram that was never sent, and with an eye too far from their command.
	FutureStamps, OldStamps, BackwardStamps, UnsentStamps, BadEyes int64
	// LimitedStamps were clamped to the rewind limit.
	LimitedStamps int64
	// The bytes are the game's own, without the transport's.
	Datagrams, BytesDown, BytesUp int64
	// Entries are states of entities that were sent; DeferredEntries waited for lack of room.
	Entries, DeferredEntries, DroppedEvents int64
	// LateBursts counts the times that commands fell more than 100 ms behind. A lag switch does that, at each use.
	LateBursts int64
}

// Counts returns a player's counts, or for the zero Player the server's totals.
func (s *Server) Counts(p Player) Counts {
	if p.ID == 0 {
		return Counts(s.side.Roster.Total())
	}
	if found := s.side.Roster.ByID(p.ID); found != nil {
		return Counts(found.Total())
	}
	return Counts{}
}

// ViewDelay returns how far behind the server's present a player's commands see other entities, up to the rewind limit:
// what happens now shows in that player's commands this much later. It is zero for a bot, or a player who is not here.
func (s *Server) ViewDelay(player Player) time.Duration {
	p := s.side.Roster.ByID(player.ID)
	if p == nil || p.Link == nil {
		return 0
	}
	w := s.entities()
	age := netsync.AtTick(w.Tick()) - s.side.Judge.Last(p).Stamp.View
	return min(age, w.Span(w.MaxRewind)).Duration(w.TickRate)
}
