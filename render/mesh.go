package render

import (
	"errors"
	"fmt"
	"image"
	"image/draw"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render/internal/gpu"
	"github.com/hindsight/hindsight/render/internal/solid"
)

// Texture is an image on the graphics card, for a Mesh or Frame.Image.
type Texture struct {
	window  *Window
	texture gpu.Texture
}

// NewTexture copies an image. Its sides are limited by the graphics card, to
// 1024 pixels at the least and usually 16384.
func (w *Window) NewTexture(picture image.Image) (*Texture, error) {
	if picture == nil {
		return nil, errors.New("texture: the image is nil")
	}
	size := picture.Bounds().Size()
	limit := gpu.MaxTextureSide()
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > limit {
		return nil, fmt.Errorf("texture of %dx%d pixels: each side must be 1 to %d", size.X, size.Y, limit)
	}

	rgba := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(rgba, rgba.Rect, picture, picture.Bounds().Min, draw.Src)
	return &Texture{w, gpu.NewTexture(size.X, size.Y, rgba.Pix, gpu.Sampling{Repeat: true, Mipmaps: true})}, nil
}

// Close frees the texture before the window does. Do not draw with it again.
func (t *Texture) Close() {
	if !t.window.closed {
		t.texture.Free()
	}
}

// Vertex is a corner of a mesh's triangle.
type Vertex struct {
	Position physics.Vec3
	// Normal points away from the surface. If zero, it is the mean of the
	// triangles that share the vertex.
	Normal physics.Vec3
	// U and V are 0,0 at the texture's top left and 1,1 at its bottom right.
	// Beyond that it repeats.
	U, V float64
}

// MeshData describes a mesh.
type MeshData struct {
	Vertices []Vertex
	// Indices names three vertices for each triangle, anticlockwise as seen from
	// outside. If nil, the vertices are taken in order.
	Indices []uint32
	// Texture may be nil. Where it is less than half opaque, the mesh has holes.
	Texture *Texture
}

// Mesh is triangles on the graphics card. All its copies in a frame share a draw call.
type Mesh struct {
	window   *Window
	geometry *gpu.Geometry
	indices  int
	texture  *Texture
	batches  [layerCount][2]batch
}

// NewMesh copies a mesh to the graphics card.
func (w *Window) NewMesh(data MeshData) (*Mesh, error) {
	built, err := data.build()
	if err != nil {
		return nil, err
	}
	m := uploadMesh(built)
	m.window = w
	m.texture = data.Texture
	return &m, nil
}

func (d MeshData) build() (solid.Mesh, error) {
	m := solid.Mesh{Vertices: make([]solid.Vertex, len(d.Vertices)), Indices: d.Indices}
	for i, v := range d.Vertices {
		m.Vertices[i] = solid.Vertex{Position: vec(v.Position), Normal: vec(v.Normal), UV: mgl32.Vec2{float32(v.U), float32(v.V)}}
		if d.Indices == nil {
			m.Indices = append(m.Indices, uint32(i))
		}
	}

	if len(m.Indices) == 0 || len(m.Indices)%3 != 0 {
		return m, fmt.Errorf("mesh with %d corners: it needs three for each triangle, and one triangle at least", len(m.Indices))
	}
	for at, i := range m.Indices {
		if uint64(i) >= uint64(len(m.Vertices)) {
			return m, fmt.Errorf("mesh: Indices[%d] is %d, but there are %d vertices", at, i, len(m.Vertices))
		}
	}

	for t := m.Indices; len(t) > 0; t = t[3:] {
		a := m.Vertices[t[0]].Position
		normal := m.Vertices[t[1]].Position.Sub(a).Cross(m.Vertices[t[2]].Position.Sub(a))
		for _, i := range t[:3] {
			if d.Vertices[i].Normal == (physics.Vec3{}) {
				m.Vertices[i].Normal = m.Vertices[i].Normal.Add(normal)
			}
		}
	}

	for i := range m.Vertices {
		m.Vertices[i].Normal = unit(m.Vertices[i].Normal)
	}
	return m, nil
}

func uploadMesh(m solid.Mesh) Mesh {
	vertex := []gpu.Attribute{gpu.Vec3, gpu.Vec3, gpu.Vec2}
	perInstance := []gpu.Attribute{gpu.Vec4, gpu.Vec4, gpu.Vec4, gpu.Vec4, gpu.Vec4}
	g := gpu.NewGeometry(vertex, perInstance)
	gpu.SetVertices(g, gpu.Once, m.Vertices)
	g.SetIndices(m.Indices)
	return Mesh{geometry: g, indices: len(m.Indices)}
}

// Close frees the mesh, but not its texture, before the window does. A closed
// mesh draws nothing.
func (m *Mesh) Close() {
	if !m.window.closed {
		m.geometry.Free()
	}
	m.indices = 0
}

// Mesh draws a mesh with its origin at a position, enlarged by scale and tinted
// by the style's colour. Turn it with Push.
func (f *Frame) Mesh(m *Mesh, position physics.Vec3, scale float64, s Style) {
	k := float32(scale)
	f.place(m, stretch(vec(position), mgl32.Vec3{k, k, k}), 1, s)
}
