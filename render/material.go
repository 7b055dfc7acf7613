package render

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/image/draw"

	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/render/internal/gpu"
)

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
	m.blends = in.Alpha == gltf.Blend && (in.Color[3] < 1 || hasClearPixels(in.Images[gltf.BaseColor]))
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

// hasClearPixels spares a material that has no need to blend, as what blends does not hide its own far side.
func hasClearPixels(source *gltf.Image) bool {
	if source == nil {
		return false
	}
	picture, ok := source.Decode().(interface{ Opaque() bool })
	return !ok || !picture.Opaque()
}

// dropOpacity keeps the colours of a PNG's clear pixels, which scaling would multiply away.
func dropOpacity(picture image.Image) {
	switch picture := picture.(type) {
	case *image.NRGBA:
		for pixel := range slices.Chunk(picture.Pix, 4) {
			pixel[3] = math.MaxUint8
		}
	case *image.NRGBA64:
		for pixel := range slices.Chunk(picture.Pix, 8) {
			binary.BigEndian.PutUint16(pixel[6:], math.MaxUint16)
		}
	case *image.Paletted:
		for i, entry := range picture.Palette {
			if straight, ok := entry.(color.NRGBA); ok {
				straight.A = math.MaxUint8
				picture.Palette[i] = straight
			}
		}
	}
}

// uploadTexture shrinks a picture that is too large for the card.
func uploadTexture(picture image.Image, opaque bool) *Texture {
	if opaque {
		dropOpacity(picture)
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
