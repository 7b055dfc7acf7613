package gpu

import (
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// Texture is an image, or an array of images of one size.
type Texture struct{ id, target uint32 }

// Sampling says how a texture is read.
type Sampling struct{ Repeat, Mipmaps bool }

// NewTexture uploads rows of RGBA bytes.
func NewTexture(width, height int, rgba []byte, s Sampling) Texture {
	t := newTexture(gl.TEXTURE_2D)
	gl.TexImage2D(t.target, 0, gl.RGBA8, int32(width), int32(height), 0, gl.RGBA, gl.UNSIGNED_BYTE, unsafe.Pointer(&rgba[0]))
	t.finish(s)
	return t
}

// NewArray uploads square RGBA layers.
func NewArray(size int, layers [][]byte, s Sampling) Texture {
	t := newTexture(gl.TEXTURE_2D_ARRAY)
	n := int32(size)
	gl.TexImage3D(t.target, 0, gl.RGBA8, n, n, int32(len(layers)), 0, gl.RGBA, gl.UNSIGNED_BYTE, nil)
	for i, rgba := range layers {
		gl.TexSubImage3D(t.target, 0, 0, 0, int32(i), n, n, 1, gl.RGBA, gl.UNSIGNED_BYTE, unsafe.Pointer(&rgba[0]))
	}
	t.finish(s)
	return t
}

// NewMask makes a square one-channel texture that reads as premultiplied white.
func NewMask(size int) Texture {
	t := newTexture(gl.TEXTURE_2D)
	gl.TexImage2D(t.target, 0, gl.R8, int32(size), int32(size), 0, gl.RED, gl.UNSIGNED_BYTE, nil)
	for _, channel := range []uint32{gl.TEXTURE_SWIZZLE_G, gl.TEXTURE_SWIZZLE_B, gl.TEXTURE_SWIZZLE_A} {
		gl.TexParameteri(t.target, channel, gl.RED)
	}
	t.finish(Sampling{})
	return t
}

// UpdateMask copies rows top to bottom-1 of a whole mask to the texture.
func (t Texture) UpdateMask(size, top, bottom int, mask []byte) {
	t.Bind(0)
	gl.TexSubImage2D(t.target, 0, 0, int32(top), int32(size), int32(bottom-top), gl.RED, gl.UNSIGNED_BYTE, unsafe.Pointer(&mask[top*size]))
}

func newTexture(target uint32) Texture {
	t := Texture{target: target}
	gl.GenTextures(1, &t.id)
	t.Bind(0)
	return t
}

func (t Texture) finish(s Sampling) {
	wrap, shrink := int32(gl.CLAMP_TO_EDGE), int32(gl.LINEAR)
	if s.Repeat {
		wrap = gl.REPEAT
	}
	if s.Mipmaps {
		gl.GenerateMipmap(t.target)
		shrink = gl.LINEAR_MIPMAP_LINEAR
		if Software() {
			// Each further sample costs a CPU dearly.
			shrink = gl.LINEAR_MIPMAP_NEAREST
			gl.TexParameterf(t.target, gl.TEXTURE_LOD_BIAS, -0.5)
		} else if hasExtension("GL_EXT_texture_filter_anisotropic") {
			gl.TexParameterf(t.target, gl.TEXTURE_MAX_ANISOTROPY, float32(min(8, Limit(gl.MAX_TEXTURE_MAX_ANISOTROPY))))
		}
	}
	gl.TexParameteri(t.target, gl.TEXTURE_WRAP_S, wrap)
	gl.TexParameteri(t.target, gl.TEXTURE_WRAP_T, wrap)
	gl.TexParameteri(t.target, gl.TEXTURE_MIN_FILTER, shrink)
	gl.TexParameteri(t.target, gl.TEXTURE_MAG_FILTER, gl.LINEAR)
}

// Bind puts the texture on a unit.
func (t Texture) Bind(unit uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	gl.BindTexture(t.target, t.id)
}

// Free releases the texture. A second call does nothing.
func (t *Texture) Free() {
	gl.DeleteTextures(1, &t.id)
	t.id = 0
}
