package missile

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// A missile is cast at each entity in that entity's own frame, which takes care of steady motion. For all other motion,
// such as that of limbs, the time is halved for as long as the missile may come near, down to an instant.

const (
	// instant is a time in which a limb moves by less than a twentieth of a unit either way.
	instant = 250 * time.Microsecond
	// maxSwingSpeed, in units a second, bounds how fast a part of an entity moves beside that entity's steady motion.
	maxSwingSpeed = 2000
)

// contact is a missile's meeting with an entity.
type contact struct {
	space.Hit
	met bool
	// order sorts contacts by time, more finely than shownAt, the time of the picture that the hit is in.
	order   float64
	shownAt netsync.Time
}

// sighting is the missile and an entity at one time.
type sighting struct {
	at      netsync.Time
	missile physics.Vec3
	origin  physics.Vec3
	shown   bool
	// breaks changes when the entity jumps.
	breaks [2]uint8
}

// meetEntities returns the first contact between two times. Of two at once, the lower id wins on every side.
func (s *Sweeper) meetEntities(from, to netsync.Time) (first contact) {
	look := s.cast
	look.Ray = space.RayBetween(s.placeAt(from), s.placeAt(to))
	if look.Ray.Length == 0 {
		return first
	}
	seconds := (to - from).Seconds(s.world.TickRate)
	look.Radius += strayUnits + float64(s.Path.Gravity*seconds*seconds/8)
	s.show((from + to) / 2)
	s.nearby = s.query.Along(&look, s.viewAt(from), s.viewAt(to), s.nearby[:0])
	for _, e := range s.nearby {
		if e == s.query.Asker || !s.world.Alive(e) || !s.cast.Filter(e) || s.drawnWide(e, &look, seconds) {
			continue
		}
		start, end := s.sight(e, from), s.sight(e, to)
		if s.WantsMisses {
			s.noteMiss(e, &start, &end)
		}
		if found := s.cross(e, &start, &end); found.met && (!first.met || found.order < first.order) {
			first = found
		}
	}
	return first
}

// sight also leaves the shift at that time.
func (s *Sweeper) sight(e world.Entity, at netsync.Time) sighting {
	s.show(at)
	pose, shown := s.query.Pose(e)
	return sighting{at: at, missile: s.placeAt(at), origin: pose.Origin, shown: shown, breaks: breaksOf(&pose)}
}

func breaksOf(pose *components.Pose) [2]uint8 { return [2]uint8{pose.Life, pose.Teleports} }

// steady reports whether an entity is in the picture at two times, and moves from one place to the other.
func steady(a, b *sighting) bool { return a.shown && b.shown && a.breaks == b.breaks }

// cross returns the missile's first contact with an entity between two sightings.
func (s *Sweeper) cross(e world.Entity, start, end *sighting) contact {
	if !start.shown && !end.shown {
		return contact{}
	}
	span := end.at - start.at
	middle := s.sight(e, start.at+span/2)
	isSteady := steady(start, &middle) && steady(&middle, end)
	from, to := start.missile, end.missile
	if isSteady {
		from = from.Add(middle.origin.Sub(start.origin))
		to = to.Add(middle.origin.Sub(end.origin))
	}
	cast := s.cast
	cast.Ray = space.RayBetween(from, to)

	standsStill := end.at <= s.from.eye && span <= netsync.OneTick
	if span <= max(s.world.Span(instant), 1) || standsStill {
		if cast.Ray.Length == 0 {
			return contact{}
		}
		hit, met := s.query.CastAt(e, &cast)
		return contact{hit, met, float64(start.at) + float64(float64(span)*hit.Distance)/cast.Ray.Length, middle.at}
	}
	swingUnits := float64(maxSwingSpeed*span.Seconds(s.world.TickRate)) / 2
	if isSteady && cast.Ray.Length > 0 && !s.query.Skims(e, cast, swingUnits) {
		return contact{}
	}
	if found := s.cross(e, start, &middle); found.met {
		return found
	}
	return s.cross(e, &middle, end)
}

// noteMiss remembers the pass between two sightings, if it is the nearest to a target so far.
func (s *Sweeper) noteMiss(e world.Entity, start, end *sighting) {
	from := start.missile.Sub(start.origin)
	way := end.missile.Sub(end.origin).Sub(from)
	if !steady(start, end) || way.IsZero() || !s.query.Space.IsTarget(e) {
		return
	}
	share := min(max(-from.Dot(way)/way.Dot(way), 0), 1)
	apartUnits := from.AddScaled(way, share).Len()
	if nearest := &s.Progress.nearest; nearest.Target == 0 || apartUnits < nearest.apartUnits {
		at := start.at + netsync.Time(share*float64(end.at-start.at))
		s.show(at)
		*nearest = Pass{Target: s.world.ID(e), View: s.view.View, Point: s.placeAt(at), apartUnits: apartUnits}
		nearest.Pose, _ = s.query.Pose(e)
	}
}
