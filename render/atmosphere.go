package render

import "github.com/hindsight/hindsight/physics"

// Atmosphere is the sky, the light that comes from it, and the fog.
type Atmosphere struct {
	// Zenith, Horizon and Nadir colour the sky above, around and below.
	Zenith, Horizon, Nadir Color
	// Clouds is the share of the sky that is covered, from 0 to 1.
	Clouds float64
	// Sun points at the sun.
	Sun physics.Vec3
	// Sunlight falls on what faces the sun, and Ambient on everything.
	Sunlight, Ambient Color
	// Fog is the colour that far things take, and FogDistance is where they are
	// half hidden. Zero means no fog.
	Fog         Color
	FogDistance float64
}

// Daylight returns a clear afternoon.
func Daylight() Atmosphere {
	return Atmosphere{
		Zenith: RGB(0x24509a), Horizon: RGB(0xc4d0de), Nadir: RGB(0x39465e), Clouds: 0.45,
		Sun: physics.Vec3{X: 0.5, Y: 0.34, Z: 0.8}, Sunlight: RGB(0xffe6c2), Ambient: RGB(0x8d9bb8),
		Fog: RGB(0x9ba6ba), FogDistance: 9000,
	}
}

// Dusk returns a low sun under a violet sky.
func Dusk() Atmosphere {
	return Atmosphere{
		Zenith: RGB(0x1b2458), Horizon: RGB(0xf09a68), Nadir: RGB(0x262247), Clouds: 0.5,
		Sun: physics.Vec3{X: -0.72, Y: 0.52, Z: 0.42}, Sunlight: RGB(0xffcf9a), Ambient: RGB(0x8a8fc0),
		Fog: RGB(0x9a7888), FogDistance: 9000,
	}
}

// Sky draws a sky behind everything, and lights and fogs the frame to match.
// Unless the frame has a Quake map, the sun then casts shadows and roofs block the sky: see [Quality].
// Without it, solids are lit by Daylight and there is no fog.
func (f *Frame) Sky(a Atmosphere) {
	f.atmosphere = a
	f.sky = true
	f.skyOf = nil
}
