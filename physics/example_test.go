package physics_test

import (
	"fmt"

	"github.com/hindsight/hindsight/physics"
)

func ExampleMoveConfig_Move() {
	ground := physics.Box{Min: physics.Vec3{X: -999, Y: -999, Z: -16}, Max: physics.Vec3{X: 999, Y: 999}}
	world := physics.NewWorld([]physics.Brush{physics.BoxBrush(ground, physics.LayerSolid)})

	config := physics.DefaultMoveConfig()
	player := physics.MoveState{Origin: physics.Vec3{Z: 30}}
	for range 60 {
		config.Move(&player, physics.MoveInput{Forward: 1}, 1.0/60, world)
	}
	fmt.Printf("speed %.0f, on the ground: %v\n", player.Velocity.Len(), player.OnGround)
	// Output: speed 320, on the ground: true
}

func ExampleShape_Cast() {
	shot := physics.Ray{Dir: physics.Angles{Yaw: 90}.Forward(), Length: 1000}
	distance, _, hit := physics.Sphere(12).Cast(physics.Vec3{Y: 500}, physics.Angles{}, shot, 0)
	fmt.Println(hit, distance)
	// Output: true 488
}

func ExamplePath() {
	lob := physics.Path{Kind: physics.PathGravity, Rate: physics.Vec3{X: 300, Z: 400}, Gravity: 800}
	fmt.Println(lob.At(0.5), lob.At(1))
	// Output: {150 0 100} {300 0 0}
}

func ExampleSolver() {
	floor := physics.Box{Min: physics.Vec3{X: -500, Y: -500, Z: -16}, Max: physics.Vec3{X: 500, Y: 500}}
	level := physics.NewWorld([]physics.Brush{physics.BoxBrush(floor, physics.LayerSolid)})
	balls := []physics.Body{{Shape: physics.Sphere(10), Mass: 1, Bounce: 0.5, Origin: physics.Vec3{Z: 200}}}
	solver := physics.Solver{Gravity: 800}
	for !balls[0].Asleep {
		if err := solver.Step(balls, nil, level, 1.0/60); err != nil {
			panic(err)
		}
	}
	fmt.Printf("%.0f\n", balls[0].Origin.Z)
	// Output: 10
}
