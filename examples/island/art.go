package island

import (
	"embed"
	"sync"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics/maps"
)

//go:generate go run ../../game/arena/internal/sculpt art/trooper.glb
//go:embed art/*.glb
var art embed.FS

const (
	// trooperID is 1 because the trooper is the first model that New adds.
	trooperID components.ModelID = 1
	// HeadZone names the limbs on which a hit is a headshot.
	HeadZone = "head"
)

// trooper returns the soldiers' model. The server loads it too, because bullets are tested against its animated limbs.
var trooper = sync.OnceValue(func() *model.Model {
	// At these speeds the clips' feet do not slide.
	const runUnitsPerSecond, creepUnitsPerSecond = 375, 94
	return must(model.Open(art, "art/trooper.glb", model.Config{
		Scale:  Metre,
		Offset: vec{Z: -FeetUnits},
		Gaits:  []model.Gait{gait("run", "idle", runUnitsPerSecond), gait("creep", "squat", creepUnitsPerSecond)},
		Once:   []string{"die"},
		// The share of the aim that each joint takes.
		Aim:   map[string]float64{"spine": 0.15, "chest": 0.25, "head": 0.35, "arm.L": 0.6, "arm.R": 0.6},
		Zones: map[string]string{"head": HeadZone},
	}))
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

// prefab reads a part of the level, such as a house.
func prefab(file string) *maps.Prefab { return must(maps.OpenPrefab(art, "art/"+file)) }

// Model reads something that is only drawn, such as a rifle.
func Model(file string) *model.Model {
	return must(model.Open(art, "art/"+file, model.Config{Scale: Metre, Tilts: true}))
}

// must is for what cannot fail, as the files are built in.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
