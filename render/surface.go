package render

import (
	"fmt"

	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/render/internal/gpu"
	"github.com/hindsight/hindsight/render/internal/scenery"
)

// variant is a set of the switches of shaders/surface.glsl and sunlit.glsl.
type variant uint16

const (
	solidVariant variant = 1 << iota
	skinnedVariant
	sceneryVariant
	terrainVariant
	depthVariant
	plainVariant
	sunlitVariant
	cutoutVariant
	mapsVariant
	ripplesVariant
	shadowsVariant
	fewRoofsVariant
	roofsVariant
)

var variantDefines = [...]string{
	"SOLID", "SKINNED", "SCENERY", "TERRAIN", "DEPTH", "PLAIN", "SUNLIT", "CUTOUT", "MAPS", "RIPPLES", "SHADOWS", "ROOFS 2", "ROOFS 6",
}

// The texture units of the two depth maps. A material's images take those before them, by their gltf.Slot.
const shadowUnit, roofUnit = 5, 6

type surfaceShader struct {
	gpu.Program
	paint, material, emission, coverage, grid, repeats gpu.Uniform
}

// surfaceShader links a variant when it is first needed, as a frame uses few of the many.
func (p *painter) surfaceShader(v variant) (*surfaceShader, error) {
	if known := p.surfaceShaders[v]; known != nil {
		return known, nil
	}
	defines := ""
	for bit, name := range variantDefines {
		if v>>bit&1 != 0 {
			defines += fmt.Sprintf("#define %s\n", name)
		}
	}
	s := new(surfaceShader)
	p.surfaceShaders[v] = s
	var err error
	s.Program, err = link(defines, "surface", "sunlit")
	if err != nil {
		return s, err
	}
	s.paint, s.material, s.emission = s.Uniform("paint"), s.Uniform("material"), s.Uniform("emission")
	s.coverage, s.grid, s.repeats = s.Uniform("coverage"), s.Uniform("grid"), s.Uniform("repeats")
	return s, nil
}

// pass is one drawing of the things that have a shape: into a depth map, or for a layer's opaque or see-through ones.
type pass struct {
	view    scenery.View
	layer   int
	shading variant
	mode    gpu.Mode
}

func (s *pass) blends() bool { return s.mode&gpu.Blend != 0 }

// use readies the shader of a material for some kind of vertices. It is nil if the driver rejects that, which
// newPainter has made unlikely.
func (p *painter) use(s *pass, kind variant, m *material, culled bool) *surfaceShader {
	own := m.variant
	if s.shading&sunlitVariant == 0 {
		own &= cutoutVariant
	}
	shader, _ := p.surfaceShader(kind | s.shading | own)
	if shader.Program == 0 {
		return nil
	}
	shader.Use()
	if culled {
		gpu.SetMode(s.mode | gpu.Cull)
	} else {
		gpu.SetMode(s.mode)
	}
	if s.shading == depthVariant && own == 0 {
		return shader
	}
	shader.paint.SetVec4(m.paint)
	shader.material.SetVec4(m.numbers)
	shader.emission.SetVec4(m.emission)
	shader.coverage.SetVec4(m.coverage)
	for slot, t := range m.textures {
		if gltf.Slot(slot) == gltf.BaseColor || own&mapsVariant != 0 {
			p.bind(uint32(slot), t, p.white)
		}
	}
	return shader
}
