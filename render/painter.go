package render

import (
	"embed"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/hindsight/hindsight/render/internal/assets"
	"github.com/hindsight/hindsight/render/internal/glyphs"
	"github.com/hindsight/hindsight/render/internal/gpu"
	"github.com/hindsight/hindsight/render/internal/pattern"
	"github.com/hindsight/hindsight/render/internal/solid"
)

//go:embed shaders
var shaders embed.FS

// painter turns a Frame into OpenGL calls. All blending is premultiplied.
type painter struct {
	solidShader, spriteShader, flatShader, skyShader gpu.Program
	white, spritePictures, clouds, glyphs            gpu.Texture
	sprites, flat, nothing                           *gpu.Geometry
	solids                                           *solids
	levels                                           levelPainter
	scene                                            []sceneBlock
	sceneBuffer                                      gpu.Buffer
	stats                                            Stats
	closed                                           bool // its context is gone
}

func link(name, defines string) (gpu.Program, error) {
	source := defines
	for _, file := range []string{"scene", name} {
		text, err := shaders.ReadFile("shaders/" + file + ".glsl")
		if err != nil {
			return 0, err
		}
		source += string(text)
	}
	return gpu.Link(name, source)
}

func newPainter() (p *painter, err error) {
	const spriteSide, cloudSide = 128, 256
	p = &painter{
		white:          gpu.NewTexture(1, 1, []byte{255, 255, 255, 255}, gpu.Sampling{}),
		spritePictures: gpu.NewArray(spriteSide, pattern.Sprites(spriteSide), gpu.Sampling{Mipmaps: true}),
		clouds:         gpu.NewTexture(cloudSide, cloudSide, pattern.Clouds(cloudSide), gpu.Sampling{Repeat: true}),
		glyphs:         gpu.NewMask(glyphs.Side),
		sprites:        gpu.NewGeometry([]int32{3, 3, 4}, nil),
		flat:           gpu.NewGeometry([]int32{2, 2, 4}, nil),
		nothing:        gpu.NewGeometry(nil, nil),
		scene:          make([]sceneBlock, 1),
		sceneBuffer:    gpu.NewBuffer(),
		solids: &solids{
			box: uploadMesh(solid.Box()), sphere: uploadMesh(solid.Sphere()), dome: uploadMesh(solid.Dome()),
			tube: uploadMesh(solid.Tube()), cylinder: uploadMesh(solid.Cylinder()),
		},
	}
	for name, program := range map[string]*gpu.Program{
		"solid": &p.solidShader, "sprite": &p.spriteShader, "flat": &p.flatShader, "sky": &p.skyShader,
	} {
		if *program, err = link(name, ""); err != nil {
			return nil, err
		}
	}
	gl.DepthFunc(gl.LEQUAL)
	gl.PolygonOffset(-1, -2)
	gl.BlendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	return p, p.levels.link()
}

func enable(capability uint32, on bool) {
	if on {
		gl.Enable(capability)
	} else {
		gl.Disable(capability)
	}
}

// blend switches between opaque drawing and blending that leaves depth alone.
func blend(on bool) {
	enable(gl.BLEND, on)
	gl.DepthMask(!on)
}

func (p *painter) count(vertices int) {
	p.stats.DrawCalls++
	p.stats.Triangles += vertices / 3
}

func (p *painter) paint(f *Frame) {
	p.stats = Stats{}
	gl.Viewport(0, 0, int32(f.pixels.X), int32(f.pixels.Y))
	gl.ClearColor(f.background.R, f.background.G, f.background.B, 1)
	gl.Clear(gl.COLOR_BUFFER_BIT)
	gl.Enable(gl.DEPTH_TEST)
	for i := range f.layers {
		if l := &f.layers[i]; i == worldLayer || len(l.batches)+len(l.decals)+len(l.sprites) > 0 {
			p.paintLayer(f, i)
		}
	}
	gl.Disable(gl.DEPTH_TEST)
	p.paintFlat(f)
}

func (p *painter) paintLayer(f *Frame, index int) {
	l := &f.layers[index]
	p.scene[0].describe(f, index)
	gpu.Fill(p.sceneBuffer, gl.UNIFORM_BUFFER, gl.STREAM_DRAW, p.scene)
	gl.BindBufferBase(gl.UNIFORM_BUFFER, 0, uint32(p.sceneBuffer))

	blend(false)
	gl.Clear(gl.DEPTH_BUFFER_BIT)
	if index == worldLayer {
		p.paintLevels(f, assets.Opaque, assets.Cutout, assets.Sky)
	}
	p.paintSolids(l.batches, false)
	if index == worldLayer && f.sky {
		p.skyShader.Use()
		p.clouds.Bind(0)
		p.nothing.Bind()
		gl.DrawArrays(gl.TRIANGLES, 0, 3)
		p.count(3)
	}

	blend(true)
	gl.Enable(gl.POLYGON_OFFSET_FILL)
	p.paintSprites(l.decals)
	if index == worldLayer {
		p.paintLevels(f, assets.Translucent)
	}
	gl.Disable(gl.POLYGON_OFFSET_FILL)
	p.paintSolids(l.batches, true)
	p.paintSprites(l.sprites)
}

func (p *painter) paintSolids(batches []*batch, translucent bool) {
	p.solidShader.Use()
	gl.Enable(gl.CULL_FACE)
	for _, b := range batches {
		m := b.mesh
		if b.translucent != translucent || m.indices == 0 {
			continue
		}
		p.bind(m.texture, p.white)
		m.geometry.Bind()
		gpu.Fill(m.geometry.Instances, gl.ARRAY_BUFFER, gl.STREAM_DRAW, b.instances)
		gl.DrawElementsInstanced(gl.TRIANGLES, int32(m.indices), gl.UNSIGNED_INT, nil, int32(len(b.instances)))
		p.count(m.indices * len(b.instances))
	}
	gl.Disable(gl.CULL_FACE)
}

func (p *painter) bind(t *Texture, otherwise gpu.Texture) {
	if t != nil {
		otherwise = t.texture
	}
	otherwise.Bind(0)
}

func (p *painter) paintSprites(vertices []spriteVertex) {
	if len(vertices) == 0 {
		return
	}
	p.spriteShader.Use()
	p.spritePictures.Bind(0)
	p.sprites.Bind()
	gpu.Fill(p.sprites.Vertices, gl.ARRAY_BUFFER, gl.STREAM_DRAW, vertices)
	gl.DrawArrays(gl.TRIANGLES, 0, int32(len(vertices)))
	p.count(len(vertices))
}

func (p *painter) paintFlat(f *Frame) {
	if len(f.flat) == 0 {
		return
	}
	if top, bottom := f.glyphs.TakeDirty(); top < bottom {
		p.glyphs.UpdateMask(glyphs.Side, top, bottom, f.glyphs.Mask.Pix)
	}
	p.flatShader.Use()
	p.flat.Bind()
	gpu.Fill(p.flat.Vertices, gl.ARRAY_BUFFER, gl.STREAM_DRAW, f.flat)
	for i, run := range f.runs {
		end := len(f.flat)
		if i+1 < len(f.runs) {
			end = f.runs[i+1].first
		}
		p.bind(run.texture, p.glyphs)
		gl.DrawArrays(gl.TRIANGLES, int32(run.first), int32(end-run.first))
		p.count(end - run.first)
	}
}
