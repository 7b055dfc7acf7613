package tactical

import (
	"math"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// Killed is a line of the kill feed. It names players, not bodies.
type Killed struct {
	Killer, Victim components.ID
	Headshot       bool
	Weapon         Weapon `net:"range=0:3"`
}

// Struck tells a player that it has hurt an enemy.
type Struck struct{ Headshot, Fatal bool }

// Wounded tells a player that it has been hurt. It gives a direction and not a place, as the enemy may be hidden.
type Wounded struct {
	// FromYaw points at the shooter or the blast, in degrees.
	FromYaw float64 `net:"range=-180:180,step=5"`
}

// Weapon is what has done some damage. It is zero in a demo that did not record it.
type Weapon uint8

// The weapons.
const (
	ByPistol Weapon = iota + 1
	ByRifle
	ByGrenade
)

// blow is one bullet or blast, as it reaches a body.
type blow struct {
	attacker game.Player
	weapon   Weapon
	from     vec
	damage   int32
	headshot bool
}

const headshotFactor = 4

// hurt takes health from a body. It does nothing to a team-mate, or to an entity that is not a soldier.
func hurt(s *game.Server, body game.Entity, b blow) {
	victim, _ := s.Controller(body)
	soldier := game.Get[Soldier](s, body)
	if soldier == nil || soldier.Health == 0 {
		return
	}
	friendlyFire := victim != b.attacker && isTeamMate(s, b.attacker, body) // one's own grenade does hurt
	if friendlyFire {
		return
	}

	damage := b.damage
	if b.headshot {
		damage *= headshotFactor
	} else if game.Get[Kit](s, victim.Entity).Carried[Armour] {
		damage = damage * 2 / 3 // armour stops a third
	}
	if damage <= 0 {
		return // the very edge of a blast
	}
	soldier.Health = max(soldier.Health-damage, 0)
	fatal := soldier.Health == 0

	toSource := b.from.Sub(game.Get[components.Transform](s, body).Origin)
	game.Send(s, game.Only(victim), Wounded{FromYaw: math.Remainder(physics.AnglesOf(toSource).Yaw, 360)})
	if b.attacker != victim {
		game.Send(s, game.Only(b.attacker), Struck{Headshot: b.headshot, Fatal: fatal})
	}
	if fatal {
		kill(s, body, victim, b)
	}
}

// kill removes a player's body. The player stays in the match, and watches until the next round.
func kill(s *game.Server, body game.Entity, victim game.Player, b blow) {
	clear(game.Get[Kit](s, victim.Entity).Carried[:])
	game.Send(s, game.Everyone(), Killed{Killer: b.attacker.ID, Victim: victim.ID, Headshot: b.headshot, Weapon: b.weapon})
	s.Despawn(body)
	if b.attacker != victim {
		pay(s, b.attacker, killMoney)
		s.ShowReplay(victim, b.attacker) // the kill-cam, which is longer than a grenade's fuse and so shows the throw
	}
}
