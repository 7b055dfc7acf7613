package bullets

import (
	"slices"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client/screen"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

const (
	// A tracer looks for walls in straight legs of this length, one leg ahead of where it is drawn.
	legSeconds = 0.1
	maxTracers = 4096
)

// Drawn is game.Bullet.
type Drawn struct {
	Shooter               world.Entity
	Muzzle, From, To      physics.Vec3
	Fired, Ended, HitWall bool
	Normal                physics.Vec3
}

// tracer is a lightweight missile's flight on this screen. It decides nothing.
type tracer struct {
	Drawn
	path  physics.Path
	start netsync.Time
	// key is set for the player's own, which fly in its own time.
	key components.Spawned
	// Its way is clear up to clearSeconds, and it ends at endSeconds.
	clearSeconds, endSeconds float64
	// end is where it stops, if stopped is set.
	end            physics.Vec3
	stopped, shown bool
}

// Tracers visits the lightweight missiles of this frame.
func (t *Tracker) Tracers(yield func(Drawn) bool) {
	for i := range t.tracers {
		if !yield(t.tracers[i].Drawn) {
			return
		}
	}
}

// FlyTracers starts those that a frame's events announce, and takes them all on to its picture.
func (t *Tracker) FlyTracers(events []predict.Event, picture *screen.Screen) {
	view := picture.View()
	t.tracers = slices.DeleteFunc(t.tracers, func(tracer tracer) bool { return tracer.Ended })
	for i := range events {
		if events[i].Type == world.LightLaunchEvent {
			t.startAnnounced(&events[i], picture)
		}
	}
	if len(t.tracers) == 0 {
		return
	}
	t.query = picture.Query()
	t.listSolids()
	for i := range t.tracers {
		tracer := &t.tracers[i]
		now := view.View
		if tracer.key.Player != 0 {
			now = view.Eye
		}
		t.flyTracer(tracer, max(now-tracer.start, 0).Seconds(t.world.TickRate))
	}
}

// startAnnounced starts a tracer now, even if its event is late, so that all of its flight is seen.
func (t *Tracker) startAnnounced(event *predict.Event, picture *screen.Screen) {
	w := t.world
	launch := &t.launched
	w.Def.Events[event.Type].Apply(unsafe.Pointer(launch), event.Words)
	slot := int(launch.ShooterSlot)
	if slot < 0 || slot >= len(w.Slots) {
		return
	}
	shooter, known := w.Entity(w.Slots[slot].ID)
	if !known || !w.Transform.Has(shooter) || !launch.ByOther && t.controlsEntity(shooter) {
		return
	}
	path, seconds := missile.Announced(launch, picture.Eye(shooter))
	t.addTracer(tracer{path: path, start: picture.View().View, endSeconds: seconds}, shooter)
}

// startOwn starts the tracer of one of the player's own missiles, unless an event will.
func (t *Tracker) startOwn(b *bullet) {
	w := t.world
	if shooter, known := w.Entity(b.kind.Shooter); known && missile.IsLight(&b.kind) && t.controlsEntity(shooter) {
		t.addTracer(tracer{path: b.path.Path(), start: missile.StartOf(w, &b.path), key: b.key, endSeconds: missile.LifeSeconds(&b.kind)}, shooter)
	}
}

func (t *Tracker) controlsEntity(e world.Entity) bool {
	controlled := t.world.Controlled.Get(e)
	return controlled != nil && controlled.Player == t.set.PlayerID()
}

func (t *Tracker) addTracer(tracer tracer, shooter world.Entity) {
	if len(t.tracers) < maxTracers {
		tracer.Drawn = Drawn{Shooter: shooter, Muzzle: tracer.path.Base, To: tracer.path.Base}
		t.tracers = append(t.tracers, tracer)
	}
}

// stopOwn ends a tracer where the player's own missile has been seen to hit.
func (t *Tracker) stopOwn(key components.Spawned, hit *space.Hit) {
	for i := range t.tracers {
		if tracer := &t.tracers[i]; tracer.key == key {
			tracer.endSeconds = 0
			tracer.stopAt(hit)
		}
	}
}

func (t *tracer) stopAt(hit *space.Hit) {
	t.stopped = true
	t.end = hit.Point
	t.Normal = hit.Normal
	if hit.Layers&physics.LayerSolid == 0 {
		t.Normal = physics.Vec3{}
	}
}

func (t *Tracker) flyTracer(tracer *tracer, seconds float64) {
	for tracer.clearSeconds < min(seconds, tracer.endSeconds) {
		legEnd := min(tracer.clearSeconds+legSeconds, tracer.endSeconds)
		t.leg = space.Cast{Ray: space.RayBetween(tracer.path.At(tracer.clearSeconds), tracer.path.At(legEnd)), Layers: physics.LayerSolid}
		if hit, met := t.castLeg(tracer.Shooter); met {
			tracer.endSeconds = tracer.clearSeconds + (legEnd-tracer.clearSeconds)*hit.Distance/t.leg.Ray.Length
			tracer.stopAt(&hit)
		}
		tracer.clearSeconds = legEnd
	}

	tracer.Fired = !tracer.shown
	tracer.shown = true
	tracer.Ended = seconds >= tracer.endSeconds
	tracer.From = tracer.To
	tracer.To = tracer.path.At(min(seconds, tracer.endSeconds))
	if tracer.Ended && tracer.stopped {
		tracer.To = tracer.end
		tracer.HitWall = !tracer.Normal.IsZero()
	}
}

// listSolids finds the few entities that stop a tracer, so that hundreds of tracers do not each go through all the rest.
func (t *Tracker) listSolids() {
	w := t.world
	if t.drawn == nil {
		t.drawn = w.With(w.Drawn.ID)
	}
	t.solids = slices.DeleteFunc(rewind.AllColliders(w, t.drawn, t.solids[:0]), func(e world.Entity) bool {
		return !w.Mover.Has(e) && w.Hitbox.Get(e).Layers&physics.LayerSolid == 0
	})
}

func (t *Tracker) castLeg(shooter world.Entity) (first space.Hit, met bool) {
	first, met = t.query.Space.CastLevel(&t.leg)
	t.query.Asker = shooter
	for _, solid := range t.solids {
		if hit, meets := t.query.CastAt(solid, &t.leg); meets && hit.Distance < first.Distance {
			first, met = hit, true
		}
	}
	return first, met
}
