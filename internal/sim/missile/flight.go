package missile

import (
	"slices"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
)

const (
	defaultLifeSeconds = 10
	// maxCatchUpSeconds bounds how much of a flight the first tick sweeps.
	maxCatchUpSeconds = 2
)

// Impact is game.Impact.
type Impact struct {
	Missile world.Entity
	space.Hit
	Expired bool
	Splash  []Caught
}

// progress is how far the server has flown a missile.
type progress struct{ sweptTick, expiryTick int64 }

// Flights flies a server's missiles, and lists this tick's impacts.
type Flights struct {
	world    *world.World
	progress world.Column[progress]
	missiles *arche.CachedFilter
	flying   []world.Entity

	impacts []Impact
	caught  []Caught // each impact's Splash is a part of this

	// passed lists what the missile being flown passes through: itself, and whatever carries its shooter.
	passed []world.Entity
	meets  func(world.Entity) bool
}

// NewFlights returns those of a world.
func NewFlights(w *world.World) *Flights {
	f := &Flights{world: w, progress: world.Private[progress](w), missiles: w.With(w.Identity.ID, w.Missile.ID, w.Trajectory.ID)}
	f.meets = func(e world.Entity) bool { return !slices.Contains(f.passed, e) }
	return f
}

// Begin forgets the last impacts, and returns the missiles to fly, in order.
func (f *Flights) Begin() []world.Entity {
	f.ForgetImpacts()
	f.flying = f.world.Collect(f.missiles, f.flying)
	f.world.SortBySlot(f.flying)
	for _, e := range f.flying {
		f.progress.Ensure(e)
	}
	return f.flying
}

// Impacts returns the ends that missiles have come to since Begin.
func (f *Flights) Impacts() []Impact { return f.impacts }

// ForgetImpacts empties the list of impacts.
func (f *Flights) ForgetImpacts() {
	f.impacts = f.impacts[:0]
	f.caught = f.caught[:0]
}

// Fly sweeps a missile through a query's picture, up to the query's tick. That takes several legs if the missile's
// command was late, or if it is catching up.
func (f *Flights) Fly(q space.Query, e world.Entity) {
	w := f.world
	kind := w.Missile.Get(e)
	trajectory := w.Trajectory.Get(e)
	flown := f.progress.Get(e)
	if flown.expiryTick == 0 {
		*flown = f.start(kind, trajectory, q.Tick)
	}
	q.Asker, _ = w.Entity(kind.Shooter)
	f.listPassed(q.Space, e, q.Asker)

	cast := space.Cast{Radius: kind.Radius, Layers: kind.Layers, Filter: f.meets, WholeHitbox: !kind.MeetsParts}
	for flown.sweptTick < q.Tick {
		flown.sweptTick++
		cast.Ray = leg(w, trajectory, flown.sweptTick)
		hit := space.Hit{Point: cast.Ray.From}
		met := false
		if cast.Ray.Length > 0 {
			hit, met = q.Cast(&cast)
		}

		bounces := met && kind.Bounce > 0 && (hit.Entity.IsZero() || q.Space.IsMover(hit.Entity))
		if bounces {
			bounce(w, trajectory, kind.Bounce, hit.Point, hit.Normal, flown.sweptTick)
			hit = space.Hit{Point: trajectory.Base}
			met = false
		}
		if met || flown.sweptTick >= flown.expiryTick {
			f.impacts = append(f.impacts, Impact{Missile: e, Hit: hit, Expired: !met, Splash: f.splash(q, e, &hit, kind)})
			return
		}
	}
}

func (f *Flights) start(kind *components.Missile, trajectory *components.Trajectory, tick int64) progress {
	seconds := kind.Seconds
	if seconds <= 0 {
		seconds = defaultLifeSeconds
	}
	return progress{
		sweptTick:  max(trajectory.StartTick-1, tick-maxCatchUpSeconds*int64(f.world.TickRate)),
		expiryTick: trajectory.StartTick + int64(seconds*float64(f.world.TickRate)),
	}
}

func (f *Flights) listPassed(s *space.Space, missile, shooter world.Entity) {
	f.passed = append(f.passed[:0], missile)
	for carrier := shooter; !carrier.IsZero() && len(f.passed) <= world.MaxParents; {
		carrier = s.ParentOf(carrier)
		f.passed = append(f.passed, carrier)
	}
}
