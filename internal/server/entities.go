package server

import (
	"fmt"
	"slices"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
)

// tenancy hands out ids, and keeps what cannot be in a component.
type tenancy struct {
	tenants  []tenant   // by slot
	free     []freeSlot // oldest first
	newTypes []arche.ID
	changed  []uint32
}

type tenant struct {
	generation uint16
	quantiser  world.Quantiser
}

type freeSlot struct {
	slot int
	tick int64
}

// NewEntity makes a replicated entity. A slot rests before it is reused, so that clients finish drawing its last
// tenant; nothing else depends on that, as the generation tells tenants apart.
func (s *Server) NewEntity(with ...arche.ID) world.Entity {
	t := &s.tenancy
	slot := len(t.tenants)
	switch {
	case len(t.free) > 0 && (s.tick-t.free[0].tick > s.Store.KeepTicks || slot == snapshot.MaxSlots):
		slot = t.free[0].slot
		t.free = slices.Delete(t.free, 0, 1)
	case slot == snapshot.MaxSlots:
		panic(fmt.Sprintf("a server holds at most %d entities: despawn those that are done", snapshot.MaxSlots-1))
	default:
		t.tenants = append(t.tenants, tenant{})
	}
	t.tenants[slot].quantiser.Reset()
	t.newTypes = append(append(t.newTypes[:0], s.Identity.ID), with...)
	e := s.Arche.NewEntity(t.newTypes...)
	id := components.ID(t.tenants[slot].generation)<<snapshot.SlotBits | components.ID(slot)
	subject := world.Row(&s.Subjects, id)
	*subject = Subject{SpawnTick: s.tick, Volumes: subject.Volumes}
	s.Bind(e, id)
	return e
}

func (s *Server) release(id components.ID) {
	for _, p := range s.Players {
		if p.Driving(id) != nil {
			p.letGo(id)
		}
	}
	s.tenancy.tenants[world.SlotOf(id)].generation++
	s.tenancy.free = append(s.tenancy.free, freeSlot{world.SlotOf(id), s.tick})
	s.Subject(id).Player = nil
	s.Store.Remove(uint32(id))
	s.Places.Remove(uint32(id))
}

// Snap leaves some of an entity's components quantised.
func (s *Server) Snap(e world.Entity, id components.ID, mask uint64) {
	s.quantiserOf(id).Update(s.World, e, s.sentOf(e), mask, mask)
}

// sentOf returns the components that anyone is sent of an entity.
func (s *Server) sentOf(e world.Entity) uint64 {
	sent := schema.Every
	if s.Off.Has(netsync.Trajectories) && s.Missile.Has(e) {
		sent &^= 1 << world.TrajectoryIndex
	}
	if !s.Controlled.Has(e) && !s.Connection.Has(e) {
		sent &^= 1 << world.TransformIndex
	}
	return sent
}

func (s *Server) quantiserOf(id components.ID) *world.Quantiser {
	return &s.tenancy.tenants[world.SlotOf(id)].quantiser
}

// Keep copies some entities into the store.
func (s *Server) Keep(ids []components.ID) {
	for _, id := range ids {
		prefetch.Value(s.quantiserOf(id))
	}
	for _, id := range ids {
		s.quantiserOf(id).Prefetch()
	}
	changed := s.tenancy.changed[:0]
	for _, id := range ids {
		if s.quantise(s.Slots[world.SlotOf(id)].Entity, s.quantiserOf(id)) {
			changed = append(changed, uint32(id))
		}
	}
	s.Store.Prefetch(changed)
	for _, id := range changed {
		q := s.quantiserOf(components.ID(id))
		s.Store.Put(id, &q.Record, q.Changed)
		q.Changed = 0
	}
	s.tenancy.changed = changed
}

// quantise reports whether an entity has changed since it was last kept. What a controller is sent is left quantised in
// the world, so that the next command starts from the same state on both sides.
func (s *Server) quantise(e world.Entity, q *world.Quantiser) bool {
	sent := s.sentOf(e)
	writeBack := uint64(1<<world.PublishedIndex | 1<<world.HitboxIndex | 1<<world.TrajectoryIndex | 1<<world.AttachedIndex | 1<<world.RouteIndex)
	if owned := sent>>world.TransformIndex&1 != 0; owned {
		writeBack = sent
	}
	// A command leaves its entity quantised, so what differs now was not of its doing.
	if changed := q.Update(s.World, e, sent, sent, writeBack); changed&s.Def.Schema.Predicted() != 0 && s.Def.Cameras && s.Controlled.Has(e) {
		if p := s.PlayerByID(s.Controlled.Get(e).Player); p != nil && p.Conn != nil && p.First() == e {
			s.Upset(p, 0, 0)
		}
	}
	return q.Changed != 0
}
