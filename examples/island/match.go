package island

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	squadSize = 4
	// NoSquad is that of a sentry. Players' squads count from 1.
	NoSquad uint16 = 0

	pauseTime = 12 * time.Second // from a win to the next match
)

// Match is the state of the match, in which each player has one life.
type Match struct {
	Number int32
	// Alive counts the living players, and Squads their squads.
	Alive, Squads int32
	// NextTick is when the next match starts. It is zero until this one is decided.
	NextTick int64
	// Winner is NoSquad if no one was left.
	Winner uint16
	// Seed picks the squads' landing places.
	Seed uint64 `net:"-"`
}

// Decided reports whether the match is over.
func (m *Match) Decided() bool { return m.NextTick != 0 }

// Record is on a player's entity, which lasts when its body has gone.
type Record struct {
	_ struct{} `net:"owner,copy"` // the tag of a blank field covers the whole struct
	// Match is the number of the last one in which the player has landed.
	Match int32
	Kills int32
	// Place is how many were alive when the player died, or zero.
	Place int32
	// Watched is the body that a dead player's camera follows.
	Watched components.ID
}

// SquadOf returns the squad of a player's entity or of a body. That is the number of its components.Group.
func SquadOf(w game.Scope, e game.Entity) uint16 {
	if group := game.Get[components.Group](w, e); group != nil {
		return group.Number
	}
	return NoSquad
}

func isSquadMate(s *game.Server, p game.Player, e game.Entity) bool {
	return SquadOf(s, e) == SquadOf(s, p.Entity)
}

// startMatch fills an empty world: when the server starts, and after each Reset.
func startMatch(s *game.Server) {
	match := game.Single[Match](s)
	*match = Match{Number: match.Number + 1, Seed: s.Rand().Uint64()}
	startStage(s, 0, Circle{Radius: Radius})
	stockHouses(s)
	parkJeeps(s)
	postSentries(s)
}

// join also runs for a player who is back after a lost connection. That one keeps its squad and its record. Its body went
// when it left, so if it was alive, it lands again.
func join(s *game.Server, p game.Player) {
	if record := game.Get[Record](s, p.Entity); record != nil {
		if record.Place == 0 {
			record.Match = 0
		}
		return
	}
	members := map[uint16]int{}
	for other := range game.Each[Record](s) { // with those who may still come back
		members[SquadOf(s, other)]++
	}
	squad := NoSquad + 1
	for members[squad] >= squadSize {
		squad++
	}
	game.Set(s, p.Entity, components.Group{Number: squad})
	game.Set(s, p.Entity, Record{})
}

// leave takes a jeep from its driver, or it would go too.
func leave(s *game.Server, p game.Player) {
	if body, alive := s.Self(p); alive && IsDriver(s.World, body) {
		jeep, _ := JeepOf(s.World, body)
		park(s, jeep)
	}
}

// land gives a body to each player who has had none in this match, once its client has loaded the island. After the
// storm's first stage, a newcomer watches until the next match.
func land(s *game.Server) {
	match := game.Single[Match](s)
	tooLate := match.Decided() || game.Single[Storm](s).Stage > 0 && match.Alive > 0
	if tooLate {
		return
	}
	for p := range s.Players() {
		record := game.Get[Record](s, p.Entity)
		if record.Match == match.Number || s.Loading(p) {
			continue
		}
		*record = Record{Match: match.Number}
		squad := SquadOf(s, p.Entity)
		s.Control(p, spawnSoldier(s, dryPoint(s.Rand(), landingPlace(s, squad), 8*Metre), squad))
	}
}

// landingPlace is a short walk from a village. A latecomer whose place the storm has taken lands in the next circle.
func landingPlace(s *game.Server, squad uint16) vec {
	const walkUnits = 110 * Metre
	random := physics.NewRand(game.Single[Match](s).Seed, uint64(squad))
	village := Villages()[squad%villageCount]
	bearing := float64(squad/villageCount*120) + random.Range(0, 40) // apart from the other squads of that village
	place := dryPoint(&random, village.Add(vec{X: walkUnits}.RotateZ(bearing)), 30*Metre)

	storm := game.Single[Storm](s)
	if place.Z < 0 {
		place = village
	}
	if !storm.SafeAt(s.Tick()).Holds(place) {
		place = dryPoint(&random, storm.To.Centre, storm.To.Radius)
	}
	return place
}

// spectate has each dead player watch its own corpse, then a squad-mate, and when the squad is gone, anyone.
func spectate(s *game.Server) {
	for p := range s.Players() {
		record := game.Get[Record](s, p.Entity)
		watching := components.Watching{}
		if body, alive := s.Self(p); alive {
			record.Watched = s.ID(body)
		} else {
			if _, present := s.Entity(record.Watched); !present {
				record.Watched = bodyToWatch(s, p)
			}
			watching.Entity = record.Watched // the player is sent what can be seen from there
		}
		game.Set(s, p.Entity, watching)
	}
}

func bodyToWatch(s *game.Server, viewer game.Player) (chosen components.ID) {
	for p := range s.Players() {
		if body, alive := s.Self(p); alive && (chosen == 0 || isSquadMate(s, viewer, body)) {
			chosen = s.ID(body)
		}
	}
	return chosen
}

// referee ends the match when one squad has outlived another, and starts the next after a pause.
func referee(s *game.Server) {
	match := game.Single[Match](s)
	if match.Decided() {
		if s.Tick() >= match.NextTick {
			s.Reset() // clears the world, and calls startMatch
		}
		return
	}

	squadsBefore := match.Squads
	lastSquad := countLiving(s, match)
	if match.Squads <= 1 && match.Squads < squadsBefore {
		match.Winner = lastSquad
		match.NextTick = s.Tick() + s.Ticks(pauseTime)
	}
}

// countLiving brings a match's counts up to date, and returns a squad that has someone alive.
func countLiving(s *game.Server, match *Match) (squad uint16) {
	type squadSet map[uint16]bool
	living := game.Local[squadSet](s) // kept from tick to tick, so that counting allocates nothing
	if *living == nil {
		*living = squadSet{}
	}
	clear(*living)

	match.Alive = 0
	for p := range s.Players() {
		if _, alive := s.Self(p); alive {
			match.Alive++
			squad = SquadOf(s, p.Entity)
			(*living)[squad] = true
		}
	}
	match.Squads = int32(len(*living))
	return squad
}
