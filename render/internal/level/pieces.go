package level

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
	"github.com/hindsight/hindsight/render/internal/assets"
)

// unitsPerRepeat is the size of a generated material in the world.
const unitsPerRepeat = 128

type builder struct {
	lit       bool
	palette   palette
	lightmaps []*image.RGBA
	pieces    []*piece
}

func (b *builder) addModel(model int, surfaces []maps.Surface) error {
	for i := range surfaces {
		s := &surfaces[i]
		if err := check(s, len(b.lightmaps)); err != nil {
			return fmt.Errorf("surface %d: %w", i, err)
		}
		for _, face := range faces(s) {
			if m := b.palette.pick(&face); m.Blend != assets.Hidden {
				b.add(model, &face, m)
			}
		}
	}
	return nil
}

// faces cuts a surface wherever the triangles before and after use separate
// runs of vertices, which recovers the faces and patches that it was merged from.
func faces(s *maps.Surface) []maps.Surface {
	lowestFrom := slices.Clone(s.Indices)
	for i := len(lowestFrom) - 2; i >= 0; i-- {
		lowestFrom[i] = min(lowestFrom[i], lowestFrom[i+1])
	}

	var all []maps.Surface
	start := 0
	highest := uint32(0)
	for end := 3; end <= len(s.Indices); end += 3 {
		highest = max(highest, slices.Max(s.Indices[end-3:end]))
		if end < len(s.Indices) && lowestFrom[end] <= highest {
			continue
		}
		face := *s
		face.Vertices = s.Vertices[lowestFrom[start] : highest+1]
		face.Indices = slices.Clone(s.Indices[start:end])
		for i := range face.Indices {
			face.Indices[i] -= lowestFrom[start]
		}
		all = append(all, face)
		start = end
	}
	return all
}

// bringsLight reports whether a map was compiled with light.
func bringsLight(m *maps.Map) bool {
	for _, s := range m.Surfaces {
		for _, v := range s.Vertices {
			if c := [3]uint8(v.Color[:3]); c != [3]uint8{} && c != [3]uint8{255, 255, 255} {
				return true
			}
		}
	}
	return len(m.Lightmaps) > 0
}

func check(s *maps.Surface, lightmaps int) error {
	switch {
	case len(s.Indices)%3 != 0:
		return fmt.Errorf("%d indices are not whole triangles", len(s.Indices))
	case len(s.Indices) > 0 && uint64(slices.Max(s.Indices)) >= uint64(len(s.Vertices)):
		return fmt.Errorf("index %d, but %d vertices", slices.Max(s.Indices), len(s.Vertices))
	case lightmaps > 0 && s.Lightmap >= lightmaps:
		return fmt.Errorf("lightmap %d, but the map has %d", s.Lightmap, lightmaps)
	}

	for i, v := range s.Vertices {
		for _, x := range v.Position {
			if !(mgl32.Abs(x) <= 2*physics.MaxCoordinate) {
				return fmt.Errorf("vertex %d has the coordinate %g", i, x)
			}
		}
	}
	return nil
}

func (b *builder) add(model int, s *maps.Surface, m *material) {
	p := &piece{model: model, material: m, vertices: make([]Vertex, len(s.Vertices)), indices: s.Indices, flat: isFlat(s)}
	unlit := m.Unlit && m.Blend != assets.Opaque || m.Blend == assets.Sky
	switch {
	case unlit:
	case !b.lit:
		p.bake = true
	case s.Lightmap >= 0 && len(b.lightmaps) > 0:
		p.lightmap = b.lightmaps[s.Lightmap]
	}

	for i, v := range s.Vertices {
		out := Vertex{Position: v.Position, Normal: v.Normal, UV: v.UV, LightUV: v.LightUV, Layer: float32(m.layer), Scroll: m.Scroll}
		out.Light = overbright(v.Color[:3])
		if unlit || m.generated == "water" {
			out.Light = mgl32.Vec3{0.5, 0.5, 0.5}
		}
		if m.Turbulent {
			out.Motion = 1
		}
		p.vertices[i] = out
	}
	p.mapTexture(s.UVInTexels)
	b.pieces = append(b.pieces, p)
}

func isFlat(s *maps.Surface) bool {
	const sameCosine, offPlaneUnits = 0.999, 0.5
	origin, normal := mgl32.Vec3(s.Vertices[0].Position), mgl32.Vec3(s.Vertices[0].Normal)
	return !slices.ContainsFunc(s.Vertices, func(v maps.Vertex) bool {
		return !(normal.Dot(v.Normal) > sameCosine) || mgl32.Abs(normal.Dot(origin.Sub(v.Position))) > offPlaneUnits
	})
}

// planeAxes returns the two axes that a plane spans best, and the third. On a
// wall, v is z.
func planeAxes(normal mgl32.Vec3) (u, v, w int) {
	const tie = 0.01 // so that rounding does not decide a plane at 45 degrees
	switch x, y, z := mgl32.Abs(normal[0]), mgl32.Abs(normal[1]), mgl32.Abs(normal[2]); {
	case z >= x-tie && z >= y-tie:
		return 0, 1, 2
	case x >= y-tie:
		return 1, 2, 0
	}
	return 0, 2, 1
}

// mapTexture keeps the map's coordinates for its own textures. Generated ones
// follow the world's grid, and a pad's is fitted to its face.
func (p *piece) mapTexture(inTexels bool) {
	const leastPadUnits = 24 // a narrower face is a pad's side
	u, v, _ := planeAxes(p.vertices[0].Normal)
	low, high := bounds(p.vertices, p.indices)
	m := p.material
	size := high.Sub(low)
	for i := range p.vertices {
		x := &p.vertices[i]
		switch {
		case m.generated == "pad" && p.flat && min(size[u], size[v]) > leastPadUnits:
			x.UV = mgl32.Vec2{(x.Position[u] - low[u]) / size[u], (x.Position[v] - low[v]) / size[v]}
			x.Motion = -1
		case m.generated == "pad" && p.flat:
			x.UV = mgl32.Vec2{0.08, 0.08} // its plain rim
		case m.generated == "lava" && p.flat:
			x.UV = mgl32.Vec2{x.Position[u], -x.Position[v]}.Mul(0.5 / unitsPerRepeat)
		case m.generated != "" && p.flat:
			x.UV = mgl32.Vec2{x.Position[u], -x.Position[v]}.Mul(1.0 / unitsPerRepeat)
		case m.generated != "" && inTexels:
			x.UV = x.UV.Mul(1.0 / unitsPerRepeat)
		case inTexels:
			x.UV = mgl32.Vec2{x.UV[0] / float32(max(1, m.Size.X)), x.UV[1] / float32(max(1, m.Size.Y))}
		}
	}
}

func floor(x float32) int { return int(math.Floor(float64(x))) }
