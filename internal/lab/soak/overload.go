package soak

import "time"

const (
	// Outside an overload, a tick is taken to cost idleShare of its period. In one, it costs up to maxOverload periods.
	idleShare       = 0.1
	maxOverload     = 8
	maxOverloadSpan = 30 * time.Second
)

// overload is a spell in which the server's ticks take too long. It is no excuse: clients must play on throughout.
type overload struct {
	tickCost, until time.Duration
}

func (s *soak[I]) tickPeriod() time.Duration {
	return time.Second / time.Duration(s.server.World.TickRate)
}

func (s *soak[I]) startOverload() {
	span := s.between(time.Second, maxOverloadSpan)
	s.overload = overload{tickCost: s.between(s.tickPeriod(), maxOverload*s.tickPeriod()), until: s.match.Now + span}
	s.note("overload", s.overload.tickCost, span)
}

// tickCost returns how long the tick that has just run is taken to have lasted.
func (s *soak[I]) tickCost() time.Duration {
	if s.match.Now < s.overload.until {
		return time.Duration(float64(s.overload.tickCost) * (0.8 + 0.4*s.rand.Float64()))
	}
	return time.Duration(float64(s.tickPeriod()) * idleShare)
}

func (s *soak[I]) checkSpeed() {
	speed := s.match.Server.Speed()
	if speed == 1 {
		return
	}
	s.report.SlowTicks++
	if calm := s.match.Now - max(s.overload.until, s.upsetUntil); calm > recovery {
		s.violate("full speed returns", "%v after any overload, the server runs at a speed of %v", calm, speed)
	}
}
