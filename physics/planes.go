package physics

import "iter"

// Slanted returns the planes that bound b besides those of its Bounds. The caller must not change them.
func (b *Brush) Slanted() []Plane { return b.slanted }

// Brushes visits the brushes that are on some layers.
func (w *World) Brushes(layers Layers) iter.Seq[Brush] {
	return func(yield func(Brush) bool) {
		for i := 0; w != nil && i < len(w.brushes); i++ {
			if w.brushes[i].layers&layers != 0 && !yield(w.brushes[i]) {
				return
			}
		}
	}
}
