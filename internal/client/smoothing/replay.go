package smoothing

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// Jumps measures how far a replay moves the entities of a predicted set, and hands that to a smoother.
//
// Most are compared where prediction has them, before and after. A prop, or an entity that changes hands, is drawn in
// another time than the prediction's: so the last frame's picture of it is drawn again, and those two are compared.
type Jumps struct {
	world    *world.World
	space    *space.Space
	set      *predict.Set
	view     *rewind.View
	smoother *Smoother

	drawn     []drawnPose
	predicted []predictedPose
}

type drawnPose struct {
	id   components.ID
	pose components.Pose
}

type predictedPose struct {
	entity    world.Entity
	transform components.Transform
}

// NewJumps returns those of a set, whose last frame was drawn from a view.
func NewJumps(view *rewind.View, set *predict.Set, smoother *Smoother) *Jumps {
	return &Jumps{world: view.Space.World, space: view.Space, set: set, view: view, smoother: smoother}
}

func (j *Jumps) isDrawn(id components.ID) bool {
	return slices.ContainsFunc(j.drawn, func(was drawnPose) bool { return was.id == id })
}

// NoteDrawn comes before the server's news is taken in. own lists what the server now says is the player's.
func (j *Jumps) NoteDrawn(own []components.ID) {
	j.Forget()
	note := func(id components.ID) {
		if drawn := j.view.Draw(id); drawn.Visible && !j.isDrawn(id) {
			j.drawn = append(j.drawn, drawnPose{id, drawn.Pose})
		}
	}
	for _, m := range j.set.Props {
		note(m.ID)
	}
	for _, m := range j.set.Controlled {
		if lost := !slices.Contains(own, m.ID); lost || j.set.Simulates(j.world, m.Entity) {
			note(m.ID)
		}
	}
	for _, id := range own {
		if gained := id != j.set.PlayerID() && j.set.Controlling(id) == nil; gained {
			note(id)
		}
	}
}

// NotePredicted comes just before a rollback.
func (j *Jumps) NotePredicted() {
	for _, m := range j.set.Controlled {
		if t := j.world.Transform.Get(m.Entity); t != nil && j.space.ParentOf(m.Entity).IsZero() && !j.isDrawn(m.ID) {
			j.predicted = append(j.predicted, predictedPose{m.Entity, *t})
		}
	}
}

// Forget drops what has been noted, as there is to be no replay.
func (j *Jumps) Forget() {
	j.drawn = j.drawn[:0]
	j.predicted = j.predicted[:0]
}

// Smooth comes once the replay has caught up with the command that the world followed before.
func (j *Jumps) Smooth() {
	for i := range j.predicted {
		j.smoothPredicted(&j.predicted[i])
	}
	for i := range j.drawn {
		j.smoothDrawn(&j.drawn[i])
	}
	j.Forget()
}

// SnapControlled drops the corrections of all that the player controls.
func (j *Jumps) SnapControlled() {
	for _, m := range j.set.Controlled {
		if j.world.Alive(m.Entity) {
			j.smoother.Snap(m.Entity)
		}
	}
}

func (j *Jumps) smoothPredicted(was *predictedPose) {
	e := was.entity
	if !j.world.Alive(e) || !j.world.Transform.Has(e) {
		return
	}
	now := j.world.Transform.Get(e)
	if now.Teleports != was.transform.Teleports || !j.space.ParentOf(e).IsZero() {
		j.smoother.Snap(e)
		return
	}
	j.smoother.Add(e, Jump{Offset: was.transform.Origin.Sub(now.Origin), Yaw: math.Remainder(was.transform.Angles.Yaw-now.Angles.Yaw, 360)})
}

func (j *Jumps) smoothDrawn(was *drawnPose) {
	e, alive := j.world.Entity(was.id)
	if !alive {
		return
	}
	now := j.view.Draw(was.id)
	if !now.Visible || now.Teleports != was.pose.Teleports || !j.space.ParentOf(e).IsZero() {
		j.smoother.Snap(e)
		return
	}
	jump := Jump{Offset: was.pose.Origin.Sub(now.Origin), NeverSnaps: true}
	if !j.world.Walker.Has(e) { // a walker's angles are its aim
		jump.Turn = space.TurnBetween(now.Angles, was.pose.Angles)
	}
	j.smoother.Add(e, jump)
}
