package tactical

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
)

// A team is the number of a components.Group, which is on each player's entity and on its body.
const (
	NoTeam uint16 = iota
	Blue          // starts at low X
	Orange        // starts at high X
	teamCount
)

// lateJoinTime is how far into a fight a newcomer still gets a body.
const lateJoinTime = 10 * time.Second

// Team returns the team of a player's entity or a body, or NoTeam.
func Team(w game.Scope, e game.Entity) uint16 {
	if group := game.Get[components.Group](w, e); group != nil {
		return group.Number
	}
	return NoTeam
}

func isTeamMate(s *game.Server, p game.Player, e game.Entity) bool {
	return Team(s, e) == Team(s, p.Entity)
}

// baseSide returns the sign of X at a team's base.
func baseSide(team uint16) float64 {
	if team == Blue {
		return -1
	}
	return 1
}

// SpawnYaw returns the way that a team faces at the start of a round, in degrees: towards the other base.
func SpawnYaw(team uint16) float64 {
	if team == Blue {
		return 0
	}
	return 180
}

// countTeams returns how many players each team has in the match, and how many of those are alive.
func countTeams(s *game.Server) (players, living [teamCount]int) {
	for p := range s.Players() {
		if s.Loading(p) {
			continue
		}
		team := Team(s, p.Entity)
		players[team]++
		if _, alive := s.Self(p); alive {
			living[team]++
		}
	}
	return players, living
}

// join also runs for a player who is back after a lost connection. That one still has its team and its kit.
func join(s *game.Server, p game.Player) {
	isNew := game.Get[Kit](s, p.Entity) == nil
	if isNew {
		game.Set(s, p.Entity, components.Group{Number: smallerTeam(s)})
		game.Set(s, p.Entity, Kit{Money: startMoney})
	}
}

// deploy gives a body to each player who has had none in this round, so reconnecting gives no second life. It waits for
// a player who is still loading, as a visitor to the page is until the first click.
func deploy(s *game.Server) {
	round := game.Single[Round](s)
	if tooLate := s.Tick() >= round.LiveTick+s.Ticks(lateJoinTime); tooLate {
		return
	}
	for p := range s.Players() {
		if hadBody := game.Get[Kit](s, p.Entity).Round == round.Number; !hadBody && !s.Loading(p) {
			spawnSoldier(s, p)
		}
	}
}

func smallerTeam(s *game.Server) uint16 {
	var players [teamCount]int
	for p := range s.Players() {
		players[Team(s, p.Entity)]++
	}
	if players[Orange] < players[Blue] {
		return Orange
	}
	return Blue
}
