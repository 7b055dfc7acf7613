package server

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

// Roster is who is in the match, or on the way in or out.
type Roster struct {
	Players    []*Player // in order of joining
	Away       []*Player
	Handshakes []Handshake
	// Thinking holds the requests of the bot that is deciding.
	Thinking *BotRequests
	// Departed adds up the counts of the players who have left.
	Departed Counts
	// Disconnects counts the connections that have ended, by reason.
	Disconnects map[transport.Reason]int64

	joins uint64
}

// Handshake is a connection that has not yet said who it is, or is being verified.
type Handshake struct {
	Conn      transport.Conn
	SinceTick int64
	// Verdict is set once Hello is being verified. It ends with a cause: a refusal, ErrVerified or a timeout.
	Verdict context.Context
	Hello   *control.Hello
}

// ErrVerified is the verdict that admits.
var ErrVerified = errors.New("verified")

// Player is the server's side of one player. What does not fit a component is here.
type Player struct {
	predict.Pilot
	Name  string
	Token string // the game's own, as the client gave it
	// Think, for a bot, writes its input for this tick.
	Think func(input []int32)
	Asked BotRequests
	Inbox *command.Inbox
	// Conn, Sender and Link are zero for a bot.
	Conn   transport.Conn
	Sender *snapshot.Sender
	Link
	Outlook
	Counts Counts
	Upsets Upsets

	Rejoin        string
	AwaySinceTick int64
	Gone          bool
}

// PlayerByID returns a player who is present, or nil.
func (s *Server) PlayerByID(id components.ID) *Player {
	if _, alive := s.Entity(id); alive {
		if p := s.Subject(id).Player; p != nil && !p.Gone {
			return p
		}
	}
	return nil
}

// NewPlayer adds a player, on the entity of one who was away if that is not zero. The caller then calls Joined.
func (s *Server) NewPlayer(name string, conn transport.Conn, e world.Entity) *Player {
	if e.IsZero() {
		e = s.NewEntity(s.Connection.ID)
	}
	p := &Player{Name: netsync.NewName(name).String(), Conn: conn, Inbox: command.NewInbox(s.CommandFormat(), s.tick), Outlook: Outlook{Refresh: true}}
	if p.Name == "" {
		p.Name = "player"
	}
	p.ID, p.Entity, p.Seed = s.ID(e), e, s.playerSeed()
	*s.Connection.Get(e) = components.Connection{Name: netsync.NewName(p.Name), Bot: conn == nil}
	if conn != nil {
		p.Sender, p.Recent, p.Rejoin = snapshot.NewSender(s.Store, s.tick, min(2*s.MaxPlayers+96, 512)), &Recent{}, rand.Text()
		p.ReadAt = s.Now
		p.Sender.LagTicks = s.Ticks(world.LagAllowance)
		p.HeardTick = s.tick
	}
	s.Subject(p.ID).Player = p
	s.Reconsider(p.ID)
	s.Players = append(s.Players, p)
	return p
}

// playerSeed is told to a client, so it must give away nothing of the server's own random numbers.
func (s *Server) playerSeed() uint64 {
	s.joins++
	sum := sha256.Sum256(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, s.Seed), s.joins))
	return binary.LittleEndian.Uint64(sum[:])
}

// Joined tells the game of a new player.
func (s *Server) Joined(p *Player) {
	if s.OnJoin != nil {
		s.OnJoin(p)
	}
}

// Dismiss closes a player's connection. The player leaves at the start of the next tick.
func (s *Server) Dismiss(p *Player, reason transport.Reason, text string) {
	if p.Conn != nil {
		p.Conn.Close(reason, text)
	} else {
		p.Think = nil
	}
}

// Remove takes a player out, with what the game leaves under its control. One who may rejoin keeps its entity.
func (s *Server) Remove(p *Player, mayRejoin bool) {
	if s.OnLeave != nil {
		s.OnLeave(p)
	}
	for len(p.Driven) > 0 {
		s.Unbind(p.Driven[0].ID)
	}
	s.Departed.Add(p.Total())
	s.Players = slices.DeleteFunc(s.Players, func(other *Player) bool { return other == p })
	p.Gone = true
	if p.Sender != nil {
		p.Sender.Close()
	}
	if !mayRejoin || s.RejoinWindow <= 0 {
		s.Unbind(p.ID)
		return
	}
	s.Connection.Get(p.Entity).Away = true
	p.AwaySinceTick = s.tick
	s.Away = append(s.Away, p)
	s.Reconsider(p.ID)
}
