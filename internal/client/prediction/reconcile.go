package prediction

import (
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/proppredict"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
)

// TakeNews reports whether the server has said anything of the predicted set since the last call.
func (p *Predictor) TakeNews() bool {
	news := p.news
	p.news = false
	return news
}

func (p *Predictor) progress() proppredict.Progress {
	receipt := p.replica.Receipt()
	return proppredict.Progress{ServerTick: receipt.Tick, Acked: receipt.Acked, Predicted: p.predicted}
}

// Reconcile takes in the server's news, and reports whether it calls for a replay. view is the time last drawn.
func (p *Predictor) Reconcile(view netsync.Time) (replay bool) {
	for _, m := range p.set.Touched {
		if answered := m.ID != 0 && m.ChangedCommand <= p.acked(); answered {
			p.undo(m)
		}
	}
	controlChanged := p.followControl()
	propsChanged := p.props.FollowList(p.progress(), view)

	replay = controlChanged || propsChanged || !p.ownStatesAgree() ||
		!p.props.Agrees(p.replica.Receipt().Tick, &p.counts.Mispredictions) || p.touchedHaveNews()
	if !replay {
		p.counts.MovesReused += p.predicted - p.acked()
	}
	return replay
}

// followControl follows the server's word on what the player controls, and reports whether that changed.
func (p *Predictor) followControl() (changed bool) {
	w := p.world
	set := p.set
	own := p.replica.Receipt().Own
	if e, alive := w.Entity(set.PlayerID()); alive && e != set.Player.Entity {
		set.Player = *p.newControlled(set.PlayerID(), e)
		changed = true
	}
	set.Controlled = slices.DeleteFunc(set.Controlled, func(m *predict.Member) bool {
		lost := !slices.Contains(own, m.ID) || !w.Alive(m.Entity)
		changed = changed || lost
		return lost
	})
	for _, id := range own {
		_, shown := p.replica.Newest(id)
		gained := shown && id != set.PlayerID() && set.Controlling(id) == nil
		if gained && len(set.Controlled) < world.MaxControlled {
			set.Controlled = append(set.Controlled, p.newControlled(id, p.replica.Materialise(id)))
			changed = true
		}
	}
	return changed
}

func (p *Predictor) newControlled(id components.ID, e world.Entity) *predict.Member {
	m := p.members.NewControlled(id, e)
	m.StartKeeping()
	return m
}

// own visits the player's own entity and those that it controls, each with its newest sample.
func (p *Predictor) own(yield func(*predict.Member, snapshot.Sample) bool) {
	visit := func(m *predict.Member) bool {
		sample, shown := p.replica.Newest(m.ID)
		return !shown || !p.world.Alive(m.Entity) || yield(m, sample)
	}
	if !visit(&p.set.Player) {
		return
	}
	for _, m := range p.set.Controlled {
		if !visit(m) {
			return
		}
	}
}

// ownStatesAgree compares the server's states with those kept for its command, bit for bit. If they agree, it copies in
// the fields that are outside prediction.
func (p *Predictor) ownStatesAgree() bool {
	w := p.world
	if p.acked() > p.predicted || w.Off.Has(netsync.Prediction) {
		return false
	}
	for m, sample := range p.own {
		if !p.agrees(m, &sample.Version.Record) {
			return false
		}
	}
	if w.Off.Has(netsync.ReplayReuse) {
		return false
	}
	for m, sample := range p.own {
		w.Apply(m.Entity, &sample.Version.Record, true)
	}
	return true
}

func (p *Predictor) agrees(m *predict.Member, sent *schema.Record) bool {
	w := p.world
	kept := m.Kept(p.acked())
	if kept == nil {
		return false
	}
	point := m.Find(p.acked())
	if isPassenger := point != nil && point.Mount.Parent != 0 && p.space.MountOf(m.Entity).Parent == point.Mount.Parent; isPassenger {
		p.takePlace(kept, sent)
	}
	component, field, differs := w.Def.Schema.Mispredicted(kept, sent, schema.Every&^w.PredictedProps.Bit)
	if differs {
		p.counts.Mispredictions.Count(component, field)
	}
	return !differs
}

// takePlace gives a passenger's kept state the server's origin and velocity, which are not the player's to predict.
func (p *Predictor) takePlace(kept, sent *schema.Record) {
	transforms := &p.world.Transform
	var mine, theirs components.Transform
	if transforms.Decode(kept, &mine) && transforms.Decode(sent, &theirs) {
		mine.Origin = theirs.Origin
		mine.Velocity = theirs.Velocity
		transforms.Encode(&mine, kept)
	}
}

// touchedHaveNews reports whether the server has run one of several commands that change a borrowed entity, or has
// changed it otherwise. Its player is not sent enough of it to compare, so either calls for a replay.
func (p *Predictor) touchedHaveNews() bool {
	return slices.ContainsFunc(p.set.Touched, func(m *predict.Member) bool {
		if m.ID == 0 || m.Ahead == 0 {
			return false
		}
		sample, _ := p.replica.Newest(m.ID)
		return m.Ahead <= p.acked() || sample.Seq > m.SampleSeq
	})
}

// RollBack returns the whole predicted set to the server's state after the acknowledged command.
func (p *Predictor) RollBack() {
	acked := p.acked()
	for _, m := range p.set.Touched {
		p.undo(m)
	}
	for m, sample := range p.own {
		p.replica.Restore(m.Entity, &sample)
		m.Keep(acked, &sample.Version.Record)
	}
	slices.SortStableFunc(p.set.Controlled, func(a, b *predict.Member) int { return p.order(a) - p.order(b) })
	for _, members := range [...][]*predict.Member{p.set.Controlled, p.set.Touched} {
		for _, m := range members {
			if !m.Orphan && !p.set.Simulates(p.world, m.Entity) {
				m.Mark(p.space, acked)
			}
		}
	}
	p.events.Undo(acked)
	p.predicted = acked
	p.props.RollBack(p.progress())
}

func (p *Predictor) order(m *predict.Member) int {
	if controlled := p.world.Controlled.Get(m.Entity); controlled != nil {
		return int(controlled.Order)
	}
	return 0
}

// undo takes back what the commands after the acknowledged one have done to a touched entity.
func (p *Predictor) undo(m *predict.Member) {
	m.Undo(p.acked())
	if m.ID == 0 {
		m.Orphan = true
		if p.world.Alive(m.Entity) { // the commands before the one that makes it again must not find it
			p.world.Reshape(m.Entity, 0)
		}
		return
	}
	if sample, shown := p.replica.Newest(m.ID); shown && m.Ahead != 0 {
		m.Entity = p.replica.Materialise(m.ID)
		p.replica.Restore(m.Entity, &sample)
	}
	m.Ahead = 0
}
