package maps

import (
	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/physics"
)

// UnitsPerMetre is the scale of glTF levels. It makes a walker 1.4 m tall, with steps of 0.45 m.
const UnitsPerMetre = 40

// Placement is one drawn copy of a mesh.
type Placement struct {
	Mesh *Mesh
	At   physics.Affine
	// Solid is set if it collides as it is drawn.
	Solid bool
}

// Mesh is triangles to draw, in the engine's axes and units. Every copy of it shares them. Do not change it.
type Mesh struct {
	Parts  []MeshPart
	Bounds physics.Box
}

// MeshPart is the triangles of a mesh that share a material.
type MeshPart struct {
	// A vertex has a zero normal where the surface is faceted, and its colour is sRGB.
	Vertices []Vertex
	Indices  []uint32 // three to a triangle, counter-clockwise from the front
	Shading  *Shading
}

// Shading is a glTF material, for package render.
type Shading gltf.Material
