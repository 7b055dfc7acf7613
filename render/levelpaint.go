package render

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/render/internal/assets"
	"github.com/hindsight/hindsight/render/internal/gpu"
	"github.com/hindsight/hindsight/render/internal/level"
)

// levelPainter draws each pass of a model's visible chunks in one call.
type levelPainter struct {
	shaders        [level.Passes]gpu.Program
	offsets, turns [level.Passes]gpu.Uniform
	visible        []visibleChunk
	ranges         gpu.Ranges
}

type visibleChunk struct {
	*level.Chunk
	order float32
}

func (lp *levelPainter) link() (err error) {
	for pass, source := range [level.Passes]struct{ name, define string }{
		assets.Opaque: {"level", "OPAQUE"}, assets.Cutout: {"level", "CUTOUT"},
		assets.Sky: {"sky", "SURFACE"}, assets.Translucent: {"level", "TRANSLUCENT"},
	} {
		lp.shaders[pass], err = link("#define "+source.define+"\n", source.name)
		if err != nil {
			return err
		}
		lp.offsets[pass], lp.turns[pass] = lp.shaders[pass].Uniform("offset"), lp.shaders[pass].Uniform("turn")
	}
	return nil
}

type uploadedLevel struct {
	painter                 *painter
	geometry                *gpu.Geometry
	textures, lightmap, sky gpu.Texture
}

func (p *painter) upload(l *level.Level) *uploadedLevel {
	u := &uploadedLevel{painter: p, geometry: gpu.NewGeometry([]gpu.Attribute{gpu.Vec3, gpu.Vec3, gpu.Vec4, gpu.Vec3, gpu.Vec4}, nil)}
	gpu.SetVertices(u.geometry, gpu.Once, l.Vertices)
	u.geometry.SetIndices(l.Indices)
	if len(l.Layers) > 0 {
		u.textures = gpu.NewArray(l.Side, l.Layers, gpu.Sampling{Repeat: true, Mipmaps: true})
	}
	u.lightmap = gpu.NewTexture(l.Lightmap.Rect.Dx(), l.Lightmap.Rect.Dy(), l.Lightmap.Pix, gpu.Sampling{})
	if l.Sky != nil {
		u.sky = gpu.NewTexture(l.Sky.Picture.Rect.Dx(), l.Sky.Picture.Rect.Dy(), l.Sky.Picture.Pix, gpu.Sampling{Repeat: true})
	}
	return u
}

func (p *painter) resident(l *Level) *uploadedLevel {
	if l.uploaded == nil || l.uploaded.painter != p {
		l.uploaded = p.upload(l.data)
	}
	return l.uploaded
}

func (p *painter) skyTexture(f *Frame) gpu.Texture {
	if f.skyOf != nil {
		return p.resident(f.skyOf).sky
	}
	return p.clouds
}

func (u *uploadedLevel) free() {
	if !u.painter.closed {
		u.geometry.Free()
		u.textures.Free()
		u.lightmap.Free()
		u.sky.Free()
	}
}

func (p *painter) paintLevels(f *Frame, passes ...assets.Blend) {
	view := &f.layers[worldLayer].lens
	for _, pass := range passes {
		if pass == assets.Sky && view.flat {
			continue // from above, it would only hide the map
		}
		for _, part := range f.levelParts {
			p.paintPart(f, view, part, pass)
		}
	}
}

func (p *painter) paintPart(f *Frame, view *lens, part levelPart, pass assets.Blend) {
	lp := &p.levels
	l := part.level
	indices := lp.cull(view, part, pass)
	if indices == 0 {
		return
	}

	p.resident(l)
	lp.shaders[pass].Use()
	lp.offsets[pass].SetVec4(part.offset.Vec4(0))
	lp.turns[pass].SetVec4(part.turn.V.Vec4(part.turn.W))
	if pass == assets.Sky {
		p.skyTexture(f).Bind(0)
	} else {
		l.uploaded.textures.Bind(0)
		l.uploaded.lightmap.Bind(1)
	}

	l.uploaded.geometry.DrawRanges(&lp.ranges)
	p.count(indices)
}

// cull lists the chunks in view and returns how many indices they have. Near
// ones come first to hide the rest cheaply, or last if they are see-through.
func (lp *levelPainter) cull(view *lens, part levelPart, pass assets.Blend) (indices int) {
	lp.visible = lp.visible[:0]
	lp.ranges.Reset()
	chunks := part.level.data.Models[part.model][pass]
	for i := range chunks {
		centre := chunks[i].Centre
		half := chunks[i].Half
		if part.turn.W != 1 {
			centre = part.turn.Rotate(centre)
			half = mgl32.Vec3{1, 1, 1}.Mul(half.Len())
		}
		centre = centre.Add(part.offset)
		if view.sees(centre, half) {
			order := centre.Sub(view.eye).LenSqr()
			if pass == assets.Translucent {
				order = -order
			}
			lp.visible = append(lp.visible, visibleChunk{&chunks[i], order})
		}
	}

	slices.SortFunc(lp.visible, func(a, b visibleChunk) int { return cmp.Compare(a.order, b.order) })
	for _, chunk := range lp.visible {
		lp.ranges.Add(chunk.First, chunk.Count)
		indices += chunk.Count
	}
	return indices
}
