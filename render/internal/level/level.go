// Package level turns a map into what the graphics card needs: one vertex
// buffer in chunks, one texture array and one lightmap. It uses no OpenGL.
package level

import (
	"fmt"
	"image"
	"io/fs"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
	"github.com/hindsight/hindsight/render/internal/assets"
)

// Passes is the number of blends that are drawn.
const Passes = int(assets.Hidden)

// Vertex is laid out as the level shader reads it.
type Vertex struct {
	Position, Normal mgl32.Vec3
	UV, LightUV      mgl32.Vec2
	Light            mgl32.Vec3 // multiplies the lightmap; a half of their product shows a texture as it is
	Layer            float32
	Scroll           mgl32.Vec2
	Motion           float32 // 1 to ripple, or -1 to pulse
}

// Chunk is neighbouring triangles, which are culled together.
type Chunk struct {
	Centre, Half mgl32.Vec3
	First, Count int // in Level.Indices
}

// Model is the chunks of the fixed level or of a mover, by assets.Blend.
type Model [Passes][]Chunk

// Level is a map ready to upload.
type Level struct {
	Vertices []Vertex
	Indices  []uint32
	Models   []Model // the fixed level, then each mover
	Side     int
	Layers   [][]byte // RGBA, Side by Side
	Lightmap *image.RGBA
	Sky      *assets.Look // the sky of the assets, if they have one
	Warnings []string
}

// Sky is the light from outside, in display colours.
type Sky struct {
	Sun               physics.Vec3 // of length 1
	Sunlight, Ambient mgl32.Vec3
}

// piece is triangles with one material and one way of being lit.
type piece struct {
	model    int
	material *material
	vertices []Vertex
	indices  []uint32
	bake     bool        // it brings no light of its own
	flat     bool        // it is one plane, with one normal
	lightmap *image.RGBA // what LightUV spans; nil if the vertices hold the light
}

// Build prepares a map. The files may be nil.
func Build(m *maps.Map, files fs.FS, sky Sky) (*Level, error) {
	b := builder{
		lit:     bringsLight(m),
		palette: palette{library: assets.Open(files), loaded: map[string]*material{}, generated: map[string]*material{}},
	}
	for _, lightmap := range m.Lightmaps {
		b.lightmaps = append(b.lightmaps, brighten(lightmap))
	}

	if err := b.addModel(0, m.Surfaces); err != nil {
		return nil, fmt.Errorf("map %q: %w", m.Name, err)
	}
	for i, mover := range m.Movers {
		if err := b.addModel(1+i, mover.Surfaces); err != nil {
			return nil, fmt.Errorf("map %q: mover %d: %w", m.Name, i, err)
		}
	}
	bake(m, sky, b.pieces)

	l := &Level{Models: make([]Model, 1+len(m.Movers)), Warnings: b.palette.library.Warnings}
	l.packLightmaps(b.pieces)
	l.chunk(b.pieces)
	l.Side, l.Layers = b.palette.layers()

	for _, p := range b.pieces {
		if p.material.Blend == assets.Sky && p.material.Picture != nil {
			l.Sky = &p.material.Look
			break
		}
	}
	return l, nil
}

// chunk sorts triangles into cubes of space.
func (l *Level) chunk(pieces []*piece) {
	const chunkSide = 512
	type place struct {
		model   int
		blend   assets.Blend
		x, y, z int
	}
	var order []place
	groups := map[place][]uint32{}
	for _, p := range pieces {
		base := uint32(len(l.Vertices))
		l.Vertices = append(l.Vertices, p.vertices...)
		for t := p.indices; len(t) > 0; t = t[3:] {
			at := p.vertices[t[0]].Position.Add(p.vertices[t[1]].Position).Add(p.vertices[t[2]].Position).Mul(1.0 / 3 / chunkSide)
			key := place{model: p.model, blend: p.material.Blend}
			if p.model == 0 {
				key.x, key.y, key.z = floor(at[0]), floor(at[1]), floor(at[2])
			}
			if groups[key] == nil {
				order = append(order, key)
			}
			groups[key] = append(groups[key], base+t[0], base+t[1], base+t[2])
			if p.material.TwoSided {
				groups[key] = append(groups[key], base+t[0], base+t[2], base+t[1])
			}
		}
	}

	for _, key := range order {
		low, high := bounds(l.Vertices, groups[key])
		chunks := &l.Models[key.model][key.blend]
		*chunks = append(*chunks, Chunk{low.Add(high).Mul(0.5), high.Sub(low).Mul(0.5), len(l.Indices), len(groups[key])})
		l.Indices = append(l.Indices, groups[key]...)
	}
}

func bounds(vertices []Vertex, indices []uint32) (low, high mgl32.Vec3) {
	low, high = vertices[indices[0]].Position, vertices[indices[0]].Position
	for _, i := range indices {
		for axis, x := range vertices[i].Position {
			low[axis], high[axis] = min(low[axis], x), max(high[axis], x)
		}
	}
	return low, high
}

func inParallel(n int, do func(i int)) {
	const pageWorkSpan, pageRestSpan = 50 * time.Millisecond, 2 * time.Millisecond
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			rested := time.Now()
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
				// A page has one thread, and gets it back for frames and packets only while all of Go sleeps.
				if runtime.GOOS == "js" && time.Since(rested) > pageWorkSpan {
					time.Sleep(pageRestSpan)
					rested = time.Now()
				}
			}
		})
	}
	workers.Wait()
}
