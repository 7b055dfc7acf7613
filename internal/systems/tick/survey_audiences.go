package tick

import (
	arche "github.com/mlange-42/arche/ecs"
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// rosterLimit is how many players there can be while everyone is sent every player's entity. Beyond it, a player is
// sent only those of the players in view.
const rosterLimit = 64

// tree is what an entity's attachments add to it in one tick.
type tree struct {
	tick int64
	// everywhere is set if one of them is sent whatever the distance, and hideable if walls may hide one.
	everywhere, hideable bool
	// spanUnits is how far from its origin theirs lie, and radiusUnits their hitboxes.
	spanUnits, radiusUnits float64
	changedTick            int64
}

type survey struct {
	*server.Server
	trees    []tree // by slot
	attached []components.ID
}

// SurveyAudiences notes what decides who is sent each entity. An entity and all that is attached to it are sent or
// withheld together, so that no child gives its parent away.
func SurveyAudiences(s *server.Server) func() {
	v := &survey{Server: s}
	replicated, children := s.With(s.Identity.ID), s.With(s.Identity.ID, s.Transform.ID, s.Attached.ID)
	doors := newDoors(s)
	return func() {
		if s.LineOfSight {
			doors.survey()
		}
		s.Everywhere = s.Everywhere[:0]
		s.Strays = s.Strays[:0]
		v.attached = v.attached[:0]
		for query := s.Arche.Query(children); query.Next(); {
			v.addToAncestors(query.Entity())
		}
		for query := s.Arche.Query(replicated); query.Next(); {
			if id := s.Identity.In(&query).ID; id != 0 {
				v.note(&query, id)
			}
		}
		v.changeTreesWhole()
	}
}

// treeOf is the zero tree for an entity with no attachments.
func (v *survey) treeOf(id components.ID) tree {
	if slot := world.SlotOf(id); slot < len(v.trees) && v.trees[slot].tick == v.Tick() {
		return v.trees[slot]
	}
	return tree{}
}

func (v *survey) unplaced(e world.Entity) bool {
	interest := v.Interest.Get(e)
	return v.Space.IsMover(e) || v.Props.Ridden(v.ID(e)) || interest != nil && interest.Everywhere
}

func (v *survey) hideable(e world.Entity) bool {
	return v.Controlled.Has(e) || v.Shiftable.Has(e) || v.Missile.Has(e)
}

func (v *survey) reach(e world.Entity) float64 {
	if hitbox := v.Hitbox.Get(e); hitbox != nil {
		return v.Space.Reach(e, hitbox.Shape)
	}
	return 0
}

func (v *survey) addToAncestors(e world.Entity) {
	if v.Space.MountOf(e).Parent == 0 {
		return
	}
	v.attached = append(v.attached, v.ID(e))
	for above := v.Space.ParentOf(e); !above.IsZero(); above = v.Space.ParentOf(above) {
		t := world.Row(&v.trees, v.ID(above))
		if t.tick != v.Tick() {
			*t = tree{tick: v.Tick()}
		}
		apart := v.Transform.Get(e).Origin.Dist(v.Transform.Get(above).Origin)
		t.everywhere, t.hideable = t.everywhere || v.unplaced(e), t.hideable || v.hideable(e)
		t.spanUnits, t.radiusUnits = max(t.spanUnits, apart), max(t.radiusUnits, apart+v.reach(e))
	}
}

func (v *survey) placed(e world.Entity) bool { return !v.unplaced(e) && !v.treeOf(v.ID(e)).everywhere }

func (v *survey) note(query *arche.Query, id components.ID) {
	e := query.Entity()
	subject := v.Subject(id)
	standing := v.allegiance(query, id)
	subject.Interest = (components.Interest{})
	if query.Has(v.Interest.ID) {
		subject.Interest = *v.Interest.In(query)
	}
	if query.Has(v.Attached.ID) {
		standing.Parent = v.Space.MountOf(e).Parent
	}
	if query.Has(v.Transform.ID) && v.placed(e) {
		v.place(e, id, subject, &standing)
	} else if subject.Player == nil || len(v.Players) <= rosterLimit {
		v.Everywhere = append(v.Everywhere, id)
	}
	// Only Visible can withhold a mover, and with it those who ride it.
	if published := v.Published.In(query); v.Visible != nil && published != nil && standing.Parent == 0 {
		standing.Parent = published.Parent
	}
	subject.HasChildren = v.treeOf(id).tick != 0
	if standing != subject.Standing {
		subject.Standing = standing
		subject.Volumes.Drop()
		v.change(id)
		if controller := v.PlayerByID(standing.Controller); controller != nil {
			controller.Refresh = true
		}
	}
}

// allegiance returns whose an entity is.
func (v *survey) allegiance(query *arche.Query, id components.ID) server.Standing {
	standing := server.Standing{Surveyed: true, Root: id}
	if controlled := v.Controlled.In(query); controlled != nil {
		standing.Controller = controlled.Player
	} else if v.Subject(id).Player != nil {
		standing.Controller = id
	}
	group := v.Group.In(query)
	if group == nil && standing.Controller != 0 {
		if controller, alive := v.Entity(standing.Controller); alive {
			group = v.Group.Get(controller)
		}
	}
	if group != nil {
		standing.Group = group.Number
	}
	if spawned := v.Spawned.In(query); spawned != nil {
		standing.Spawner = spawned.Player
	}
	return standing
}

// place files an entity that is sent by distance under the root of its tree.
func (v *survey) place(e world.Entity, id components.ID, subject *server.Subject, standing *server.Standing) {
	root := e
	if standing.Parent != 0 {
		for above := v.Space.ParentOf(e); !above.IsZero() && v.placed(above); above = v.Space.ParentOf(above) {
			root = above
		}
		standing.Root = v.ID(root)
	}
	transform := v.Transform.Get(root)
	t := v.treeOf(standing.Root)
	standing.Placed = true
	standing.Teleports = transform.Teleports
	standing.Hideable = v.LineOfSight && (t.hideable || v.hideable(root))
	subject.RadiusUnits = t.radiusUnits
	if !subject.Placed || transform.Origin != subject.Origin || t.spanUnits != subject.SpanUnits {
		subject.Origin = transform.Origin
		subject.SpanUnits = t.spanUnits
		v.Places.Set(uint32(id), space.Around(subject.Origin, subject.SpanUnits))
	}
	if root == e && standing.Hideable && strays(v.Server, e, subject) {
		subject.Volumes.Drop()
		if t.tick != 0 {
			v.change(id)
		} else {
			v.Strays = append(v.Strays, server.Stray{ID: id, Origin: subject.Origin})
		}
	}
}

func (v *survey) change(id components.ID) {
	v.Changed = append(v.Changed, id)
	if root := v.Subject(id).Root; v.treeOf(root).tick != 0 {
		v.trees[world.SlotOf(root)].changedTick = v.Tick()
	}
}

// changeTreesWhole has every part of a tree reconsidered if one is.
func (v *survey) changeTreesWhole() {
	for _, id := range v.attached {
		if id != 0 && v.treeOf(v.Subject(id).Root).changedTick == v.Tick() {
			v.Changed = append(v.Changed, id)
		}
	}
}
