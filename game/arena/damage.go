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

// damageLedger holds the blows of this tick, and counts the frags since the server started.
type damageLedger struct {
	queued []damage
	frags  int64
}

func queueDamage(s *game.Server, blow damage) {
	ledger := game.Local[damageLedger](s)
	if blow.weapon == Shotgun && ledger.mergePellet(&blow) {
		return
	}
	ledger.queued = append(ledger.queued, blow)
}

// mergePellet adds a pellet to an earlier one of the same shot on the same victim, so that they raise one event. It
// reports whether there was one.
func (l *damageLedger) mergePellet(pellet *damage) bool {
	for i := len(l.queued) - 1; i >= 0; i-- {
		earlier := &l.queued[i]
		sameShot := earlier.attacker == pellet.attacker && earlier.weapon == Shotgun
		if !sameShot {
			break
		}
		if earlier.victim == pellet.victim {
			earlier.points += pellet.points
			earlier.head = earlier.head || pellet.head
			return true
		}
	}
	return false
}

// applyDamage lands every blow of the tick, even one whose attacker an earlier blow has killed.
func applyDamage(s *game.Server) {
	ledger := game.Local[damageLedger](s)
	for i := range ledger.queued {
		applyBlow(s, &ledger.queued[i])
	}
	ledger.queued = ledger.queued[:0]
}

func applyBlow(s *game.Server, blow *damage) {
	victim, controlled := s.Controller(blow.victim)
	fighter := game.Get[Fighter](s, blow.victim)
	alive := controlled && fighter != nil && !fighter.Dead
	if !alive || game.Single[Match](s).Over() {
		return
	}

	if blow.hazard != NoHazard {
		killByHazard(s, victim, blow)
	} else {
		hurtByWeapon(s, victim, blow)
	}
}

// killByHazard gives the frag to whoever has just hurt the victim, if anyone has.
func killByHazard(s *game.Server, victim game.Player, blow *damage) {
	record := game.Get[playerRecord](s, victim.Entity)
	blow.attacker = victim.ID
	if s.Tick() < record.blameUntilTick {
		blow.attacker = record.blamed
	}
	kill(s, victim, blow)
}

func hurtByWeapon(s *game.Server, victim game.Player, blow *damage) {
	attacker := playerByID(s, blow.attacker)
	selfInflicted := blow.attacker == victim.ID
	if !selfInflicted && allied(s, attacker.Entity, victim.Entity) {
		return
	}

	vitals := game.Get[Vitals](s, blow.victim)
	points := blow.points
	if selfInflicted {
		points = max(points/2, 1)
	} else if dealer := game.Get[playerRecord](s, attacker.Entity); dealer != nil {
		dealer.tally.dealt(blow, min(points, int(vitals.Health+vitals.Armour)), s.Tick())
	}
	vitals.absorb(points)
	fatal := vitals.Health == 0

	// Knockback waits a round trip, so that it does not spoil the victim's aim. But a rocket jump must be the same at
	// any latency, and a victim who can fire no more has no aim to spoil.
	record := game.Get[playerRecord](s, victim.Entity)
	delay := record.roundTrip
	firesNoMore := fatal && !game.Single[Match](s).Trades
	if selfInflicted || firesNoMore {
		delay = 0
	}
	knockBack(s, blow, delay)

	shown := uint8(min(points, math.MaxUint8))
	game.Send(s, game.Only(victim), Hurt{Points: shown, FromYaw: physics.Atan2(-blow.direction.Y, -blow.direction.X)})
	if !selfInflicted {
		record.blamed = blow.attacker
		record.blameUntilTick = s.Tick() + s.Ticks(blameTime)
		game.Send(s, game.Only(attacker), Hit{Body: s.ID(blow.victim), Points: shown, Head: blow.head, Fatal: fatal})
	}
	if fatal {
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
	vitals.Health = 0
	vitals.RespawnTick = s.Tick() + s.Ticks(longestDeath)
	game.Get[Hook](s, body).release()
	game.Get[components.Hitbox](s, body).Layers = 0
	game.Get[components.Walker](s, body).Passes = physics.LayerBody
	game.Get[playerRecord](s, victim.Entity).blameUntilTick = 0

	game.Get[Score](s, victim.Entity).Deaths++
	if blow.attacker == victim.ID {
		award(s, victim, -1)
	} else {
		award(s, playerByID(s, blow.attacker), 1)
		game.Local[damageLedger](s).frags++
	}

	audience := game.Everyone()
	if countPlayers(s) > feedPlayers {
		audience = game.Near(game.Get[components.Transform](s, body).Origin)
	}
	game.Send(s, audience, Killed{
		Killer: blow.attacker,
		Victim: victim.ID,
		Body:   s.ID(body),
		Weapon: blow.weapon,
		Hazard: blow.hazard,
		Head:   blow.head,
	})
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
