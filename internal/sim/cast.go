package sim

import (
	"slices"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/netsync/schema"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Cast is game.Cast.
type Cast struct {
	Ray         physics.Ray
	Radius      float64
	Layers      physics.Layers
	Filter      func(Entity) bool
	WholeHitbox bool
}

// Hit is game.Hit.
type Hit struct {
	Entity        Entity
	Zone          components.ZoneName
	Point, Normal physics.Vec3
	Distance      float64
}

// Cast returns the first thing along a ray. Of two entities at one distance, the lower id wins on every side.
func (w *World) Cast(cast *Cast) (hit Hit, ok bool) {
	ray, layers := cast.Ray, cast.Layers
	if layers == 0 {
		layers = physics.LayerSolid | physics.LayerTarget
	}
	if layers&^(physics.LayerTarget|physics.LayerBody) != 0 {
		sweep := physics.Sweep{From: ray.From, To: ray.End(), Box: around(physics.Vec3{}, cast.Radius), Layers: layers}
		if wall := w.TraceFixtures(sweep); wall.Fraction < 1 {
			ray.Length = float64(ray.Length * wall.Fraction)
			hit.Entity, _ = w.Entity(components.ID(wall.Body))
			hit.Normal, ok = wall.Normal, true
		}
	}
	hit.Distance = ray.Length
	var hitID uint32
	ids := w.candidates(&ray, cast.Radius, physics.Box{})
	defer w.recycle(ids)
	for _, id := range ids {
		if w.passesWide(components.ID(id), &ray, cast.Radius) {
			continue
		}
		e, pose, found := w.target(components.ID(id), layers, cast.Filter)
		if !found {
			continue
		}
		on := Hit{Entity: e}
		if w.castOn(&on, &pose, ray, cast) && (on.Distance < hit.Distance || on.Distance == hit.Distance && (hitID == 0 || id < hitID)) {
			hit, hitID, ok = on, id, true
		}
	}
	hit.Point = ray.At(hit.Distance)
	w.noteShot(cast, hit, components.ID(hitID))
	return hit, ok
}

// passesWide spares the shift an entity whose two samples are both plainly clear of a ray. The index knows only
// where the entity has been in the whole window, so most of its candidates end here.
func (w *World) passesWide(id components.ID, ray *physics.Ray, radius float64) bool {
	e, alive := w.Entity(id)
	if !alive || w.Server == nil || !w.shifts(e, id) {
		return false
	}
	b, history := w.shift.view.bracket(id, w.shift.view.View.Tick()), w.Past(e)
	if history == nil || !b.Older.Shows(uint32(id)) || b.Older.Class == schema.Owner || b.Newer.Class == schema.Owner || b.Older.Version.Has(TrajectoryIndex) {
		return false
	}
	from, shape := history.At(b.Older.Tick)
	to, toShape := history.At(max(b.Newer.Tick, b.Older.Tick))
	if from == nil || to == nil || from.Parent != 0 || to.Parent != 0 || *shape != *toShape {
		return false
	}
	radius += shape.Reach() + from.Origin.Dist(to.Origin) + float64(from.Velocity.Len()*MaxExtrapolation.Seconds()) + 1
	across := from.Origin.Sub(ray.From).Cross(ray.Dir)
	return across.Dot(across) > radius*radius
}

// target returns an entity that a query may meet, as the caller sees it.
func (w *World) target(id components.ID, layers physics.Layers, filter func(Entity) bool) (Entity, components.Pose, bool) {
	e, alive := w.Entity(id)
	if !alive || e == w.Self {
		return e, components.Pose{}, false
	}
	hitbox := w.Hitbox.Get(e)
	if hitbox == nil || w.Mover.Has(e) {
		return e, components.Pose{}, false
	}
	// Whether an entity could be hit is part of the picture too: one that was seen alive is tested as alive.
	on := hitbox.Layers
	if seen := (components.Hitbox{}); w.drawing() || on&layers == 0 && w.shifts(e, id) || w.changedLayers(e, id) {
		w.Seen(e, HitboxIndex, unsafe.Pointer(&seen))
		on = seen.Layers
	}
	if on&layers == 0 || filter != nil && !filter(e) {
		return e, components.Pose{}, false
	}
	pose, shown := w.Pose(e)
	return e, pose, shown
}

// changedLayers reports whether a shifted entity's layers may have been others in the past. Only a server knows
// when they were not.
func (w *World) changedLayers(e Entity, id components.ID) bool {
	return w.shifts(e, id) && (w.Server == nil || w.Server.Facts(id).LayersTick >= w.Tick-2*w.Server.Store.KeepTicks)
}

func (w *World) castOn(hit *Hit, pose *components.Pose, ray physics.Ray, cast *Cast) (ok bool) {
	if cast.WholeHitbox || !w.Zones.Has(hit.Entity) || w.Off.Has(netsync.HitZones) {
		hit.Distance, hit.Normal, ok = pose.Shape.Cast(pose.Origin, pose.Angles, ray, cast.Radius)
		return ok
	}
	if _, _, near := physics.Sphere(pose.Shape.Reach()).Cast(pose.Origin, physics.Angles{}, ray, cast.Radius); !near {
		return false
	}
	var seen components.Zones
	w.Seen(hit.Entity, ZonesIndex, unsafe.Pointer(&seen))
	for i := range seen.Zones {
		zone := &seen.Zones[i]
		if zone.Shape.Kind == physics.ShapeNone {
			continue
		}
		if distance, normal, met := zone.Shape.Cast(pose.Origin, zone.Angles(pose.Angles), ray, cast.Radius); met && (!ok || distance < hit.Distance) {
			hit.Distance, hit.Normal, hit.Zone, ok = distance, normal, zone.Name, true
		}
	}
	return ok
}

// Overlap calls visit, in order of id, for each entity whose hitbox is within a distance of a point.
func (w *World) Overlap(center physics.Vec3, radius float64, layers physics.Layers, visit func(e Entity, distance float64) bool) {
	ids := w.candidates(nil, 0, around(center, radius))
	defer w.recycle(ids)
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		if e, pose, found := w.target(components.ID(id), layers, nil); found {
			distance := pose.Shape.Distance(pose.Origin, pose.Angles, center)
			if distance > radius {
				continue
			}
			if w.Run.shot.open { // a touch is evidence too
				toward := Cast{Ray: physics.Ray{From: center, Dir: pose.Origin.Sub(center).Normalize()}}
				w.noteShot(&toward, Hit{Entity: e, Distance: distance}, components.ID(id))
			}
			if !visit(e, distance) {
				return
			}
		}
	}
}

// candidates lists, perhaps more than once, every entity that the caller could see along a ray, or else in a box.
func (w *World) candidates(ray *physics.Ray, radius float64, box physics.Box) (ids []uint32) {
	if last := len(w.found) - 1; last >= 0 {
		ids, w.found = w.found[last], w.found[:last]
	}
	view := w.shift.view
	if w.drawing() || view != nil && w.Client != nil {
		for _, slot := range w.Slots {
			if e, alive := w.Entity(slot.ID); alive && w.Hitbox.Has(e) {
				ids = append(ids, uint32(slot.ID))
			}
		}
		return ids
	}
	index := &w.bodies
	if view != nil {
		index = &w.Server.Reach
		ids = append(ids, w.Server.Unbounded...)
		if view.Sender != nil {
			ids = append(ids, view.Sender.Lagging...)
		}
	}
	if ray != nil {
		return index.Along(*ray, radius, ids)
	}
	return index.Overlapping(box, ids)
}

func (w *World) recycle(ids []uint32) { w.found = append(w.found, ids[:0]) }
