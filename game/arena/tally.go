package arena

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/game"
)

// tallyPeriod is how often a tally reaches its Score, which every player is sent.
const tallyPeriod = 4 * time.Second

// tally counts one player's shots in a match. The gauntlet's count only as damage.
type tally struct {
	shots, hits, points int64
	hitTick             int64
}

// dealt counts one hit in a tick, however many a blast or a rail has caught.
func (t *tally) dealt(blow *damage, points int, tick int64) {
	t.points += int64(points)
	if blow.weapon != Gauntlet && t.hitTick != tick {
		t.hits = t.hits + 1
		t.hitTick = tick
	}
}

func publishTallies(s *game.Server, final bool) {
	period := s.Ticks(tallyPeriod)
	for p := range s.Players() {
		if final || (s.Tick()+int64(p.ID))%period == 0 {
			t := game.Get[manners](s, p.Entity).tally
			score := game.Get[Score](s, p.Entity)
			score.Damage = int32(min(t.points, math.MaxInt32))
			score.AccuracyPercent = uint8(min(100*t.hits/max(t.shots, 1), 100))
		}
	}
}
