package workers

import (
	"slices"
	"testing"
)

func TestEveryItemIsDoneOnce(t *testing.T) {
	pool := NewPool()
	for _, items := range []int{0, 1, 7, 8, 9, 1000} {
		done := make([]int, items)
		pool.Share(items, Split{PerWorker: 2, PerBatch: 8}, func(_, from, to int) {
			for i := from; i < to; i++ {
				done[i]++
			}
		})
		if at := slices.IndexFunc(done, func(times int) bool { return times != 1 }); at >= 0 {
			t.Errorf("item %d of %d was done %d times", at, items, done[at])
		}
	}
}
