package relevancy

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/sight"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/physics"
)

// A player's view is worked out afresh this often. Spawns, teleports and changes of control count at once.
const refreshPeriod = 100 * time.Millisecond

// everyDistanceUnits is beyond any level.
const everyDistanceUnits = 1 << 29

// viewer is where a player looks from, and what that has hidden.
type viewer struct {
	// stale asks for the player's view to be worked out afresh.
	stale bool
	watch watch
	// point and teleports are those of the entity that it last looked from.
	point     physics.Vec3
	teleports uint8

	sight sight.Viewer
	// reliesOnSight is set if something is withheld by a proof from sight.
	reliesOnSight bool
	// Nothing is proved before pausedUntilTick. pausedRefreshes is how long that pause is.
	pausedUntilTick, pausedRefreshes int64
	occlusions                       occlusions
}

// watch is a player's components.Watching, with its defaults filled in.
type watch struct {
	from       world.Entity // or zero
	everything bool
	// With secrets, the player is sent the private fields of from and of its player, secretsOf, or with everything of all.
	secrets   bool
	secretsOf components.ID
}

func (r *Rules) addViewer(p *player.Player) {
	r.Refresh(p)
	r.subject(p.ID).player = p
	r.Reconsider(p.ID)
}

// Viewpoint returns where a player last looked from.
func (r *Rules) Viewpoint(p *player.Player) physics.Vec3 { return r.viewers.Of(p).point }

// Prefetch asks for what Update reads first.
func (r *Rules) Prefetch(p *player.Player) { prefetch.Value(r.viewers.Of(p)) }

// Wait stands in for Update while a client is loading. It is still sent reliable events, some by where it is.
func (r *Rules) Wait(p *player.Player) {
	r.findViewpoint(p, r.viewers.Of(p))
	r.Refresh(p)
}

func (r *Rules) findViewpoint(p *player.Player, v *viewer) {
	w := r.world
	var watching components.Watching
	if set := w.Watching.Get(p.Entity); set != nil {
		watching = *set
	}
	now := watch{from: p.Predicted.First(), everything: watching.Everything, secrets: watching.Secrets}
	if watched, alive := w.Entity(watching.Entity); alive {
		now.from = watched
		if watching.Secrets {
			now.secretsOf = r.subject(watching.Entity).traits.controller
		}
	}
	v.stale = v.stale || now != v.watch
	v.watch = now

	if w.Alive(now.from) && w.Transform.Has(now.from) {
		transform := w.Transform.Get(now.from)
		v.stale = v.stale || transform.Teleports != v.teleports
		v.point = transform.Origin
		v.teleports = transform.Teleports
	}
}

// inRange reports whether something that spans some units about a point is within a viewer's distance.
func (r *Rules) inRange(v *viewer, point physics.Vec3, spanUnits float64) bool {
	apart := point.Sub(v.point)
	units := r.config.ViewDistance + spanUnits
	return v.watch.everything || r.config.ViewDistance <= 0 || apart.Dot(apart) <= units*units
}

// ticksToRefresh returns the period of refreshes in the tick of a player's, and then counts down to 1.
func (r *Rules) ticksToRefresh(p *player.Player) (left, period int64) {
	period = max(r.world.Ticks(refreshPeriod), 1)
	return period - (r.world.Tick()+int64(p.ID))%period, period // players take turns
}

// Update tells a client's sender which entities to send in this tick.
func (r *Rules) Update(worker int, p *player.Player) {
	t := turn{Rules: r, scratch: &r.scratch[worker], player: p, viewer: r.viewers.Of(p), sender: p.Link.Sender()}
	t.scratch.turn++
	r.findViewpoint(p, t.viewer)

	switch ticksLeft, period := r.ticksToRefresh(p); {
	case r.config.Visible != nil: // the game may change its mind in any tick
		t.refresh(1)
	case t.viewer.stale || ticksLeft == period || t.eyeEscapes():
		t.refresh(ticksLeft)
	default:
		t.followChanges()
	}
}

// turn is one worker's turn with one player.
type turn struct {
	*Rules
	scratch *scratch
	player  *player.Player
	viewer  *viewer
	sender  *snapshot.Sender
}

// followChanges considers only what the survey has found to have changed.
func (t *turn) followChanges() {
	for _, id := range t.survey.changed {
		if t.consider(id, 0) != sent && !t.subject(id).traits.placed {
			t.sender.Hide(uint32(id))
		}
	}
	if !t.viewer.reliesOnSight {
		return
	}
	for _, e := range t.survey.escaped {
		if t.inRange(t.viewer, e.origin, 0) && !t.sender.Shows(uint32(e.id)) {
			t.consider(e.id, 0)
		}
	}
}

// refresh considers all that the player might be sent. What it proves hidden stays so for some ticks.
func (t *turn) refresh(ticks int64) {
	t.viewer.stale = false
	t.sender.Reconsider()
	t.lookAhead(ticks)
	t.show(t.player.ID)
	for _, m := range t.player.Predicted.Controlled {
		t.consider(m.ID, 0)
	}
	for _, id := range t.survey.everywhere {
		t.consider(id, 0)
	}
	for _, mate := range t.survey.groupMates(t.subject(t.player.ID).traits.group) {
		t.consider(mate.id, 0)
	}

	area := space.Around(t.viewer.point, t.config.ViewDistance)
	if t.config.ViewDistance <= 0 || t.viewer.watch.everything {
		area = area.Grow(everyDistanceUnits)
	}
	t.scratch.nearby = t.survey.places.Overlapping(area, t.scratch.nearby[:0])
	for _, id := range t.scratch.nearby {
		prefetch.Value(t.subject(components.ID(id)))
	}
	for _, id := range t.scratch.nearby {
		t.consider(components.ID(id), 0)
	}
	t.sender.HideRest()
}
