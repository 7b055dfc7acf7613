package render

import (
	"fmt"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"golang.org/x/image/draw"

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

// material is a glTF material on the graphics card.
type material struct {
	variant                            variant
	paint, numbers, emission, coverage mgl32.Vec4
	textures                           [gltf.Slots]*Texture
	blends                             bool
}

// solidMaterial is that of primitives and of a Mesh.
func solidMaterial(texture *Texture) material {
	m := material{paint: mgl32.Vec4{1, 1, 1, 1}, numbers: mgl32.Vec4{0, 0.9}, coverage: mgl32.Vec4{0.5}}
	if texture != nil {
		m.variant = cutoutVariant
		m.textures[gltf.BaseColor] = texture
	}
	return m
}

// textureSet uploads each image once, for the materials of one model or level.
type textureSet map[textureKey]*Texture

type textureKey struct {
	source *gltf.Image
	opaque bool
}

func (set textureSet) free() {
	for _, t := range set {
		t.texture.Free()
	}
}

func (set textureSet) material(in *gltf.Material) (m material) {
	m.blends = in.Alpha == gltf.Blend && (in.Color[3] < 1 || in.Images[gltf.BaseColor] != nil)
	m.paint = mgl32.Vec4{gltf.Displayed(in.Color[0]), gltf.Displayed(in.Color[1]), gltf.Displayed(in.Color[2]), 1}
	m.numbers = mgl32.Vec4{float32(in.Metal), float32(in.Roughness), float32(in.NormalScale), float32(in.OcclusionStrength)}
	m.emission = mgl32.Vec4{float32(in.Emissive[0]), float32(in.Emissive[1]), float32(in.Emissive[2])}
	if in.Unlit {
		m.emission[3] = 1
	}
	switch {
	case m.blends:
		m.paint[3] = float32(in.Color[3])
		m.coverage[1] = 1
	case in.Alpha == gltf.Mask:
		m.variant |= cutoutVariant
		m.coverage[0] = float32(in.Cutoff / max(in.Color[3], 1e-6))
	}
	if in.Keys["layers"] == "water" {
		m.variant |= ripplesVariant
	}
	if in.Images[gltf.Normal] == nil {
		m.numbers[2] = 0 // white stands in for a missing image, and is no flat normal
	}

	for slot, source := range in.Images {
		if source == nil {
			continue
		}
		key := textureKey{source, in.Alpha == gltf.Opaque || gltf.Slot(slot) != gltf.BaseColor}
		if set[key] == nil {
			set[key] = uploadTexture(source.Decode(), key.opaque)
		}
		m.textures[slot] = set[key]
		if gltf.Slot(slot) != gltf.BaseColor {
			m.variant |= mapsVariant
		}
	}
	return m
}

// uploadTexture shrinks a picture that is too large for the card.
func uploadTexture(picture image.Image, opaque bool) *Texture {
	if straight, ok := picture.(*image.NRGBA); ok && opaque { // its colours count even where it is clear
		for i := 3; i < len(straight.Pix); i += 4 {
			straight.Pix[i] = math.MaxUint8
		}
	}

	size := picture.Bounds().Size()
	limit := gpu.MaxTextureSide()
	rgba := image.NewRGBA(image.Rect(0, 0, min(size.X, limit), min(size.Y, limit)))
	if opaque {
		draw.Draw(rgba, rgba.Rect, image.Black, image.Point{}, draw.Src)
	}
	draw.ApproxBiLinear.Scale(rgba, rgba.Rect, picture, picture.Bounds(), draw.Over, nil)
	return &Texture{texture: gpu.NewTexture(rgba.Rect.Dx(), rgba.Rect.Dy(), rgba.Pix, gpu.Sampling{Repeat: true, Mipmaps: true})}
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
