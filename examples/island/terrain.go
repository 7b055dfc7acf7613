package island

import (
	"math"
	"slices"
	"sync"

	"github.com/hindsight/hindsight/physics"
)

// The level is not downloaded: each client makes its own, and must get the very same bits. So it is made with physics.Rand,
// and each product that is then added is wrapped in float64(...), which stops the compiler from fusing the two steps on
// some CPUs.

const (
	// Radius is how far the ground reaches from the origin. The sea's surface is at a height of zero.
	Radius    = 1000 * Metre
	cellUnits = 2 * Metre

	villageCount  = 10
	villageRadius = 45 * Metre
)

// Villages returns the middle of each village.
var Villages = sync.OnceValue(func() (villages []vec) {
	const apartUnits = 300 * Metre
	random := physics.NewRand(1, 0)
	for len(villages) < villageCount {
		site := randomPoint(&random, vec{}, 0.7*Radius)
		site.Z = hills(site)
		crowded := slices.ContainsFunc(villages, func(other vec) bool { return FlatDistance(site, other) < apartUnits })
		if !crowded && site.Z > 4*Metre && site.Z < 40*Metre {
			villages = append(villages, site)
		}
	}
	return villages
})

func makeGround() *physics.Terrain {
	const cells = 2 * Radius / cellUnits
	corner := vec{X: -Radius, Y: -Radius}
	return must(physics.NewTerrain(physics.TerrainConfig{
		Origin: corner, Columns: cells, Rows: cells, CellUnits: cellUnits,
		Height: func(column, row int) float64 {
			return height(corner.AddScaled(vec{X: float64(column), Y: float64(row)}, cellUnits))
		},
	}))
}

// height is that of the hills, with level ground under each village.
func height(at vec) float64 {
	units := hills(at)
	for _, village := range Villages() {
		units = physics.Lerp(village.Z, units, ease(FlatDistance(at, village), villageRadius, 3*villageRadius))
	}
	return units
}

// hills adds up noise of several sizes, and sinks the sum into the sea towards the edge.
func hills(at vec) float64 {
	const seabedUnits = -12 * Metre
	mountains := ease(noise(at, 520*Metre), 0.45, 0.9)
	units := 3*Metre + float64(75*Metre*mountains)
	for wavelength := 260.0 * Metre; wavelength > 10*Metre; wavelength /= 2.1 {
		roughness := physics.Lerp(0.07, 0.17, mountains)
		units += float64((noise(at, wavelength) - 0.25) * wavelength * roughness)
	}

	coastUnits := physics.Lerp(0.72*Radius, Radius, noise(at, 330*Metre))
	return physics.Lerp(units, seabedUnits, ease(FlatDistance(at, vec{}), coastUnits-260*Metre, coastUnits))
}

// noise goes smoothly between 0 and 1, and has a new random value about once in each wavelength.
func noise(at vec, wavelength float64) float64 {
	x, y := at.X/wavelength, at.Y/wavelength
	column, row := math.Floor(x), math.Floor(y)
	corner := func(right, up float64) float64 {
		random := physics.NewRand(uint64(int64(column+right)<<20+int64(row+up)), uint64(wavelength))
		return random.Float64()
	}
	across := ease(x, column, column+1)
	south := physics.Lerp(corner(0, 0), corner(1, 0), across)
	north := physics.Lerp(corner(0, 1), corner(1, 1), across)
	return physics.Lerp(south, north, ease(y, row, row+1))
}

// ease goes smoothly from 0 to 1 as a value goes from low to high.
func ease(value, low, high float64) float64 {
	share := min(max((value-low)/(high-low), 0), 1)
	return float64(share * share * (3 - float64(2*share)))
}

// FlatDistance is the distance between two points on the plan.
func FlatDistance(a, b vec) float64 { return vec{X: a.X - b.X, Y: a.Y - b.Y}.Len() }

// randomPoint is spread evenly over a level disc.
func randomPoint(random *physics.Rand, centre vec, radius float64) vec {
	return centre.Add(vec{X: radius * math.Sqrt(random.Float64())}.RotateZ(random.Range(0, 360)))
}
