package server

import (
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// Impact is game.Impact.
type Impact struct {
	Missile world.Entity
	space.Hit
	Expired bool
	Splash  []Caught
}

// Caught is game.Caught.
type Caught struct {
	Entity   world.Entity
	Distance float64
	Origin   physics.Vec3
}

// Impacts is what MissileThink has found in this tick. Each impact's Splash is a part of Caught.
type Impacts struct {
	Impacted []Impact
	Caught   []Caught
}
