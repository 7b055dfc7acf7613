package sim

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/netsync/clock"
	"github.com/hindsight/hindsight/internal/netsync/command"
	"github.com/hindsight/hindsight/internal/netsync/control"
	"github.com/hindsight/hindsight/internal/netsync/snapshot"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

const (
	// serverTrailCommands covers the oldest eye that a command may name.
	serverTrailCommands = 16
	// maxBacklog bounds the reliable messages that wait for a slow client.
	maxBacklog = 512
)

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
	SightRays int    // what is left of its budget for lines of sight
	Roams     bool   // it is sent everything
	Viewer    Entity // what it looks from, or zero

	Link
}

// Link is what the server has measured of one connection.
type Link struct {
	Ready       bool // the client has the level
	MapOffset   int  // of a download, or -1
	HeardTick   int64
	Backlog     [][]byte
	Receipt     snapshot.Receipt
	EchoArrival netsync.Time
	NewestEcho  int64

	NewestAck int64
	// Ping leaves out the waits for a tick or a frame; AckTrip holds the client's. Both are in seconds.
	Ping, AckTrip clock.Average
	// Claimed is the newest stamp that was believed; Trusted is what the last command ran with.
	Claimed, Trusted command.Stamp
	Clamped          bool

	// Allowances fill each tick and drain with use.
	DatagramAllowance, MessageAllowance, RequestAllowance float64

	*Recent
}

// Recent is what a server remembers of a connection's last packets.
type Recent struct {
	// AckedBy is a ring, by command, of the newest datagram that the client had acknowledged when it sent that.
	AckedBy  [command.Window]struct{ Command, Seq int64 }
	SentAt   [512]time.Duration // by datagram
	SentTick SeqTicks
}

// Counts is game.Counts.
type Counts struct {
	Commands, NeutralCommands                                      int64
	EarlyCommands, ReplayedPackets, ExcessPackets                  int64
	FutureStamps, OldStamps, BackwardStamps, UnsentStamps, BadEyes int64
	LimitedStamps                                                  int64
	Datagrams, BytesDown, BytesUp                                  int64
	Entries, DeferredEntries, DroppedEvents                        int64
}

// Total returns the player's counts, with those kept by its inbox and sender.
func (p *Player) Total() Counts {
	c := p.Counts
	c.EarlyCommands, c.ReplayedPackets = p.Inbox.Early, p.Inbox.Replayed
	if p.Sender != nil {
		sent := p.Sender.Stats
		c.Datagrams, c.BytesDown, c.Entries = sent.Datagrams, c.BytesDown+sent.Bytes, sent.Entries
		c.DeferredEntries, c.DroppedEvents = sent.Deferred, sent.EventsDropped
	}
	return c
}

func (c *Counts) fields() [17]*int64 {
	return [...]*int64{
		&c.Commands, &c.NeutralCommands, &c.EarlyCommands, &c.ReplayedPackets, &c.ExcessPackets, &c.FutureStamps,
		&c.OldStamps, &c.BackwardStamps, &c.UnsentStamps, &c.BadEyes, &c.LimitedStamps, &c.Datagrams, &c.BytesDown,
		&c.BytesUp, &c.Entries, &c.DeferredEntries, &c.DroppedEvents,
	}
}

// Add adds another's counts to c.
func (c *Counts) Add(other Counts) {
	theirs := other.fields()
	for i, mine := range c.fields() {
		*mine += *theirs[i]
	}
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

// SendMessage sends a reliable message, now or as soon as the link takes it, and keeps the bytes.
func (p *Player) SendMessage(message []byte) {
	if len(p.Backlog) == maxBacklog {
		p.Conn.Close(transport.ReasonTimeout, "the client does not read its messages")
		return
	}
	p.Counts.BytesDown += int64(len(message))
	p.Backlog = append(p.Backlog, message)
	p.Flush()
}

// Flush sends what it can of the backlog.
func (p *Player) Flush() {
	for len(p.Backlog) > 0 && !errors.Is(p.Conn.SendMessage(p.Backlog[0]), transport.ErrBacklog) {
		p.Backlog = slices.Delete(p.Backlog, 0, 1)
	}
}

// OfferLevel stops a player's snapshots until it has the server's level.
func (s *Server) OfferLevel(p *Player) {
	p.Ready, p.MapOffset, p.HeardTick = false, -1, s.tick
	p.SendMessage(control.Encode(control.KindLevel, control.Level{
		Epoch: s.Epoch, Tick: s.tick, Name: s.Level.Name, SHA256: s.Level.SHA256, Bytes: s.Level.Bytes, PackedBytes: len(s.Level.Packed()),
	}))
}

// SetLevel removes every entity but the players' and the match's, and starts a level.
func (s *Server) SetLevel(level *Level) {
	for _, slot := range s.Slots {
		if slot.ID != 0 && slot.ID != MatchID && !s.Facts(slot.ID).IsPlayer {
			s.Unbind(slot.ID)
		}
	}
	s.Impacts = s.Impacts[:0]
	if level != s.Level {
		s.Level = level
		level.Packed() // now, rather than in the tick in which someone joins
		s.Epoch++
		for _, p := range s.Players {
			if p.Conn != nil {
				s.OfferLevel(p)
			}
		}
	}
	if level.Map != nil {
		for i, mover := range level.Map.Movers {
			e := s.Spawn(mover.Rest, false)
			s.Mover.Ensure(e).Model = uint16(i + 1)
			*s.Trajectory.Ensure(e) = components.Trajectory{Base: mover.Rest}
		}
	}
	if s.OnLevel != nil {
		s.OnLevel()
	}
}
