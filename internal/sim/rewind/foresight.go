package rewind

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
)

// drawForeseen draws an entity between the view's time and the viewer's own. How far between is read from the viewer's
// state in the view, so it follows from the stamp, and a shot meets the entity where it was drawn.
func (v *View) drawForeseen(t *Trail, depth int) components.Drawn {
	share := v.ForeseenShare(t.ID)
	if share == 0 || len(t.points) == 0 {
		// What the viewer has let go is no longer predicted, so it is taken to have kept its velocity.
		drawn := v.drawSampled(t.ID, depth)
		lead := float64((v.Eye - v.View).Seconds(v.Space.World.TickRate) * share)
		drawn.Origin = drawn.Origin.AddScaled(drawn.Velocity, lead)
		return drawn
	}
	viewed := v.bracket(t.ID, v.View.Tick()).Older
	newest := v.bracket(t.ID, v.Eye.Tick()).Older
	if !viewed.Shows(uint32(t.ID)) || !newest.Shows(uint32(t.ID)) {
		return components.Drawn{}
	}
	return v.drawShare(t.ID, t, share, depth)
}

// ForeseenShare returns how far over to the viewer's own time an entity is drawn.
func (v *View) ForeseenShare(id components.ID) float64 {
	if sample := v.bracket(id, v.View.Tick()).Older; sample.Shows(uint32(id)) && sample.Class == schema.Owner {
		return 1
	}
	w := v.Space.World
	player := v.Viewer.PlayerID()
	own := v.bracket(player, v.View.Tick()).Older
	if !own.Shows(uint32(player)) || !own.Version.Has(world.ForesightIndex) {
		return 0
	}
	if entry := v.Space.Foresight(w.Def.Schema.Part(&own.Version.Record, world.ForesightIndex)).Find(id); entry != nil {
		return entry.Share(w, v.View)
	}
	return 0
}
