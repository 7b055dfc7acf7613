package tick

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sight"
)

const (
	// sightRaysPerSecond bounds what lines of sight cost on a map without visibility data. Players have equal
	// shares, and beyond its share a player is sent more.
	sightRaysPerSecond = 60_000
	// An entity in view is tested again only every few refreshes, which also keeps it from flickering in and out.
	refreshesPerRetest = 3
	// spreadLife is how long a target's spread is reused.
	spreadLife = 50 * time.Millisecond
	// viewAllowance is the view delay that looking ahead allows for, beyond a snapshot interval.
	viewAllowance = 50 * time.Millisecond
)

// lookAhead spreads a player's eye over where the player may already be: prediction runs ahead of what it is sent
// by the round trip and the view delay, and the answer must last until the next refresh.
func lookAhead(s *server.Server, p *server.Player) {
	if p.Spread = (sight.Spread{}); !s.LineOfSight || p.Roams {
		return
	}
	p.Sight = sight.Sight{Rays: int(sightRaysPerSecond*refreshPeriod.Seconds()) / len(s.Players)}
	if s.Visible != nil { // every tick is a refresh
		p.Sight.Rays = sightRaysPerSecond / s.TickRate / len(s.Players)
	}
	eye, speed := p.Viewpoint, s.Def.Move.Speed
	if e := p.Viewer; s.Alive(e) && s.Transform.Has(e) {
		speed = max(speed, s.Transform.Get(e).Velocity.Len())
		if s.Eye.Has(e) {
			eye = eye.Add(s.Eye.Get(e).Offset)
		}
	}
	seconds := (refreshPeriod + viewAllowance).Seconds() + 1/float64(s.SnapshotRate) + min(p.AckTrip.Mean+4*p.AckTrip.Deviation, 1)
	p.Spread.Around(s.Level, eye, speed*seconds, s.Tick())
}

// hidden reports whether the level keeps a player from seeing an entity until the next refresh.
func hidden(s *server.Server, p *server.Player, id components.ID) bool {
	refresh := s.Tick() / max(s.Ticks(refreshPeriod), 1)
	if p.Spread.Tick == 0 || p.Sender.Shows(uint32(id)) && (refresh+int64(id))%refreshesPerRetest != 0 {
		return false
	}
	if !p.Spread.Clustered() && p.Sight.Rays <= 0 {
		return false
	}
	return !sight.Sees(s.Level, &p.Spread, spreadOf(s, id), &p.Sight)
}

// spreadOf returns where a target may get to. That does not depend on which worker asks first.
func spreadOf(s *server.Server, id components.ID) *sight.Spread {
	s.Spreading.Lock()
	defer s.Spreading.Unlock()
	subject := s.Subject(id)
	if subject.Spread == nil {
		subject.Spread = &sight.Spread{}
	}
	if s.Tick()-subject.Spread.Tick > s.Ticks(spreadLife) {
		seconds := (refreshPeriod + spreadLife).Seconds() + 1/float64(s.SnapshotRate)
		units := max(s.Def.Move.Speed, subject.Speed)*seconds + subject.RadiusUnits/2
		subject.Spread.Around(s.Level, subject.Origin, units, s.Tick())
	}
	return subject.Spread
}
