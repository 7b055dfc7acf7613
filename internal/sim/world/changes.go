package world

import (
	"bytes"
	"slices"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"
)

// Changes lists the entities whose place or shape may differ from what the spatial index last saw. A game writes
// through pointers, at any time until its system ends, so what it was lent is watched until then.
type Changes struct {
	watched []arche.ID
	listed  []Entity
	loans   []loan
	was     []byte
	marks   []mark // by Arche's index
	// A game that holds the Arche world can write to any entity unseen.
	everExposed, exposed, unsure bool
}

// maxWatchedTypes bounds the components that decide where an entity is and how far it reaches.
const maxWatchedTypes = 8

func (c *Changes) watchType(id arche.ID) {
	if len(c.watched) == maxWatchedTypes {
		panic("too many of the engine's components are tagged places: raise maxWatchedTypes")
	}
	c.watched = append(c.watched, id)
}

type mark struct {
	listed Entity
	loans  [maxWatchedTypes]int32 // where the newest of each type was put
}

// loan is memory that a game can write to, with what it held at the last look.
type loan struct {
	entity Entity
	memory []byte
	wasAt  int // in Changes.was
}

func (c *Changes) markOf(e Entity) *mark {
	if missing := int(e.ID()) + 1 - len(c.marks); missing > 0 {
		c.marks = append(c.marks, make([]mark, missing)...)
	}
	return &c.marks[e.ID()]
}

// Note lists an entity that has been changed.
func (c *Changes) Note(e Entity) {
	if m := c.markOf(e); m.listed != e {
		m.listed, c.listed = e, append(c.listed, e)
	}
}

// Lend returns an entity's component, or nil, for the game. One that places the entity is watched.
func Lend[T any](c *Changes, column Column[T], e Entity) *T {
	value := column.Get(e)
	if kind := slices.Index(c.watched, column.ID); kind >= 0 && value != nil {
		c.watch(e, kind, unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value)))
	}
	return value
}

func (c *Changes) watch(e Entity, kind int, memory []byte) {
	at := &c.markOf(e).loans[kind]
	if int(*at) < len(c.loans) {
		if last := &c.loans[*at]; last.entity == e && &last.memory[0] == &memory[0] {
			return
		}
	}
	*at = int32(len(c.loans))
	c.loans = append(c.loans, loan{e, memory, len(c.was)})
	c.was = append(c.was, memory...)
}

func (c *Changes) checkLoans() {
	for i := range c.loans {
		if l := &c.loans[i]; !bytes.Equal(l.memory, c.was[l.wasAt:][:len(l.memory)]) {
			copy(c.was[l.wasAt:], l.memory)
			c.Note(l.entity)
		}
	}
}

// Expose notes that the game has been handed the Arche world.
func (c *Changes) Expose() {
	c.everExposed = true
	c.exposed = true
	c.unsure = true
}

// EndSystem takes back what was lent. A game may have kept the Arche world, so every entity is then suspect, but
// not after a command's system: a tick has thousands of those.
func (c *Changes) EndSystem(ofCommand bool) {
	c.checkLoans()
	c.loans = c.loans[:0]
	c.was = c.was[:0]
	c.exposed = false
	c.unsure = c.unsure || c.everExposed && !ofCommand
}

// Pending reports whether Drain may have anything to tell.
func (c *Changes) Pending() bool { return len(c.listed) > 0 || len(c.loans) > 0 || c.unsure }

// Drain visits the changed entities, which may be dead, and reports whether any other may have changed too.
func (c *Changes) Drain(visit func(Entity)) (unsure bool) {
	c.checkLoans()
	for _, e := range c.listed {
		c.marks[e.ID()].listed = Entity{}
		visit(e)
	}
	c.listed = c.listed[:0]
	unsure, c.unsure = c.unsure, c.exposed
	return unsure
}
