package island

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// sentry is on an NPC: a soldier that a server system moves, with no player and no commands.
type sentry struct {
	follower   game.Follower
	post, goal vec
	lookout    lookout
}

const (
	sentriesPerVillage = 5
	sentrySightUnits   = 45 * Metre
	sentryRefireTime   = 900 * time.Millisecond
	sentryHealth       = 40
	sentryDamage       = 5
	// A sentry's bullet goes within this distance of its target.
	sentrySpreadUnits = 0.8 * Metre
	// strollShare is the part of a player's speed at which it patrols.
	strollShare = 0.3
)

func postSentries(s *game.Server) {
	for _, village := range Villages() {
		for range sentriesPerVillage {
			at := dryPoint(s.Rand(), village, villageRadius)
			body := spawnSoldier(s, at, NoSquad)
			game.Get[Soldier](s, body).Health = sentryHealth
			game.Set(s, body, sentry{post: village, goal: at})
		}
	}
}

// runSentries has each stroll about its village, and stand and fire at any player that it sees.
func runSentries(s *game.Server) {
	for body, guard := range game.Each[sentry](s) {
		if game.Get[Soldier](s, body) == nil {
			continue // dead
		}
		transform := game.Get[components.Transform](s, body)
		eye := transform.Origin.Add(game.Get[components.Eye](s, body).Offset)
		target, seesEnemy := guard.lookout.enemy(s.World, s.Rand(), body, eye, sentrySightUnits)
		if seesEnemy {
			s.Walk(body, physics.MoveInput{Aim: physics.AnglesOf(target.Origin.Sub(eye))})
			fireAsSentry(s, body, eye, target.Origin)
		} else {
			s.Walk(body, guard.patrol(s, body, transform.Angles.Yaw))
		}
		animateLegs(s.World, body)
	}
}

func (guard *sentry) patrol(s *game.Server, body game.Entity, yaw float64) physics.MoveInput {
	steering := guard.follower.Towards(s, body, guard.goal)
	if steering.Progress != game.Moving {
		guard.goal = dryPoint(s.Rand(), guard.post, villageRadius)
	}
	if !steering.Push.IsZero() {
		yaw = physics.AnglesOf(steering.Push).Yaw
	}
	steering.Push = steering.Push.Scale(strollShare)
	return steering.Input(physics.Angles{Yaw: yaw})
}

func fireAsSentry(s *game.Server, body game.Entity, eye, target vec) {
	soldier := game.Get[Soldier](s, body)
	if s.Tick() < soldier.ReadyTick {
		return
	}
	soldier.ReadyTick = s.Tick() + s.Ticks(sentryRefireTime)
	velocity := randomPoint(s.Rand(), target, sentrySpreadUnits).Sub(eye).Normalize().Scale(rifles[Carbine].unitsPerSecond)
	fire(s.World, body, eye, velocity, bullet{damage: sentryDamage})
}
