// Package smoothing fades corrections out of what a client draws. A misprediction makes an entity jump; its correction
// keeps it drawn where it was, and then dwindles.
package smoothing

import (
	"math"
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// A correction that never snaps takes one more fade time for every slowerUnits, up to mostSlower more.
const slowerUnits, mostSlower = 32, 3

// Limits are a player's choices.
type Limits struct {
	FadeTime time.Duration
	// A jump that may snap does so beyond these.
	SnapUnits, SnapDegrees float64
}

// Jump is the way from where an entity now belongs back to where it was drawn.
type Jump struct {
	Offset physics.Vec3
	// Yaw turns a heading, in degrees, and Turn a whole orientation.
	Yaw  float64
	Turn physics.Vec3
	// NeverSnaps makes a large jump fade more slowly, in place of snapping. A prop that vanished from under a player's
	// nose would be worse than one that glides.
	NeverSnaps bool
}

// Correction is one jump of an entity.
type Correction struct {
	Entity world.Entity
	Jump
}

// fading is what is left of all an entity's jumps.
type fading struct {
	Jump
	// share is how much of the jump is still shown. slower is how many more fade times than one it takes.
	share, slower float64
}

// Smoother keeps a client's corrections.
type Smoother struct {
	Limits Limits
	// Corrections hears of each jump that starts to fade.
	Corrections world.Signal[Correction]

	world   *world.World
	fadings world.Column[fading]
	drawn   *arche.CachedFilter
}

// New returns the smoother of a client's world.
func New(w *world.World) *Smoother {
	s := &Smoother{world: w, fadings: world.Private[fading](w)}
	s.drawn = w.With(s.fadings.ID, w.Drawn.ID)
	return s
}

// Equip lets an entity be corrected. That moves it: earlier pointers to its components go stale.
func (s *Smoother) Equip(e world.Entity) { s.fadings.Ensure(e) }

// Component returns what Equip adds.
func (s *Smoother) Component() arche.ID { return s.fadings.ID }

// Add keeps an entity drawn where it was before a jump, on top of what is left of its earlier ones.
func (s *Smoother) Add(e world.Entity, jump Jump) {
	f := s.fadings.Get(e)
	still := jump.Offset.IsZero() && jump.Yaw == 0 && jump.Turn.IsZero()
	if f == nil || still || s.world.Off.Has(netsync.ErrorSmoothing) {
		return
	}
	s.Corrections.Raise(Correction{e, jump})

	sum := Jump{Offset: jump.Offset.AddScaled(f.Offset, f.share), Yaw: jump.Yaw + float64(f.Yaw*f.share)}
	if !jump.Turn.IsZero() || !f.Turn.IsZero() {
		sum.Turn = physics.QuatAbout(f.Turn.Scale(f.share)).Mul(physics.QuatAbout(jump.Turn)).Turn()
	}
	*f = fading{Jump: sum, share: 1}
	if jump.NeverSnaps {
		f.slower = min(f.Offset.Len()/slowerUnits, mostSlower)
		return
	}
	if f.Offset.Len() > s.Limits.SnapUnits {
		f.Offset = physics.Vec3{}
	}
	if math.Abs(f.Yaw) > s.Limits.SnapDegrees {
		f.Yaw = 0
	}
}

// Snap drops what is left of an entity's corrections.
func (s *Smoother) Snap(e world.Entity) {
	if f := s.fadings.Get(e); f != nil {
		*f = fading{}
	}
}

// Fading reports whether a living entity is still drawn off its place.
func (s *Smoother) Fading(e world.Entity) bool {
	f := s.fadings.Get(e)
	return f != nil && f.share > 0
}

// Displace moves a point of an entity by what is left of its corrections.
func (s *Smoother) Displace(e world.Entity, point physics.Vec3) physics.Vec3 {
	if f := s.fadings.Get(e); f != nil {
		return point.AddScaled(f.Offset, f.share)
	}
	return point
}

// Fade lets some time pass, and adds what is then left of each correction to its entity's drawn pose. An entity for
// which snaps is true has none.
func (s *Smoother) Fade(elapsed time.Duration, snaps func(world.Entity) bool) {
	w := s.world
	for query := w.Arche.Query(s.drawn); query.Next(); {
		f := s.fadings.In(&query)
		if f.share == 0 {
			continue
		}
		if snaps(query.Entity()) {
			f.share = 0
		}
		f.share = max(f.share-float64(elapsed)/float64(s.Limits.FadeTime)/(1+f.slower), 0)

		drawn := w.Drawn.In(&query)
		drawn.Origin = drawn.Origin.AddScaled(f.Offset, f.share)
		drawn.Angles.Yaw += float64(f.Yaw * f.share)
		drawn.Angles = space.Spun(drawn.Angles, f.Turn.Scale(f.share))
	}
}
