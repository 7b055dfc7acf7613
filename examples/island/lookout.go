package island

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// lookout is the eyes of a bot or a sentry. It looks round only now and then, which is cheap, and gives players time to react.
type lookout struct {
	target   game.Entity
	nextTick int64
}

const lookTime = 800 * time.Millisecond

// enemy returns the nearest soldier of another squad that was in plain view at the last look.
func (l *lookout) enemy(w *game.World, random *physics.Rand, self game.Entity, eye vec, withinUnits float64) (components.Pose, bool) {
	if w.Tick() >= l.nextTick {
		// The wait varies, so that all do not look in the same tick.
		l.nextTick = w.Tick() + int64(float64(w.Ticks(lookTime))*random.Range(0.5, 1.5))
		l.target = game.Entity{}
		for other, distance := range w.Overlap(eye, withinUnits, physics.LayerBody) {
			isEnemy := game.Get[Soldier](w, other) != nil && SquadOf(w, other) != SquadOf(w, self)
			if isEnemy && distance < withinUnits && inPlainView(w, eye, other) {
				l.target, withinUnits = other, distance
			}
		}
	}
	if game.Get[Soldier](w, l.target) == nil {
		return components.Pose{}, false
	}
	return w.Pose(l.target)
}

func inPlainView(w *game.World, eye vec, other game.Entity) bool {
	pose, _ := w.Pose(other)
	line := pose.Origin.Sub(eye)
	_, blocked := w.Cast(game.Cast{Ray: physics.Ray{From: eye, Dir: line.Normalize(), Length: line.Len()}, Layers: physics.LayerSolid})
	return !blocked
}
