// Package pixels sets a picture of a model against what a cast meets, with no window.
package pixels

import (
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics"
)

// sideUnits is the width of a pixel.
const sideUnits = 0.6

// Tally counts the pixels of any number of pictures.
type Tally struct {
	Poses int64
	// A pixel is drawn if its middle lies in a triangle, and hittable if a ray through that meets the entity.
	Drawn, Hittable, Both int64
}

// EmptyShare is of the hittable pixels, in which nothing is drawn.
func (t *Tally) EmptyShare() float64 { return float64(t.Hittable-t.Both) / float64(max(t.Hittable, 1)) }

// UnhittableShare is of the drawn pixels, which cannot be hit.
func (t *Tally) UnhittableShare() float64 { return float64(t.Drawn-t.Both) / float64(max(t.Drawn, 1)) }

// Add looks along a direction at an entity, with no perspective and nothing else in the way. figure is what is
// drawn of it.
func (t *Tally) Add(w *game.World, e game.Entity, figure *model.Figure, along physics.Vec3) {
	pose, _ := w.Pose(e)
	p := &picture{centre: pose.Origin}
	p.forward, p.right, p.up = physics.AnglesOf(along).Axes()
	p.cover(pose.Shape.Bounds(pose.Origin, pose.Angles))
	if seen, ok := w.Figure(e); ok {
		for _, limb := range seen.Limbs(nil) {
			p.cover(limb.Shape.Bounds(limb.Origin, limb.Angles))
		}
	}
	drawn := p.draw(figure)
	depth := p.bounds.Max.Z - p.bounds.Min.Z + 2
	cast := game.Cast{Layers: physics.LayerTarget, Filter: func(other game.Entity) bool { return other == e }}
	for i, inked := range drawn {
		cast.Ray = physics.Ray{From: p.before(i%p.width, i/p.width), Dir: p.forward, Length: depth}
		_, met := w.Cast(cast)
		if inked {
			t.Drawn++
		}
		if met {
			t.Hittable++
		}
		if met && inked {
			t.Both++
		}
	}
	t.Poses++
}
