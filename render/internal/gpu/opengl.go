//go:build !js

package gpu

import (
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
)

const dialect = "#version 330 core\n"

type byteOffset = uintptr

// Start readies the current context. Its error names the function that the driver lacks.
func Start() error {
	if err := gl.Init(); err != nil {
		return err
	}
	gl.DepthFunc(gl.LEQUAL)
	gl.PolygonOffset(-1, -2)
	gl.BlendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	return nil
}

func link(vertex, fragment string) (p Program, complaint string) {
	program := gl.CreateProgram()
	var ok int32
	var log [1024]byte
	for kind, source := range map[uint32]string{gl.VERTEX_SHADER: vertex, gl.FRAGMENT_SHADER: fragment} {
		shader := gl.CreateShader(kind)
		text, free := gl.Strs(source + "\x00")
		gl.ShaderSource(shader, 1, text, nil)
		free()
		gl.CompileShader(shader)
		gl.GetShaderiv(shader, gl.COMPILE_STATUS, &ok)
		if ok == 0 {
			gl.GetShaderInfoLog(shader, int32(len(log)), nil, &log[0])
			return 0, gl.GoStr(&log[0])
		}
		gl.AttachShader(program, shader)
		gl.DeleteShader(shader)
	}

	gl.LinkProgram(program)
	gl.GetProgramiv(program, gl.LINK_STATUS, &ok)
	if ok == 0 {
		gl.GetProgramInfoLog(program, int32(len(log)), nil, &log[0])
		return 0, gl.GoStr(&log[0])
	}
	return Program(program), ""
}

func useProgram(p Program) { gl.UseProgram(uint32(p)) }

func bindBlock(p Program, name string, point uint32) {
	if block := gl.GetUniformBlockIndex(uint32(p), gl.Str(name+"\x00")); block != gl.INVALID_INDEX {
		gl.UniformBlockBinding(uint32(p), block, point)
	}
}

func findUniform(p Program, name string) Uniform {
	return Uniform(gl.GetUniformLocation(uint32(p), gl.Str(name+"\x00")))
}

func setSampler(u Uniform, unit int32)      { gl.Uniform1i(int32(u), unit) }
func setVec4(u Uniform, x, y, z, w float32) { gl.Uniform4f(int32(u), x, y, z, w) }

func newBlock(point Point, bytes int32) uint32 {
	buffer := newBuffer()
	gl.BindBufferBase(gl.UNIFORM_BUFFER, uint32(point), buffer)
	gl.BufferData(gl.UNIFORM_BUFFER, int(bytes), nil, gl.STREAM_DRAW)
	return buffer
}

func updateBlock(buffer uint32, whole int32, data unsafe.Pointer, bytes int32) {
	gl.BindBuffer(gl.UNIFORM_BUFFER, buffer)
	gl.BufferData(gl.UNIFORM_BUFFER, int(whole), nil, gl.STREAM_DRAW) // fresh memory, so as not to wait for the last draw
	gl.BufferSubData(gl.UNIFORM_BUFFER, 0, int(bytes), data)
}

func setMode(m Mode) {
	enable := func(capability uint32, part Mode) {
		if m&part != 0 {
			gl.Enable(capability)
		} else {
			gl.Disable(capability)
		}
	}
	enable(gl.DEPTH_TEST, Depth)
	enable(gl.BLEND, Blend)
	enable(gl.CULL_FACE, Cull)
	enable(gl.POLYGON_OFFSET_FILL, Decal)
	gl.DepthMask(m&Blend == 0)
}

func clearColor(width, height int32, r, g, b float32) {
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	gl.Viewport(0, 0, width, height)
	gl.ClearColor(r, g, b, 1)
	gl.Clear(gl.COLOR_BUFFER_BIT)
}

func clearDepth() { gl.Clear(gl.DEPTH_BUFFER_BIT) }

// newDepthTarget takes the texture that is bound.
func newDepthTarget(texture uint32, side int32) uint32 {
	gl.TexImage2D(texture2D, 0, gl.DEPTH_COMPONENT24, side, side, 0, gl.DEPTH_COMPONENT, gl.UNSIGNED_INT, nil)
	setSampling(texture2D, false, false, false)
	gl.TexParameteri(texture2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE)
	target := generate(gl.GenFramebuffers)
	gl.BindFramebuffer(gl.FRAMEBUFFER, target)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, texture2D, texture, 0)
	gl.DrawBuffer(gl.NONE)
	gl.ReadBuffer(gl.NONE)
	return target
}

func drawTo(target uint32, x, y, side int32) {
	gl.BindFramebuffer(gl.FRAMEBUFFER, target)
	gl.Viewport(x, y, side, side)
}

func freeTarget(id uint32) { gl.DeleteFramebuffers(1, &id) }

func readPixels(width, height int32, rgba unsafe.Pointer) {
	gl.ReadPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, rgba)
}

func rendererName() string { return gl.GoStr(gl.GetString(gl.RENDERER)) }
func lastError() uint32    { return gl.GetError() }

func generate(with func(int32, *uint32)) (id uint32) {
	with(1, &id)
	return id
}

func newBuffer() uint32         { return generate(gl.GenBuffers) }
func newVertexArray() uint32    { return generate(gl.GenVertexArrays) }
func newTexture() uint32        { return generate(gl.GenTextures) }
func freeBuffer(id uint32)      { gl.DeleteBuffers(1, &id) }
func freeVertexArray(id uint32) { gl.DeleteVertexArrays(1, &id) }
func freeTexture(id uint32)     { gl.DeleteTextures(1, &id) }
func bindVertexArray(id uint32) { gl.BindVertexArray(id) }

func setAttribute(buffer, location uint32, a Attribute, stride, offset int32, divisor uint32) {
	gl.BindBuffer(gl.ARRAY_BUFFER, buffer)
	gl.EnableVertexAttribArray(location)
	if a == Bytes4 {
		gl.VertexAttribIPointerWithOffset(location, 4, gl.UNSIGNED_BYTE, stride, uintptr(offset))
	} else {
		gl.VertexAttribPointerWithOffset(location, int32(a), gl.FLOAT, false, stride, uintptr(offset))
	}
	gl.VertexAttribDivisor(location, divisor)
}

func fillVertices(buffer uint32, data unsafe.Pointer, bytes int32, usage Usage) {
	gl.BindBuffer(gl.ARRAY_BUFFER, buffer)
	gl.BufferData(gl.ARRAY_BUFFER, int(bytes), data, uint32(usage))
}

func fillIndices(buffer uint32, data unsafe.Pointer, bytes int32) {
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffer)
	gl.BufferData(gl.ELEMENT_ARRAY_BUFFER, int(bytes), data, gl.STATIC_DRAW)
}

func drawVertices(first, count int32) { gl.DrawArrays(gl.TRIANGLES, first, count) }

func drawIndexed(first, count, instances int32) {
	offset := gl.PtrOffset(4 * int(first)) //nolint:staticcheck // the call below has no WithOffset form
	gl.DrawElementsInstanced(gl.TRIANGLES, count, gl.UNSIGNED_INT, offset, instances)
}

func drawRanges(counts, offsets unsafe.Pointer, n int32) {
	gl.MultiDrawElements(gl.TRIANGLES, (*int32)(counts), gl.UNSIGNED_INT, (*unsafe.Pointer)(offsets), n)
}

func bindTexture(unit, target, id uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	gl.BindTexture(target, id)
}

func fillTexture(width, height int32, rgba unsafe.Pointer) {
	gl.TexImage2D(texture2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, rgba)
}

func reserveLayers(size, layers int32) {
	gl.TexImage3D(textureArray, 0, gl.RGBA8, size, size, layers, 0, gl.RGBA, gl.UNSIGNED_BYTE, nil)
}

func fillLayer(size, layer int32, rgba unsafe.Pointer) {
	gl.TexSubImage3D(textureArray, 0, 0, 0, layer, size, size, 1, gl.RGBA, gl.UNSIGNED_BYTE, rgba)
}

func reserveMask(size int32) {
	gl.TexImage2D(texture2D, 0, gl.R8, size, size, 0, gl.RED, gl.UNSIGNED_BYTE, nil)
}

func fillMask(size, top, rows int32, mask unsafe.Pointer) {
	gl.TexSubImage2D(texture2D, 0, 0, top, size, rows, gl.RED, gl.UNSIGNED_BYTE, mask)
}

func setSampling(target uint32, repeat, mipmaps, cheaply bool) {
	wrap := int32(gl.CLAMP_TO_EDGE)
	shrink := int32(gl.LINEAR)
	if repeat {
		wrap = gl.REPEAT
	}
	if mipmaps {
		gl.GenerateMipmap(target)
		shrink = gl.LINEAR_MIPMAP_LINEAR
		if cheaply {
			shrink = gl.LINEAR_MIPMAP_NEAREST
			gl.TexParameterf(target, gl.TEXTURE_LOD_BIAS, -0.5)
		} else if hasExtension("GL_EXT_texture_filter_anisotropic") {
			const maxAnisotropy = 8
			gl.TexParameterf(target, gl.TEXTURE_MAX_ANISOTROPY, float32(min(maxAnisotropy, limit(gl.MAX_TEXTURE_MAX_ANISOTROPY))))
		}
	}

	gl.TexParameteri(target, gl.TEXTURE_WRAP_S, wrap)
	gl.TexParameteri(target, gl.TEXTURE_WRAP_T, wrap)
	gl.TexParameteri(target, gl.TEXTURE_MIN_FILTER, shrink)
	gl.TexParameteri(target, gl.TEXTURE_MAG_FILTER, gl.LINEAR)
}

func maxTextureSide() int32 { return limit(gl.MAX_TEXTURE_SIZE) }

func limit(name uint32) (n int32) {
	gl.GetIntegerv(name, &n)
	return n
}

func hasExtension(name string) bool {
	for i := range limit(gl.NUM_EXTENSIONS) {
		if gl.GoStr(gl.GetStringi(gl.EXTENSIONS, uint32(i))) == name {
			return true
		}
	}
	return false
}
