package level

import (
	"fmt"
	"image"
	"math"
	"path"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/physics/maps"
	"github.com/hindsight/hindsight/render/internal/assets"
	"github.com/hindsight/hindsight/render/internal/pattern"
)

// MaxTextures is the most pictures that a level takes from its assets. With the
// generated ones they fit the 256 layers that OpenGL 3.3 promises.
const MaxTextures = 236

// material is a look with its place in the texture array.
type material struct {
	assets.Look
	layer     int
	generated string     // its name, if it is not from the assets
	emits     mgl32.Vec3 // light that it throws around it when baking
}

var generatedLooks = map[string]material{
	"floor": {}, "tile": {}, "wall": {}, "brick": {}, "metal": {}, "trim": {}, "grate": {}, "stone": {}, "hazard": {},
	"glow_orange": {emits: mgl32.Vec3{1, 0.36, 0.06}},
	"glow_cyan":   {emits: mgl32.Vec3{0.06, 0.6, 1}},
	"glow_white":  {emits: mgl32.Vec3{0.9, 0.84, 0.72}},
	"pad":         {emits: mgl32.Vec3{0.08, 0.8, 0.45}},
	"portal":      {emits: mgl32.Vec3{0.45, 0.15, 1}, Look: assets.Look{Turbulent: true, Scroll: [2]float32{0, 0.2}}},
	"lava": {
		emits: mgl32.Vec3{1.6, 0.4, 0.05},
		Look:  assets.Look{Turbulent: true, Scroll: [2]float32{0.012, 0.007}, TwoSided: true},
	},
	"water": {Look: assets.Look{Blend: assets.Translucent, Turbulent: true, Scroll: [2]float32{0.03, 0.02}, TwoSided: true}},
	"sky":   {Look: assets.Look{Blend: assets.Sky}},
}

// keywords picks a material for an unknown name. The first match wins.
var keywords = []struct{ material, words string }{
	{"lava", "lava magma"},
	{"portal", "portal tele"},
	{"pad", "jumppad bounce launch"},
	{"hazard", "hazard caution warn stripe"},
	{"glow_white", "light lamp glow"},
	{"grate", "grate grill vent mesh fence"},
	{"trim", "trim border support edge step"},
	{"brick", "brick brik wood crate"},
	{"metal", "metal met steel iron rust tech pipe door plat"},
	{"stone", "stone rock block cliff ground dirt sand grass"},
	{"tile", "tile marble"},
	{"", "flame flare fog smoke decal"},
}

// guess names the generated material for a surface, or "" to draw nothing.
func guess(s *maps.Surface) string {
	name := path.Base(s.Texture)
	if s.Sky {
		return "sky"
	}
	if _, ok := generatedLooks[name]; ok {
		return name
	}
	for _, k := range keywords {
		for word := range strings.FieldsSeq(k.words) {
			// A lightmap shows that the compiler took it for an ordinary wall.
			special := k.material == "" || k.material == "glow_white" || k.material == "portal"
			suitsLight := !special || s.Lightmap < 0
			suitsLiquid := !s.Liquid || k.material == "lava" || k.material == "portal"
			if strings.Contains(name, word) && suitsLight && suitsLiquid {
				return k.material
			}
		}
	}

	const levelZ = 0.7 // the normal of a floor is above this, and that of a ceiling below its negative
	switch up := s.Vertices[0].Normal[2]; {
	case s.Liquid:
		return "water"
	case up > levelZ:
		return "floor"
	case up < -levelZ:
		return "metal"
	}
	return "wall"
}

// palette gives out materials, and layers for their pictures.
type palette struct {
	library           *assets.Library
	loaded, generated map[string]*material // loaded holds nil for a name with no asset
	pictures          []*image.NRGBA
	fromAssets        int
}

func (p *palette) pick(s *maps.Surface) *material {
	m, tried := p.loaded[s.Texture]
	if !tried {
		m = p.load(s.Texture)
		p.loaded[s.Texture] = m
	}
	if m != nil && (!s.Sky || m.Blend == assets.Sky) {
		return m
	}

	name := guess(s)
	if p.generated[name] == nil {
		p.generated[name] = p.generate(name)
	}
	return p.generated[name]
}

func (p *palette) load(texture string) *material {
	if p.fromAssets > MaxTextures {
		return nil
	}
	look, ok := p.library.Look(texture)
	if !ok {
		return nil
	}
	p.fromAssets++
	if p.fromAssets > MaxTextures {
		p.library.Warnings = append(p.library.Warnings, fmt.Sprintf("more than %d textures: the rest are generated", MaxTextures))
		return nil
	}

	if look.Blend == assets.Opaque || look.Blend == assets.Cutout {
		pale := paleness(look.Picture)
		for i, value := range look.Picture.Pix {
			if i%4 != 3 {
				look.Picture.Pix[i] = byte((1-pale)*float32(lifted[value]) + pale*0.65*float32(value))
			}
		}
	}
	return p.store(material{Look: look})
}

// paleness is 1 for a picture such as sand, which a lightmap's doubled light would burn out, and 0 for a dark one
// or for plain white.
func paleness(picture *image.NRGBA) float32 {
	const (
		whiteGrey = 0.97
		darkGrey  = 0.35
		greySpan  = 0.3 // from dark to wholly pale
	)
	mean := assets.Resize(picture, 1, 1).Pix
	grey := (float32(mean[0]) + float32(mean[1]) + float32(mean[2])) / (3 * 255)
	if grey > whiteGrey {
		return 0
	}
	return mgl32.Clamp((grey-darkGrey)/greySpan, 0, 1)
}

// lifted raises dark tones, as Quake III art was painted for a raised gamma.
var lifted = func() (table [256]byte) {
	for i := range table {
		table[i] = byte(255*math.Pow(float64(i)/255, 1/1.25) + 0.5)
	}
	return table
}()

func (p *palette) generate(name string) *material {
	m, ok := generatedLooks[name]
	m.generated = name
	if !ok {
		m.Blend = assets.Hidden
	} else if m.Blend != assets.Sky {
		const side = pattern.MaterialSide
		m.Picture = &image.NRGBA{Pix: pattern.Material(name), Stride: 4 * side, Rect: image.Rect(0, 0, side, side)}
	}
	return p.store(m)
}

func (p *palette) store(m material) *material {
	if m.Blend != assets.Sky && m.Blend != assets.Hidden {
		m.layer = len(p.pictures)
		p.pictures = append(p.pictures, m.Picture)
	}
	return &m
}

// layers returns every picture at one size: 512 if some need it and all would
// fit in about 128 MB, and otherwise 256.
func (p *palette) layers() (side int, layers [][]byte) {
	const maxLargePictures = 96
	side = pattern.MaterialSide
	for _, picture := range p.pictures {
		if max(picture.Rect.Dx(), picture.Rect.Dy()) > side && len(p.pictures) <= maxLargePictures {
			side = assets.MaxLookSide
		}
	}
	layers = make([][]byte, len(p.pictures))
	inParallel(len(layers), func(i int) { layers[i] = assets.Resize(p.pictures[i], side, side).Pix })
	return side, layers
}
