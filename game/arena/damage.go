package arena

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	// blameTime is how long an attacker gets the frag if a hazard finishes the victim.
	blameTime = 3 * time.Second
	// Beyond this many players the kill feed is local, as clients then know only the names of those nearby.
	feedPlayers = 64
)

// damage is one blow that waits for ApplyDamage.
type damage struct {
	victim    game.Entity
	attacker  components.ID // a player
	weapon    Weapon
	hazard    Hazard
	points    int
	direction physics.Vec3
	head      bool
}

// ledger is what a server keeps outside its components.
type ledger struct {
	queued []damage
	frags  int64
}

// queueDamage adds up the pellets of one shot, so that they raise one event.
func queueDamage(s *game.Server, blow damage) {
	book := game.Local[ledger](s)
	for i := len(book.queued) - 1; i >= 0 && blow.weapon == Shotgun; i-- {
		earlier := &book.queued[i]
		if earlier.attacker != blow.attacker || earlier.weapon != Shotgun {
			break
		}
		if earlier.victim == blow.victim {
			earlier.points = earlier.points + blow.points
			earlier.head = earlier.head || blow.head
			return
		}
	}
	book.queued = append(book.queued, blow)
}

// applyDamage lands every blow of the tick, even one whose attacker an earlier blow has killed.
func applyDamage(s *game.Server) {
	book := game.Local[ledger](s)
	for i := range book.queued {
		land(s, &book.queued[i])
	}
	book.queued = book.queued[:0]
}

func land(s *game.Server, blow *damage) {
	victim, controlled := s.Controller(blow.victim)
	fighter := game.Get[Fighter](s, blow.victim)
	if !controlled || fighter == nil || fighter.Dead || game.Single[Match](s).Over() {
		return
	}
	record := game.Get[manners](s, victim.Entity)
	if blow.hazard != NoHazard {
		blow.attacker = victim.ID
		if s.Tick() < record.blameUntilTick {
			blow.attacker = record.blamed
		}
		kill(s, victim, blow)
		return
	}
	attacker, own := playerByID(s, blow.attacker), blow.attacker == victim.ID
	if !own && allied(s, attacker.Entity, victim.Entity) {
		return
	}
	vitals := game.Get[Vitals](s, blow.victim)
	points := blow.points
	notice := record.roundTrip
	if own {
		points = max(points/2, 1)
	}
	if dealer := game.Get[manners](s, attacker.Entity); dealer != nil && !own {
		dealer.tally.dealt(blow, min(points, int(vitals.Health+vitals.Armour)), s.Tick())
	}
	// A rocket jump must be the same at any latency, and without trades the dead have no aim to spoil.
	vitals.absorb(points)
	if own || vitals.Health == 0 && !game.Single[Match](s).Trades {
		notice = 0
	}
	knockBack(s, blow, notice)
	shown := uint8(min(points, math.MaxUint8))
	game.Send(s, game.Only(victim), Hurt{Points: shown, FromYaw: physics.Atan2(-blow.direction.Y, -blow.direction.X)})
	if !own {
		record.blamed, record.blameUntilTick = blow.attacker, s.Tick()+s.Ticks(blameTime)
		game.Send(s, game.Only(attacker), Hit{Body: s.ID(blow.victim), Points: shown, Head: blow.head, Fatal: vitals.Health == 0})
	}
	if vitals.Health == 0 {
		kill(s, victim, blow)
	}
}

func playerByID(s *game.Server, id components.ID) game.Player {
	e, _ := s.Entity(id)
	return game.Player{ID: id, Entity: e}
}

func kill(s *game.Server, victim game.Player, blow *damage) {
	body := blow.victim
	fighter := game.Get[Fighter](s, body)
	vitals := game.Get[Vitals](s, body)
	fighter.Dead = true
	fighter.Beaming = false
	vitals.Health, vitals.RespawnTick = 0, s.Tick()+s.Ticks(longestDeath)
	game.Get[Hook](s, body).release()
	game.Get[components.Hitbox](s, body).Layers = 0
	game.Get[components.Walker](s, body).Passes = physics.LayerBody
	game.Get[manners](s, victim.Entity).blameUntilTick = 0

	game.Get[Score](s, victim.Entity).Deaths++
	if blow.attacker == victim.ID {
		award(s, victim, -1)
	} else {
		award(s, playerByID(s, blow.attacker), 1)
		game.Local[ledger](s).frags++
	}
	audience := game.Everyone()
	if countPlayers(s) > feedPlayers {
		audience = game.Near(game.Get[components.Transform](s, body).Origin)
	}
	game.Send(s, audience, Killed{Killer: blow.attacker, Victim: victim.ID, Body: s.ID(body), Weapon: blow.weapon, Hazard: blow.hazard, Head: blow.head})
}

func award(s *game.Server, p game.Player, frags int32) {
	if score := game.Get[Score](s, p.Entity); score != nil {
		score.Frags += frags
	}
	if team := TeamOf(s, p.Entity); team != NoTeam {
		game.Single[Match](s).TeamFrags[team] += frags
	}
}

func countPlayers(s *game.Server) (count int) {
	for range s.Players() {
		count++
	}
	return count
}
