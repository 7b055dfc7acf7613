package world

import (
	arche "github.com/mlange-42/arche/ecs"
)

// Changes lists the entities whose place or shape may differ from what the spatial index last saw. A game writes
// through pointers, at any time until its system ends, so an entity that it was lent stays listed until then.
type Changes struct {
	watched arche.Mask
	listed  []Entity
	marks   []mark // by Arche's index
	// system counts the systems that have ended.
	system uint64
	// A game that holds the Arche world can write to any entity unseen.
	everExposed, exposed, unsure bool
}

type mark struct {
	entity Entity
	// lentUntil is the count of systems at which the game's pointers are taken to be gone.
	lentUntil uint64
}

// Note lists an entity that has been changed.
func (c *Changes) Note(e Entity) { c.list(e) }

// Lend lists an entity if the game has been handed one of the components that place it.
func (c *Changes) Lend(e Entity, component arche.ID) {
	if c.watched.Get(component) {
		c.list(e).lentUntil = c.system + 1
	}
}

func (c *Changes) list(e Entity) *mark {
	if missing := int(e.ID()) + 1 - len(c.marks); missing > 0 {
		c.marks = append(c.marks, make([]mark, missing)...)
	}
	m := &c.marks[e.ID()]
	if m.entity != e {
		*m = mark{entity: e}
		c.listed = append(c.listed, e)
	}
	return m
}

// Expose notes that the game has been handed the Arche world.
func (c *Changes) Expose() { c.everExposed, c.exposed, c.unsure = true, true, true }

// EndSystem takes back what was lent. A game may have kept the Arche world, so every entity is then suspect, but
// not after a command's system: a tick has thousands of those.
func (c *Changes) EndSystem(ofCommand bool) {
	c.system++
	c.exposed = false
	c.unsure = c.unsure || c.everExposed && !ofCommand
}

// Pending reports whether Drain has anything to tell.
func (c *Changes) Pending() bool { return len(c.listed) > 0 || c.unsure }

// Drain visits the listed entities, which may be dead, and reports whether any other may have changed too.
func (c *Changes) Drain(visit func(Entity)) (unsure bool) {
	kept := c.listed[:0]
	for _, e := range c.listed {
		m := &c.marks[e.ID()]
		if m.entity != e {
			continue
		}
		if visit(e); m.lentUntil > c.system {
			kept = append(kept, e)
		} else {
			*m = mark{}
		}
	}
	c.listed = kept
	unsure, c.unsure = c.unsure, c.exposed
	return unsure
}
