package tick

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/sight"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// A proof that something is hidden holds for two volumes, each made to last until the next refresh if its owner keeps
// going as it is. One that is about to leave its volume is tested again at once.
const (
	// sightRaysPerSecond bounds what lines of sight cost on a map without visibility data. Players have equal
	// shares, and beyond its share a player is sent more.
	sightRaysPerSecond = 60_000
	// An entity in view is tested again only every few refreshes, which also keeps it from flickering in and out.
	refreshesPerRetest = 4
	// volumeLife is how long a target's volume is used for new proofs.
	volumeLife = 50 * time.Millisecond
	// slackUnits lets the owner of a volume stray a little.
	slackUnits = 8
	// eventUnits is how far from its point an event is taken to show.
	eventUnits = 48
)

// eyeReach returns where a player's eye may be, on its screen, when that shows this tick. Its stamps say how far
// prediction runs ahead of the view, and a lost datagram costs a snapshot more.
func eyeReach(s *server.Server, p *server.Player) sight.Reach {
	reach := sight.Reach{From: p.Viewpoint}
	if e := p.Viewer; s.Alive(e) && s.Transform.Has(e) {
		ahead := max((p.Trusted.Eye - p.Trusted.View).Seconds(s.TickRate), p.AckTrip.Mean)
		reach.Stopped = travel(s, e, min(ahead, 1)+2/float64(s.SnapshotRate))
		if eye := s.Eye.Get(e); eye != nil {
			reach.From = reach.From.Add(eye.Offset)
		}
	}
	return reach
}

// lasting stretches a reach over the ticks in which it is to hold.
func lasting(s *server.Server, e world.Entity, reach sight.Reach, ticks int64) sight.Reach {
	if s.Alive(e) && s.Transform.Has(e) {
		way := s.Transform.Get(e).Velocity.Scale(float64(ticks) / float64(s.TickRate))
		reach.Stopped = reach.Stopped.Union(reach.Stopped.Translate(way)).Grow(slackUnits)
	}
	return reach
}

// lookAhead finds everywhere that a player's eye may be until its next refresh.
func lookAhead(s *server.Server, p *server.Player, ticks int64) {
	p.Sight.Tick = 0
	p.Relies = false
	if !s.LineOfSight || p.Roams {
		return
	}
	p.Sight.Reset(int(sightRaysPerSecond*ticks) / s.TickRate / len(s.Players))
	reach := lasting(s, p.Viewer, eyeReach(s, p), ticks-1)
	p.Sight.Audience = p.Sender
	p.Sight.Fill(&s.Scene, &reach, s.Tick())
}

// outgrown reports whether a player's eye is leaving the volume that something is withheld by.
func outgrown(s *server.Server, p *server.Player) bool {
	if !p.Relies {
		return false
	}
	reach := eyeReach(s, p)
	return !p.Sight.Holds(&reach)
}

// hidden reports whether the level is proved to keep a player from seeing a tree.
func hidden(s *server.Server, p *server.Player, root world.Entity, id components.ID) bool {
	if p.Sight.Tick == 0 || p.Sight.Spent() {
		return false
	}
	if period := max(s.Ticks(refreshPeriod), 1); p.Sender.Shows(uint32(id)) {
		periodic := (s.Tick()+int64(p.ID))%period == 0
		if !periodic || (s.Tick()/period+int64(id))%refreshesPerRetest != 0 {
			return false
		}
	}
	walled := p.Sight.Hidden(&s.Scene, volumeOf(s, root, id)) && (s.ThroughWalls == nil || !s.ThroughWalls(p, root))
	p.Relies = p.Relies || walled
	return walled
}

// volumeOf returns where a tree is expected to stay. That does not depend on which worker asks first.
func volumeOf(s *server.Server, root world.Entity, id components.ID) *sight.Volume {
	s.Filling.Lock()
	defer s.Filling.Unlock()
	subject := s.Subject(id)
	if subject.Volumes == nil {
		subject.Volumes = &server.Volumes{}
	}
	v := subject.Volumes
	if life := s.Ticks(volumeLife); s.Tick()-v[0].Tick > life {
		v[0], v[1], v[2] = v[2], v[0], v[1]
		reach := lasting(s, root, bodyReach(s, root, subject), life+s.Ticks(refreshPeriod))
		v[0].Fill(&s.Scene, &reach, s.Tick())
	}
	return &v[0]
}

// strays reports whether a tree is leaving a volume that a proof may still rest on.
func strays(s *server.Server, root world.Entity, subject *server.Subject) bool {
	oldest := s.Tick() - s.Ticks(volumeLife) - s.Ticks(refreshPeriod)
	if subject.Volumes == nil || subject.Volumes[0].Tick < oldest {
		return false
	}
	reach := bodyReach(s, root, subject)
	for i := range subject.Volumes {
		if v := &subject.Volumes[i]; v.Tick >= oldest && !v.Holds(&reach) {
			return true
		}
	}
	return false
}
