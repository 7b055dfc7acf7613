package relevancy

import (
	"cmp"
	"slices"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/spatial"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// rosterLimit is how many players there can be while everyone is sent every player's entity. Beyond it, a player is
// sent only those of the players in view, those marked to go everywhere, and its group if that is within the limit.
const rosterLimit = 64

// survey is what decides who is sent each entity. It lies apart from the Arche world, as several cores read it.
type survey struct {
	subjects []subject // by slot
	// places holds every entity that is sent by distance, and everywhere the rest.
	places     spatial.Index
	everywhere []components.ID
	// grouped lists the players who are in a group, by group. It is empty while everyone is sent every player.
	grouped []groupMember
	// changed lists the entities whose traits have changed in this tick.
	changed []components.ID
	// escaped lists the lone entities that have left a volume, which matters only to those whom walls hid them from.
	escaped []escaped

	trees                         []tree // by slot
	attached                      []components.ID
	riders                        []world.Entity // scratch
	replicated, children, walkers *arche.CachedFilter
}

type groupMember struct {
	group uint16
	id    components.ID
}

// groupMates returns the players of a group, or none if it has more than rosterLimit.
func (s *survey) groupMates(group uint16) []groupMember {
	compare := func(m groupMember, group int) int { return int(m.group) - group }
	first, _ := slices.BinarySearchFunc(s.grouped, int(group), compare)
	end, _ := slices.BinarySearchFunc(s.grouped, int(group)+1, compare)
	if end-first > rosterLimit {
		return nil
	}
	return s.grouped[first:end]
}

type escaped struct {
	id     components.ID
	origin physics.Vec3
}

// tree is what an entity's attachments add to it in one tick.
type tree struct {
	tick int64
	// everywhere is set if one of them is sent whatever the distance, and hideable if walls may hide one.
	everywhere, hideable bool
	// spanUnits is how far from its origin theirs lie, and radiusUnits their hitboxes.
	spanUnits, radiusUnits float64
	changedTick            int64
}

func (s *survey) init(w *world.World, viewDistance float64) {
	s.places.QueryUnits = 2 * viewDistance
	s.walkers = w.With(w.Identity.ID, w.Walker.ID)
	s.replicated = w.With(w.Identity.ID)
	s.children = w.With(w.Identity.ID, w.Transform.ID, w.Attached.ID)
}

// Survey notes what decides who is sent each entity. An entity and all that is attached to it are sent or withheld
// together, so that no child gives its parent away.
func (r *Rules) Survey() {
	w := r.world
	s := &r.survey
	if r.roster.Clients() == 0 && !r.sightings {
		return
	}
	if r.config.LineOfSight {
		r.surveyDoors()
	}
	s.everywhere = s.everywhere[:0]
	s.grouped = s.grouped[:0]
	s.changed = s.changed[:0]
	s.escaped = s.escaped[:0]
	s.attached = s.attached[:0]

	for query := w.Arche.Query(s.children); query.Next(); {
		r.addToAncestors(query.Entity())
	}
	for query := w.Arche.Query(s.replicated); query.Next(); {
		if id := w.Identity.In(&query).ID; id != 0 {
			r.note(&query, id)
		}
	}
	slices.SortFunc(s.grouped, func(a, b groupMember) int { return cmp.Compare(a.group, b.group) })

	// Every part of a tree is reconsidered if one is.
	for _, id := range s.attached {
		if id != 0 && r.treeOf(r.subject(id).traits.root).changedTick == w.Tick() {
			s.changed = append(s.changed, id)
		}
	}
}

// treeOf is the zero tree for an entity with no attachments.
func (r *Rules) treeOf(id components.ID) tree {
	trees := r.survey.trees
	if slot := world.SlotOf(id); slot < len(trees) && trees[slot].tick == r.world.Tick() {
		return trees[slot]
	}
	return tree{}
}

func (r *Rules) sentEverywhere(e world.Entity) bool {
	interest := r.world.Interest.Get(e)
	return r.space.IsMover(e) || r.props.Ridden(r.world.ID(e)) || interest != nil && interest.Everywhere
}

func (r *Rules) sentByDistance(e world.Entity) bool {
	return !r.sentEverywhere(e) && !r.treeOf(r.world.ID(e)).everywhere
}

func (r *Rules) wallsMayHide(e world.Entity) bool {
	w := r.world
	return w.Controlled.Has(e) || w.Shiftable.Has(e) || w.Missile.Has(e)
}

// reachOf returns the radius that holds an entity's hitbox and its parts.
func (r *Rules) reachOf(e world.Entity) float64 {
	if hitbox := r.world.Hitbox.Get(e); hitbox != nil {
		return r.space.Reach(e, hitbox.Shape)
	}
	return 0
}

func (r *Rules) addToAncestors(e world.Entity) {
	w := r.world
	if r.space.MountOf(e).Parent == 0 {
		return
	}
	r.survey.attached = append(r.survey.attached, w.ID(e))
	for above := r.space.ParentOf(e); !above.IsZero(); above = r.space.ParentOf(above) {
		t := world.Row(&r.survey.trees, w.ID(above))
		if t.tick != w.Tick() {
			*t = tree{tick: w.Tick()}
		}
		apartUnits := w.Transform.Get(e).Origin.Dist(w.Transform.Get(above).Origin)
		t.everywhere = t.everywhere || r.sentEverywhere(e)
		t.hideable = t.hideable || r.wallsMayHide(e)
		t.spanUnits = max(t.spanUnits, apartUnits)
		t.radiusUnits = max(t.radiusUnits, apartUnits+r.reachOf(e))
	}
}

// note surveys the entity that a query is at.
func (r *Rules) note(query *arche.Query, id components.ID) {
	w := r.world
	e := query.Entity()
	s := r.subject(id)
	now := r.ownershipOf(query, id)
	s.interest = components.Interest{}
	if query.Has(w.Interest.ID) {
		s.interest = *w.Interest.In(query)
	}
	if query.Has(w.Attached.ID) {
		now.parent = r.space.MountOf(e).Parent
	}
	if query.Has(w.Transform.ID) && !now.light && r.sentByDistance(e) {
		r.place(e, id, s, &now)
	} else if s.player == nil || len(r.roster.All()) <= rosterLimit || s.interest.Everywhere {
		r.survey.everywhere = append(r.survey.everywhere, id)
	} else if now.group != 0 && !s.player.Gone() {
		r.survey.grouped = append(r.survey.grouped, groupMember{now.group, id})
	}
	// SmoothClients publishes no rider on a mover that is withheld. This is for a game that changes its mind after that.
	if r.config.Visible != nil && now.parent == 0 && query.Has(w.Published.ID) {
		now.parent = w.Published.In(query).Parent
	}
	s.hasChildren = r.treeOf(id).tick != 0

	if now != s.traits {
		s.traits = now
		s.volumes.drop()
		r.noteChanged(id)
		if controller := r.roster.ByID(now.controller); controller != nil {
			r.Refresh(controller)
		}
	}
}

// ownershipOf returns the traits that say whose an entity is.
func (r *Rules) ownershipOf(query *arche.Query, id components.ID) traits {
	w := r.world
	whose := traits{surveyed: true, root: id}
	if controlled := w.Controlled.In(query); controlled != nil {
		whose.controller = controlled.Player
	} else if r.subject(id).player != nil {
		whose.controller = id
	}

	group := w.Group.In(query)
	if group == nil && whose.controller != 0 {
		if controller, alive := w.Entity(whose.controller); alive {
			group = w.Group.Get(controller)
		}
	}
	if group != nil {
		whose.group = group.Number
	}
	if spawned := w.Spawned.In(query); spawned != nil {
		whose.spawner = spawned.Player
	}
	whose.light = query.Has(w.Missile.ID) && missile.IsLight(w.Missile.In(query))
	return whose
}

// place files an entity that is sent by distance under the root of its tree.
func (r *Rules) place(e world.Entity, id components.ID, s *subject, now *traits) {
	w := r.world
	root := e
	if now.parent != 0 {
		for above := r.space.ParentOf(e); !above.IsZero() && r.sentByDistance(above); above = r.space.ParentOf(above) {
			root = above
		}
		now.root = w.ID(root)
	}
	transform := w.Transform.Get(root)
	t := r.treeOf(now.root)
	now.placed = true
	now.teleports = transform.Teleports
	now.hideable = r.config.LineOfSight && (t.hideable || r.wallsMayHide(root))
	s.radiusUnits = t.radiusUnits
	if !s.traits.placed || transform.Origin != s.origin || t.spanUnits != s.spanUnits {
		s.origin = transform.Origin
		s.spanUnits = t.spanUnits
		r.survey.places.Set(uint32(id), space.Around(s.origin, s.spanUnits))
	}

	if root != e || !now.hideable || !r.escapesVolume(e, s) {
		return
	}
	s.volumes.drop()
	if hasAttachments := t.tick != 0; hasAttachments {
		r.noteChanged(id)
	} else {
		r.survey.escaped = append(r.survey.escaped, escaped{id, s.origin})
	}
}

func (r *Rules) noteChanged(id components.ID) {
	r.survey.changed = append(r.survey.changed, id)
	if root := r.subject(id).traits.root; r.treeOf(root).tick != 0 {
		r.survey.trees[world.SlotOf(root)].changedTick = r.world.Tick()
	}
}
