package gpu

import "unsafe"

// The kinds of texture, by their numbers in OpenGL and WebGL.
const (
	texture2D    = 0x0de1
	textureArray = 0x8c1a
)

// Texture is an image, or an array of images of one size.
type Texture struct{ id, target uint32 }

// Sampling says how a texture is read.
type Sampling struct{ Repeat, Mipmaps bool }

// MaxTextureSide is the card's limit, in pixels.
func MaxTextureSide() int { return int(maxTextureSide()) }

// NewTexture uploads rows of RGBA bytes.
func NewTexture(width, height int, rgba []byte, s Sampling) Texture {
	t := bound(texture2D)
	fillTexture(int32(width), int32(height), unsafe.Pointer(&rgba[0]))
	setSampling(t.target, s.Repeat, s.Mipmaps, Software())
	return t
}

// NewArray uploads square RGBA layers.
func NewArray(size int, layers [][]byte, s Sampling) Texture {
	t := bound(textureArray)
	reserveLayers(int32(size), int32(len(layers)))
	for i, rgba := range layers {
		fillLayer(int32(size), int32(i), unsafe.Pointer(&rgba[0]))
	}
	setSampling(t.target, s.Repeat, s.Mipmaps, Software())
	return t
}

// NewMask makes a square texture with a red channel alone. Its size is a multiple of 4.
func NewMask(size int) Texture {
	t := bound(texture2D)
	reserveMask(int32(size))
	setSampling(t.target, false, false, false)
	return t
}

// UpdateMask copies rows top to bottom-1 of a whole mask to the texture.
func (t Texture) UpdateMask(size, top, bottom int, mask []byte) {
	t.Bind(0)
	fillMask(int32(size), int32(top), int32(bottom-top), unsafe.Pointer(&mask[top*size]))
}

func bound(target uint32) Texture {
	t := Texture{newTexture(), target}
	t.Bind(0)
	return t
}

// Bind puts the texture on a unit.
func (t Texture) Bind(unit uint32) { bindTexture(unit, t.target, t.id) }

// Free releases the texture. A second call does nothing.
func (t *Texture) Free() {
	freeTexture(t.id)
	t.id = 0
}
