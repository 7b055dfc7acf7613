package randomgame

import (
	"fmt"
	"maps"
	"time"

	"github.com/hindsight/hindsight/internal/sim/rewind"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
)

const (
	replayLength = 300 * time.Millisecond
	// replayUnits allows for the precision of a replay's poses.
	replayUnits = 0.25
)

// showReplay sometimes sends a player its one replay, which ends on the running command's rewind.
func (m *trial) showReplay(c *game.Command[input], s *game.Server, view rewind.View) {
	watcher := pick(&m.rand, m.players...)
	if watcher.replayed != nil || watcher.Player().ID == c.Player.ID || m.rand.IntN(4) != 0 {
		return
	}
	watcher.replayed = originsIn(c.World)
	// A rewind leaves the shooter in the present, and a replay shows it as it was drawn.
	maps.DeleteFunc(watcher.replayed, func(id components.ID, _ vec) bool { return isPredicted(view, id) })
	watcher.secretInReplay = map[components.ID]bool{}
	for e := range game.Each[thing](s) {
		watcher.secretInReplay[s.ID(e)] = m.game.Visible != nil && watcher.isSecret(s, e) && !watcher.controls(s, e)
	}
	s.ShowReplay(m.serverPlayer(watcher), c.Player)
}

func originsIn(w *game.World) map[components.ID]vec {
	origins := map[components.ID]vec{}
	for e := range game.Each[components.Shiftable](w) {
		if pose, shown := w.Pose(e); shown {
			origins[w.ID(e)] = pose.Origin
		}
	}
	return origins
}

// checkReplay sets the last picture of a player's replay against the rewind that it shows.
func (m *trial) checkReplay(p *player) {
	const invariant = "a replay shows the rewind"
	for id, origin := range p.lastOfReplay {
		if p.secretInReplay[id] {
			m.fail(invariant, fmt.Errorf("player %d was shown the secret %s", p.Player().ID, m.describe(id)))
		}
		rewound, known := p.replayed[id]
		if known && rewound.Dist(origin) > replayUnits {
			m.fail(invariant, fmt.Errorf("player %d was shown %s at %v, which was rewound to %v", p.Player().ID, m.describe(id), origin, rewound))
		}
		if known {
			m.Replayed++
		}
	}
}
