package gpu

import (
	"syscall/js"
	"unsafe"
)

const dialect = "#version 300 es\nprecision highp float;\nprecision highp int;\n" +
	"precision highp sampler2D;\nprecision highp sampler2DArray;\nprecision highp sampler2DShadow;\n"

type byteOffset = int32

// driver is the page's gpu.js. The calls of a frame reach it as imports, which is twenty times cheaper than syscall/js.
func driver() js.Value { return js.Global().Get("hindsight").Get("gpu") }

func link(vertex, fragment string) (p Program, complaint string) {
	result := driver().Call("link", vertex, fragment)
	if result.Type() == js.TypeString {
		return 0, result.String()
	}
	return Program(result.Int()), ""
}

func rendererName() string { return driver().Call("rendererName").String() }

//go:wasmimport gpu useProgram
func useProgram(p Program)

//go:wasmimport gpu bindBlock
func bindBlock(p Program, name string, point uint32)

//go:wasmimport gpu findUniform
func findUniform(p Program, name string) Uniform

//go:wasmimport gpu setSampler
func setSampler(u Uniform, unit int32)

//go:wasmimport gpu setVec4
func setVec4(u Uniform, x, y, z, w float32)

//go:wasmimport gpu newBlock
func newBlock(point Point, bytes int32) uint32

//go:wasmimport gpu updateBlock
func updateBlock(buffer uint32, whole int32, data unsafe.Pointer, bytes int32)

//go:wasmimport gpu setMode
func setMode(m Mode)

//go:wasmimport gpu clearColor
func clearColor(width, height int32, r, g, b float32)

//go:wasmimport gpu clearDepth
func clearDepth()

//go:wasmimport gpu readPixels
func readPixels(width, height int32, rgba unsafe.Pointer)

//go:wasmimport gpu lastError
func lastError() uint32

//go:wasmimport gpu newBuffer
func newBuffer() uint32

//go:wasmimport gpu newVertexArray
func newVertexArray() uint32

//go:wasmimport gpu newTexture
func newTexture() uint32

//go:wasmimport gpu freeBuffer
func freeBuffer(id uint32)

//go:wasmimport gpu freeVertexArray
func freeVertexArray(id uint32)

//go:wasmimport gpu freeTexture
func freeTexture(id uint32)

//go:wasmimport gpu bindVertexArray
func bindVertexArray(id uint32)

//go:wasmimport gpu setAttribute
func setAttribute(buffer, location uint32, a Attribute, stride, offset int32, divisor uint32)

//go:wasmimport gpu fillVertices
func fillVertices(buffer uint32, data unsafe.Pointer, bytes int32, usage Usage)

//go:wasmimport gpu fillIndices
func fillIndices(buffer uint32, data unsafe.Pointer, bytes int32)

//go:wasmimport gpu drawVertices
func drawVertices(first, count int32)

//go:wasmimport gpu drawIndexed
func drawIndexed(first, count, instances int32)

//go:wasmimport gpu drawRanges
func drawRanges(counts, offsets unsafe.Pointer, n int32)

//go:wasmimport gpu bindTexture
func bindTexture(unit, target, id uint32)

//go:wasmimport gpu fillTexture
func fillTexture(width, height int32, rgba unsafe.Pointer)

//go:wasmimport gpu reserveLayers
func reserveLayers(size, layers int32)

//go:wasmimport gpu fillLayer
func fillLayer(size, layer int32, rgba unsafe.Pointer)

//go:wasmimport gpu reserveMask
func reserveMask(size int32)

//go:wasmimport gpu fillMask
func fillMask(size, top, rows int32, mask unsafe.Pointer)

//go:wasmimport gpu setSampling
func setSampling(target uint32, repeat, mipmaps, cheaply bool)

//go:wasmimport gpu maxTextureSide
func maxTextureSide() int32

//go:wasmimport gpu newDepthTarget
func newDepthTarget(texture uint32, side int32) uint32

//go:wasmimport gpu drawTo
func drawTo(target uint32, x, y, side int32)

//go:wasmimport gpu freeTarget
func freeTarget(id uint32)
