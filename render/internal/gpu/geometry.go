package gpu

import "unsafe"

// Attribute is the type of one input of a vertex shader.
type Attribute uint32

// The attributes. They lie side by side in a vertex, with no padding.
const (
	Float Attribute = 1 + iota
	Vec2
	Vec3
	Vec4
	Bytes4 // a [4]uint8, which a shader reads as a uvec4
)

func (a Attribute) bytes() int32 {
	if a == Bytes4 {
		return 4
	}
	return 4 * int32(a)
}

// Usage says how often a buffer is replaced.
type Usage uint32

// The usages, by their numbers in OpenGL and WebGL.
const (
	Once       Usage = 0x88e4
	EveryFrame Usage = 0x88e0
)

// Geometry is triangles: vertices, and optionally indices and instances.
type Geometry struct{ array, vertices, indices, instances uint32 }

// NewGeometry takes the attributes of a vertex and of an instance. Locations count up from 0 through both.
func NewGeometry(vertex, instance []Attribute) *Geometry {
	g := &Geometry{newVertexArray(), newBuffer(), newBuffer(), newBuffer()}
	bindVertexArray(g.array)
	describe(g.vertices, 0, 0, vertex)
	describe(g.instances, uint32(len(vertex)), 1, instance)
	return g
}

func describe(buffer, location, divisor uint32, attributes []Attribute) {
	var stride, offset int32
	for _, a := range attributes {
		stride += a.bytes()
	}
	for i, a := range attributes {
		setAttribute(buffer, location+uint32(i), a, stride, offset, divisor)
		offset += a.bytes()
	}
}

// SetVertices replaces the vertices.
func SetVertices[T any](g *Geometry, usage Usage, vertices []T) {
	start, bytes := span(vertices)
	fillVertices(g.vertices, start, bytes, usage)
}

// SetInstances replaces the instances.
func SetInstances[T any](g *Geometry, instances []T) {
	start, bytes := span(instances)
	fillVertices(g.instances, start, bytes, EveryFrame)
}

// SetIndices names three vertices for each triangle.
func (g *Geometry) SetIndices(indices []uint32) {
	bindVertexArray(g.array)
	start, bytes := span(indices)
	fillIndices(g.indices, start, bytes)
}

// Draw draws vertices in their order.
func (g *Geometry) Draw(first, count int) {
	bindVertexArray(g.array)
	drawVertices(int32(first), int32(count))
}

// DrawIndexed draws a range of the indices, once for each of so many instances.
func (g *Geometry) DrawIndexed(first, count, instances int) {
	bindVertexArray(g.array)
	drawIndexed(int32(first), int32(count), int32(instances))
}

// Ranges lists parts of a geometry's indices.
type Ranges struct {
	counts  []int32
	offsets []byteOffset
}

// Reset empties the list.
func (r *Ranges) Reset() {
	r.counts = r.counts[:0]
	r.offsets = r.offsets[:0]
}

// Add appends a part.
func (r *Ranges) Add(first, count int) {
	r.counts = append(r.counts, int32(count))
	r.offsets = append(r.offsets, byteOffset(4*first))
}

// DrawRanges draws the parts in their order. There must be one at least.
func (g *Geometry) DrawRanges(r *Ranges) {
	bindVertexArray(g.array)
	drawRanges(unsafe.Pointer(&r.counts[0]), unsafe.Pointer(&r.offsets[0]), int32(len(r.counts)))
}

// Free releases the geometry. A second call does nothing.
func (g *Geometry) Free() {
	for _, buffer := range [...]uint32{g.vertices, g.indices, g.instances} {
		freeBuffer(buffer)
	}
	freeVertexArray(g.array)
	*g = Geometry{}
}
