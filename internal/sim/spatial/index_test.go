package spatial

import (
	"slices"
	"testing"

	"github.com/hindsight/hindsight/physics"
)

func TestTheIndexFindsWhatAScanFinds(t *testing.T) {
	for _, count := range []int{20, 600} { // below and above the size at which the grid starts
		random := physics.NewRand(1, uint64(count))
		boxes := map[uint32]physics.Box{}
		point := func() physics.Vec3 {
			return physics.Vec3{X: random.Range(-3000, 3000) + 32768*float64(random.IntN(2)), Y: random.Range(-3000, 3000), Z: random.Range(0, 200)}
		}
		box := func() physics.Box {
			at := point()
			return physics.Box{Min: at, Max: at}.Grow([]float64{0, 30, 300, 2000}[random.IntN(4)])
		}
		var index Index
		for range 3000 {
			id := uint32(random.IntN(count) + 1)
			if random.IntN(5) == 0 {
				index.Remove(id)
				delete(boxes, id)
			} else {
				boxes[id] = box()
				index.Set(id, boxes[id])
			}
			area := box()
			radius := float64(random.IntN(2) * 20)
			ray := physics.Ray{From: point(), Dir: physics.Angles{Pitch: random.Range(-9, 9), Yaw: random.Range(0, 360)}.Forward(), Length: random.Range(0, 4000)}
			inArea := index.Overlapping(area, nil)
			onRay := index.Along(ray, radius, nil)
			for id, b := range boxes {
				_, _, met := physics.AlignedBox(b.Min, b.Max).Cast(physics.Vec3{}, physics.Angles{}, ray, radius)
				if slices.Contains(inArea, id) != b.Overlaps(area) || met && !slices.Contains(onRay, id) {
					t.Fatalf("wrong about %v, for %v and %v", b, area, ray)
				}
			}
		}
	}
}
