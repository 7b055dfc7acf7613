package render

import (
	"fmt"
	"image"
	"image/color"
	"testing"

	"github.com/hindsight/hindsight/internal/plumbing/gltf/gltftest"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
	"github.com/hindsight/hindsight/render/internal/gpu"
)

// swatch shows a tile of a metre from above, over a glowing blue floor. It is scenery, or else a figure.
type swatch struct {
	screen
	asFigure bool
	sun      physics.Vec3
}

func bothSwatches(t *testing.T) []swatch {
	s := openScreen(t)
	s.SetQuality(MediumQuality)
	return []swatch{{s, false, xyz(1, 0, 1)}, {s, true, xyz(1, 0, 1)}}
}

// halves returns the colours of the tile's left and right.
func (s swatch) halves(material string, pictures ...image.Image) (left, right color.RGBA) {
	shape := thingOf(material, tile(1), pictures...)
	picture := s.show(shape)
	return s.at(picture, metres(0.25, 0.5, 0)), s.at(picture, metres(0.75, 0.5, 0))
}

func (s swatch) show(shape thing) *image.RGBA {
	camera := TopDown(metres(0.5, 0.5, 0), 2*maps.UnitsPerMetre)
	return s.shoot(camera, func(f *Frame) {
		if s.asFigure {
			f.Sky(greyDay(s.sun))
			f.Figure(shape.figure(s.t), Style{})
		} else {
			f.Level(levelUnder(s.t, maps.Layout{Copies: []maps.Copy{{Prefab: shape.prefab(s.t)}}}, greyDay(s.sun)))
		}
		f.Box(metres(0, 0, -1), metres(9, 9, 0.1), glowing(blue))
	})
}

func (s swatch) wantBrighter(what string, brighter, darker color.RGBA) {
	s.t.Helper()
	const leastGap = 45
	if brightness(brighter) < brightness(darker)+leastGap {
		s.t.Errorf("%s (as a figure: %v): %v is not well brighter than %v", what, s.asFigure, brighter, darker)
	}
}

// A normal map's red points along U, and its green to the top of the image, which is against V. On a tile U is X and V is Y.
func TestANormalMapTiltsTowardsRightAndUp(t *testing.T) {
	alongRed := stripes(color.NRGBA{R: 204, G: 128, B: 230, A: 255}, color.NRGBA{R: 51, G: 128, B: 230, A: 255})
	alongGreen := stripes(color.NRGBA{R: 128, G: 204, B: 230, A: 255}, color.NRGBA{R: 128, G: 51, B: 230, A: 255})
	const bumpy = mattGrey + `,"normalTexture":{"index":0}`
	for _, s := range bothSwatches(t) {
		left, right := s.halves(bumpy, alongRed)
		s.wantBrighter("more red, with the sun at +X", left, right)
		left, right = s.halves(mattGrey+`,"normalTexture":{"index":0,"scale":0}`, alongRed)
		if left != right {
			t.Errorf("at a scale of 0 the halves are %v and %v", left, right)
		}
		s.sun = xyz(0, -1, 1)
		left, right = s.halves(bumpy, alongGreen)
		s.wantBrighter("more green, with the sun at -Y", left, right)
		left, right = s.halves(mattGrey+`,"normalTexture":{"index":0,"extensions":{"KHR_texture_transform":{"scale":[1,-1]}}}`, alongGreen)
		s.wantBrighter("less green, in a mirrored image", right, left)
	}
}

func TestRoughnessSpreadsAHighlightAndMetalTintsIt(t *testing.T) {
	finish := func(colour string, metal, roughness float64) string {
		return fmt.Sprintf(`"pbrMetallicRoughness":{"baseColorFactor":[%s,1],"metallicFactor":%v,"roughnessFactor":%v`, colour, metal, roughness)
	}
	const mapped = `,"metallicRoughnessTexture":{"index":0}}`
	for _, s := range bothSwatches(t) {
		s.sun = xyz(0, 0, 1) // it is mirrored into the camera
		smooth, _ := s.halves(finish("0.1,0,0", 0, 0.3) + "}")
		rough, _ := s.halves(finish("0.1,0,0", 0, 1) + "}")
		metal, _ := s.halves(finish("0.01,0,0", 1, 0.3) + "}")
		s.wantBrighter("a smooth highlight", smooth, rough)
		if hue(smooth) != "grey" || hue(metal) != "red" {
			t.Errorf("the highlight of red paint is %v, and of red metal %v", smooth, metal)
		}
		left, right := s.halves(finish("0.1,0,0", 0, 1)+mapped, stripes(color.NRGBA{G: 77, A: 255}, color.NRGBA{G: 255, A: 255}))
		s.wantBrighter("less green in the map", left, right)

		s.sun = xyz(1, 0, 1)
		left, right = s.halves(finish("0.8,0.8,0.8", 1, 0.1)+mapped, stripes(color.NRGBA{G: 255, A: 255}, color.NRGBA{G: 255, B: 255, A: 255}))
		s.wantBrighter("less blue in the map, as metal scatters no sun", left, right)
	}
}

func TestEmissionOcclusionAndUnlit(t *testing.T) {
	const blackMetal = `"pbrMetallicRoughness":{"baseColorFactor":[0,0,0,1]}`
	whiteThenBlack := stripes(color.NRGBA{R: 255, G: 255, B: 255, A: 255}, color.NRGBA{A: 255})
	for _, s := range bothSwatches(t) {
		left, right := s.halves(blackMetal+`,"emissiveFactor":[0.2158,0,0],"emissiveTexture":{"index":0}`, whiteThenBlack)
		s.want("what emits", left, RGB(0x800000))
		s.want("what does not", right, black)
		left, _ = s.halves(blackMetal+`,"emissiveFactor":[1,1,1],"emissiveTexture":{"index":0}`, stripes(color.NRGBA{R: 128, A: 255}))
		s.want("a dim image, which is sRGB", left, RGB(0x800000))
		left, _ = s.halves(blackMetal + `,"emissiveFactor":[0,0.05,0],"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":4.316}}`)
		s.want("a strengthened emission", left, RGB(0x008000))
		left, _ = s.halves(`"pbrMetallicRoughness":{"baseColorFactor":[1,0.2158,0,1]},"extensions":{"KHR_materials_unlit":{}}`)
		s.want("what is unlit", left, RGB(0xff8000))

		const occluded = mattGrey + `,"occlusionTexture":{"index":0}`
		redThenCyan := stripes(color.NRGBA{R: 255, A: 255}, color.NRGBA{G: 255, B: 255, A: 255})
		_, sunny := s.halves(occluded, redThenCyan)
		s.sun = xyz(1, 0, 0)
		left, right = s.halves(occluded, redThenCyan)
		s.wantBrighter("what the sky reaches", left, right)
		s.wantBrighter("the sun on what is occluded", sunny, right)
	}
}

func TestOpacityBlendsOrCuts(t *testing.T) {
	unlit := func(alpha string, factor float64) string {
		return fmt.Sprintf(`%s,"extensions":{"KHR_materials_unlit":{}},
			"pbrMetallicRoughness":{"baseColorFactor":[1,1,1,%v],"baseColorTexture":{"index":0}}`, alpha, factor)
	}
	thinThenThick := stripes(color.NRGBA{R: 255, A: 64}, color.NRGBA{R: 255, A: 191})
	for _, s := range bothSwatches(t) {
		for material, want := range map[string][2]Color{
			unlit(`"alphaMode":"OPAQUE"`, 0.5):                 {red, red},
			unlit(`"alphaMode":"BLEND"`, 1):                    {RGB(0x4000bf), RGB(0xbf0040)},
			unlit(`"alphaMode":"BLEND"`, 0.5):                  {RGB(0x2000df), RGB(0x60009f)},
			unlit(`"alphaMode":"MASK"`, 1):                     {blue, red},
			unlit(`"alphaMode":"MASK","alphaCutoff":0.2`, 1):   {red, red},
			unlit(`"alphaMode":"MASK","alphaCutoff":0.8`, 1):   {blue, blue},
			unlit(`"alphaMode":"MASK","alphaCutoff":0.2`, 0.5): {blue, red},
		} {
			left, right := s.halves(material, thinThenThick)
			s.want("the left of "+material, left, want[0])
			s.want("the right of "+material, right, want[1])
		}
	}
}

func TestAnOpaqueMaterialKeepsTheColourOfClearPixels(t *testing.T) {
	s := bothSwatches(t)[0]
	deep := image.NewNRGBA64(image.Rect(0, 0, 1, 1))
	deep.SetNRGBA64(0, 0, color.NRGBA64{R: 0xffff})
	indexed := image.NewPaletted(deep.Rect, color.Palette{color.NRGBA{R: 255}})
	for _, picture := range []image.Image{stripes(color.NRGBA{R: 255}), deep, indexed} {
		left, _ := s.halves(`"extensions":{"KHR_materials_unlit":{}},"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}`, picture)
		s.want(fmt.Sprintf("a clear %T", picture), left, red)
	}
}

// Exporters mark whole figures as blending because their image has an alpha channel.
func TestABlendingMaterialWithNothingClearHidesItsOwnFarSide(t *testing.T) {
	const material = `"alphaMode":"BLEND","extensions":{"KHR_materials_unlit":{}},"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}`
	near := gltftest.Box(xyz(0, 0, 0.2), xyz(0.5, 1, 0.3))
	far := gltftest.Box(xyz(0.5, 0, 0), xyz(1, 1, 0.1))
	redThenGreen := stripes(color.NRGBA{R: 255, A: 255}, color.NRGBA{G: 255, A: 255})
	figure := thingOf(material, append(near, far...), redThenGreen).figure(t)
	s := openScreen(t)
	spot := metres(0.45, 0.5, 0.3)
	picture := s.shoot(lookAt(spot.Add(metres(-1.5, 0, 1)), spot, 10), func(f *Frame) { f.Figure(figure, Style{}) })
	s.want("the near box", s.at(picture, spot), red)
}

func TestATextureTransformMovesThePicture(t *testing.T) {
	redThenGreen := stripes(color.NRGBA{R: 255, A: 255}, color.NRGBA{G: 255, A: 255})
	for _, s := range bothSwatches(t) {
		picture := s.show(thingOf(`"extensions":{"KHR_materials_unlit":{}},"pbrMetallicRoughness":{"baseColorTexture":
			{"index":0,"extensions":{"KHR_texture_transform":{"rotation":1.5708}}}}`, tile(1), redThenGreen))
		s.want("where V is low", s.at(picture, metres(0.75, 0.25, 0)), red)
		s.want("where V is high", s.at(picture, metres(0.25, 0.75, 0)), green)
	}
}

// A variant that does not link leaves its surfaces out in silence.
func TestEveryShaderVariantLinks(t *testing.T) {
	s := openScreen(t)
	ofMaterials := cutoutVariant | mapsVariant | ripplesVariant
	linked := 0
	for kind, allowed := range map[variant]variant{
		solidVariant: cutoutVariant, terrainVariant: cutoutVariant, skinnedVariant: ofMaterials, sceneryVariant: ofMaterials,
	} {
		for _, shading := range []variant{
			depthVariant, plainVariant, sunlitVariant, sunlitVariant | fewRoofsVariant, sunlitVariant | shadowsVariant | roofsVariant,
		} {
			for own := range allowed + 1 {
				if own&^allowed != 0 || shading&sunlitVariant == 0 && own&^cutoutVariant != 0 {
					continue
				}
				linked++
				if _, err := s.painter.surfaceShader(kind | shading | own); err != nil {
					t.Errorf("variant %b: %v", kind|shading|own, err)
				}
			}
		}
	}
	t.Logf("%d variants", linked)
	if err := gpu.Err(); err != nil {
		t.Error(err)
	}
}
