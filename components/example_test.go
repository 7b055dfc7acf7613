package components_test

import (
	"fmt"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/physics"
)

func ExampleTransform_Respawn() {
	at := components.Transform{Velocity: physics.Vec3{Z: -900}}
	at.Respawn(physics.Vec3{X: 64})
	fmt.Println(at.Origin, at.Velocity, at.Life)
	// Output: {64 0 0} {0 0 0} 1
}

func ExampleZones() {
	head := physics.Sphere(6)
	head.A.Z = 26
	var parts components.Zones
	parts.Zones[0] = components.Zone{Name: components.NewZoneName("head"), Shape: head, Upright: true}
	fmt.Println(parts.Zones[0].Name, parts.Zones[0].Angles(physics.Angles{Pitch: 30, Yaw: 90}))
	// Output: head {0 90 0}
}
