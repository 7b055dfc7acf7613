// Package gpu is all that the renderer asks of a graphics card. It has two drivers, OpenGL 3.3 (opengl.go) and WebGL2
// (webgl_js.go), which run one set of shaders. Everything here needs a current context, and nothing used in a frame
// allocates.
package gpu

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
)

// Program is a linked pair of shaders.
type Program uint32

// Link compiles source twice, with VERTEX and then FRAGMENT defined. The source must suit both GLSL 3.30 and GLSL ES
// 3.00, which never turns an int into a float by itself. The samplers "tex0" to "tex6" are bound to their units.
func Link(name, source string) (Program, error) {
	p, complaint := link(
		dialect+"#define VERTEX\n#define varies out\n"+source,
		dialect+"#define FRAGMENT\n#define varies in\nout vec4 pixel;\n"+source,
	)
	if p == 0 {
		return 0, fmt.Errorf("the graphics driver rejects the %s shader: %s", name, strings.Join(strings.Fields(complaint), " "))
	}

	p.Use()
	for point, block := range blockNames {
		bindBlock(p, block, uint32(point))
	}
	const units = 7
	for unit := range int32(units) {
		setSampler(p.Uniform(fmt.Sprint("tex", unit)), unit)
	}
	return p, nil
}

// Use selects the program.
func (p Program) Use() { useProgram(p) }

// Uniform is a variable of a program. It is set while that program is in use.
type Uniform int32

// Uniform finds a variable. Setting one that the program lacks does nothing.
func (p Program) Uniform(name string) Uniform { return findUniform(p, name) }

// SetVec4 sets a vec4.
func (u Uniform) SetVec4(v mgl32.Vec4) { setVec4(u, v[0], v[1], v[2], v[3]) }

// Point says which std140 uniform block of the shaders a Block feeds.
type Point uint32

// The blocks, which shaders name "Scene" and "Bones".
const (
	Scene Point = iota
	Bones
)

var blockNames = [...]string{Scene: "Scene", Bones: "Bones"}

// Block holds the values of a uniform block, for every program.
type Block struct {
	buffer uint32
	bytes  int32
}

// NewBlock takes the size that the shaders declare: at most 16 KiB, which is 256 matrices.
func NewBlock(point Point, bytes int) Block {
	return Block{newBlock(point, int32(bytes)), int32(bytes)}
}

// Update replaces the start of a block, and leaves the rest undefined.
func Update[T any](b Block, data []T) {
	start, bytes := span(data)
	updateBlock(b.buffer, b.bytes, start, min(bytes, b.bytes))
}

func span[T any](data []T) (start unsafe.Pointer, bytes int32) {
	var element T
	return unsafe.Pointer(unsafe.SliceData(data)), int32(len(data) * int(unsafe.Sizeof(element)))
}

// Mode is a set of switches for drawing. With none, triangles are opaque, two-sided and ignore depth.
type Mode uint32

// The switches.
const (
	Depth Mode = 1 << iota // hide what is behind
	Blend                  // mix premultiplied colours, and leave depth as it is
	Cull                   // skip triangles that face away
	Decal                  // win against a surface in the same plane
)

// SetMode holds for the drawing that follows.
func SetMode(m Mode) { setMode(m) }

// Clear starts a picture of a size in pixels.
func Clear(width, height int, r, g, b float32) { clearColor(int32(width), int32(height), r, g, b) }

// ClearDepth forgets what is in front. The mode must not be Blend.
func ClearDepth() { clearDepth() }

// ReadPixels returns the picture as rows of RGBA bytes, the bottom one first.
func ReadPixels(width, height int) []byte {
	rgba := make([]byte, 4*width*height)
	readPixels(int32(width), int32(height), unsafe.Pointer(&rgba[0]))
	return rgba
}

// Software reports whether the CPU does the drawing.
func Software() bool {
	name := strings.ToLower(rendererName())
	return strings.Contains(name, "llvmpipe") || strings.Contains(name, "soft") || strings.Contains(name, "swiftshader")
}

// Weak reports whether the card is a phone's, or the CPU.
func Weak() bool {
	name := strings.ToLower(rendererName())
	phones := []string{"mali", "adreno", "powervr", "videocore", "v3d", "xclipse", "apple gpu"}
	return Software() || slices.ContainsFunc(phones, func(maker string) bool { return strings.Contains(name, maker) })
}

// Integrated reports whether the card is one of Intel's, most of which share a laptop's memory.
func Integrated() bool { return strings.Contains(strings.ToLower(rendererName()), "intel") }

// Err returns the first call that the driver has refused since the last Err. It waits for the card.
func Err() error {
	if code := lastError(); code != 0 {
		return fmt.Errorf("the graphics driver reports error %#x", code)
	}
	return nil
}
