package missile

import (
	"slices"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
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
	// At is when the missile got there.
	At netsync.Time
	// PresentPoint is where the entity that was hit has taken Point by now.
	PresentPoint physics.Vec3
}

// presentPoint takes the point of a hit from a query's picture to the present.
func presentPoint(q *space.Query, hit *space.Hit) physics.Vec3 {
	if hit.Entity.IsZero() {
		return hit.Point
	}
	seen, shown := q.Pose(hit.Entity)
	now, placed := q.Present(hit.Entity)
	if !shown || !placed {
		return hit.Point
	}
	return space.Carried(hit.Point, &seen, &now)
}

// progress is how far the server has flown a missile.
type progress struct{ sweptTick, expiryTick int64 }

// Flights flies a server's missiles, and lists this tick's impacts.
type Flights struct {
	world    *world.World
	progress world.Column[progress]
	sweeps   world.Column[Progress] // of Rewound missiles
	missiles *arche.CachedFilter
	flying   []world.Entity

	impacts []Impact
	caught  []Caught // each impact's Splash is a part of this

	passage *passage
	sweeper *Sweeper
}

// NewFlights returns those of a world.
func NewFlights(w *world.World, sweeper *Sweeper) *Flights {
	return &Flights{
		world: w, progress: world.Private[progress](w), sweeps: world.Private[Progress](w),
		missiles: w.With(w.Identity.ID, w.Missile.ID, w.Trajectory.ID), passage: newPassage(), sweeper: sweeper,
	}
}

// Begin forgets the last impacts, and returns the missiles to fly, in order.
func (f *Flights) Begin() []world.Entity {
	f.ForgetImpacts()
	f.flying = f.world.Collect(f.missiles, f.flying)
	f.world.SortBySlot(f.flying)
	for _, e := range f.flying {
		f.progress.Ensure(e)
		if f.world.Missile.Get(e).Compensation == components.Rewound {
			f.sweeps.Ensure(e)
		}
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
	cast := f.passage.begin(&q, e, kind)
	for flown.sweptTick < q.Tick {
		flown.sweptTick++
		cast.Ray = leg(w, trajectory, flown.sweptTick)
		hit := space.Hit{Point: cast.Ray.From}
		met := false
		if cast.Ray.Length > 0 {
			hit, met = q.Cast(&cast)
		}

		if met && bouncesOff(q.Space, kind, &hit) {
			bounce(w, trajectory, kind.Bounce, hit.Point, hit.Normal, flown.sweptTick)
			hit = space.Hit{Point: trajectory.Base}
			met = false
		}
		if met || flown.sweptTick >= flown.expiryTick {
			at := netsync.AtTick(flown.sweptTick - 1)
			if met {
				at += netsync.Time(float64(netsync.OneTick) * hit.Distance / cast.Ray.Length)
			}
			f.impacts = append(f.impacts, Impact{
				Missile: e, Hit: hit, Expired: !met, Splash: f.splash(q, e, &hit, kind), At: at, PresentPoint: presentPoint(&q, &hit),
			})
			return
		}
	}
}

// FlyRewound is Fly for a missile that meets what its shooter draws: see Sweeper.Advance.
func (f *Flights) FlyRewound(q space.Query, view *rewind.View, e world.Entity, wantsMisses bool) (end End, ended bool) {
	w := f.world
	flight := Flight{Entity: e, Kind: w.Missile.Get(e), Path: w.Trajectory.Get(e), Progress: f.sweeps.Get(e), WantsMisses: wantsMisses}
	end, ended = f.sweeper.Advance(q, view, flight)
	// Fly takes over if the shooter leaves.
	*f.progress.Get(e) = progress{sweptTick: flight.Progress.swept.Tick(), expiryTick: flight.Progress.expiryTick}
	if ended {
		q.Asker, _ = w.Entity(flight.Kind.Shooter)
		splash := f.splash(q, e, &end.Hit, flight.Kind)
		f.impacts = append(f.impacts, Impact{
			Missile: e, Hit: end.Hit, Expired: end.Expired, Splash: splash, At: end.At, PresentPoint: presentPoint(&q, &end.Hit),
		})
	}
	return end, ended
}

// Claim takes the impacts for which a function is true off the list, before the game reads it. It is for labs.
func (f *Flights) Claim(claims func(Impact) bool) { f.impacts = slices.DeleteFunc(f.impacts, claims) }

func (f *Flights) start(kind *components.Missile, trajectory *components.Trajectory, tick int64) progress {
	return progress{
		sweptTick:  max(trajectory.StartTick-1, tick-maxCatchUpSeconds*int64(f.world.TickRate)),
		expiryTick: expiryTickOf(f.world, kind, trajectory),
	}
}
