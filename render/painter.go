package render

import (
	"embed"
	"errors"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/render/internal/assets"
	"github.com/hindsight/hindsight/render/internal/glyphs"
	"github.com/hindsight/hindsight/render/internal/gpu"
	"github.com/hindsight/hindsight/render/internal/pattern"
	"github.com/hindsight/hindsight/render/internal/solid"
)

//go:embed shaders
var shaders embed.FS

// painter turns a Frame into calls of package gpu. All blending is premultiplied.
type painter struct {
	spriteShader, flatShader, skyShader   gpu.Program
	white, spritePictures, clouds, glyphs gpu.Texture
	sprites, flat, nothing                *gpu.Geometry
	solids                                *solids
	spriteLayers                          [][]byte
	levels                                levelPainter
	figures                               figurePainter
	surfaceShaders                        map[variant]*surfaceShader
	depth                                 depthMaps
	maxTextureSide                        int
	scene                                 []sceneBlock
	sceneBlock                            gpu.Block
	fromRed                               gpu.Uniform
	stats                                 Stats
	closed                                bool // its context is gone
}

// link joins some files of the folder of shaders, after scene.glsl.
func link(defines string, names ...string) (gpu.Program, error) {
	source := defines
	for _, file := range append([]string{"scene"}, names...) {
		text, err := shaders.ReadFile("shaders/" + file + ".glsl")
		if err != nil {
			return 0, err
		}
		source += string(text)
	}
	return gpu.Link(names[0], source)
}

func newPainter() (p *painter, err error) {
	const cloudSide = 256
	spriteLayers := pattern.Sprites(spriteSide)
	p = &painter{
		white:          gpu.NewTexture(1, 1, []byte{255, 255, 255, 255}, gpu.Sampling{}),
		spriteLayers:   spriteLayers,
		spritePictures: gpu.NewArray(spriteSide, spriteLayers, gpu.Sampling{Mipmaps: true}),
		clouds:         gpu.NewTexture(cloudSide, cloudSide, pattern.Clouds(cloudSide), gpu.Sampling{Repeat: true}),
		glyphs:         gpu.NewMask(glyphs.Side),
		sprites:        gpu.NewGeometry([]gpu.Attribute{gpu.Vec3, gpu.Vec3, gpu.Vec4}, nil),
		flat:           gpu.NewGeometry([]gpu.Attribute{gpu.Vec2, gpu.Vec2, gpu.Vec4}, nil),
		nothing:        gpu.NewGeometry(nil, nil),
		surfaceShaders: map[variant]*surfaceShader{},
		maxTextureSide: gpu.MaxTextureSide(),
		scene:          make([]sceneBlock, 1),
		sceneBlock:     gpu.NewBlock(gpu.Scene, int(unsafe.Sizeof(sceneBlock{}))),
		solids: &solids{
			box: uploadMesh(solid.Box()), sphere: uploadMesh(solid.Sphere()), dome: uploadMesh(solid.Dome()),
			tube: uploadMesh(solid.Tube()), cylinder: uploadMesh(solid.Cylinder()),
		},
	}

	for name, program := range map[string]*gpu.Program{
		"sprite": &p.spriteShader, "flat": &p.flatShader, "sky": &p.skyShader,
	} {
		*program, err = link("", name)
		if err != nil {
			return nil, err
		}
	}
	p.fromRed = p.flatShader.Uniform("fromRed")
	p.figures.start()
	// A driver that takes the richest variant takes the rest.
	_, err = p.surfaceShader(skinnedVariant | sunlitVariant | cutoutVariant | mapsVariant | shadowsVariant | roofsVariant)
	return p, errors.Join(err, p.levels.link())
}

func (p *painter) count(vertices int) {
	p.stats.DrawCalls++
	p.stats.Triangles += vertices / 3
}

func (p *painter) paint(f *Frame) {
	p.stats = Stats{}
	p.figures.beginFrame(&f.figures)
	p.paintDepthMaps(f)
	gpu.Clear(f.pixels.X, f.pixels.Y, f.background.R, f.background.G, f.background.B)

	for i := range f.layers {
		l := &f.layers[i]
		used := len(l.batches)+len(l.decals)+len(l.sprites) > 0 || f.figures.inLayer(i)
		if i == worldLayer || used {
			p.paintLayer(f, i)
		}
	}
	gpu.SetMode(gpu.Blend)
	p.paintFlat(f)
}

func (p *painter) paintLayer(f *Frame, index int) {
	l := &f.layers[index]
	p.scene[0].describe(f, index)
	p.scene[0].depthPlaces = p.depth.placed
	gpu.Update(p.sceneBlock, p.scene)
	gpu.SetMode(gpu.Depth | gpu.Cull)
	gpu.ClearDepth()

	s := pass{view: f.viewThrough(&l.lens.toClip), layer: index, shading: shadingOf(f), mode: gpu.Depth}
	if index == worldLayer {
		p.paintLevels(f, assets.Opaque, assets.Cutout, assets.Sky)
		showScenery(f, &s.view, true)
		p.paintScenery(f, &s)
	}
	p.paintSolids(&s, l.batches)
	p.paintFigures(&s, &f.figures)
	if index == worldLayer {
		p.paintTerrain(f, &s, false) // last, as it is the dearest to shade and the most often hidden
	}
	if index == worldLayer && f.sky {
		gpu.SetMode(gpu.Depth)
		p.skyTexture(f).Bind(0)
		p.skyShader.Use()
		p.nothing.Draw(0, 3)
		p.count(3)
	}

	s.mode |= gpu.Blend
	gpu.SetMode(s.mode | gpu.Decal)
	p.paintSprites(l.decals)
	if index == worldLayer {
		gpu.SetMode(s.mode | gpu.Decal | gpu.Cull)
		p.paintLevels(f, assets.Translucent)
		p.paintScenery(f, &s)
	}
	p.paintSolids(&s, l.batches)
	p.paintFigures(&s, &f.figures)
	gpu.SetMode(s.mode)
	p.paintSprites(l.sprites)
}

func (p *painter) paintSolids(s *pass, batches []*batch) {
	own := *s
	if own.shading == sunlitVariant { // with no shadows and no roofs, the cheaper shading looks as good
		own.shading = plainVariant
	}
	for _, b := range batches {
		m := b.mesh
		paint := solidMaterial(m.texture)
		if b.translucent != s.blends() || m.indices == 0 || p.use(&own, solidVariant, &paint, s.shading != depthVariant) == nil {
			continue
		}
		gpu.SetInstances(m.geometry, b.instances)
		m.geometry.DrawIndexed(0, m.indices, len(b.instances))
		p.count(m.indices * len(b.instances))
	}
}

func (p *painter) bind(unit uint32, t *Texture, otherwise gpu.Texture) {
	if t != nil {
		otherwise = t.texture
	}
	otherwise.Bind(unit)
}

func (p *painter) paintSprites(vertices []spriteVertex) {
	if len(vertices) == 0 {
		return
	}
	p.spriteShader.Use()
	p.spritePictures.Bind(0)
	gpu.SetVertices(p.sprites, gpu.EveryFrame, vertices)
	p.sprites.Draw(0, len(vertices))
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
	gpu.SetVertices(p.flat, gpu.EveryFrame, f.flat)
	for i, run := range f.runs {
		end := len(f.flat)
		if i+1 < len(f.runs) {
			end = f.runs[i+1].first
		}
		p.bind(0, run.texture, p.glyphs)
		var fromRed mgl32.Vec4
		if run.texture == nil {
			fromRed = mgl32.Vec4{1, 1, 1, 1}
		}
		p.fromRed.SetVec4(fromRed)
		p.flat.Draw(run.first, end-run.first)
		p.count(end - run.first)
	}
}
