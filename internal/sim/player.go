package sim

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/netsync/command"
	"github.com/hindsight/hindsight/internal/netsync/snapshot"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

// serverTrailCommands covers the oldest eye that a command may name.
const serverTrailCommands = 16

// Player is the server's side of one player. What does not fit a component is here.
type Player struct {
	Pilot
	Name  string
	Token string // the game's own, as the client gave it
	// Think, for a bot, writes its input for this tick.
	Think func(input []int32)
	Inbox *command.Inbox
	// Conn, Sender and Link are zero for a bot.
	Conn   transport.Conn
	Sender *snapshot.Sender
	Counts Counts

	Rejoin        string
	AwaySinceTick int64
	Gone          bool

	// Refresh asks for the player's view to be worked out afresh.
	Refresh   bool
	Viewpoint physics.Vec3
	Spread    Spread
	Sight     Sight
	Roams     bool   // it is sent everything
	Viewer    Entity // what it looks from, or zero

	Link
}

// PlayerByID returns a player who is present, or nil.
func (s *Server) PlayerByID(id components.ID) *Player {
	if _, alive := s.Entity(id); alive {
		if p := s.Facts(id).Player; p != nil && !p.Gone {
			return p
		}
	}
	return nil
}

// CommandFormat is what the two halves of input share.
func (w *World) CommandFormat() command.Format {
	return command.Format{Input: w.Def.Input, Requests: w.Def.Requests}
}

// NewPlayer adds a player, on the entity of one who was away if that is not zero. The caller then calls Joined.
func (s *Server) NewPlayer(name string, conn transport.Conn, e Entity) *Player {
	if e.IsZero() {
		e = s.NewEntity(s.Connection.ID)
	}
	p := &Player{Name: netsync.NewName(name).String(), Conn: conn, Inbox: command.NewInbox(s.CommandFormat(), s.tick), Refresh: true}
	if p.Name == "" {
		p.Name = "player"
	}
	p.ID, p.Entity, p.Seed = s.ID(e), e, s.playerSeed()
	*s.Connection.Get(e) = components.Connection{Name: netsync.NewName(p.Name), Bot: conn == nil}
	if conn != nil {
		p.Sender, p.Recent, p.Rejoin = snapshot.NewSender(s.Store, s.tick, min(2*s.MaxPlayers+96, 512)), &Recent{}, rand.Text()
		p.Sender.LagTicks, p.HeardTick = s.Ticks(LagAllowance), s.tick
	}
	facts := s.Facts(p.ID)
	facts.Player, facts.IsPlayer, facts.Audience.Known = p, true, false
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
	for len(p.Seats) > 0 {
		s.Unbind(p.Seats[0].ID)
	}
	s.Departed.Add(p.Total())
	s.Players, p.Gone = slices.DeleteFunc(s.Players, func(other *Player) bool { return other == p }), true
	if p.Sender != nil {
		p.Sender.Close()
	}
	if !mayRejoin || s.RejoinWindow <= 0 {
		s.Unbind(p.ID)
		return
	}
	s.Connection.Get(p.Entity).Away, p.AwaySinceTick = true, s.tick
	s.Away, s.Touched = append(s.Away, p), append(s.Touched, p.ID)
}

// Control gives an entity to a player, or to no one if p is nil.
func (s *Server) Control(p *Player, e Entity) {
	id := s.ID(e)
	if id == 0 || id == MatchID || s.Connection.Has(e) {
		panic("Control needs a living entity that Spawn or SpawnWalker made")
	}
	if was := s.Controlled.Get(e); was != nil {
		if previous := s.PlayerByID(was.Player); previous == p {
			return
		} else if previous != nil {
			previous.unseat(id)
		}
	}
	if p == nil {
		s.Controlled.Remove(e)
		return
	}
	if len(p.Seats) == MaxControlled {
		panic(fmt.Sprintf("a player controls at most %d entities: release one first", MaxControlled))
	}
	s.Controlled.Ensure(e).Player = p.ID
	p.Seats, p.Refresh = append(p.Seats, NewSeat(id, e, serverTrailCommands)), true
	for i, seat := range p.Seats {
		if s.Alive(seat.Entity) && s.Controlled.Has(seat.Entity) {
			s.Controlled.Get(seat.Entity).Order = uint8(i)
		}
	}
	s.Index(e, id)
}

func (p *Player) unseat(id components.ID) {
	p.Seats, p.Refresh = slices.DeleteFunc(p.Seats, func(seat *Seat) bool { return seat.ID == id }), true
}
