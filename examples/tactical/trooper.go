package tactical

import (
	"embed"
	"sync"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/model"
)

//go:generate go run ../../game/arena/internal/sculpt trooper.glb
//go:embed trooper.glb
var art embed.FS

const (
	// trooperID is 1 because the trooper is the first model that New adds.
	trooperID components.ModelID = 1
	// FeetUnits is how far a soldier's feet are below its origin.
	FeetUnits = 24
	// headZone names the limbs on which a hit is a headshot.
	headZone = "head"

	// At these speeds the clips' feet do not slide.
	runClipUnitsPerSecond   = 300
	creepClipUnitsPerSecond = 75
)

// trooper returns the soldiers' model. The server loads it too, because shots are tested against its animated limbs.
var trooper = sync.OnceValue(func() *model.Model {
	m, err := model.Open(art, "trooper.glb", model.Config{
		Offset: vec{Z: -FeetUnits},
		Gaits: []model.Gait{
			gait("run", "idle", runClipUnitsPerSecond),
			gait("creep", "squat", creepClipUnitsPerSecond),
		},
		Once:  []string{"kick", "die"},
		Upper: "chest",
		// The share of the aim, and of a lean, that each joint takes.
		Aim:   map[string]float64{"spine": 0.15, "chest": 0.25, "head": 0.35, "arm.L": 0.6, "arm.R": 0.6},
		Lean:  map[string]float64{"spine": 1},
		Zones: map[string]string{"head": headZone},
	})
	if err != nil {
		panic(err) // the file is built in
	}
	return m
})

// gait groups a clip for standing still with one for each direction. The engine blends them by the body's velocity.
func gait(name, still string, unitsPerSecond float64) model.Gait {
	return model.Gait{
		Name:           name,
		Still:          still,
		Forward:        name + " forward",
		Back:           name + " back",
		Left:           name + " left",
		Right:          name + " right",
		UnitsPerSecond: unitsPerSecond,
	}
}
