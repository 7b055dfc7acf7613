package components

import "github.com/hindsight/hindsight/physics"

// Shiftable makes an entity with a Hitbox lag-compensated: shots meet it where their shooter saw it. The engine
// gives it a [History] and a [SavedState].
type Shiftable struct{}

// historyTicks holds a second at the highest tick rate.
const historyTicks = 132

// History is a ring of the poses that an entity was published with. StoreHistory writes it, on the server.
type History struct {
	ring [historyTicks]pastPose
}

type pastPose struct {
	tick      int64
	published Published
	shape     physics.Shape
}

// Store records the pose of a tick, which must be positive.
func (h *History) Store(tick int64, published *Published, shape *physics.Shape) {
	h.ring[tick%historyTicks] = pastPose{tick, *published, *shape}
}

// At returns the pose of a tick, or nils if the ring does not hold it.
func (h *History) At(tick int64) (*Published, *physics.Shape) {
	if past := &h.ring[uint64(tick)%historyTicks]; past.tick == tick && tick > 0 {
		return &past.published, &past.shape
	}
	return nil, nil
}

// SavedState holds an entity's present while a time shift has moved it into the past.
type SavedState struct {
	Transform Transform
	Shape     physics.Shape
	Shifted   bool
	// Unseen is set while shifted if the shooter's picture did not show this life of the entity.
	Unseen bool
}
