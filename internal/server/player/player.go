// Package player keeps who is in a server's match, and what each of them controls.
package player

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/plumbing/workers"
	"github.com/hindsight/hindsight/internal/server/link"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync/transport"
)

// Player is the server's side of one player. What other parts of the server know of a player, each keeps in a [Table].
type Player struct {
	// ID and Entity are those of the entity that stands for the player.
	ID     components.ID
	Entity world.Entity
	Name   string
	Token  string // the game's own, as the client gave it
	// Reloads is control.Hello.Reloads.
	Reloads bool
	// Exactly one of Link and Bot is set.
	Link *link.Link
	Bot  *Bot

	Inbox     *command.Inbox
	Predicted predict.Set
	// Released lists what the player has stopped controlling, until that has been handed back smoothly.
	Released []components.ID
	// Counts holds what the running of its commands has counted. See Total.
	Counts Counts

	seat          int
	rejoinKey     string
	awaySinceTick int64
	gone          bool
}

// Gone reports whether the player has left. One who may rejoin has.
func (p *Player) Gone() bool { return p.gone }

// RejoinKey returns the secret that gets a client this player back.
func (p *Player) RejoinKey() string { return p.rejoinKey }

// LastCommand returns the number of the last command that has run.
func (p *Player) LastCommand() int64 { return p.Inbox.Last.Number }

// NextRequest implements predict.Requests.
func (p *Player) NextRequest() *command.Request {
	if p.Bot != nil {
		return p.Bot.nextRequest()
	}
	return p.Link.NextRequest(p.Inbox)
}

// Dismiss makes the player leave at the start of the next tick, and tells a client why.
func (p *Player) Dismiss(reason transport.Reason, text string) {
	if p.Bot != nil {
		p.Bot.dismissed = true
	} else {
		p.Link.Conn().Close(reason, text)
	}
}

// Table holds a value for each player who is present.
type Table[T any] struct{ rows []T }

// NewTable returns a table in which each player who joins starts with the zero value.
func NewTable[T any](roster *Roster) *Table[T] {
	t := &Table[T]{}
	roster.Added.Listen(func(p *Player) {
		var zero T
		if p.seat == len(t.rows) {
			t.rows = append(t.rows, zero)
		}
		t.rows[p.seat] = zero
	})
	return t
}

// Of returns a player's value. The pointer goes stale when another player joins.
func (t *Table[T]) Of(p *Player) *T { return &t.rows[p.seat] }

// Split is how a job over players is shared among cores.
var Split = workers.Split{PerWorker: 48, PerBatch: 8}

// InTurn is Split for a job that runs the game's own code, which is never shared.
var InTurn = workers.Split{PerBatch: Split.PerBatch}
