package world

import (
	"iter"
	"reflect"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/wire/pose"
)

// Columns is the one table of the engine's components. To add one, add a row here: every game then has it registered,
// and every world has its column.
//
// Replicated rows stand in wire order, where what changes most often comes first. A row may have these tags:
//
//	places  the component decides where its entity is or how far it reaches, so the spatial index watches it
//	demo    the name by which demos know it; a game may have used the plain name before the engine did
type Columns struct {
	Published      Replicated[components.Published]
	Transform      Replicated[components.Transform]  `places:"yes"`
	Hitbox         Replicated[components.Hitbox]     `places:"yes"`
	Animation      Replicated[components.Animation]  `places:"yes"`
	Trajectory     Replicated[components.Trajectory] `places:"yes"`
	Shiftable      Replicated[components.Shiftable]
	Spawned        Replicated[components.Spawned]
	Zones          Replicated[components.Zones] `places:"yes"`
	Walker         Replicated[components.Walker]
	Eye            Replicated[components.Eye]
	Missile        Replicated[components.Missile]
	Mover          Replicated[components.Mover]    `places:"yes"`
	Attached       Replicated[components.Attached] `places:"yes"`
	OnJoint        Replicated[components.OnJoint]  `places:"yes"`
	Prop           Replicated[components.Prop]     `demo:"engine Prop"`
	ExactTransform Replicated[ExactTransform]      `demo:"engine Exact"`
	Route          Replicated[components.Route]    `demo:"engine Route"`
	PredictedProps Replicated[PredictedProps]      `demo:"engine Foresight"`
	Course         Replicated[pose.Course]         `demo:"engine Course"`
	Controlled     Replicated[components.Controlled]
	Group          Replicated[components.Group]
	Connection     Replicated[components.Connection]
	Joints         Replicated[components.Joints]  `demo:"engine Joints"`
	Vehicle        Replicated[components.Vehicle] `demo:"engine Vehicle"`

	Identity   Column[components.Identity]
	History    Column[components.History]
	SavedState Column[components.SavedState]
	Interest   Column[components.Interest]
	Drawn      Column[components.Drawn]
	Watching   Column[components.Watching]
	Occluder   Column[components.Occluder]
}

// tableRow is a field of Columns, whatever its component.
type tableRow interface {
	register(r *Registry, demoName string)
	bind(w *World) arche.ID
}

func (c *Columns) rows() iter.Seq2[tableRow, reflect.StructTag] {
	return func(yield func(tableRow, reflect.StructTag) bool) {
		for field, value := range reflect.ValueOf(c).Elem().Fields() {
			if !yield(value.Addr().Interface().(tableRow), field.Tag) {
				return
			}
		}
	}
}

// registerEngineComponents starts a game's registry.
func (r *Registry) registerEngineComponents() {
	for row, tag := range new(Columns).rows() {
		row.register(r, tag.Get("demo"))
	}
	r.Schema.Pose = IndexOf(r.Schema.Types, reflect.TypeFor[components.Published]())
	r.Schema.Course = IndexOf(r.Schema.Types, reflect.TypeFor[pose.Course]())
	r.engineTypes = len(r.Schema.Types)
	r.engineLocals = len(r.Local)
}

func (w *World) bindColumns() {
	for row, tag := range w.rows() {
		id := row.bind(w)
		if tag.Get("places") != "" {
			w.Changes.watchType(id)
		}
	}
}
