package island

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Wounded tells a player that it has been shot, and by a bullet that came from which way.
type Wounded struct {
	FromYaw float64 `net:"angle,bits=8"`
}

// Killed is a line of the kill feed. It carries names, because in a large match a client knows only the players near it.
type Killed struct {
	Killer, Victim         components.ID
	KillerName, VictimName netsync.Name
}

// corpse is on a dead body until it is cleared away.
type corpse struct{ goneTick int64 }

// cause is who or what does some damage. Its player is zero for a sentry or the storm.
type cause struct {
	player game.Player
	name   string
}

const (
	headshotFactor = 2
	corpseTime     = 8 * time.Second
)

// wound deals the damage of this tick's bullets.
func wound(s *game.Server) {
	for impact := range s.Impacts() {
		load := game.Get[bullet](s, impact.Missile)
		if load == nil || impact.Entity.IsZero() {
			continue
		}
		damage := load.damage
		if impact.Zone.String() == HeadZone {
			damage *= headshotFactor
		}
		chipWall(s, impact.Entity, damage)

		victim, isPlayer := s.Controller(impact.Entity)
		if bySentry := load.by.ID == 0; bySentry && !isPlayer {
			continue // sentries do not hurt each other
		}
		if hurt(s, impact.Entity, damage, cause{player: load.by, name: "A sentry"}) && isPlayer {
			flight := game.Get[components.Trajectory](s, impact.Missile).Rate
			game.Send(s, game.Only(victim), Wounded{FromYaw: physics.AnglesOf(flight.Scale(-1)).Yaw})
		}
	}
}

// hurt takes health from a body. It is false, and does nothing, for a squad-mate or for an entity that is no soldier.
func hurt(s *game.Server, body game.Entity, damage int32, by cause) bool {
	soldier := game.Get[Soldier](s, body)
	if soldier == nil || by.player.ID != 0 && isSquadMate(s, by.player, body) || game.Single[Match](s).Decided() {
		return false
	}
	soldier.Health = max(soldier.Health-damage, 0)
	if soldier.Health == 0 {
		kill(s, body, by)
	}
	return true
}

// kill leaves a corpse, which nothing meets, and a medical kit. A player stays in the match, and watches.
func kill(s *game.Server, body game.Entity, by cause) {
	if victim, isPlayer := s.Controller(body); isPlayer {
		announce(s, victim, by)
	}
	getOut(s, body)
	s.Control(game.Player{}, body)
	game.Remove[Soldier](s, body)
	game.Set(s, body, corpse{goneTick: s.Tick() + s.Ticks(corpseTime)})
	game.Get[components.Hitbox](s, body).Layers = 0
	s.Animate(body, model.Play{Clip: "die", Fade: clipFadeTime})
	spawnLoot(s, game.Get[components.Transform](s, body).Origin, MedicalKit)
}

func announce(s *game.Server, victim game.Player, by cause) {
	game.Get[Record](s, victim.Entity).Place = game.Single[Match](s).Alive
	if record := game.Get[Record](s, by.player.Entity); record != nil {
		record.Kills++
		by.name = s.PlayerName(by.player.ID)
	}
	game.Send(s, game.Everyone(), Killed{
		Killer: by.player.ID, KillerName: netsync.NewName(by.name),
		Victim: victim.ID, VictimName: netsync.NewName(s.PlayerName(victim.ID)),
	})
}

func clearCorpses(s *game.Server) {
	for body, dead := range game.Each[corpse](s) {
		if _, seated := JeepOf(s.World, body); !seated {
			// With no input, it falls and slides to a stop.
			s.Walk(body, physics.MoveInput{Aim: physics.Angles{Yaw: game.Get[components.Transform](s, body).Angles.Yaw}})
		}
		if s.Tick() >= dead.goneTick {
			s.Despawn(body)
		}
	}
}
