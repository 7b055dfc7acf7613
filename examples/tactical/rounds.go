package tactical

import (
	"time"

	"github.com/hindsight/hindsight/game"
)

// A round has three phases: buying, fighting, and a pause that shows the result.
const (
	buyTime   = 8 * time.Second
	fightTime = 60 * time.Second
	pauseTime = 5 * time.Second
)

// Round is the state of the match. It holds the tick at which each phase ends, and not a countdown, so it seldom
// changes and is seldom sent.
type Round struct {
	Number int32
	// Buying lasts until LiveTick, fighting until EndTick and the pause until NextTick, which is zero until the round
	// is decided.
	LiveTick, EndTick, NextTick int64
	// Winner is NoTeam after a draw.
	Winner uint16
	// Score is the rounds won by Blue, and then by Orange.
	Score [2]int32
}

// Decided reports whether the fight is over.
func (r *Round) Decided() bool { return r.NextTick != 0 }

func buying(w *game.World) bool { return w.Tick() < game.Single[Round](w).LiveTick }

// startRound fills an empty world: when the server starts, and after each Reset.
func startRound(s *game.Server) {
	round := game.Single[Round](s)
	liveTick := s.Tick() + s.Ticks(buyTime)
	*round = Round{
		Number:   round.Number + 1,
		LiveTick: liveTick,
		EndTick:  liveTick + s.Ticks(fightTime),
		Score:    round.Score,
	}

	spawnDoor(s)
	deploy(s)
}

// referee ends a round when a team is wiped out or time is up, and starts the next after the pause.
func referee(s *game.Server) {
	round := game.Single[Round](s)
	if round.Decided() {
		if s.Tick() >= round.NextTick {
			s.Reset() // clears the world, and calls startRound
		}
		return
	}

	players, living := countTeams(s)
	contested := players[Blue] > 0 && players[Orange] > 0
	wipedOut := living[Blue] == 0 || living[Orange] == 0
	timeUp := s.Tick() >= round.EndTick
	if timeUp || (contested && wipedOut) {
		endRound(s, teamWithMost(living))
	}
}

func teamWithMost(count [teamCount]int) uint16 {
	switch {
	case count[Blue] > count[Orange]:
		return Blue
	case count[Orange] > count[Blue]:
		return Orange
	default:
		return NoTeam
	}
}

func endRound(s *game.Server, winner uint16) {
	round := game.Single[Round](s)
	round.NextTick = s.Tick() + s.Ticks(pauseTime)
	round.Winner = winner
	if winner != NoTeam {
		round.Score[winner-Blue]++
	}

	for p := range s.Players() {
		prize := lossMoney
		if Team(s, p.Entity) == winner {
			prize = winMoney
		}
		pay(s, p, prize)
	}
}
