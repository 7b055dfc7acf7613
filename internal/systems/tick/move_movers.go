package tick

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server"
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
func MoveMovers(s *server.Server) func() {
	movers := s.With(s.Mover.ID, s.Trajectory.ID)
	return func() {
		for query := s.Arche.Query(movers); query.Next(); {
			if built := s.Level.Mover(s.Mover.In(&query).Model); built != nil && built.Kind == maps.RotatingDoor {
				swing(s, built, s.Trajectory.In(&query))
			} else if built != nil && len(built.Route.Legs) == 0 {
				steer(s, built, s.Trajectory.In(&query))
			}
			s.Space.Follow(query.Entity())
		}
	}
}

// steer gives one of the map's movers its next trip, when one is due.
func steer(s *server.Server, mover *maps.Mover, t *components.Trajectory) {
	travel := mover.Active.Sub(mover.Rest)
	seconds := max(math.Round(travel.Len()/mover.Speed/tripSecondsStep), 1) * tripSecondsStep
	if mover.Kind == maps.Bobbing {
		if t.Kind != physics.PathSine {
			*t = components.Trajectory{
				Kind: physics.PathSine, Base: mover.Rest.AddScaled(travel, 0.5), Rate: travel.Scale(0.5), Seconds: 2 * seconds, StartTick: s.Tick(),
				LeadSeconds: mover.LeadSeconds,
			}
		}
		return
	}
	// A late command must meet the same mover that it was predicted against, so a trip outlives its end a while.
	rested := s.Tick() - t.StartTick - int64(math.Ceil(t.Seconds*float64(s.TickRate)))
	if rested < s.Ticks(world.MaxSilence) {
		return
	}
	here, _ := space.Along(s.World, t, netsync.AtTick(s.Tick()))
	next := components.Trajectory{Kind: physics.PathLinearStop, Base: here, Seconds: seconds}
	if atRest := here.Dist(mover.Rest) <= here.Dist(mover.Active); atRest {
		if !occupied(s, mover.Trigger) {
			return
		}
		step := func(units float64) float64 { return math.Round(units/seconds/tripRateStep) * tripRateStep }
		next.Rate, next.StartTick = physics.Vec3{X: step(travel.X), Y: step(travel.Y), Z: step(travel.Z)}, s.Tick()+announceTicks(s)
	} else {
		ahead := announceTicks(s)
		if float64(rested+ahead) < mover.WaitSeconds*float64(s.TickRate) || mover.Kind == maps.Door && occupied(s, mover.Trigger) {
			return
		}
		next.Rate, next.StartTick = t.Rate.Scale(-1), s.Tick()+ahead
	}
	*t = next
}

// swing runs a rotating door along the first leg of its route, or the second, when that is due.
func swing(s *server.Server, door *maps.Mover, t *components.Trajectory) {
	leg := door.Route.Legs[0].Seconds
	open := t.Seconds > 0
	rested := s.Tick() - t.StartTick - int64(math.Ceil(leg*float64(s.TickRate)))
	if rested < s.Ticks(world.MaxSilence) || occupied(s, door.Trigger) == open {
		return
	}
	ahead := announceTicks(s)
	if !open {
		*t = components.Trajectory{Base: door.Rest, Seconds: leg, StartTick: s.Tick() + ahead}
	} else if float64(rested+ahead) >= door.WaitSeconds*float64(s.TickRate) {
		*t = components.Trajectory{Base: door.Rest, LeadSeconds: t.Seconds, StartTick: s.Tick() + ahead}
	}
}

func occupied(s *server.Server, trigger physics.Box) (found bool) {
	s.Space.Overlap(trigger.Center(), trigger.Max.Dist(trigger.Center()), physics.LayerBody, false, func(e world.Entity, _ float64) bool {
		pose, _ := s.Space.Present(e)
		found = s.Walker.Has(e) && pose.Shape.Bounds(pose.Origin, pose.Angles).Overlaps(trigger)
		return !found
	})
	return found
}

func announceTicks(s *server.Server) int64 {
	var slowest time.Duration
	for _, p := range s.Players {
		if p.AckTrip.Ready() {
			slowest = max(slowest, time.Duration((p.AckTrip.Mean+4*p.AckTrip.Deviation)*float64(time.Second))+announceMargin)
		}
	}
	return s.Ticks(min(slowest, maxAnnounce)) + s.IntervalTicks()
}
