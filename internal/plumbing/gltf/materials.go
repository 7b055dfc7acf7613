package gltf

import (
	"cmp"
	"fmt"
	"math"

	"github.com/hindsight/hindsight/physics"
)

type materialJSON struct {
	Name, AlphaMode      string
	AlphaCutoff          *float64
	DoubleSided          bool
	PBRMetallicRoughness struct {
		BaseColorFactor                            *[4]float64
		MetallicFactor, RoughnessFactor            *float64
		BaseColorTexture, MetallicRoughnessTexture *textureJSON
	}
	NormalTexture, OcclusionTexture, EmissiveTexture *textureJSON
	EmissiveFactor                                   [3]float64
	Extras                                           Keys
	Extensions                                       struct {
		Unlit        *struct{}                            `json:"KHR_materials_unlit"`
		Emissive     struct{ EmissiveStrength *float64 }  `json:"KHR_materials_emissive_strength"`
		Transmission struct{ TransmissionFactor float64 } `json:"KHR_materials_transmission"`
	}
}

type textureJSON struct {
	Index, TexCoord int
	Scale, Strength *float64
	Extensions      struct {
		Transform struct {
			Offset   [2]float64
			Rotation float64
			Scale    *[2]float64
			TexCoord *int
		} `json:"KHR_texture_transform"`
	}
}

// Slot is a use of an image in a material.
type Slot int

// The slots. Roughness is in an image's green and metal in its blue; occlusion is in red.
const (
	BaseColor Slot = iota
	MetalRoughness
	Normal
	Occlusion
	Emissive
	Slots
)

// Alpha says what a material's opacity does.
type Alpha uint8

// The uses of opacity.
const (
	Opaque Alpha = iota // nothing
	Mask                // it cuts holes where it is under the cutoff
	Blend
)

// Material is how a surface looks. Its colours are linear, and each number multiplies its image.
type Material struct {
	Name string
	// Color has its opacity last.
	Color                                            [4]float64
	Emissive                                         [3]float64
	Metal, Roughness, NormalScale, OcclusionStrength float64
	// An image may be nil.
	Images             [Slots]*Image
	Alpha              Alpha
	Cutoff             float64
	Unlit, DoubleSided bool
	Keys               Keys

	mapping mapping
}

// Plain is the material of a primitive that names none. The format's own default is a dull metal, which looks black.
var Plain = Material{Color: [4]float64{1, 1, 1, 1}, Roughness: 1}

// mapping says where a material's images lie on a mesh. A vertex has room for one, which is that of the first slot in
// use. Any image that lies otherwise is left out.
type mapping struct {
	uvSet         int
	offset, scale [2]float64
	radians       float64
}

func (in *textureJSON) mapping() mapping {
	t := &in.Extensions.Transform
	return mapping{*cmp.Or(t.TexCoord, &in.TexCoord), t.Offset, *cmp.Or(t.Scale, &[2]float64{1, 1}), t.Rotation}
}

// apply scales, turns and then shifts. The turn is counter-clockwise on an image, whose V runs down.
func (m *mapping) apply(uv [2]float32) [2]float32 {
	point := physics.Vec3{X: float64(uv[0]) * m.scale[0], Y: float64(uv[1]) * m.scale[1]}.RotateZ(-m.radians * 180 / math.Pi)
	return [2]float32{float32(point.X + m.offset[0]), float32(point.Y + m.offset[1])}
}

func (r *reader) readMaterials() error {
	images := make([]*Image, len(r.doc.Images))
	for i := range r.doc.Materials {
		in := &r.doc.Materials[i]
		material := materialOf(in)
		if err := r.readSlots(in, &material, images); err != nil {
			return fmt.Errorf("material %d: %w", i, err)
		}
		r.out.Materials = append(r.out.Materials, material)
	}
	return nil
}

func share(given *float64, otherwise float64) float64 {
	return min(max(*cmp.Or(given, &otherwise), 0), 1)
}

func materialOf(in *materialJSON) Material {
	const maxStrength = 1e4
	pbr := &in.PBRMetallicRoughness
	m := Material{
		Name: in.Name, Keys: in.Extras, DoubleSided: in.DoubleSided, Unlit: in.Extensions.Unlit != nil,
		Metal: share(pbr.MetallicFactor, 1), Roughness: share(pbr.RoughnessFactor, 1), Cutoff: share(in.AlphaCutoff, 0.5),
		Alpha: map[string]Alpha{"MASK": Mask, "BLEND": Blend}[in.AlphaMode],
	}
	for i, c := range cmp.Or(pbr.BaseColorFactor, &Plain.Color) {
		m.Color[i] = share(&c, 0)
	}
	if m.Alpha == Opaque {
		m.Color[3] = 1
	}
	if clear := share(&in.Extensions.Transmission.TransmissionFactor, 0); clear > 0 { // glass is drawn as faint paint
		const clearestOpacity = 0.2
		m.Alpha = Blend
		m.Color[3] *= physics.Lerp(1, clearestOpacity, clear)
	}

	strength := min(max(*cmp.Or(in.Extensions.Emissive.EmissiveStrength, new(1.0)), 0), maxStrength)
	for i, c := range in.EmissiveFactor {
		m.Emissive[i] = share(&c, 0) * strength
	}
	if in.NormalTexture != nil {
		m.NormalScale = min(max(*cmp.Or(in.NormalTexture.Scale, new(1.0)), -maxStrength), maxStrength)
	}
	if in.OcclusionTexture != nil {
		m.OcclusionStrength = share(in.OcclusionTexture.Strength, 1)
	}
	return m
}

func (r *reader) readSlots(in *materialJSON, m *Material, images []*Image) error {
	pbr := &in.PBRMetallicRoughness
	for slot, use := range [Slots]*textureJSON{
		pbr.BaseColorTexture, pbr.MetallicRoughnessTexture, in.NormalTexture, in.OcclusionTexture, in.EmissiveTexture,
	} {
		if use == nil {
			continue
		}
		texture, err := at(r.doc.Textures, use.Index, "texture")
		if err != nil {
			return err
		}
		source, err := optional(images, texture.Source, "image")
		if err != nil {
			return err
		}
		if m.Images == [Slots]*Image{} {
			m.mapping = use.mapping()
		}
		if source == None {
			m.doWithout(Slot(slot))
			continue
		}
		if use.mapping() != m.mapping {
			const warning = "image %d is left out of the material %.40q: give all its images one UV map and one transform"
			r.out.Warnings = append(r.out.Warnings, fmt.Sprintf(warning, source, m.Name))
			m.doWithout(Slot(slot))
			continue
		}
		if images[source] == nil {
			images[source], err = r.readImage(&r.doc.Images[source])
			if err != nil && Slot(slot) == BaseColor {
				return fmt.Errorf("image %d: %w", source, err)
			} else if err != nil {
				r.out.Warnings = append(r.out.Warnings, fmt.Sprintf("image %d is left out: %v", source, err))
				images[source] = nil
				m.doWithout(Slot(slot))
			}
		}
		m.Images[slot] = images[source]
	}
	return checkNumbers([]float64{m.mapping.offset[0], m.mapping.offset[1], m.mapping.scale[0], m.mapping.scale[1], m.mapping.radians})
}

// doWithout makes up for an image that is left out. Exporters set its factor to 1, which alone would make the whole
// surface glow, or turn it to metal.
func (m *Material) doWithout(slot Slot) {
	switch slot {
	case Emissive:
		m.Emissive = [3]float64{}
	case MetalRoughness:
		m.Metal = 0
	}
}

// Displayed turns a channel of a linear colour into sRGB.
func Displayed(linear float64) float32 {
	switch {
	case linear == 1:
		return 1
	case linear <= 0.0031308:
		return float32(12.92 * max(linear, 0))
	}
	return float32(float64(1.055*math.Pow(linear, 1/2.4)) - 0.055)
}
