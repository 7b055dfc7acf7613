package proppredict

import (
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
)

// Fader puts listed entities in a player's predicted set, and draws them. It is their trails' rewind.Drawer.
type Fader struct {
	world   *world.World
	members *predict.Members
	// The list that was decoded last, and its words.
	list  world.PredictedProps
	words []int32
}

// NewFader returns that of a world.
func NewFader(w *world.World, members *predict.Members) *Fader {
	return &Fader{world: w, members: members}
}

// add puts an entity in a set's Props. The trail of a prop remembers so many ticks; anything else has no points.
func (f *Fader) add(set *predict.Set, id components.ID, e world.Entity, ticks int) *predict.Member {
	m := f.members.New(id, e)
	m.Drawer = f
	set.Props = append(set.Props, m)
	if f.world.Prop.Has(e) {
		m.Reserve(ticks)
		set.Touched = f.members.Without(set.Touched, func(touched *predict.Member) bool { return touched.ID == id })
	}
	return m
}

func (f *Fader) remove(set *predict.Set, done func(*predict.Member) bool) {
	set.Props = f.members.Without(set.Props, done)
}

// Draw implements rewind.Drawer.
func (f *Fader) Draw(view *rewind.View, trail *rewind.Trail, depth int) components.Drawn {
	id := trail.ID
	share := f.Share(view, id)
	if share == 0 || !trail.Remembers() {
		// What the viewer has let go is no longer predicted, so it is taken to have kept its velocity.
		drawn := view.DrawSampled(id, depth)
		leadSeconds := float64((view.Eye - view.View).Seconds(f.world.TickRate) * share)
		drawn.Origin = drawn.Origin.AddScaled(drawn.Velocity, leadSeconds)
		return drawn
	}
	viewed := view.Samples(id, view.View.Tick()).Older
	newest := view.Samples(id, view.Eye.Tick()).Older
	if !viewed.Shows(uint32(id)) || !newest.Shows(uint32(id)) {
		return components.Drawn{}
	}
	return view.DrawTowards(trail, share, depth)
}

// Share returns how far over to the viewer's own time a view draws an entity. It is read from the viewer's state in
// the view, so it follows from the stamp.
func (f *Fader) Share(view *rewind.View, id components.ID) float64 {
	w := f.world
	if sample := view.Samples(id, view.View.Tick()).Older; sample.Shows(uint32(id)) && sample.Class == schema.Owner {
		return 1
	}
	player := view.Viewer.PlayerID()
	own := view.Samples(player, view.View.Tick()).Older
	if !own.Shows(uint32(player)) || !own.Version.Has(w.PredictedProps.Index) {
		return 0
	}
	if entry := find(f.decode(&own.Version.Record), id); entry != nil {
		return shareOf(w, entry, view.View)
	}
	return 0
}

// decode returns the list in a player's state. It is valid until the next call.
func (f *Fader) decode(record *schema.Record) *world.PredictedProps {
	w := f.world
	if words := w.Def.Schema.Part(record, w.PredictedProps.Index); !slices.Equal(words, f.words) {
		f.words = append(f.words[:0], words...)
		w.PredictedProps.Decode(record, &f.list)
	}
	return &f.list
}
