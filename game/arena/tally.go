package arena

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/game"
)

// tallyPeriod is how often a tally is copied to its Score. Every player is sent each Score, so it should change seldom.
const tallyPeriod = 4 * time.Second

// tally counts one player's shots in a match. The gauntlet adds to the damage, but not to the shots or the hits.
type tally struct {
	shots, hits, points int64
	hitTick             int64
}

// dealt records damage. It counts at most one hit in a tick, however many bodies a blast or a rail has caught.
func (t *tally) dealt(blow *damage, points int, tick int64) {
	t.points += int64(points)
	if blow.weapon != Gauntlet && t.hitTick != tick {
		t.hits++
		t.hitTick = tick
	}
}

func publishTallies(s *game.Server, final bool) {
	period := s.Ticks(tallyPeriod)
	for p := range s.Players() {
		due := (s.Tick()+int64(p.ID))%period == 0 // the ID spreads the players over the period
		if due || final {
			t := game.Get[playerRecord](s, p.Entity).tally
			score := game.Get[Score](s, p.Entity)
			score.Damage = int32(min(t.points, math.MaxInt32))
			score.AccuracyPercent = uint8(min(100*t.hits/max(t.shots, 1), 100))
		}
	}
}
