package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// sceneBlock is laid out as Scene in shaders/scene.glsl.
type sceneBlock struct {
	toClip                                    mgl32.Mat4
	eye, forward, right, up, sun              mgl32.Vec4
	sunlight, ambient, zenith, horizon, nadir Color
	fog                                       mgl32.Vec4
	depthPlaces
	layerOrigin mgl32.Vec4
	lightCount  [4]int32
	lights      [MaxLights]light
}

func (s *sceneBlock) describe(f *Frame, layer int) {
	const animationSeconds = 1000 // every animation repeats after this, before float32 grows coarse
	l := &f.layers[layer].lens
	a := &f.atmosphere
	*s = sceneBlock{
		toClip:   l.toClip,
		eye:      l.eye.Vec4(float32(math.Mod(f.time.Seconds(), animationSeconds))),
		forward:  l.forward.Vec4(0),
		right:    l.left.Mul(-l.half[0]).Vec4(float32(f.pixels.X)),
		up:       l.up.Mul(l.half[1]).Vec4(float32(f.pixels.Y)),
		sun:      unit(vec(a.Sun)).Vec4(float32(a.Clouds)),
		sunlight: a.Sunlight, ambient: a.Ambient, zenith: a.Zenith, horizon: a.Horizon, nadir: a.Nadir,
	}

	s.ambient.A = float32(2 * f.brightness)
	const clouds, layer2D, box = 0, 1, 2
	s.zenith.A = clouds
	if f.skyOf != nil && f.skyOf.data.Sky.Box {
		s.zenith.A = box
	} else if f.skyOf != nil {
		s.zenith.A = layer2D
	}

	if l.flat {
		s.forward[3] = 1
	} else if a.FogDistance > 0 {
		s.fog = a.Fog.rgb().Vec4(float32(1 / a.FogDistance))
	}

	s.lightCount[0] = int32(copy(s.lights[:], f.lights))
	s.layerOrigin[3] = 1.0 / roofDepthUnits
	if layer == viewModelLayer {
		s.layerOrigin = f.layers[worldLayer].lens.eye.Vec4(s.layerOrigin[3])
		for i := range f.lights {
			s.lights[i].place = s.lights[i].place.Sub(f.layers[worldLayer].lens.eye.Vec4(0))
		}
	}
}
