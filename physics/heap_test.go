package physics_test

import (
	"fmt"
	"slices"
	"testing"

	. "github.com/hindsight/hindsight/physics"
)

// heap drops bodies into a pit, some to a row.
func heap(count, row int) *scene {
	const spacingUnits = 49
	half := float64(row) * spacingUnits / 2
	walls := []Brush{ground}
	for _, side := range []float64{-1, 1} {
		at := side * (half + 43)
		walls = append(walls,
			BoxBrush(Box{Vec3{at - 40, -999, 0}, Vec3{at + 40, 999, 3000}}, LayerSolid),
			BoxBrush(Box{Vec3{-999, at - 40, 0}, Vec3{999, at + 40, 3000}}, LayerSolid))
	}
	s := newScene(walls)
	s.rounds = true
	r := NewRand(uint64(count), 0)
	for i := range count {
		layer := i / (row * row)
		at := Vec3{float64(i%row) + 0.5, float64(i/row%row) + 0.5, float64(layer) + 0.6}.Scale(spacingUnits).Sub(Vec3{half, half, 0})
		s.bodies = append(s.bodies, Body{
			Shape: bodyShapes[(i+layer)%4], Mass: 10, Friction: 0.6, Origin: at.Add(randomVec(&r, 1)), Rotation: randomAngles(&r).Quat(),
		})
	}
	return s
}

func (s *scene) awake() (count int) {
	for _, b := range s.bodies {
		if !b.Asleep {
			count++
		}
	}
	return count
}

// runUntilAsleep fails unless all fall asleep within some seconds.
func (s *scene) runUntilAsleep(t *testing.T, seconds int) {
	t.Helper()
	for ticks := 0; s.awake() > 0; ticks++ {
		if ticks == seconds*60 {
			t.Fatalf("%d of %d bodies are awake after %d s", s.awake(), len(s.bodies), seconds)
		}
		s.run(t, 1)
	}
}

func TestHeapsOfEverySizeFallAsleep(t *testing.T) {
	for _, size := range []struct{ count, row int }{{30, 2}, {60, 3}, {100, 3}, {200, 4}, {400, 5}} {
		heap(size.count, size.row).runUntilAsleep(t, 20)
	}
}

func TestOnlyALargeHeapIsSoftened(t *testing.T) {
	small, large := heap(30, 2), heap(400, 5)
	small.run(t, 120)
	large.run(t, 120)
	if small.Softened() || !large.Softened() {
		t.Errorf("softened: 30 bodies %v, 400 bodies %v", small.Softened(), large.Softened())
	}
}

func atOnePoint(count int) *scene {
	s := newScene([]Brush{ground})
	r := NewRand(1, 0)
	for range count {
		s.bodies = append(s.bodies, Body{Shape: cube(16), Mass: 10, Friction: 0.6, Origin: Vec3{Z: 17}.Add(randomVec(&r, 0.01))})
	}
	return s
}

func TestACrowdAtOnePointComesApart(t *testing.T) {
	s := atOnePoint(50)
	s.run(t, 1)
	if !s.Softened() {
		t.Error("the solver did not say that it was softened")
	}
	s.runUntilAsleep(t, 20)
	for i, a := range s.bodies {
		for _, b := range s.bodies[:i] {
			if a.Origin.Dist(b.Origin) < 30 {
				t.Fatalf("two crates of 32 units are at %v and %v", a.Origin, b.Origin)
			}
		}
	}
}

func TestALightBodyBearsAHeavyOne(t *testing.T) {
	for _, mass := range []float64{50, 1000} {
		s := newScene([]Brush{ground},
			Body{Shape: cube(16), Mass: 1, Friction: 0.6, Origin: Vec3{Z: 16}},
			Body{Shape: cube(16), Mass: mass, Friction: 0.6, Origin: Vec3{X: 3, Z: 52}})
		s.rounds = true
		s.runUntilAsleep(t, 5)
		if top := s.bodies[1].Origin; top.Dist(Vec3{X: 3, Z: 48}) > 1 {
			t.Errorf("under %v times its mass, the top is at %v", mass, top)
		}
	}
}

// Each step is the same one, of a heap that has just come down.
func BenchmarkHeap(b *testing.B) {
	for _, count := range []int{500, 1000, 2000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) { benchmarkStep(b, heap(count, 8), 150) })
	}
}

func BenchmarkCrowdAtOnePoint(b *testing.B) {
	for _, count := range []int{50, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) { benchmarkStep(b, atOnePoint(count), 1) })
	}
}

func benchmarkStep(b *testing.B, s *scene, afterTicks int) {
	s.run(b, afterTicks)
	start := slices.Clone(s.bodies)
	for b.Loop() {
		copy(s.bodies, start)
		s.run(b, 1)
	}
}
