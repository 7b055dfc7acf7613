// Sculpt builds the arena's figure: its skeleton, mesh, hit shapes and clips. It writes the .glb that its argument names.
//
// All of it works in the game's units and axes, relative to a walker's origin, and every joint is unturned at rest.
// Only glb.go knows the file's.
package main

import (
	"log"
	"os"

	"github.com/hindsight/hindsight/physics"
)

type vec = physics.Vec3

func xyz(x, y, z float64) vec { return vec{X: x, Y: y, Z: z} }

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: sculpt FILE.glb")
	}
	data, err := encode(sculptTrooper(), clips())
	if err == nil {
		err = os.WriteFile(os.Args[1], data, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
