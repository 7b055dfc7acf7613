package tick

import (
	"github.com/hindsight/hindsight/internal/server/entities"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/server/relevancy"
	"github.com/hindsight/hindsight/internal/sim/prop"
	"github.com/hindsight/hindsight/internal/sim/proppredict"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
)

// ShareProps leaves each prop in the state that is sent of it, and chooses who predicts it.
func ShareProps(w *world.World, props *prop.Props, chooser *proppredict.Chooser, table *entities.Table, roster *player.Roster,
	rules *relevancy.Rules) func() {
	all := w.With(w.Identity.ID, w.Transform.ID, w.Prop.ID)
	var found []world.Entity
	return func() {
		found = w.Collect(all, found)
		for _, e := range found {
			id := w.ID(e)
			props.Settle(e, id)
			table.Round(e, id, schema.Every&^w.Published.Bit)
		}

		chooser.Begin(found)
		for _, p := range roster.All() {
			if p.Link == nil {
				p.Released = p.Released[:0]
				continue
			}
			concerned := len(found)+len(p.Released)+len(p.Predicted.Props) > 0
			if concerned && chooser.Serve(proppredict.Player{Set: &p.Predicted, Released: &p.Released, LastCommand: p.LastCommand()}) {
				rules.Refresh(p)
			}
		}
		chooser.Finish(found)
	}
}
