// Package history is the storage of components.History, which only the engine writes.
package history

import "github.com/hindsight/hindsight/physics"

// ticks holds a second at the highest tick rate.
const ticks = 132

// Ring holds a pose and a shape for each recent tick.
type Ring[Pose any] struct {
	entries [ticks]entry[Pose]
}

type entry[Pose any] struct {
	tick  int64
	pose  Pose
	shape physics.Shape
}

// Store records a tick, which must be positive.
func (r *Ring[Pose]) Store(tick int64, pose *Pose, shape *physics.Shape) {
	r.entries[tick%ticks] = entry[Pose]{tick, *pose, *shape}
}

// At returns a tick's entry, or nils if the ring does not hold it.
func (r *Ring[Pose]) At(tick int64) (*Pose, *physics.Shape) {
	if past := &r.entries[uint64(tick)%ticks]; past.tick == tick && tick > 0 {
		return &past.pose, &past.shape
	}
	return nil, nil
}
