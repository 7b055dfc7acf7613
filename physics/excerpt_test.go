package physics

import "testing"

// Boxes on a coarse grid share faces, so many sweeps end in a tie that the order of the brushes settles.
func TestAnExcerptAnswersAsItsWorldDoes(t *testing.T) {
	r := NewRand(1, 0)
	point := func(units float64) Vec3 {
		return Vec3{X: r.Range(-units, units), Y: r.Range(-units, units), Z: r.Range(-units, units)}
	}
	cell := func() float64 { return float64(r.IntN(17)-8) * 32 }
	var brushes []Brush
	for i := range 400 {
		low := Vec3{X: cell(), Y: cell(), Z: cell()}
		brushes = append(brushes, BoxBrush(Box{Min: low, Max: low.Add(Vec3{X: 64, Y: 64, Z: 32})}, LayerSolid<<(i%2)))
	}
	world := NewWorld(brushes)
	var excerpt Excerpt
	stopped := 0
	for range 2000 {
		center := point(300)
		excerpt.Take(world, Box{}.Grow(r.Range(20, 120)).Translate(center))
		for range 10 {
			sweep := Sweep{From: center.Add(point(20)), To: center.Add(point(70)), Box: Box{}.Grow(r.Range(0, 10)), Layers: LayerSolid | LayerClip}
			want := world.Trace(sweep)
			if got := excerpt.Trace(sweep); got != want {
				t.Fatalf("%+v meets %+v, and through the excerpt %+v", sweep, want, got)
			}
			if want.Fraction < 1 {
				stopped++
			}
		}
	}
	if stopped < 2000 {
		t.Errorf("only %d sweeps met anything", stopped)
	}
}
