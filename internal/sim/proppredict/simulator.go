package proppredict

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/prop"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
)

// Replica is a client's copy of what the server has sent.
type Replica interface {
	// Newest returns an entity's newest sample, and whether that shows it.
	Newest(id components.ID) (snapshot.Sample, bool)
	// At returns the newest sample of an entity's slot up to a tick.
	At(id components.ID, tick int64) snapshot.Sample
	// Restore makes an entity what a sample says.
	Restore(world.Entity, *snapshot.Sample)
}

// Progress is how far a client has predicted.
type Progress struct {
	// The newest own state is of ServerTick, and follows the command Acked. The two differ while commands are late.
	ServerTick, Acked int64
	// Predicted is the command that the world follows.
	Predicted int64
}

// Simulator moves, on a client, the props that its player predicts. They move once a tick, after that tick's command.
type Simulator struct {
	world   *world.World
	space   *space.Space
	props   *prop.Props
	fader   *Fader
	replica Replica
	set     *predict.Set
	// kept holds the components of someone else's prop that are predicted. ExactTransform stands in for its Transform.
	kept uint64

	// baseTick is the one that the props were last rolled back to. Late commands, up to that number, do not move them.
	baseTick int64
	// missedPushTick is the last in which the client would have pushed a prop, had it been predicting that.
	missedPushTick int64
	stepped        []world.Entity
}

// NewSimulator returns that of a client. From now on the client pushes only the props that it predicts, and only while
// it predicts.
func NewSimulator(s *space.Space, props *prop.Props, commands *predict.Runner, fader *Fader, replica Replica, set *predict.Set) *Simulator {
	w := s.World
	sim := &Simulator{
		world: w, space: s, props: props, fader: fader, replica: replica, set: set,
		kept: schema.Every &^ (w.Published.Bit | w.Transform.Bit),
	}
	props.MayPush = func(e world.Entity, tick int64) bool {
		predicting := props.Stepping() || commands.Running() != nil
		simulated := set.Simulates(w, e)
		if predicting && !simulated {
			sim.missedPushTick = max(sim.missedPushTick, tick)
		}
		return predicting && simulated
	}
	props.MayShove = func(e world.Entity) bool { return set.Controlling(w.ID(e)) != nil }
	return sim
}

// FollowList follows the server's word on what the player predicts, and reports whether that calls for a replay.
func (s *Simulator) FollowList(progress Progress, view netsync.Time) (replay bool) {
	w := s.world
	var list world.PredictedProps
	if own, shown := s.replica.Newest(s.set.PlayerID()); shown && !w.Off.Has(netsync.Prediction) {
		w.PredictedProps.Decode(&own.Version.Record, &list)
	}
	wanted := func(entry *world.PredictedProp) bool {
		return entry != nil && (!entry.Leaving || shareOf(w, entry, view) > 0)
	}

	s.fader.remove(s.set, func(m *predict.Member) bool {
		if wanted(find(&list, m.ID)) && w.Alive(m.Entity) {
			return false
		}
		if sample, shown := s.replica.Newest(m.ID); shown && w.Alive(m.Entity) && sample.Class != schema.Owner {
			s.replica.Restore(m.Entity, &sample)
		}
		return true
	})

	for _, entry := range list.Entries {
		e, current := w.Current(entry.ID)
		if !current || !wanted(&entry) || s.set.Prop(entry.ID) != nil {
			continue
		}
		m := s.fader.add(s.set, entry.ID, e, s.fader.members.TrailCommands())
		if w.Prop.Has(e) {
			m.StartKeeping()
			joined := s.joinAsleep(m, progress)
			replay = replay || !joined
		}
	}
	return replay
}

// joinAsleep starts to predict a prop without a replay, if it is asleep and no command since has tried to push it.
func (s *Simulator) joinAsleep(m *predict.Member, progress Progress) bool {
	untouched := s.missedPushTick <= progress.Acked && s.props.Rule == nil
	recent := progress.Predicted-progress.ServerTick <= world.MaxPredicted
	if !untouched || !recent || s.set.Controlling(m.ID) != nil {
		return false
	}
	if !s.restore(m, progress.ServerTick) || !s.world.Prop.Get(m.Entity).Asleep {
		return false
	}
	for tick := progress.ServerTick; tick <= progress.Predicted; tick++ {
		s.keep(m, tick)
		m.Mark(s.space, tick)
	}
	return true
}

// others visits the props that the player predicts but does not control.
func (s *Simulator) others(yield func(*predict.Member) bool) {
	w := s.world
	for _, m := range s.set.Props {
		_, current := w.Current(m.ID)
		isProp := current && m.Keeps() && w.Prop.Has(m.Entity) && w.Transform.Has(m.Entity)
		if isProp && s.set.Controlling(m.ID) == nil && !yield(m) {
			return
		}
	}
}

// stateAt returns the server's state of a prop at a tick. It is stale if that of this very tick has not come: a prop
// that moves cannot have stayed the same.
func (s *Simulator) stateAt(id components.ID, tick int64) (sample snapshot.Sample, shown, stale bool) {
	w := s.world
	sample = s.replica.At(id, tick)
	if !sample.Shows(uint32(id)) || sample.Class == schema.Owner {
		return sample, false, false
	}
	var exact world.ExactTransform
	w.ExactTransform.Decode(&sample.Version.Record, &exact)
	moving := exact.Velocity.Len() >= components.OriginStep*float64(w.TickRate)
	return sample, true, sample.Tick < tick && moving
}

// Agrees compares the server's state of each prop at a tick with the one that was kept, bit for bit. While they agree,
// it copies in the fields that are outside prediction.
func (s *Simulator) Agrees(tick int64, mispredictions *predict.Mispredictions) bool {
	w := s.world
	types := &w.Def.Schema
	for m := range s.others {
		sample, shown, stale := s.stateAt(m.ID, tick)
		if !shown || stale {
			continue
		}
		kept := m.Kept(tick)
		if kept == nil {
			return false
		}
		sent := &sample.Version.Record
		if component, field, differs := types.Mispredicted(kept, sent, s.kept); differs {
			mispredictions.Count(component, field)
			return false
		}
		if !schema.Equal(types.Part(kept, w.ExactTransform.Index), types.Part(sent, w.ExactTransform.Index)) {
			mispredictions.Count(types.Types[w.Prop.Index].Name, "Transform")
			return false
		}
		w.Apply(m.Entity, sent, true)
	}
	return true
}

// RollBack returns the props to the tick of the player's own state.
func (s *Simulator) RollBack(progress Progress) {
	s.baseTick = progress.ServerTick
	for m := range s.others {
		s.restore(m, s.baseTick)
	}
	s.keepAll(s.baseTick, s.baseTick == progress.Predicted)
}

// restore is false if the server has sent no such prop.
func (s *Simulator) restore(m *predict.Member, tick int64) bool {
	w := s.world
	sample, shown, stale := s.stateAt(m.ID, tick)
	if !shown {
		return false
	}
	s.replica.Restore(m.Entity, &sample)
	if kept := m.Kept(tick); stale && kept != nil {
		w.Apply(m.Entity, kept, false)
	}
	exact := w.ExactTransform.Get(m.Entity)
	transform := w.Transform.Get(m.Entity)
	if exact == nil || transform == nil {
		return false
	}
	transform.Origin = exact.Origin
	transform.Velocity = exact.Velocity
	transform.Angles = exact.Angles
	return w.Prop.Has(m.Entity)
}

// Step moves the props through the tick of a command that has just been predicted.
func (s *Simulator) Step(tick int64) {
	w := s.world
	s.stepped = s.stepped[:0]
	for m := range s.others {
		s.stepped = append(s.stepped, m.Entity)
	}
	for _, m := range s.set.Controlled {
		if s.set.Simulates(w, m.Entity) && w.Transform.Has(m.Entity) {
			s.stepped = append(s.stepped, m.Entity)
		}
	}
	if len(s.stepped) == 0 || tick <= s.baseTick {
		return
	}

	s.props.Step(s.stepped, tick)
	for _, m := range s.set.Controlled {
		if w.Alive(m.Entity) {
			s.space.Follow(m.Entity, tick)
			m.QuantiseOwned(w)
		}
	}
	s.keepAll(tick, true)
}

func (s *Simulator) keepAll(tick int64, commandsAreCurrent bool) {
	for m := range s.others {
		s.keep(m, tick)
	}
	markTrails(s.space, s.props, s.set, tick, commandsAreCurrent)
}

func (s *Simulator) keep(m *predict.Member, tick int64) {
	w := s.world
	if exact := w.ExactTransform.Get(m.Entity); exact != nil {
		*exact = exactOf(w.Transform.Get(m.Entity))
	}
	_, err := m.State.Update(w, m.Entity, s.kept, s.kept, s.kept)
	w.CheckRange(err)
	m.Keep(tick, &m.State.Record)
}
