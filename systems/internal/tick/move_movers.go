package tick

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

const (
	// A mover's start is announced ahead by the slowest player's round trip and this margin, up to the limit, so
	// that every client predicts against the same path as the server.
	announceMargin = 100 * time.Millisecond
	maxAnnounce    = 600 * time.Millisecond
	// On these grids a trip ends exactly on the grid of origins, so a mover that turns back does not jump.
	tripSecondsStep = 1.0 / 8
	tripRateStep    = 1.0 / 8
)

// MoveMovers gives the map's doors and lifts their next trips, and puts every mover where its path has it.
func MoveMovers(s *space.Space, roster *player.Roster) func() {
	w := s.World
	d := &dispatcher{world: w, space: s, roster: roster}
	movers := w.With(w.Mover.ID, w.Trajectory.ID)
	return func() {
		for query := w.Arche.Query(movers); query.Next(); {
			if built := w.Level.Mover(w.Mover.In(&query).Model); built != nil {
				d.dispatch(built, w.Trajectory.In(&query))
			}
			s.Follow(query.Entity(), w.Tick())
		}
	}
}

// dispatcher decides when the map's movers start.
type dispatcher struct {
	world  *world.World
	space  *space.Space
	roster *player.Roster
}

// dispatch gives a mover its next trip, when one is due.
func (d *dispatcher) dispatch(mover *maps.Mover, t *components.Trajectory) {
	switch {
	case mover.Kind == maps.RotatingDoor:
		d.swing(mover, t)
	case len(mover.Route.Legs) > 0: // it follows its route for ever
	case mover.Kind == maps.Bobbing:
		d.bob(mover, t)
	default:
		d.slide(mover, t)
	}
}

func tripOf(mover *maps.Mover) (travel physics.Vec3, seconds float64) {
	travel = mover.Active.Sub(mover.Rest)
	return travel, max(math.Round(travel.Len()/mover.Speed/tripSecondsStep), 1) * tripSecondsStep
}

func (d *dispatcher) bob(mover *maps.Mover, t *components.Trajectory) {
	if t.Kind == physics.PathSine {
		return
	}
	travel, seconds := tripOf(mover)
	*t = components.Trajectory{
		Kind: physics.PathSine, Base: mover.Rest.AddScaled(travel, 0.5), Rate: travel.Scale(0.5), Seconds: 2 * seconds,
		StartTick: d.world.Tick(), LeadSeconds: mover.LeadSeconds,
	}
}

// rested returns for how long a trip of some seconds has been over, and whether it may be replaced. A late command must
// meet the same mover that it was predicted against, so a trip outlives its end a while.
func (d *dispatcher) rested(t *components.Trajectory, tripSeconds float64) (ticks int64, replaceable bool) {
	w := d.world
	ticks = w.Tick() - t.StartTick - int64(math.Ceil(tripSeconds*float64(w.TickRate)))
	return ticks, ticks >= w.Ticks(world.MaxSilence)
}

// hasWaited reports whether a mover that has rested so long may go back.
func (d *dispatcher) hasWaited(mover *maps.Mover, ticks int64) bool {
	return float64(ticks) >= mover.WaitSeconds*float64(d.world.TickRate)
}

// slide sends a door or a lift out when someone is in its trigger, and back when it has waited.
func (d *dispatcher) slide(mover *maps.Mover, t *components.Trajectory) {
	w := d.world
	restedTicks, replaceable := d.rested(t, t.Seconds)
	if !replaceable {
		return
	}
	travel, seconds := tripOf(mover)
	here, _ := space.Along(w, t, netsync.AtTick(w.Tick()))
	next := components.Trajectory{Kind: physics.PathLinearStop, Base: here, Seconds: seconds}

	if atRest := here.Dist(mover.Rest) <= here.Dist(mover.Active); atRest {
		if !d.occupied(mover.Trigger) {
			return
		}
		rate := func(units float64) float64 { return math.Round(units/seconds/tripRateStep) * tripRateStep }
		next.Rate = physics.Vec3{X: rate(travel.X), Y: rate(travel.Y), Z: rate(travel.Z)}
	} else {
		if !d.hasWaited(mover, restedTicks+d.announceTicks()) || mover.Kind == maps.Door && d.occupied(mover.Trigger) {
			return
		}
		next.Rate = t.Rate.Scale(-1)
	}
	next.StartTick = w.Tick() + d.announceTicks()
	*t = next
}

// swing runs a rotating door along the first leg of its route, or the second, when that is due.
func (d *dispatcher) swing(door *maps.Mover, t *components.Trajectory) {
	legSeconds := door.Route.Legs[0].Seconds
	open := t.Seconds > 0
	restedTicks, replaceable := d.rested(t, legSeconds)
	if !replaceable || d.occupied(door.Trigger) == open {
		return
	}
	ahead := d.announceTicks()
	if !open {
		*t = components.Trajectory{Base: door.Rest, Seconds: legSeconds, StartTick: d.world.Tick() + ahead}
	} else if d.hasWaited(door, restedTicks+ahead) {
		*t = components.Trajectory{Base: door.Rest, LeadSeconds: t.Seconds, StartTick: d.world.Tick() + ahead}
	}
}

// occupied reports whether a walker is in a trigger.
func (d *dispatcher) occupied(trigger physics.Box) (found bool) {
	q := d.space.Now()
	around := space.Overlap{Center: trigger.Center(), Radius: trigger.Max.Dist(trigger.Center()), Layers: physics.LayerBody}
	q.Overlap(around, func(e world.Entity, _ float64) bool {
		pose, _ := q.Present(e)
		found = d.world.Walker.Has(e) && pose.Shape.Bounds(pose.Origin, pose.Angles).Overlaps(trigger)
		return !found
	})
	return found
}

func (d *dispatcher) announceTicks() int64 {
	var slowest time.Duration
	for _, p := range d.roster.All() {
		if p.Link != nil && p.Link.AckTrip().Ready() {
			slowest = max(slowest, p.Link.SlowAckTrip()+announceMargin)
		}
	}
	return d.world.Ticks(min(slowest, maxAnnounce)) + d.world.IntervalTicks()
}
