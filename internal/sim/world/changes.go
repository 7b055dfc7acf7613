package world

import (
	"bytes"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"
)

// Changes lists the entities whose place or shape may differ from what the spatial index last saw. A game writes
// through pointers, at any time until its system ends, so what it was lent is watched until then.
type Changes struct {
	// kinds holds, by Arche's id, one more than a watched type's number, or zero.
	kinds        [arche.MaskTotalBits]uint8
	watchedTypes uint8
	listed       []Entity
	loans        []loan
	was          []byte
	marks        []mark // by Arche's index
	// A game that holds the Arche world can write to any entity unseen.
	everExposed, exposed, unsure bool
}

// maxWatchedTypes bounds the components that decide where an entity is and how far it reaches.
const maxWatchedTypes = 8

func (c *Changes) watchType(id arche.ID) {
	if c.watchedTypes == maxWatchedTypes {
		panic("too many of the engine's components are tagged places: raise maxWatchedTypes")
	}
	c.watchedTypes++
	c.kinds[numberOf(id)] = c.watchedTypes
}

// numberOf returns the number inside one of Arche's ids.
func numberOf(id arche.ID) uint8 { return *(*uint8)(unsafe.Pointer(&id)) }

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

// Lend returns a component of an entity for the game, or nil if it lacks that or is dead. One that places the entity is
// watched.
func (w *World) Lend(e Entity, id arche.ID, bytes uintptr) unsafe.Pointer {
	if !w.Alive(e) {
		return nil
	}
	value := w.Arche.GetUnchecked(e, id)
	if kind := w.Changes.kinds[numberOf(id)]; kind != 0 && value != nil {
		w.Changes.watch(e, int(kind-1), unsafe.Slice((*byte)(value), bytes))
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
