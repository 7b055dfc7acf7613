package accuracy

import (
	"math/bits"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

const (
	// Within this range, a step of the probe's aim is under 0.013 units.
	aimRangeUnits = 2048
	rayUnits      = 2 * aimRangeUnits
	// A shot passes between these distances from the edge, before its aim is quantised.
	leastMarginUnits, mostMarginUnits = 0.01, 0.085
	edgeToleranceUnits                = 0.002
	// A shooter looks at this many targets for each click.
	aimTries = 4
)

// click is a shot as its shooter saw it. Nothing in it comes from the server.
type click struct {
	shooter *hand
	serial  uint32
	command int64 // zero until it is in one
	stamp   command.Stamp
	ray     physics.Ray
	target  components.ID
	// hit and zone are the client's verdict, and wallFraction is how much of the ray the level and movers leave.
	hit          components.ID
	zone         components.ZoneName
	wallFraction float64
	drawn        map[components.ID]components.Pose
	state        []int32           // the target's
	limbs        []model.PosedLimb // likewise
	riding       bool
	guesses      map[components.ID]guess

	self      components.ID
	life      uint8
	predicted [2]footing
	// corrected is set while the client is still showing the effects of a correction.
	corrected bool
	// Of a game's own shot: which of its command's it is, whether it went along an aim at an edge, how far off the hit
	// was, and the digest of the state that its command began with.
	index    uint8
	atEdge   bool
	hitUnits float64
	began    uint32
	// bullet is set once a missile has been fired on screen.
	bullet *bullet
}

// click aims at the edge of a target, inside and outside by turns, and presses the button.
func (p *hand) click(self game.Entity) {
	l := p.lab
	eye := p.eye(self)
	targets := p.targets(eye)
	for range min(aimTries, len(targets)) {
		at := p.rand.IntN(len(targets))
		if aim, found := p.edge(eye, targets[at], l.fired%2 == 0, quantised); found {
			l.fired++
			if l.MissileSpeed > 0 {
				aim = p.leadEdge(eye, aim, targets[at])
			}
			p.input.Aim, p.input.Shot, p.input.Fire = aim, l.fired, netsync.Hold(true)
			made := p.witness(self, targets[at], rayOf(eye, aim))
			made.atEdge = true
			l.viewDelaySeconds += p.client.Timeline.ViewDelay().Seconds()
			l.pending[made.serial] = made
			p.clicks = append(p.clicks, made)
			return
		}
		targets = slices.Delete(targets, at, at+1)
	}
}

func (p *hand) targets(eye physics.Vec3) (targets []game.Entity) {
	c := p.client
	l := p.lab
	for e, drawn := range game.Each[components.Drawn](p.world) {
		if drawn.Visible && c.World.ID(e) != 0 && c.Predicted.Controlling(c.World.ID(e)) == nil && l.isTarget(p.world, c.Core, e) && drawn.Origin.Dist(eye) < l.rangeUnits() {
			targets = append(targets, e)
		}
	}
	return targets
}

func (l *lab) rangeUnits() float64 {
	if l.MissileSpeed > 0 {
		return missileRangeUnits
	}
	return aimRangeUnits
}

func rayOf(eye physics.Vec3, aim physics.Angles) physics.Ray {
	return physics.Ray{From: eye, Dir: aim.Forward(), Length: rayUnits}
}

// edge finds a random point of a target's outline that is in plain view, by bisection between a ray that hits and
// one that misses, and returns an aim just to one side of it.
func (p *hand) edge(eye physics.Vec3, target game.Entity, inside bool, round func(physics.Angles) physics.Angles) (physics.Angles, bool) {
	pose, _ := p.world.Pose(target)
	bounds := pose.Shape.Bounds(pose.Origin, pose.Angles)
	size := bounds.Max.Dist(bounds.Min)
	centre := bounds.Center().Lerp(bounds.Min.Lerp(bounds.Max, p.rand.Float64()), 0.3)
	q := p.client.Screen.Query()
	if limbs := limbsOf(&q, target); len(limbs) > 0 {
		centre = limbs[p.rand.IntN(len(limbs))].Origin
		size = max(size, centre.Dist(bounds.Center()))
	}
	facing := physics.AnglesOf(centre.Sub(eye))
	facing.Roll = p.rand.Range(0, 360)
	forward, sideways, _ := facing.Axes()
	// Offsets are measured behind the target, so that at the target itself they are no larger.
	behind := forward.Scale(centre.Dist(eye) + size)
	aimAt := func(offset float64) physics.Angles { return physics.AnglesOf(behind.AddScaled(sideways, offset)) }
	onlyTarget := func(e game.Entity) bool { return e == target }
	meets := func(aim physics.Angles) bool {
		_, met := p.world.Cast(game.Cast{Ray: rayOf(eye, aim), Layers: physics.LayerTarget, Filter: onlyTarget})
		return met
	}
	in := 0.0
	out := 4 * size
	if !meets(aimAt(in)) || meets(aimAt(out)) {
		return physics.Angles{}, false
	}
	for out-in > edgeToleranceUnits {
		if middle := (in + out) / 2; meets(aimAt(middle)) {
			in = middle
		} else {
			out = middle
		}
	}
	margin := p.rand.Range(leastMarginUnits, mostMarginUnits)
	hitting, missing := round(aimAt(in-margin)), round(aimAt(out+margin))
	if first, _ := p.world.Cast(game.Cast{Ray: rayOf(eye, hitting)}); first.Entity != target || meets(missing) {
		return physics.Angles{}, false
	}
	if inside {
		return hitting, true
	}
	return missing, true
}

// witness takes the client's verdict, and what is needed to explain another.
func (p *hand) witness(self, target game.Entity, ray physics.Ray) *click {
	c := p.client
	q := c.Screen.Query()
	made := &click{
		shooter: p, serial: p.lab.fired, stamp: c.Screen.View().Stamp, ray: ray, target: c.World.ID(target), drawn: map[components.ID]components.Pose{},
		wallFraction: wallFraction(&q, ray), state: seenState(&q, target), limbs: limbsOf(&q, target),
		self: c.World.ID(self), predicted: p.predicted.around(c.Screen.View().Eye), guesses: guesses(c),
	}
	if hit, _ := p.world.Cast(game.Cast{Ray: ray}); c.Space.IsTarget(hit.Entity) {
		made.hit, made.zone, made.hitUnits = c.World.ID(hit.Entity), hit.Zone, hit.Distance
	}
	for e, drawn := range game.Each[components.Drawn](p.world) {
		if drawn.Visible && c.World.Hitbox.Has(e) {
			made.drawn[c.World.ID(e)] = drawn.Pose
		}
	}
	p.photograph(target, ray)
	published, _ := game.Seen[components.Published](p.world, target)
	own, _ := p.world.Pose(self)
	made.riding = published.Parent != 0
	made.life = own.Life
	made.corrected = c.Smoother.Fading(self) ||
		p.correctedAt != 0 && c.World.Span(c.Timeline.Now()-p.correctedAt) <= 2*netsync.OneTick
	return made
}

// wallFraction returns how much of a ray the level and the movers that are no targets leave, as the caller sees them.
func wallFraction(q *space.Query, ray physics.Ray) float64 {
	hit, _ := q.Cast(&space.Cast{Ray: ray, Layers: physics.LayerSolid, Filter: func(e game.Entity) bool { return !q.Space.IsTarget(e) }})
	return hit.Distance / ray.Length
}

// seenState returns the fields of an entity that everyone is sent, as the caller sees them, but for its pose.
func seenState(q *space.Query, e game.Entity) (state []int32) {
	w := q.Space.World
	for mask := w.Def.Schema.Visible(schema.Stranger) &^ w.Published.Bit; mask != 0; mask &= mask - 1 {
		index := bits.TrailingZeros64(mask)
		t := w.Def.Schema.Types[index]
		if value := q.Seen(e, index); value != nil {
			words := make([]int32, len(t.Words))
			_ = t.Capture(value, words) // it came from words
			state = append(state, int32(index))
			for _, field := range t.Fields {
				if field.Classes.Has(schema.Stranger) {
					state = append(state, words[field.First:field.First+field.Count]...)
				}
			}
		}
	}
	return state
}

// traceFixtures sweeps through the level and the movers, as they are now.
func traceFixtures(q space.Query, sweep physics.Sweep) physics.Hit {
	return q.Trace(sweep, q.Space.IsMover)
}
