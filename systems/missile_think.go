package systems

import (
	"cmp"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/netsync/command"
	"github.com/hindsight/hindsight/internal/sim"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

const defaultMissileSeconds = 10

// missileThink flies every missile under one shift of a snapshot interval, which is how far behind a client with
// no latency draws its targets. A Rewound missile flies under its shooter's own view instead.
func missileThink(s *sim.Server) {
	s.Impacts, s.Caught, s.Flying = s.Impacts[:0], s.Caught[:0], s.Flying[:0]
	for _, slot := range s.Slots {
		if e, alive := s.Entity(slot.ID); alive && s.Missile.Has(e) && s.Trajectory.Has(e) {
			s.Flight.Ensure(e)
			s.Flying = append(s.Flying, e)
		}
	}
	if len(s.Flying) == 0 {
		return
	}
	flyShared := func() {
		for _, e := range s.Flying {
			if rewinder(s, e) == nil {
				fly(s, e)
			}
		}
	}
	if s.Off.Has(netsync.MissileShift) {
		flyShared()
	} else {
		s.MissileView = sim.View{World: &s.World, Stamp: command.Stamp{View: netsync.AtTick(s.Tick() - s.IntervalTicks()), Eye: netsync.AtTick(s.Tick())}}
		s.Shift(&s.MissileView, flyShared)
	}
	for _, e := range s.Flying {
		if p := rewinder(s, e); p != nil {
			s.MissileView = sim.View{World: &s.World, Stamp: p.Trusted, Viewer: &p.Pilot, Clamped: p.Clamped}
			s.Compensate(&s.MissileView, p, 0)
			s.Shift(&s.MissileView, func() { fly(s, e) })
		}
	}
	s.Self = sim.Entity{}
}

// rewinder returns the player in whose view a missile flies, or nil.
func rewinder(s *sim.Server, e sim.Entity) *sim.Player {
	if spawned := s.Spawned.Get(e); spawned != nil && s.Missile.Get(e).Compensation == components.Rewound {
		if p := s.PlayerByID(spawned.Player); p != nil && p.Conn != nil {
			return p
		}
	}
	return nil
}

// fly sweeps a missile up to this tick, which takes several legs if its command was late or it is catching up.
func fly(s *sim.Server, e sim.Entity) {
	missile, trajectory, flight := s.Missile.Get(e), s.Trajectory.Get(e), s.Flight.Get(e)
	if flight.ExpiryTick == 0 {
		seconds := missile.Seconds
		if seconds <= 0 {
			seconds = defaultMissileSeconds
		}
		flight.SweptTick = max(trajectory.StartTick-1, s.Tick()-2*int64(s.TickRate))
		flight.ExpiryTick = trajectory.StartTick + int64(seconds*float64(s.TickRate))
	}
	shooter, _ := s.Entity(missile.Shooter)
	s.Self = shooter
	s.Exempt(e)
	var carrier sim.Entity
	if s.Alive(shooter) && s.Attached.Has(shooter) {
		carrier, _ = s.Entity(s.Attached.Get(shooter).Parent)
	}
	other := func(met sim.Entity) bool { return met != e && met != carrier }
	for flight.SweptTick < s.Tick() {
		flight.SweptTick++
		cast := sim.Cast{Ray: s.Leg(trajectory, flight.SweptTick), Radius: missile.Radius, Layers: missile.Layers, Filter: other, WholeHitbox: true}
		hit, met := sim.Hit{Point: cast.Ray.From}, false
		if cast.Ray.Length > 0 {
			hit, met = s.Cast(&cast)
		}
		if met && missile.Bounce > 0 && (hit.Entity.IsZero() || s.Mover.Has(hit.Entity)) {
			s.Bounce(trajectory, missile.Bounce, hit.Point, hit.Normal, flight.SweptTick)
			hit, met = sim.Hit{Point: trajectory.Base}, false
		}
		if met || flight.SweptTick >= flight.ExpiryTick {
			s.Impacts = append(s.Impacts, sim.Impact{Missile: e, Hit: hit, Expired: !met, Splash: splash(s, e, shooter, hit, missile)})
			return
		}
	}
}

// splash lists who is within a radius of an impact and in its line of sight. The shooter is met where it is now,
// or a jump off its own blast would push a stale pose.
func splash(s *sim.Server, missile, shooter sim.Entity, hit sim.Hit, kind *components.Missile) []sim.Caught {
	if kind.SplashRadius <= 0 {
		return nil
	}
	first := len(s.Caught)
	s.Self = missile
	s.Exempt(shooter)
	s.Overlap(hit.Point, kind.SplashRadius, cmp.Or(kind.Layers, physics.LayerTarget), func(e sim.Entity, distance float64) bool {
		pose, _ := s.Pose(e)
		bounds := pose.Shape.Bounds(pose.Origin, pose.Angles)
		if e != hit.Entity && (inSight(s, hit.Point, bounds.Center()) || inSight(s, hit.Point, bounds.Nearest(hit.Point))) {
			s.Caught = append(s.Caught, sim.Caught{Entity: e, Distance: distance, Origin: pose.Origin})
		}
		return true
	})
	return s.Caught[first:len(s.Caught):len(s.Caught)]
}

func inSight(s *sim.Server, from, to physics.Vec3) bool {
	return s.TraceFixtures(physics.Sweep{From: from, To: to, Layers: physics.LayerSolid}).Fraction == 1
}
