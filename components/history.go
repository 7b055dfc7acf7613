package components

import (
	"github.com/hindsight/hindsight/internal/sim/history"
	"github.com/hindsight/hindsight/physics"
)

// Shiftable makes an entity with a Hitbox lag-compensated: shots meet it where their shooter saw it. The engine
// gives it a [History] and a [SavedState].
type Shiftable struct{}

// History is a ring of the poses that an entity was published with, for at least the last second. StoreHistory writes
// it, on the server, and rewinds read it: a tick that it lacks is tested in the present.
type History history.Ring

// At returns the pose and the hitbox of a tick. It is false if the ring does not hold that.
func (h *History) At(tick int64) (Published, physics.Shape, bool) {
	var p history.Pose
	if !(*history.Ring)(h).At(tick, &p) {
		return Published{}, physics.Shape{}, false
	}
	return Published{
		Velocity:  p.Velocity,
		Origin:    p.Origin,
		Angles:    p.Angles,
		Parent:    ID(p.Parent),
		Life:      p.Life,
		Teleports: p.Teleports,
	}, p.Shape, true
}

// Set records the pose and the hitbox of a tick, rounded as the wire rounds them. Shots then meet the entity there,
// whatever their shooters drew.
func (h *History) Set(tick int64, p Published, shape physics.Shape) {
	(*history.Ring)(h).Store(tick, &history.Pose{
		Origin:    p.Origin,
		Velocity:  p.Velocity,
		Angles:    p.Angles,
		Shape:     shape,
		Parent:    uint32(p.Parent),
		Life:      p.Life,
		Teleports: p.Teleports,
	})
}

// SavedState holds an entity's present pose and shape while lag compensation has moved it into the past for queries.
// Transform and Hitbox never hold the past.
type SavedState struct {
	Transform Transform
	Shape     physics.Shape
	Shifted   bool
	// Unseen is set while shifted if the shooter's picture did not show this life of the entity.
	Unseen bool
}
