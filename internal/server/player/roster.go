package player

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server/entities"
	"github.com/hindsight/hindsight/internal/server/link"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

// Limits are a host's choices about who may be in a match. They may change between ticks.
type Limits struct {
	// MaxPlayers does not count bots.
	MaxPlayers   int
	RejoinWindow time.Duration
}

// Roster is who is in the match, and who may yet come back.
type Roster struct {
	Limits Limits
	// Added hears of a player before anything else is done for it, and Joined once it is in the match.
	Added, Joined world.Signal[*Player]
	// Leaving hears of a player who is about to go, and WentAway of one who has gone and may rejoin.
	Leaving, WentAway world.Signal[*Player]
	// ControlChanged hears of a player who has gained or lost an entity.
	ControlChanged world.Signal[*Player]

	world    *world.World
	entities *entities.Table
	members  *predict.Members
	seed     uint64

	present   []*Player // in order of joining
	away      []*Player // likewise, of leaving
	bySlot    []*Player // both kinds
	freeSeats []int
	joins     uint64

	// departed adds up the counts of the players who have left.
	departed    Counts
	disconnects map[transport.Reason]int64
}

// NewRoster returns an empty roster. Its players' random numbers follow from a seed.
func NewRoster(w *world.World, table *entities.Table, members *predict.Members, seed uint64, limits Limits) *Roster {
	r := &Roster{Limits: limits, world: w, entities: table, members: members, seed: seed, disconnects: map[transport.Reason]int64{}}
	w.Unbound.Listen(r.forget)
	return r
}

// All returns the players and bots who are present, in order of joining.
func (r *Roster) All() []*Player { return r.present }

// Away returns the players who may still rejoin.
func (r *Roster) Away() []*Player { return r.away }

// Clients returns how many of those present are no bots.
func (r *Roster) Clients() (count int) {
	for _, p := range r.present {
		if p.Link != nil {
			count++
		}
	}
	return count
}

// StandsFor returns the player, present or away, that a living entity stands for, or nil.
func (r *Roster) StandsFor(id components.ID) *Player {
	if slot := world.SlotOf(id); slot < len(r.bySlot) {
		return r.bySlot[slot]
	}
	return nil
}

// ByID returns a player who is present, or nil.
func (r *Roster) ByID(id components.ID) *Player {
	if p := r.StandsFor(id); p != nil && p.ID == id && !p.gone {
		return p
	}
	return nil
}

// ByRejoinKey returns the player, present or away, whose key a client has given, or nil.
func (r *Roster) ByRejoinKey(key string) *Player {
	for _, p := range slices.Concat(r.present, r.away) {
		if p.rejoinKey != "" && subtle.ConstantTimeCompare([]byte(p.rejoinKey), []byte(key)) == 1 {
			return p
		}
	}
	return nil
}

// AddBot adds a bot that has yet to be given its Think. The caller then raises Joined.
func (r *Roster) AddBot(name string) *Player {
	return r.add(&Player{Name: name, Bot: &Bot{}}, r.entities.New(r.world.Connection.ID))
}

// AddClient adds a client's player, on the entity of one who is away unless that is nil. The caller then raises Joined.
func (r *Roster) AddClient(name string, connection *link.Link, wasAway *Player) *Player {
	p := &Player{Name: name, Link: connection, rejoinKey: rand.Text()}
	if wasAway == nil {
		return r.add(p, r.entities.New(r.world.Connection.ID))
	}
	r.away = slices.DeleteFunc(r.away, func(other *Player) bool { return other == wasAway })
	return r.add(p, wasAway.Entity)
}

func (r *Roster) add(p *Player, e world.Entity) *Player {
	w := r.world
	p.ID = w.ID(e)
	p.Entity = e
	p.Name = shownName(p.Name)
	p.Inbox = command.NewInbox(w.CommandFormat(), w.Tick())
	p.Predicted.Player.Reset(p.ID, e)
	p.Predicted.Seed = r.nextSeed()
	*w.Connection.Get(e) = components.Connection{Name: netsync.NewName(p.Name), Bot: p.Bot != nil}

	p.seat = len(r.present)
	if last := len(r.freeSeats) - 1; last >= 0 {
		p.seat = r.freeSeats[last]
		r.freeSeats = r.freeSeats[:last]
	}
	*world.Row(&r.bySlot, p.ID) = p
	r.present = append(r.present, p)
	r.Added.Raise(p)
	return p
}

func shownName(wanted string) string { return cmp.Or(netsync.NewName(wanted).String(), "player") }

// GrantRenames gives each client the name that it has asked for, at the rate that its link allows.
func (r *Roster) GrantRenames() {
	for _, p := range r.present {
		if p.Link == nil {
			continue
		}
		wanted, due := p.Link.NextName()
		if !due {
			continue
		}
		was := p.Name
		p.Name = shownName(wanted)
		r.world.Connection.Get(p.Entity).Name = netsync.NewName(p.Name)
		r.world.Log.Info("player renamed", "player", p.ID, "name", p.Name, "was", was)
	}
}

// nextSeed is told to a client, so it must give away nothing of the server's own random numbers.
func (r *Roster) nextSeed() uint64 {
	r.joins++
	sum := sha256.Sum256(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, r.seed), r.joins))
	return binary.LittleEndian.Uint64(sum[:])
}

// Remove takes a player out, with what the game leaves under its control. One who may rejoin keeps its entity.
func (r *Roster) Remove(p *Player, mayRejoin bool) {
	w := r.world
	r.Leaving.Raise(p)
	for len(p.Predicted.Controlled) > 0 {
		w.Unbind(p.Predicted.Controlled[0].ID)
	}
	r.departed.Add(p.Total())
	r.present = slices.DeleteFunc(r.present, func(other *Player) bool { return other == p })
	r.freeSeats = append(r.freeSeats, p.seat)
	p.gone = true
	if p.Link != nil {
		p.Link.Sender().Close()
	}

	if !mayRejoin || r.Limits.RejoinWindow <= 0 {
		w.Unbind(p.ID)
		return
	}
	w.Connection.Get(p.Entity).Away = true
	p.awaySinceTick = w.Tick()
	r.away = append(r.away, p)
	r.WentAway.Raise(p)
}

// DropLeavers removes the players who were dismissed or whose connection has ended, and those away too long.
func (r *Roster) DropLeavers() {
	for i := len(r.present) - 1; i >= 0; i-- {
		switch p := r.present[i]; {
		case p.Link != nil:
			r.dropIfDisconnected(p)
		case p.Bot.dismissed:
			r.Remove(p, false)
		}
	}
	for len(r.away) > 0 {
		expired := r.world.Tick()-r.away[0].awaySinceTick > r.world.Ticks(r.Limits.RejoinWindow)
		if !expired && len(r.away) <= r.Limits.MaxPlayers {
			return
		}
		r.world.Unbind(r.away[0].ID)
		r.away = slices.Delete(r.away, 0, 1)
	}
}

func (r *Roster) dropIfDisconnected(p *Player) {
	err := p.Link.Conn().Err()
	if err == nil {
		return
	}
	reason := transport.ReasonProtocol
	mayBeReloading := false
	if closed, ok := errors.AsType[*transport.Closed](err); ok {
		reason = closed.Reason
		mayBeReloading = p.Reloads && closed.Remote && reason == transport.ReasonLeft
	}
	r.CountDisconnect(reason)
	r.world.Log.Info("player left", "player", p.ID, "name", p.Name, "reason", reason.String(), "detail", err.Error())
	r.Remove(p, reason == transport.ReasonTimeout || mayBeReloading)
}

// CountDisconnect counts a connection that has ended.
func (r *Roster) CountDisconnect(reason transport.Reason) { r.disconnects[reason]++ }

// Disconnects returns how many connections have ended for each reason.
func (r *Roster) Disconnects() map[transport.Reason]int64 { return r.disconnects }

// Total adds up the counts of all who have ever joined.
func (r *Roster) Total() Counts {
	total := r.departed
	for _, p := range r.present {
		total.Add(p.Total())
	}
	return total
}

// forget follows the removal of any entity.
func (r *Roster) forget(id components.ID) {
	for _, p := range r.present {
		if p.Predicted.Controlling(id) != nil {
			r.letGo(p, id)
		}
	}
	if r.StandsFor(id) != nil {
		r.bySlot[world.SlotOf(id)] = nil
	}
}
