package prediction

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
)

// NoteReceipt tells the predictor that a newer state of the player's own has come.
func (p *Predictor) NoteReceipt() { p.news = true }

// Update brings one entity to its newest state, unless prediction is ahead of that. A replay then does it.
func (p *Predictor) Update(u *snapshot.Update) {
	w := p.world
	if u.Version == nil {
		p.replica.SetDeparted(u.Slot, true)
		return
	}
	id := components.ID(u.Version.ID)
	_, known := w.Entity(id)
	if !known {
		p.confirmSpawn(id, &u.Version.Record)
	}
	touched := p.set.Touching(id)
	ahead := touched != nil && touched.Ahead != 0
	if ahead && !w.Alive(touched.Entity) { // prediction has despawned it
		return
	}

	e := p.replica.Materialise(id)
	p.replica.SetDeparted(u.Slot, false)
	switch own := u.Class == schema.Owner; {
	case known && !own && p.set.Simulates(w, e):
		// If it is of the receipt's tick, it did not fit beside the player's own state.
		p.news = p.news || u.Tick == p.replica.Receipt().Tick
	case ahead || known && own:
	default:
		p.replica.Restore(e, &u.Sample)
	}
}

// confirmSpawn gives a predicted entity its id, if a record is the server's copy of it.
func (p *Predictor) confirmSpawn(id components.ID, record *schema.Record) {
	var key components.Spawned
	if !p.world.Spawned.Decode(record, &key) {
		return
	}
	m := p.set.Unconfirmed(key)
	if m == nil {
		return
	}
	m.ID = id
	if !p.world.Alive(m.Entity) {
		return
	}
	if m.ChangedCommand == m.FirstCommand { // no later command needs a replay
		m.Ahead = 0
	}
	p.replica.Install(m.Entity, id)
}

// PlaceCarried follows the entities that a path or a parent moves while their own state stays the same.
func (p *Predictor) PlaceCarried() {
	w := p.world
	for query := w.Arche.Query(p.others); query.Next(); {
		id := w.Identity.In(&query).ID
		carried := w.Published.In(&query).Parent != 0 || query.Has(w.Trajectory.ID)
		if !carried || w.Slots[world.SlotOf(id)].Departed {
			continue
		}
		touched := p.set.Touching(id)
		ahead := touched != nil && touched.Ahead != 0
		if !ahead && !p.set.Simulates(w, query.Entity()) {
			p.replica.Place(query.Entity(), p.times.KnownTick())
		}
	}
}
