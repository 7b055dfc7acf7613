package frame

import (
	"slices"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
)

// followControl follows the server's word on what the player controls, and reports whether that changed.
func (p *predictor) followControl() (changed bool) {
	pilot := &p.Pilot
	if e, alive := p.Entity(pilot.ID); alive && e != pilot.Entity {
		pilot.Member = *p.drive(pilot.ID, e)
		changed = true
	}
	pilot.Driven = slices.DeleteFunc(pilot.Driven, func(m *predict.Member) bool {
		lost := !slices.Contains(p.Own, m.ID) || !p.Alive(m.Entity)
		changed = changed || lost
		return lost
	})
	for _, id := range p.Own {
		if _, shown := p.newest(id); shown && id != pilot.ID && pilot.Driving(id) == nil && len(pilot.Driven) < world.MaxControlled {
			pilot.Driven = append(pilot.Driven, p.drive(id, p.Materialise(id)))
			changed = true
		}
	}
	return changed
}

func (p *predictor) drive(id components.ID, e world.Entity) *predict.Member {
	m := p.Commands.Drive(id, e)
	m.Kept = make([]predict.KeptState, world.MaxPredicted+1)
	return m
}

func (p *predictor) newest(id components.ID) (snapshot.Sample, bool) {
	sample := p.Receiver.Newest(world.SlotOf(id))
	return sample, sample.Shows(uint32(id))
}

// eachOwn visits the player's own entity and those that it controls, each with its newest sample.
func (p *predictor) eachOwn(visit func(*predict.Member, *snapshot.Sample)) {
	one := func(m *predict.Member) {
		if sample, shown := p.newest(m.ID); shown && p.Alive(m.Entity) {
			visit(m, &sample)
		}
	}
	one(&p.Pilot.Member)
	for _, m := range p.Pilot.Driven {
		one(m)
	}
}

func keptAt(m *predict.Member, command int64) *predict.KeptState {
	return &m.Kept[command%int64(len(m.Kept))]
}

func keep(m *predict.Member, command int64, record *schema.Record) {
	kept := keptAt(m, command)
	kept.Command = command
	kept.CopyFrom(record)
}

// agrees compares the server's state with the one kept for its command, bit for bit. If they agree, it copies in
// the fields that are outside prediction.
func (p *predictor) agrees() bool {
	agreed := p.Acked <= p.Predicted && !p.Off.Has(netsync.Prediction)
	p.eachOwn(func(m *predict.Member, sample *snapshot.Sample) {
		kept := keptAt(m, p.Acked)
		agreed = agreed && kept.Command == p.Acked
		if !agreed {
			return
		}
		if point := m.Find(p.Acked); point != nil && point.Mount.Parent != 0 && p.Space.MountOf(m.Entity).Parent == point.Mount.Parent {
			p.takePlace(&kept.Record, &sample.Version.Record)
		}
		if component, field, found := p.Def.Schema.Mispredicted(&kept.Record, &sample.Version.Record, schema.Every&^(1<<world.ForesightIndex)); found {
			p.Stats.Mispredictions++
			p.Stats.MispredictionsByField[component+"."+field]++
			agreed = false
		}
	})
	if !agreed || p.Off.Has(netsync.ReplayReuse) {
		return false
	}
	p.eachOwn(func(m *predict.Member, sample *snapshot.Sample) { p.Apply(m.Entity, &sample.Version.Record, true) })
	return true
}

// takePlace gives a passenger's kept state the server's origin and velocity, which are not the player's to predict.
func (p *predictor) takePlace(kept, sent *schema.Record) {
	var mine, theirs components.Transform
	if p.Decode(kept, world.TransformIndex, unsafe.Pointer(&mine)) && p.Decode(sent, world.TransformIndex, unsafe.Pointer(&theirs)) {
		mine.Origin = theirs.Origin
		mine.Velocity = theirs.Velocity
		s := &p.Def.Schema
		p.CheckRange(s.Types[world.TransformIndex].Capture(unsafe.Pointer(&mine), s.Part(kept, world.TransformIndex)))
	}
}

// returnTouched hands back the entities whose every change the server has answered.
func (p *predictor) returnTouched() {
	for _, m := range p.Pilot.Touched {
		if m.ID != 0 && m.ChangedCommand <= p.Acked {
			p.undo(m)
		}
	}
}

// touchedHaveNews reports whether the server has run one of several commands that change a borrowed entity, or has
// changed it otherwise. Its player is not sent enough of it to compare, so either calls for a replay.
func (p *predictor) touchedHaveNews() bool {
	return slices.ContainsFunc(p.Pilot.Touched, func(m *predict.Member) bool {
		if m.ID == 0 || m.Ahead == 0 {
			return false
		}
		sample, _ := p.newest(m.ID)
		return m.Ahead <= p.Acked || sample.Seq > m.SampleSeq
	})
}

// rollBack returns the whole predicted set to the server's state after the acknowledged command.
func (p *predictor) rollBack() {
	for _, m := range p.Pilot.Touched {
		p.undo(m)
	}
	p.eachOwn(func(m *predict.Member, sample *snapshot.Sample) {
		p.Restore(m.Entity, sample)
		keep(m, p.Acked, &sample.Version.Record)
	})
	slices.SortStableFunc(p.Pilot.Driven, func(a, b *predict.Member) int { return p.order(a) - p.order(b) })
	for _, members := range [][]*predict.Member{p.Pilot.Driven, p.Pilot.Touched} {
		for _, m := range members {
			if !m.Orphan && !p.Pilot.Steps(p.World, m.Entity) {
				m.Mark(p.Space, p.Acked)
			}
		}
	}
	p.Events.Undo(p.Acked)
	p.Predicted = p.Acked
}

func (p *predictor) order(m *predict.Member) int {
	if controlled := p.Controlled.Get(m.Entity); controlled != nil {
		return int(controlled.Order)
	}
	return 0
}

func (p *predictor) undo(m *predict.Member) {
	m.Undo(p.Acked)
	if m.ID == 0 { // the commands before the one that makes it again must not find it
		m.Orphan = true
		if p.Alive(m.Entity) {
			p.Reshape(m.Entity, 0)
		}
		return
	}
	if sample, shown := p.newest(m.ID); shown && m.Ahead != 0 {
		m.Entity = p.Materialise(m.ID)
		p.Restore(m.Entity, &sample)
	}
	m.Ahead = 0
}

// releaseTouched lets go of what prediction is done with. It withdraws the entities that a replay did not make again,
// and those whose command has run without the server's copy arriving beside its result.
func (p *predictor) releaseTouched() {
	p.Commands.Release(&p.Pilot, func(m *predict.Member) bool {
		if m.ID != 0 {
			return m.Ahead == 0 && (!p.Alive(m.Entity) || p.Commands.Spent(&p.Pilot, m, p.Predicted))
		}
		wrong := m.Orphan || m.FirstCommand <= p.Acked
		if wrong {
			p.World.Despawn(m.Entity)
		}
		return wrong
	})
}
