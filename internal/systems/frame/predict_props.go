package frame

import (
	"slices"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
)

// stepped holds the components of someone else's prop that prediction keeps. Exact stands in for its Transform.
const stepped = schema.Every &^ (1<<world.PublishedIndex | 1<<world.TransformIndex)

// foresight is the predictor's part for props. They move once a tick, after that tick's command.
type foresight struct {
	// baseTick is the one that the props were last rolled back to. Late commands, up to that number, do not move them.
	baseTick int64
	props    []world.Entity
	// shown is where the last frame had each prop, and each entity that changes hands, before a replay.
	shown []shownPose
}

type shownPose struct {
	id components.ID
	components.Drawn
}

func (p *predictor) eases(id components.ID) bool {
	return slices.ContainsFunc(p.shown, func(s shownPose) bool { return s.id == id })
}

func (p *predictor) noteDrawn() {
	p.shown = p.shown[:0]
	note := func(id components.ID) {
		if drawn := p.Frame.Draw(id); drawn.Visible && !p.eases(id) {
			p.shown = append(p.shown, shownPose{id, drawn})
		}
	}
	for _, m := range p.Pilot.Foreseen {
		note(m.ID)
	}
	for _, m := range p.Pilot.Driven {
		if !slices.Contains(p.Own, m.ID) || p.Pilot.Steps(p.World, m.Entity) {
			note(m.ID)
		}
	}
	for _, id := range p.Own {
		if id != p.Pilot.ID && p.Pilot.Driving(id) == nil {
			note(id)
		}
	}
}

// easeDrawn draws the last frame's stamp again, and fades out what the replay has changed in it.
func (p *predictor) easeDrawn() {
	for _, was := range p.shown {
		e, alive := p.Entity(was.id)
		if !alive || !p.Correction.Has(e) {
			continue
		}
		if now := p.Frame.Draw(was.id); now.Visible && now.Teleports == was.Teleports && p.Space.ParentOf(e).IsZero() {
			p.Ease(e, &was.Pose, &now.Pose)
		} else {
			*p.Correction.Get(e) = client.Correction{}
		}
	}
	p.shown = p.shown[:0]
}

// followForesight follows the server's word on what the player predicts, and reports whether that calls for a replay.
func (p *predictor) followForesight() (replay bool) {
	var list world.Foresight
	if own, shown := p.newest(p.Pilot.ID); shown && !p.Off.Has(netsync.Prediction) {
		p.Decode(&own.Version.Record, world.ForesightIndex, unsafe.Pointer(&list))
	}
	wanted := func(entry *world.Foreseen) bool {
		return entry != nil && (!entry.Leaving || entry.Share(p.World, p.Frame.View) > 0)
	}
	p.Commands.Forget(&p.Pilot, func(m *predict.Member) bool {
		if wanted(list.Find(m.ID)) && p.Alive(m.Entity) {
			return false
		}
		if sample, shown := p.newest(m.ID); shown && p.Alive(m.Entity) && sample.Class != schema.Owner {
			p.Restore(m.Entity, &sample)
		}
		return true
	})
	for _, entry := range list.Entries {
		if e, current := p.Current(entry.ID); current && wanted(&entry) && p.Pilot.Foreseeing(entry.ID) == nil {
			if m := p.Commands.Foresee(&p.Pilot, entry.ID, e, p.Commands.TrailCommands); p.Prop.Has(e) {
				m.Kept = make([]predict.KeptState, world.MaxPredicted+1)
				replay = !p.joinAsleep(m) || replay
			}
		}
	}
	return replay
}

// joinAsleep starts to predict a prop without a replay, if it is asleep and no command since has tried to push it.
func (p *predictor) joinAsleep(m *predict.Member) bool {
	untouched := p.Props.MissedTick <= p.Acked && p.Props.Rule == nil && p.Predicted-p.ReceiptTick <= world.MaxPredicted
	if !untouched || p.Pilot.Driving(m.ID) != nil || !p.restoreProp(m) || !p.Prop.Get(m.Entity).Asleep {
		return false
	}
	for tick := p.ReceiptTick; tick <= p.Predicted; tick++ {
		p.keepProp(m, tick)
		m.Mark(p.Space, tick)
	}
	return true
}

// eachProp visits the props that the player predicts but does not control.
func (p *predictor) eachProp(visit func(*predict.Member)) {
	for _, m := range p.Pilot.Foreseen {
		if _, current := p.Current(m.ID); current && m.Kept != nil && p.Prop.Has(m.Entity) && p.Transform.Has(m.Entity) && p.Pilot.Driving(m.ID) == nil {
			visit(m)
		}
	}
}

// stateOf returns the server's state of a prop in the tick of the player's own. It is stale if that of this tick has not
// come: one that moves cannot have stayed the same.
func (p *predictor) stateOf(id components.ID) (sample snapshot.Sample, shown, stale bool) {
	sample = p.Receiver.Around(uint32(id), p.ReceiptTick, p.Receiver.Held()).Older
	if !sample.Shows(uint32(id)) || sample.Class == schema.Owner {
		return sample, false, false
	}
	var exact world.Exact
	p.Decode(&sample.Version.Record, world.ExactIndex, unsafe.Pointer(&exact))
	return sample, true, sample.Tick < p.ReceiptTick && exact.Velocity.Len() >= components.OriginStep*float64(p.TickRate)
}

// propsAgree compares each prop with the state that was kept for its tick, bit for bit.
func (p *predictor) propsAgree() bool {
	agreed := true
	s := &p.Def.Schema
	p.eachProp(func(m *predict.Member) {
		sample, shown, stale := p.stateOf(m.ID)
		kept := keptAt(m, p.ReceiptTick)
		if !agreed || !shown || stale {
			return
		}
		agreed = kept.Command == p.ReceiptTick
		if !agreed {
			return
		}
		sent := &sample.Version.Record
		component, field, differs := s.Mispredicted(&kept.Record, sent, stepped)
		if !differs && !schema.Equal(s.Part(&kept.Record, world.ExactIndex), s.Part(sent, world.ExactIndex)) {
			component = s.Types[world.PropIndex].Name
			field = "Transform"
			differs = true
		}
		agreed = !differs
		if differs {
			p.Stats.Mispredictions++
			p.Stats.MispredictionsByField[component+"."+field]++
		} else {
			p.Apply(m.Entity, sent, true)
		}
	})
	return agreed
}

// rollBackProps returns the props to the tick of the player's own state.
func (p *predictor) rollBackProps() {
	p.baseTick = p.ReceiptTick
	p.eachProp(func(m *predict.Member) { p.restoreProp(m) })
	p.keepProps(p.baseTick)
}

// restoreProp is false if the server has sent no such prop.
func (p *predictor) restoreProp(m *predict.Member) bool {
	sample, shown, stale := p.stateOf(m.ID)
	if !shown {
		return false
	}
	p.Restore(m.Entity, &sample)
	if kept := keptAt(m, p.ReceiptTick); stale && kept.Command == p.ReceiptTick {
		p.Apply(m.Entity, &kept.Record, false)
	}
	exact := p.Exact.Get(m.Entity)
	transform := p.Transform.Get(m.Entity)
	if exact == nil || transform == nil {
		return false
	}
	transform.Origin = exact.Origin
	transform.Velocity = exact.Velocity
	transform.Angles = exact.Angles
	return p.Prop.Has(m.Entity)
}

// stepProps follows each predicted command.
func (p *predictor) stepProps() {
	p.props = p.props[:0]
	p.eachProp(func(m *predict.Member) { p.props = append(p.props, m.Entity) })
	for _, m := range p.Pilot.Driven {
		if p.Pilot.Steps(p.World, m.Entity) && p.Transform.Has(m.Entity) {
			p.props = append(p.props, m.Entity)
		}
	}
	if len(p.props) == 0 || p.Predicted <= p.baseTick {
		return
	}
	p.Props.Step(p.props, p.Predicted)
	for _, m := range p.Pilot.Driven {
		if p.Alive(m.Entity) {
			p.Space.Follow(m.Entity)
			p.Commands.Side.Quantise(m)
		}
	}
	p.keepProps(p.Predicted)
}

func (p *predictor) keepProps(tick int64) {
	p.eachProp(func(m *predict.Member) { p.keepProp(m, tick) })
	p.Commands.MarkStep(&p.Pilot, tick, tick == p.Predicted)
}

func (p *predictor) keepProp(m *predict.Member, tick int64) {
	if exact := p.Exact.Get(m.Entity); exact != nil {
		*exact = world.ExactOf(p.Transform.Get(m.Entity))
	}
	m.Update(p.World, m.Entity, stepped, stepped, stepped)
	keep(m, tick, &m.Record)
}
