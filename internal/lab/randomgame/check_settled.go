package randomgame

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
)

// settledUnits allows for the rounding of published origins and angles, down a chain of attachments.
const settledUnits = 1.5

// checkSettled sets a client's world against the server's, once nothing has happened for a while.
func (m *trial) checkSettled(p *player) {
	const invariant = "a quiet client equals the server"
	s := m.match.Server
	if p.Err() != nil {
		m.fail(invariant, p.Err())
	}
	for e := range game.Each[thing](p) {
		if _, exists := s.Entity(p.ID(e)); !exists {
			m.fail(invariant, fmt.Errorf("player %d holds entity %d, which the server lacks", p.Player().ID, p.ID(e)))
		}
	}
	for e, truth := range game.Each[thing](s) {
		copied, held := p.Entity(s.ID(e))
		if !held {
			if p.controls(s, e) || !m.game.LineOfSight && m.game.ViewDistance == 0 && !m.keptSecret(s, p, e) {
				m.fail(invariant, fmt.Errorf("player %d lacks %s", p.Player().ID, m.describe(s.ID(e))))
			}
			continue
		}
		if !p.seesAtRest(s, e) {
			continue
		}
		m.Settled++
		m.checkMetAlike(p, e)
		drawn, shown := p.Pose(copied)
		if want := placeOf(s, e); !shown || drawn.Origin.Dist(want) > settledUnits {
			m.fail(invariant, fmt.Errorf("player %d draws %s (%v) at %v, and it is at %v", p.Player().ID, m.describe(s.ID(e)), shown, drawn.Origin, want))
		}
		if seen, _ := game.Seen[thing](p, copied); seen != *truth || *game.Get[thing](p, copied) != *truth {
			m.fail(invariant, fmt.Errorf("player %d sees %+v of %s, which is %+v", p.Player().ID, seen, m.describe(s.ID(e)), *truth))
		}
	}
}

// seesAtRest is false for what hangs on a walker that is still falling, or that stands on or turns with what
// the player is not sent.
func (p *player) seesAtRest(s *game.Server, e game.Entity) bool {
	chain := lineage(s, e)
	root := chain[len(chain)-1]
	for _, link := range chain[:len(chain)-1] {
		attached := game.Get[components.Attached](s, link)
		if _, held := p.Entity(attached.Parent); (attached.Turns || game.Get[components.OnJoint](s, link) != nil) && !held {
			return false
		}
	}
	if walker := game.Get[components.Walker](s, root); walker != nil && walker.Ground != 0 && p.controls(s, root) {
		ground, _ := s.Entity(walker.Ground)
		if _, held := p.Entity(walker.Ground); !held || p.controls(s, ground) && !slices.Contains(lineage(s, ground), root) && !p.seesAtRest(s, ground) {
			return false
		}
	}
	_, controlled := s.Controller(root)
	return !controlled && game.Get[components.Prop](s, root) == nil || game.Get[components.Transform](s, root).Velocity.IsZero()
}

// placeOf works out where an entity is from the definition of an attachment.
func placeOf(s *game.Server, e game.Entity) vec {
	chain := lineage(s, e)
	root := game.Get[components.Transform](s, chain[len(chain)-1])
	place := root.Origin
	above := root.Angles
	for _, child := range slices.Backward(chain[:len(chain)-1]) {
		attached := game.Get[components.Attached](s, child)
		own := game.Get[components.Transform](s, child).Angles
		parent, _ := s.Entity(attached.Parent)
		if arm, armAngles, dressed := armOf(s.World, parent); dressed && game.Get[components.OnJoint](s, child) != nil {
			place = arm.Add(armAngles.Quat().Rotate(attached.Offset))
			above = armAngles
		} else if attached.Turns {
			place, above = place.Add(above.Quat().Rotate(attached.Offset)), above.Quat().Mul(own.Quat()).Angles()
		} else {
			place = place.Add(attached.Offset.RotateZ(above.Yaw))
			above = own
		}
	}
	return place
}

func (m *trial) takeEvents(p *player) {
	take := func(value noise, key uint64, withdrawn bool) {
		if _, stands := p.shown[key]; stands != withdrawn {
			m.fail("each event shows once", fmt.Errorf("%+v fires with the key %d, withdrawn: %v, standing: %v", value, key, withdrawn, stands))
		}
		p.shown[key] = value
		if withdrawn {
			delete(p.shown, key)
			m.Recalled++
		}
	}
	for event := range game.Events[noise](p) {
		take(event.Value, event.Key, event.Withdrawn)
	}
	for event := range game.Events[lateNoise](p) {
		take(noise(event.Value), event.Key, event.Withdrawn)
	}
	for event := range game.Events[reliableNoise](p) {
		take(noise(event.Value), event.Key, event.Withdrawn)
	}
}

// greeting is sent to each player as it joins, and greetings counts those that a client's system has heard.
type (
	greeting  struct{}
	greetings int
)

func countGreetings(c *game.Client[input]) {
	for range game.Events[greeting](c) {
		*game.Local[greetings](c)++
	}
}

// checkEvents expects the server's events and the player's own. Those of others depend on who was in view.
func (m *trial) checkEvents(p *player) {
	const invariant = "each event shows once"
	if heard := *game.Local[greetings](p); heard != 1 {
		m.fail(invariant, fmt.Errorf("player %d was greeted %d times", p.Player().ID, heard))
	}
	standing := map[noise]int{}
	for _, value := range p.shown {
		standing[value]++
		m.Events++
	}
	maps.DeleteFunc(standing, func(value noise, count int) bool {
		others := value.Player != 0 && value.Player != p.Player().ID
		return others && count <= m.playerOf(value.Player).happened[value]
	})
	// An event that is not reliable is given up after a second of losses, and counted.
	givenUp := m.match.Server.Counts(m.serverPlayer(p)).DroppedEvents
	expected := maps.Clone(p.happened)
	maps.DeleteFunc(expected, func(value noise, _ int) bool {
		lost := standing[value] == 0 && givenUp > 0
		if lost {
			givenUp--
		}
		return lost
	})
	if !maps.Equal(standing, expected) {
		m.fail(invariant, fmt.Errorf("player %d is left with %v, of %v", p.Player().ID, standing, expected))
	}
}
