package tactical

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
)

// Killed is a line of the kill feed. It names players, not bodies.
type Killed struct {
	Killer, Victim components.ID
	Headshot       bool
}

const headshotFactor = 4

// hurt takes health from a body. It does nothing to a team-mate, or to an entity that is not a soldier.
func hurt(s *game.Server, body game.Entity, attacker game.Player, damage int32, headshot bool) (victim game.Player, killed bool) {
	victim, _ = s.Controller(body)
	soldier := game.Get[Soldier](s, body)
	if soldier == nil || soldier.Health == 0 {
		return victim, false
	}
	friendlyFire := victim != attacker && isTeamMate(s, attacker, body) // one's own grenade does hurt
	if friendlyFire {
		return victim, false
	}

	if headshot {
		damage *= headshotFactor
	} else if game.Get[Kit](s, victim.Entity).Carried[Armour] {
		damage = damage * 2 / 3 // armour stops a third
	}
	soldier.Health = max(soldier.Health-damage, 0)
	if soldier.Health > 0 {
		return victim, false
	}

	kill(s, body, victim, attacker, headshot)
	return victim, true
}

// kill removes a player's body. The player stays in the match, and watches until the next round.
func kill(s *game.Server, body game.Entity, victim, killer game.Player, headshot bool) {
	clear(game.Get[Kit](s, victim.Entity).Carried[:])
	if killer != victim {
		pay(s, killer, killMoney)
	}
	game.Send(s, game.Everyone(), Killed{Killer: killer.ID, Victim: victim.ID, Headshot: headshot})
	s.Despawn(body)
}
