package maps_test

import (
	"fmt"
	"log"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

func Example() {
	source, err := maps.Open("../../game/arena/maps/foundry.map", "")
	if err != nil {
		log.Fatal(err)
	}
	level, err := maps.Read(source.Name, source.Data)
	if err != nil {
		log.Fatal(err)
	}
	spawn := level.Spawns[0].Origin
	floor := level.Collision.Trace(physics.Sweep{From: spawn, To: spawn.Sub(physics.Vec3{Z: 100}), Layers: physics.LayerSolid})
	fmt.Println(level.Name, "has", len(level.Spawns), "spawns; the first is over a floor:", floor.Normal.Z == 1)
	// Output: foundry has 20 spawns; the first is over a floor: true
}
