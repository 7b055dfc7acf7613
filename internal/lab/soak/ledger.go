package soak

import (
	"maps"
	"slices"
	"sort"
	"time"

	"github.com/hindsight/hindsight/internal/wire/schema"
)

// ledgerSpan outlasts the longest that a datagram can wait for a stalled client.
const ledgerSpan = longTrouble + 5*time.Second

// ledger is the soak's own copy of every recent state that the server stored, by entity.
type ledger map[uint32]*account

type account struct {
	states   []state
	lastTick int64 // at which the entity was alive
}

type state struct {
	sinceTick int64
	schema.Record
}

func (l ledger) note(id uint32, tick int64, record *schema.Record) {
	a := l[id]
	if a == nil {
		a = &account{}
		l[id] = a
	}
	a.lastTick = tick
	if last := len(a.states) - 1; last < 0 || !a.states[last].Equal(record) {
		a.states = append(a.states, state{tick, schema.Record{}})
		a.states[last+1].CopyFrom(record)
	}
}

// at returns an entity's state at a tick, or nil if it was not alive.
func (l ledger) at(id uint32, tick int64) *schema.Record {
	if a := l[id]; a != nil && tick <= a.lastTick && tick >= a.states[0].sinceTick {
		return &a.states[a.indexAt(tick)].Record
	}
	return nil
}

func (a *account) indexAt(tick int64) int {
	return sort.Search(len(a.states), func(i int) bool { return a.states[i].sinceTick > tick }) - 1
}

func (l ledger) forget(beforeTick int64) {
	maps.DeleteFunc(l, func(_ uint32, a *account) bool {
		a.states = slices.Delete(a.states, 0, max(a.indexAt(beforeTick), 0))
		return a.lastTick < beforeTick
	})
}
