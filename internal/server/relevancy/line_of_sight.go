package relevancy

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/sight"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// A proof that something is hidden holds for two volumes, each made to last until the next refresh if its owner keeps
// going as it is. One that is about to leave its volume is tested again at once.
const (
	// sightRaysPerSecond bounds what lines of sight cost on a map without visibility data. Players have equal
	// shares, and beyond its share a player is sent more.
	sightRaysPerSecond = 60_000
	// An entity in view is tested again only every few refreshes, which also keeps it from flickering in and out.
	refreshesPerRetest = 4
	// volumeLife is how long a target's volume is used for new proofs.
	volumeLife = 50 * time.Millisecond
	// A player whose whole share has proved nothing pauses for twice as many refreshes each time, up to this.
	maxPausedRefreshes = 7
)

func (v *viewer) usesSight() bool { return v.sight.Tick != 0 }

// lookAhead finds everywhere that the player's eye may be in some ticks.
func (t *turn) lookAhead(ticks int64) {
	v := t.viewer
	t.backOff()
	v.sight.Tick = 0
	v.reliesOnSight = false
	if !t.config.LineOfSight || v.watch.everything || t.world.Tick() < v.pausedUntilTick {
		return
	}
	v.sight.Reset(int(sightRaysPerSecond*ticks) / t.world.TickRate / len(t.roster.All()))
	v.sight.Sent = t.sender
	reach := t.lasting(v.watch.from, t.eyeReach(t.player, v), ticks-1)
	v.sight.Fill(&t.scene, &reach, t.world.Tick())
}

// backOff judges the proofs since the last refresh. Only in a crowd is a player's share ever spent.
func (t *turn) backOff() {
	v := t.viewer
	switch {
	case !v.usesSight():
	case v.reliesOnSight || !v.sight.Spent():
		v.pausedRefreshes = 0
	default:
		v.pausedRefreshes = min(2*v.pausedRefreshes+1, maxPausedRefreshes)
		v.pausedUntilTick = t.world.Tick() + v.pausedRefreshes*t.world.Ticks(refreshPeriod)
	}
}

// eyeEscapes reports whether the player's eye is leaving the volume that something is withheld by.
func (t *turn) eyeEscapes() bool {
	if !t.viewer.reliesOnSight {
		return false
	}
	reach := t.eyeReach(t.player, t.viewer)
	return !t.viewer.sight.Holds(&reach)
}

// provedHidden reports whether the level is proved to keep the player from seeing a tree.
func (t *turn) provedHidden(root world.Entity, id components.ID) bool {
	v := t.viewer
	if !v.usesSight() || v.sight.Spent() || t.sender.Shows(uint32(id)) && !t.dueRetest(id) {
		return false
	}
	if t.config.GroupThroughWalls && t.inGroup(t.player, t.subject(id).traits.group) {
		return false
	}
	hidden := v.sight.Hidden(&t.scene, t.volumeOf(root, id)) && !t.seenThroughWalls(t.player, root)
	v.reliesOnSight = v.reliesOnSight || hidden
	return hidden
}

// dueRetest reports whether it is the turn of an entity that is in view to be tested again.
func (t *turn) dueRetest(id components.ID) bool {
	ticksLeft, period := t.ticksToRefresh(t.player)
	return ticksLeft == period && (t.world.Tick()/period+int64(id))%refreshesPerRetest == 0
}

// volumeOf returns where a tree is expected to stay. That does not depend on which worker asks first.
func (r *Rules) volumeOf(root world.Entity, id components.ID) *sight.Volume {
	w := r.world
	r.filling.Lock()
	defer r.filling.Unlock()
	s := r.subject(id)
	if s.volumes == nil {
		s.volumes = &volumes{}
	}
	v := s.volumes
	if life := w.Ticks(volumeLife); w.Tick()-v[0].Tick > life {
		v[0], v[1], v[2] = v[2], v[0], v[1]
		reach := r.lasting(root, r.bodyReach(root, s), life+w.Ticks(refreshPeriod))
		v[0].Fill(&r.scene, &reach, w.Tick())
	}
	return &v[0]
}

// escapesVolume reports whether a tree is leaving a volume that a proof may still rest on.
func (r *Rules) escapesVolume(root world.Entity, s *subject) bool {
	w := r.world
	oldest := w.Tick() - w.Ticks(volumeLife) - w.Ticks(refreshPeriod)
	if s.volumes == nil || s.volumes[0].Tick < oldest {
		return false
	}
	reach := r.bodyReach(root, s)
	for i := range s.volumes {
		if v := &s.volumes[i]; v.Tick >= oldest && !v.Holds(&reach) {
			return true
		}
	}
	return false
}
