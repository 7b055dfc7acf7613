package island

import (
	"image"
	"image/color"
	"sync"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

const (
	housesPerVillage = 4
	beachUnits       = 2 * Metre // the height at which grass starts
)

// level returns the island. The engine collides with it, finds paths on it and draws it.
var level = sync.OnceValue(func() *maps.Map {
	const seaUnits = 4 * Radius
	ground := makeGround()
	random := physics.NewRand(2, 0)

	copies := placeHouses(&random)
	copies = append(copies, scatter(ground, &random, "pine.glb", 3200, woodland)...)
	copies = append(copies, scatter(ground, &random, "oak.glb", 1800, meadow)...)
	copies = append(copies, scatter(ground, &random, "bush.glb", 3000, meadow)...)
	copies = append(copies, scatter(ground, &random, "rock.glb", 600, meadow)...)

	return must(maps.Make("island", maps.Layout{
		Terrain: &maps.Terrain{Ground: ground, Covers: covers()},
		Copies:  copies,
		Water:   []physics.Box{{Min: vec{X: -seaUnits, Y: -seaUnits, Z: -20 * Metre}, Max: vec{X: seaUnits, Y: seaUnits}}},
	}))
})

// covers lists the kinds of ground. Each lies over those before it.
func covers() []maps.Cover {
	grass := color.RGBA{R: 92, G: 124, B: 60, A: 255}
	dirt := color.RGBA{R: 138, G: 120, B: 92, A: 255}
	sand := color.RGBA{R: 220, G: 202, B: 156, A: 255}
	stone := color.RGBA{R: 130, G: 126, B: 120, A: 255}
	return []maps.Cover{
		{Color: grass, RepeatUnits: 11 * Metre},
		{Color: dirt, RepeatUnits: 7 * Metre, Mask: mask(trodden)},
		{Color: sand, MinHeight: -20 * Metre, MaxHeight: beachUnits},
		{Color: stone, MinDegrees: 30},
	}
}

// Each of these says how much of something there is at a point, from 0 to 1.

func woodland(at vec) float64 { return ease(noise(at, 170*Metre), 0.45, 0.65) }
func meadow(at vec) float64   { return 1 - woodland(at) }

func trodden(at vec) (share float64) {
	edgeUnits := physics.Lerp(0.3*villageRadius, 0.8*villageRadius, noise(at, 15*Metre))
	for _, village := range Villages() {
		share = max(share, 1-ease(FlatDistance(at, village), edgeUnits-6*Metre, edgeUnits))
	}
	return share
}

// mask draws an amount as a picture of the whole island, with north at the top.
func mask(amount func(at vec) float64) image.Image {
	const pixels = 512
	picture := image.NewGray(image.Rect(0, 0, pixels, pixels))
	for y := range pixels {
		for x := range pixels {
			at := vec{X: float64(2*x + 1 - pixels), Y: float64(pixels - 2*y - 1)}.Scale(float64(Radius) / pixels)
			picture.SetGray(x, y, color.Gray{Y: uint8(255 * amount(at))})
		}
	}
	return picture
}

// placeHouses sets a barn and some cottages round the middle of each village.
func placeHouses(random *physics.Rand) (houses []maps.Copy) {
	barn, cottage := prefab("barn.glb"), prefab("cottage.glb")
	for _, village := range Villages() {
		for number := range housesPerVillage {
			bearing := float64(number*360/housesPerVillage) + random.Range(-15, 15)
			house := maps.Copy{
				Prefab: cottage,
				Origin: village.Add(vec{X: random.Range(17*Metre, 28*Metre)}.RotateZ(bearing)),
				Angles: physics.Angles{Yaw: bearing - 90}, // with its door to the middle
			}
			if number == 0 {
				house.Prefab = barn
			}
			houses = append(houses, house)
		}
	}
	return houses
}

// scatter stands copies of a model on dry and gentle ground outside the villages, most often where likelihood is high.
func scatter(ground *physics.Terrain, random *physics.Rand, file string, count int, likelihood func(at vec) float64) (copies []maps.Copy) {
	const gentleNormalZ = 0.88
	model := prefab(file)
	for len(copies) < count {
		at, normal, _ := ground.Ground(randomPoint(random, vec{}, Radius))
		suits := at.Z > beachUnits && normal.Z > gentleNormalZ && FlatDistance(at, NearestVillage(at)) > villageRadius*0.85
		if suits && random.Float64() < likelihood(at) {
			copies = append(copies, maps.Copy{
				Prefab: model, Origin: at, Angles: physics.Angles{Yaw: random.Range(0, 360)}, Scale: random.Range(0.75, 1.35),
			})
		}
	}
	return copies
}

// NearestVillage returns the middle of the village that is nearest to a point.
func NearestVillage(at vec) vec {
	nearest := Villages()[0]
	for _, village := range Villages() {
		if FlatDistance(at, village) < FlatDistance(at, nearest) {
			nearest = village
		}
	}
	return nearest
}

// onGround returns the point of the ground that is above or below another.
func onGround(at vec) vec {
	ground, _, _ := level().Terrain.Ground.Ground(at)
	return ground
}

// dryPoint returns a random point on the ground within a circle. It is on land unless the circle has hardly any.
func dryPoint(random *physics.Rand, centre vec, radius float64) (at vec) {
	const tries = 50
	for range tries {
		at = onGround(randomPoint(random, centre, radius))
		if at.Z > beachUnits {
			break
		}
	}
	return at
}
