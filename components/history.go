package components

import (
	"github.com/hindsight/hindsight/internal/history"
	"github.com/hindsight/hindsight/physics"
)

// Shiftable makes an entity with a Hitbox lag-compensated: shots meet it where their shooter saw it. The engine
// gives it a [History] and a [SavedState].
type Shiftable struct{}

// History is a ring of the poses that an entity was published with, for at least the last second. StoreHistory writes
// it, on the server.
type History history.Ring[Published]

// At returns the pose and the hitbox of a tick. It is false if the ring does not hold that.
func (h *History) At(tick int64) (Published, physics.Shape, bool) {
	if pose, shape := (*history.Ring[Published])(h).At(tick); pose != nil {
		return *pose, *shape, true
	}
	return Published{}, physics.Shape{}, false
}

// SavedState holds an entity's present while a time shift has moved it into the past.
type SavedState struct {
	Transform Transform
	Shape     physics.Shape
	Shifted   bool
	// Unseen is set while shifted if the shooter's picture did not show this life of the entity.
	Unseen bool
}
