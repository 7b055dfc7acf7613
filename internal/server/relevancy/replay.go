package relevancy

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/sight"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// raysPerSighting is the budget for proving that walls hid one entity in one picture of a replay.
const raysPerSighting = 16

// Sighting is what the rules need to know, later, of an entity in a player's picture.
type Sighting struct {
	id         components.ID
	origin     physics.Vec3
	wasSent    bool
	controller components.ID
	group      uint16
	// radiusUnits is set if walls may hide it.
	radiusUnits float64
}

// ExpectSightings must come before the first Sighting.
func (r *Rules) ExpectSightings() { r.sightings = true }

// Sighting notes an entity that a player's picture has in some pose.
func (r *Rules) Sighting(p *player.Player, e world.Entity, id components.ID, pose *components.Pose) Sighting {
	s := r.subject(id)
	seen := Sighting{
		id: id, origin: pose.Origin, controller: s.traits.controller, group: s.traits.group,
		wasSent: p.Link == nil || p.Link.Sender().Shows(uint32(id)),
	}
	if s.traits.hideable {
		seen.radiusUnits = max(r.space.Reach(e, pose.Shape), s.radiusUnits, 1)
	}
	return seen
}

// ReplayFilter keeps a replay from telling its watcher of more than could be seen in it.
type ReplayFilter struct {
	rules   *Rules
	watcher *player.Player
	eye     sight.Viewer
	target  sight.Volume
}

// ReplayFilter returns the filter for one replay.
func (r *Rules) ReplayFilter(watcher *player.Player) *ReplayFilter {
	return &ReplayFilter{rules: r, watcher: watcher}
}

// Withholds reports whether to leave an entity out of a picture that was drawn from an eye.
func (f *ReplayFilter) Withholds(eye physics.Vec3, seen *Sighting) bool {
	r := f.rules
	e, alive := r.world.Entity(seen.id)
	switch {
	case !seen.wasSent:
		return true
	case seen.controller == f.watcher.ID:
		return false
	case alive && !r.visible(f.watcher, e):
		return true
	case seen.radiusUnits == 0 || r.inGroup(f.watcher, seen.group) || alive && r.seenThroughWalls(f.watcher, e):
		return false
	}

	scene := r.scene
	scene.Doors = nil // they may have been elsewhere
	f.eye.Reset(raysPerSighting)
	f.eye.Fill(&scene, &sight.Reach{From: eye, Overhang: physics.Box{}.Grow(1)}, r.world.Tick())
	f.target.Fill(&scene, &sight.Reach{From: seen.origin, Overhang: physics.Box{}.Grow(seen.radiusUnits)}, r.world.Tick())
	return f.eye.Hidden(&scene, &f.target)
}
