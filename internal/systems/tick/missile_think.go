package tick

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

const defaultMissileSeconds = 10

// flight is how far MissileThink has flown a missile.
type flight struct{ sweptTick, expiryTick int64 }

type missiles struct {
	*server.Server
	flight world.Column[flight]
	flying []world.Entity
	view   rewind.View
	// The missile being flown passes through itself, and through these, which carry its shooter.
	passed []world.Entity
	meets  func(world.Entity) bool
}

// MissileThink flies every missile under one shift of a snapshot interval, which is how far behind a client with
// no latency draws its targets. A Rewound missile flies under its shooter's own view instead.
func MissileThink(s *server.Server) func() {
	m := &missiles{Server: s, flight: world.Private[flight](s.World)}
	m.meets = func(e world.Entity) bool { return !slices.Contains(m.passed, e) }
	inFlight := s.With(s.Identity.ID, s.Missile.ID, s.Trajectory.ID)
	return func() {
		s.Impacted = s.Impacted[:0]
		s.Caught = s.Caught[:0]
		renewPaths(s)
		m.flying = s.Collect(inFlight, m.flying)
		if len(m.flying) > 0 {
			m.think()
		}
	}
}

func (m *missiles) think() {
	slices.SortFunc(m.flying, func(a, b world.Entity) int { return world.SlotOf(m.ID(a)) - world.SlotOf(m.ID(b)) })
	for _, e := range m.flying {
		m.flight.Ensure(e)
	}
	flyShared := func() {
		for _, e := range m.flying {
			if m.rewinder(e) == nil {
				m.fly(e)
			}
		}
	}
	if m.Off.Has(netsync.MissileShift) {
		flyShared()
	} else {
		stamp := command.Stamp{View: netsync.AtTick(m.Tick() - m.IntervalTicks()), Eye: netsync.AtTick(m.Tick())}
		m.view = rewind.View{Space: m.Space, Stamp: stamp, Source: rewind.Source{Store: m.Store}}
		m.Shifter.Shift(&m.view, flyShared)
	}
	for _, e := range m.flying {
		if p := m.rewinder(e); p != nil {
			m.view = rewind.View{Space: m.Space, Stamp: p.Trusted, Viewer: &p.Pilot, Source: rewind.Source{Clamped: p.Clamped}}
			m.Compensate(&m.view, p, 0)
			m.Shifter.Shift(&m.view, func() { m.fly(e) })
		}
	}
	m.Space.Self = world.Entity{}
	m.Shifter.Exempt(world.Entity{})
}

// rewinder returns the player in whose view a missile flies, or nil.
func (m *missiles) rewinder(e world.Entity) *server.Player {
	if spawned := m.Spawned.Get(e); spawned != nil && m.Missile.Get(e).Compensation == components.Rewound {
		if p := m.PlayerByID(spawned.Player); p != nil && p.Conn != nil {
			return p
		}
	}
	return nil
}

// fly sweeps a missile up to this tick, which takes several legs if its command was late or it is catching up.
func (m *missiles) fly(e world.Entity) {
	missile := m.Missile.Get(e)
	trajectory := m.Trajectory.Get(e)
	flown := m.flight.Get(e)
	if flown.expiryTick == 0 {
		seconds := missile.Seconds
		if seconds <= 0 {
			seconds = defaultMissileSeconds
		}
		flown.sweptTick = max(trajectory.StartTick-1, m.Tick()-2*int64(m.TickRate))
		flown.expiryTick = trajectory.StartTick + int64(seconds*float64(m.TickRate))
	}
	shooter, _ := m.Entity(missile.Shooter)
	m.Space.Self = shooter
	m.passed = append(m.passed[:0], e)
	for carrier := shooter; !carrier.IsZero() && len(m.passed) <= world.MaxParents; m.passed = append(m.passed, carrier) {
		carrier = m.Space.ParentOf(carrier)
	}
	for flown.sweptTick < m.Tick() {
		flown.sweptTick++
		cast := space.Cast{Ray: space.Leg(m.World, trajectory, flown.sweptTick), Radius: missile.Radius, Layers: missile.Layers, Filter: m.meets, WholeHitbox: !missile.MeetsParts}
		hit := space.Hit{Point: cast.Ray.From}
		met := false
		if cast.Ray.Length > 0 {
			hit, met = m.Space.Cast(&cast)
		}
		if met && missile.Bounce > 0 && (hit.Entity.IsZero() || m.Space.IsMover(hit.Entity)) {
			space.Bounce(m.World, trajectory, missile.Bounce, hit.Point, hit.Normal, flown.sweptTick)
			hit = space.Hit{Point: trajectory.Base}
			met = false
		}
		if met || flown.sweptTick >= flown.expiryTick {
			m.Impacted = append(m.Impacted, server.Impact{Missile: e, Hit: hit, Expired: !met, Splash: m.splash(e, shooter, &hit, missile)})
			return
		}
	}
}

// splash lists who is within a radius of an impact and in its line of sight. The shooter is met where it is now,
// or a jump off its own blast would push a stale pose.
func (m *missiles) splash(missile, shooter world.Entity, hit *space.Hit, kind *components.Missile) []server.Caught {
	if kind.SplashRadius <= 0 {
		return nil
	}
	first := len(m.Caught)
	blast := hit.Point
	if !hit.Entity.IsZero() { // a cast stops on a shape, but short of the level
		blast = blast.AddScaled(hit.Normal, physics.Gap)
	}
	m.Space.Self = missile
	m.Shifter.Exempt(shooter)
	m.Space.Overlap(hit.Point, kind.SplashRadius, cmp.Or(kind.SplashLayers, kind.Layers, physics.LayerTarget), kind.MeetsParts, func(e world.Entity, distance float64) bool {
		pose, _ := m.Space.Pose(e)
		bounds := pose.Shape.Bounds(pose.Origin, pose.Angles)
		if e != hit.Entity && m.Space.IsTarget(e) && (m.Space.Clear(blast, bounds.Center(), e) || m.Space.Clear(blast, bounds.Nearest(blast), e)) {
			m.Caught = append(m.Caught, server.Caught{Entity: e, Distance: distance, Origin: pose.Origin})
		}
		return true
	})
	m.Shifter.Exempt(world.Entity{})
	return m.Caught[first:len(m.Caught):len(m.Caught)]
}

// isStale reports whether a missile's path starts much further back than any client draws it.
func isStale(s *server.Server, e world.Entity) bool {
	path := s.Trajectory.Get(e)
	flies := path != nil && (path.Kind == physics.PathLinear || path.Kind == physics.PathGravity)
	return flies && s.Tick()-path.StartTick > s.Ticks(s.MaxViewDelay+refreshPeriod)
}

// renewPaths starts each stale path that a player is waiting for further along, so that it says nothing of its shooter.
func renewPaths(s *server.Server) {
	for _, w := range s.Workers {
		for _, id := range w.Stale {
			if e, alive := s.Entity(id); alive && s.Missile.Has(e) {
				s.Reconsider(id)
				if isStale(s, e) {
					space.Advance(s.World, s.Trajectory.Get(e), s.Tick()-s.Ticks(s.MaxViewDelay))
				}
			}
		}
		w.Stale = w.Stale[:0]
	}
}
