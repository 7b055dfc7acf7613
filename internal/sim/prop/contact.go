package prop

import (
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// Contact is game.Contact.
type Contact struct {
	Prop, Other    world.Entity
	Point, Normal  physics.Vec3
	Speed, Impulse float64
}

// Listen has each step end by calling a function for every contact that closed at some speed or faster.
func (p *Props) Listen(leastSpeed float64, heard func(Contact)) {
	p.solver.HardSpeed = leastSpeed
	p.heard = heard
}

func (p *Props) hear(contact Contact) {
	if p.heard != nil && contact.Speed >= p.solver.HardSpeed {
		p.contacts = append(p.contacts, contact)
	}
}

func (p *Props) hearSolver() {
	for _, c := range p.solver.Contacts() {
		p.hear(Contact{p.entityOf(c.Body), p.entityOf(c.Other), c.Point, c.Normal, c.Speed, c.Impulse})
	}
}

// entityOf returns the entity that is one of the solver's solids, or zero for the level.
func (p *Props) entityOf(solid int) world.Entity {
	switch {
	case solid == physics.Level:
		return world.Entity{}
	case solid < len(p.rigid):
		return p.rigid[solid]
	default:
		return p.blocking[solid-len(p.rigid)]
	}
}

// tellContacts leaves out those of an entity that an earlier one has cost its life.
func (p *Props) tellContacts() {
	for _, c := range p.contacts {
		if p.world.Alive(c.Prop) && (c.Other.IsZero() || p.world.Alive(c.Other)) {
			p.heard(c)
		}
	}
	p.contacts = p.contacts[:0]
}
