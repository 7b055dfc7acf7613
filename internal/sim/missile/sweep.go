package missile

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// A shooter draws its missile at the time of its eye, and its targets at the time of its view. Between two stamps both
// times move on evenly. A Rewound missile is swept through that moving picture: on the server from each command's stamp
// to the next, and on the shooter's client from each frame's.

const (
	// longestSweep is how much of a flight is looked up in the index at once.
	longestSweep = 2 * netsync.OneTick
	// strayUnits widens that look, for a path that curves and a target that starts to move.
	strayUnits = 8
	// longestChord is a time in which a falling missile strays from a straight line by a thirtieth of a unit.
	longestChord = 17 * time.Millisecond
)

// Progress is how far a Rewound missile has been swept. The zero value is one that has just been fired.
type Progress struct {
	swept      netsync.Time
	last       stampTimes
	expiryTick int64
	// The level has been tested up to the leg of legTick. If that met a wall, the missile gets there at wallAt.
	legTick int64
	wallAt  netsync.Time
	wall    space.Hit
	nearest Pass
}

type stampTimes struct{ view, eye netsync.Time }

// Redirect follows a change to a missile's path.
func (p *Progress) Redirect(path *components.Trajectory) {
	p.legTick = max(p.swept.Tick(), path.StartTick-1)
	p.wallAt = 0
}

// Pass is a missile's hit on an entity, or else its nearest miss of a target.
type Pass struct {
	Target components.ID // or zero
	// Pose is the target's, at the time View. The missile was then at Point.
	Pose  components.Pose
	View  netsync.Time
	Point physics.Vec3

	apartUnits float64
}

// Flight is a Rewound missile, as one side flies it.
type Flight struct {
	Entity   world.Entity
	Kind     *components.Missile
	Path     *components.Trajectory
	Progress *Progress
	// WantsMisses asks for the nearest miss to be found.
	WantsMisses bool
}

// End is how a flight ended.
type End struct {
	space.Hit
	Expired bool
	At      netsync.Time
	Pass    Pass
}

// Sweeper flies Rewound missiles in one world.
type Sweeper struct {
	world    *world.World
	shifter  *rewind.Shifter
	passage  *passage
	nearby   []world.Entity
	drawings drawings

	// The sweep in progress.
	Flight
	query    space.Query
	view     *rewind.View
	cast     space.Cast
	from, to stampTimes
}

// NewSweeper returns that of a world.
func NewSweeper(w *world.World, shifter *rewind.Shifter) *Sweeper {
	return &Sweeper{world: w, shifter: shifter, passage: newPassage()}
}

// Advance flies a missile on to a stamp. It runs in a shift, whose query and view it is given: the view has that stamp,
// and for a new missile it must be the one that fired it. If the missile ends, the shift is left at that instant.
func (s *Sweeper) Advance(q space.Query, view *rewind.View, flight Flight) (end End, ended bool) {
	s.Flight = flight
	s.query = q
	s.view = view
	s.cast = s.passage.begin(&s.query, flight.Entity, flight.Kind)
	p := flight.Progress
	s.to = stampTimes{view.View, view.Eye}
	if p.expiryTick == 0 {
		*p = Progress{
			swept: StartOf(s.world, flight.Path), last: s.to,
			expiryTick: expiryTickOf(s.world, flight.Kind, flight.Path), legTick: flight.Path.StartTick - 1,
		}
	}
	s.from = p.last
	if s.to.eye > s.from.eye {
		p.last = s.to
	}

	expiry := netsync.AtTick(p.expiryTick)
	for until := min(s.to.eye, expiry); p.swept < until; {
		hit, at, met := s.sweepOn(until)
		switch {
		case !met:
		case bouncesOff(q.Space, flight.Kind, &hit):
			tick := max((at + netsync.OneTick - 1).Tick(), flight.Path.StartTick)
			bounce(s.world, flight.Path, flight.Kind.Bounce, hit.Point, hit.Normal, tick)
			p.swept = netsync.AtTick(tick)
			p.Redirect(flight.Path)
		default:
			return s.end(hit, at), true
		}
	}
	if p.swept < expiry {
		return End{}, false
	}
	end = s.end(space.Hit{Point: s.placeAt(expiry)}, expiry)
	end.Expired = true
	return end, true
}

// sweepOn takes the missile some way towards a time, and returns what it meets.
func (s *Sweeper) sweepOn(until netsync.Time) (hit space.Hit, at netsync.Time, met bool) {
	p := s.Progress
	from := p.swept
	to := min(until, from+longestSweep)
	if from < s.from.eye { // a head start is never drawn, so the picture stands still for it
		to = min(to, s.from.eye)
	}
	for p.wallAt == 0 && netsync.AtTick(p.legTick) < to {
		p.legTick++
		s.meetLevel()
	}
	if p.wallAt != 0 {
		to = min(to, p.wallAt)
	}
	p.swept = to
	if first := s.meetEntities(from, to); first.met {
		return first.Hit, first.shownAt, true
	}
	return p.wall, to, to == p.wallAt
}

// meetLevel tests the level against the next leg. A missile that bounces takes it whole, as every client does to draw
// that. Any other follows its curve.
func (s *Sweeper) meetLevel() {
	p := s.Progress
	start := netsync.AtTick(p.legTick - 1)
	if p.legTick == s.Path.StartTick {
		start = StartOf(s.world, s.Path)
	}
	end := netsync.AtTick(p.legTick)
	chord := end - start
	if s.Kind.Bounce == 0 && s.Path.Kind != physics.PathLinear {
		chord = s.world.Span(longestChord)
	}
	cast := s.cast
	for from := start; from < end; from += chord {
		to := min(from+chord, end)
		cast.Ray = space.RayBetween(s.placeAt(from), s.placeAt(to))
		if cast.Ray.Length == 0 {
			continue
		}
		if wall, met := s.query.Space.CastLevel(&cast); met {
			p.wall = wall
			p.wallAt = max(from+netsync.Time(math.Ceil(float64(to-from)*wall.Distance/cast.Ray.Length)), p.swept+1)
			return
		}
	}
}

// placeAt returns where the missile is at a time, as far as the level lets it get.
func (s *Sweeper) placeAt(at netsync.Time) physics.Vec3 {
	if p := s.Progress; p.wallAt != 0 && at >= p.wallAt {
		return p.wall.Point
	}
	if at <= StartOf(s.world, s.Path) {
		return s.Path.Base
	}
	origin, _ := space.Along(s.world, s.Path, at)
	return origin
}

// show moves the shift to the picture in which the missile is drawn at a time.
func (s *Sweeper) show(at netsync.Time) {
	s.view.View = s.viewAt(at)
	s.view.Eye = max(at, s.from.eye)
	s.shifter.Refresh()
}

// viewAt returns the view time of that picture.
func (s *Sweeper) viewAt(at netsync.Time) netsync.Time {
	span := s.to.eye - s.from.eye
	if span <= 0 {
		return s.from.view
	}
	return s.from.view + (max(at-s.from.eye, 0)*(s.to.view-s.from.view)+span/2)/span
}

func (s *Sweeper) end(hit space.Hit, at netsync.Time) End {
	s.show(at)
	end := End{Hit: hit, At: at, Pass: s.Progress.nearest}
	end.Distance = hit.Point.Dist(s.Path.Base)
	if s.query.Space.IsTarget(hit.Entity) {
		end.Pass = Pass{Target: s.world.ID(hit.Entity), View: s.view.View, Point: hit.Point}
		end.Pass.Pose, _ = s.query.Pose(hit.Entity)
	}
	return end
}
