// Package gpu wraps the few OpenGL objects that the renderer uses. Everything
// here needs a current context, and nothing used in a frame allocates.
package gpu

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// Program is a linked pair of shaders.
type Program uint32

// Link compiles source twice, with VERTEX and then FRAGMENT defined. The block
// "Scene" is bound to point 0, and the samplers "tex0" and "tex1" to their units.
func Link(name, source string) (Program, error) {
	program := gl.CreateProgram()
	var ok int32
	var log [1024]byte
	for _, stage := range []struct {
		kind   uint32
		header string
	}{
		{gl.VERTEX_SHADER, "#define VERTEX\n#define varies out\n"},
		{gl.FRAGMENT_SHADER, "#define FRAGMENT\n#define varies in\nout vec4 pixel;\n"},
	} {
		shader := gl.CreateShader(stage.kind)
		text, free := gl.Strs("#version 330 core\n" + stage.header + source + "\x00")
		gl.ShaderSource(shader, 1, text, nil)
		free()
		gl.CompileShader(shader)
		if gl.GetShaderiv(shader, gl.COMPILE_STATUS, &ok); ok == 0 {
			gl.GetShaderInfoLog(shader, int32(len(log)), nil, &log[0])
			return 0, fmt.Errorf("the graphics driver rejects the %s shader: %s", name, oneLine(&log[0]))
		}
		gl.AttachShader(program, shader)
		gl.DeleteShader(shader)
	}
	gl.LinkProgram(program)
	if gl.GetProgramiv(program, gl.LINK_STATUS, &ok); ok == 0 {
		gl.GetProgramInfoLog(program, int32(len(log)), nil, &log[0])
		return 0, fmt.Errorf("the graphics driver cannot link the %s shader: %s", name, oneLine(&log[0]))
	}
	if block := gl.GetUniformBlockIndex(program, gl.Str("Scene\x00")); block != gl.INVALID_INDEX {
		gl.UniformBlockBinding(program, block, 0)
	}
	p := Program(program)
	p.Use()
	gl.Uniform1i(p.Uniform("tex0"), 0)
	gl.Uniform1i(p.Uniform("tex1"), 1)
	return p, nil
}

func oneLine(text *byte) string { return strings.Join(strings.Fields(gl.GoStr(text)), " ") }

// Use selects the program.
func (p Program) Use() { gl.UseProgram(uint32(p)) }

// Uniform returns the location of a uniform.
func (p Program) Uniform(name string) int32 {
	return gl.GetUniformLocation(uint32(p), gl.Str(name+"\x00"))
}

// Buffer is memory on the graphics card.
type Buffer uint32

// NewBuffer returns an empty buffer.
func NewBuffer() Buffer {
	var id uint32
	gl.GenBuffers(1, &id)
	return Buffer(id)
}

// Fill binds the buffer to target and replaces its contents.
func Fill[T any](b Buffer, target, usage uint32, data []T) {
	gl.BindBuffer(target, uint32(b))
	var element T
	gl.BufferData(target, len(data)*int(unsafe.Sizeof(element)), unsafe.Pointer(unsafe.SliceData(data)), usage)
}

// Geometry is a vertex array whose attributes are all float32.
type Geometry struct {
	array                        uint32
	Vertices, Indices, Instances Buffer
}

// NewGeometry takes the number of floats in each attribute of a vertex and of
// an instance. Locations count up from 0 through both. The result is bound.
func NewGeometry(vertex, instance []int32) *Geometry {
	g := &Geometry{Vertices: NewBuffer(), Indices: NewBuffer(), Instances: NewBuffer()}
	gl.GenVertexArrays(1, &g.array)
	g.Bind()
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, uint32(g.Indices))
	describe(g.Vertices, 0, 0, vertex)
	describe(g.Instances, uint32(len(vertex)), 1, instance)
	return g
}

func describe(b Buffer, location, divisor uint32, sizes []int32) {
	gl.BindBuffer(gl.ARRAY_BUFFER, uint32(b))
	var stride, offset int32
	for _, n := range sizes {
		stride += 4 * n
	}
	for _, n := range sizes {
		gl.EnableVertexAttribArray(location)
		gl.VertexAttribPointerWithOffset(location, n, gl.FLOAT, false, stride, uintptr(offset))
		gl.VertexAttribDivisor(location, divisor)
		location++
		offset += 4 * n
	}
}

// Bind selects the geometry for drawing.
func (g *Geometry) Bind() { gl.BindVertexArray(g.array) }

// Free releases the geometry. A second call does nothing.
func (g *Geometry) Free() {
	buffers := [...]uint32{uint32(g.Vertices), uint32(g.Indices), uint32(g.Instances)}
	gl.DeleteBuffers(int32(len(buffers)), &buffers[0])
	gl.DeleteVertexArrays(1, &g.array)
	*g = Geometry{}
}

// Limit returns an integer limit of the driver, such as gl.MAX_TEXTURE_SIZE.
func Limit(name uint32) int {
	var n int32
	gl.GetIntegerv(name, &n)
	return int(n)
}

// Software reports whether the CPU does the drawing.
func Software() bool {
	name := strings.ToLower(gl.GoStr(gl.GetString(gl.RENDERER)))
	return strings.Contains(name, "llvmpipe") || strings.Contains(name, "soft")
}

func hasExtension(name string) bool {
	for i := range Limit(gl.NUM_EXTENSIONS) {
		if gl.GoStr(gl.GetStringi(gl.EXTENSIONS, uint32(i))) == name {
			return true
		}
	}
	return false
}
