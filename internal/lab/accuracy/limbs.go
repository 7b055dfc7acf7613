package accuracy

import (
	"errors"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics"
)

// picturesInARun are taken with Config.Pixels, spread over its shots.
const picturesInARun = 250

var errNoModel = errors.New("no target had a model, so there are no pixels to compare: see game.Game.AddModel")

// Pixels sets the targets' skinned meshes, as their shooters drew them, against what a cast meets.
type Pixels struct {
	Poses                   int64   `json:"poses_compared"`
	HittableButEmptyShare   float64 `json:"hittable_but_empty_share"`
	DrawnButUnhittableShare float64 `json:"drawn_but_unhittable_share"`
}

// limbsOf returns an entity's limbs as the caller sees them, if it has any.
func limbsOf(q *space.Query, e game.Entity) []model.PosedLimb {
	if figure, ok := q.Figure(e); ok {
		return figure.Limbs(nil)
	}
	return nil
}

// limbsApart is apart for the worst of the limbs.
func limbsApart(a, b []model.PosedLimb) (units float64) {
	for i := range min(len(a), len(b)) {
		pose := func(l model.PosedLimb) components.Pose {
			return components.Pose{Origin: l.Origin, Angles: l.Angles, Shape: l.Shape}
		}
		units = max(units, apart(pose(a[i]), pose(b[i])))
	}
	return units
}

// photograph compares the pixels of some of the targets.
func (p *hand) photograph(target game.Entity, ray physics.Ray) {
	if l := p.lab; l.Pixels && int(l.fired)%max(l.Shots/picturesInARun, 1) == 0 {
		if figure, ok := p.world.Figure(target); ok {
			l.pixels.Add(p.world, target, &figure, ray.Dir)
		}
	}
}

func (l *lab) summarisePixels() error {
	if !l.Pixels {
		return nil
	} else if l.pixels.Poses == 0 {
		return errNoModel
	}
	l.report.Pixels = &Pixels{l.pixels.Poses, l.pixels.EmptyShare(), l.pixels.UnhittableShare()}
	return nil
}
