package missile

import (
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// A client has no index of the past. Its sweeps skip the entities that its newest frame shows far from the missile.

// A step of over jumpUnits between two frames is a jump, whatever its cause. drawnWide leaves room for a shorter one.
const jumpUnits = 64

// drawings is what a sweep must know of the frames that a client has drawn. All its times are eye times.
type drawings struct {
	newestAt netsync.Time
	jumpedAt []netsync.Time // by entity index
}

// BeginFrame tells a client's sweeper the eye time of the frame that is being drawn.
func (s *Sweeper) BeginFrame(eye netsync.Time) { s.drawings.newestAt = eye }

// NoteStep tells a client's sweeper where an entity was drawn in the frame before, and where in this one.
func (s *Sweeper) NoteStep(e world.Entity, from, to physics.Vec3) {
	if from.Dist(to) <= jumpUnits {
		return
	}
	d := &s.drawings
	for len(d.jumpedAt) <= int(e.ID()) {
		d.jumpedAt = append(d.jumpedAt, 0)
	}
	d.jumpedAt[e.ID()] = d.newestAt
}

func (d *drawings) jumpedSince(e world.Entity, eye netsync.Time) bool {
	return int(e.ID()) < len(d.jumpedAt) && d.jumpedAt[e.ID()] >= eye
}

// drawnWide reports whether an entity was clear of a cast, which takes so many seconds, in every picture of this sweep.
func (s *Sweeper) drawnWide(e world.Entity, look *space.Cast, seconds float64) bool {
	drawn := s.world.Drawn.Get(e)
	if drawn == nil || !drawn.Visible || s.query.Space.IsMover(e) || s.drawings.jumpedSince(e, s.from.eye) {
		return false
	}
	seconds += (s.drawings.newestAt - s.from.eye).Seconds(s.world.TickRate)
	reach := s.query.Space.Reach(e, drawn.Shape) + look.Radius + jumpUnits + float64(drawn.Velocity.Len()*seconds)
	along := min(max(drawn.Origin.Sub(look.Ray.From).Dot(look.Ray.Dir), 0), look.Ray.Length)
	return drawn.Origin.Dist(look.Ray.At(along)) > reach
}
