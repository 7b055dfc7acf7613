package game

import (
	"errors"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/model"
)

// AddModel registers a model, and returns what a components.Animation calls it. A client whose models differ from its
// server's cannot join. Demos store these ids and those of clips, so add new ones after the old. A game has at most 128
// models.
func (g *Game[I]) AddModel(m *model.Model) components.ModelID { return g.registry.AddModel(m) }

// Animate starts a clip on an entity that has a components.Animation. It does nothing if that clip is already playing, so
// call it in every command, where it is predicted. The clip loops, unless model.Config.Once names it.
//
// Do not animate a controlled entity from a server system: its player would be corrected at each new clip.
func (w *World) Animate(e Entity, play model.Play) {
	state := w.entities()
	var animation *components.Animation
	if state.Alive(e) {
		animation = state.Animation.Get(e)
	}
	if m := state.Def.Model(animation); m == nil {
		state.Fault("animate", errors.New("the entity given to Animate has no model: set a components.Animation with an id from Game.AddModel"))
	} else if err := m.Start(animation, play, w.Tick(), state.TickRate); err != nil {
		state.Fault("clip", err)
	}
}

// Figure returns an entity's model as the caller sees it, in the picture that [World.Pose] and [World.Cast] answer
// from. It is false if that shows none.
func (w *World) Figure(e Entity) (model.Figure, bool) {
	q := w.query()
	return q.Figure(e)
}
