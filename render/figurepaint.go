package render

import (
	"image"
	"math"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/render/internal/gpu"
	"golang.org/x/image/draw"
)

// unusedFrames is how long a model stays on the card without being drawn: some minutes.
const unusedFrames = 1 << 15

// figurePainter keeps models on the graphics card, and draws them.
type figurePainter struct {
	shader       gpu.Program
	color, style gpu.Uniform
	bones        gpu.Block
	models       map[*model.Model]*uploadedModel
	frame        int
}

type uploadedModel struct {
	meshes   []uploadedMesh
	textures map[textureKey]*Texture
	// drawnFrame is when it was last used.
	drawnFrame int
}

type textureKey struct {
	source *model.Texture
	opaque bool
}

type uploadedMesh struct {
	geometry *gpu.Geometry
	texture  *Texture
	color    Color
}

// skinnedVertex is laid out as the solid shader reads it.
type skinnedVertex struct {
	position, normal [3]float32
	uv               [2]float32
	color            [3]float32
	bones            [4]uint8
	weights          [4]float32
}

func (p *figurePainter) link() (err error) {
	p.shader, err = link("solid", "#define SKINNED\n")
	if err != nil {
		return err
	}
	p.color, p.style = p.shader.Uniform("color"), p.shader.Uniform("style")
	p.bones = gpu.NewBlock(gpu.Bones, 3*model.MaxBones*int(unsafe.Sizeof(mgl32.Vec4{})))
	p.models = map[*model.Model]*uploadedModel{}
	return nil
}

// displayed turns a linear colour's channel into sRGB, which is what the renderer works in.
func displayed(linear float64) float32 {
	if linear <= 0.0031308 {
		return float32(12.92 * max(linear, 0))
	}
	return float32(1.055*math.Pow(linear, 1/2.4) - 0.055)
}

func uploadModel(m *model.Model) *uploadedModel {
	u := &uploadedModel{textures: map[textureKey]*Texture{}}
	for _, mesh := range m.Meshes() {
		vertices := make([]skinnedVertex, len(mesh.Vertices))
		for i, v := range mesh.Vertices {
			vertices[i] = skinnedVertex{position: v.Position, normal: v.Normal, uv: v.UV, weights: v.Weights}
			for n, linear := range v.Color {
				vertices[i].color[n] = displayed(float64(linear))
			}
			for n, bone := range v.Bones {
				vertices[i].bones[n] = uint8(bone)
			}
		}

		g := gpu.NewGeometry([]gpu.Attribute{gpu.Vec3, gpu.Vec3, gpu.Vec2, gpu.Vec3, gpu.Bytes4, gpu.Vec4}, nil)
		gpu.SetVertices(g, gpu.Once, vertices)
		g.SetIndices(mesh.Indices)

		key := textureKey{mesh.Material.Texture, mesh.Material.Opaque}
		c := mesh.Material.Color
		if key.source != nil && u.textures[key] == nil {
			u.textures[key] = uploadTexture(key.source.Decode(), key.opaque)
		}
		color := Color{displayed(c[0]), displayed(c[1]), displayed(c[2]), float32(c[3])}
		u.meshes = append(u.meshes, uploadedMesh{g, u.textures[key], color})
	}
	return u
}

// uploadTexture shrinks a picture that is too large for the card.
func uploadTexture(picture image.Image, opaque bool) *Texture {
	if straight, ok := picture.(*image.NRGBA); ok && opaque { // its colours count even where it is clear
		for i := 3; i < len(straight.Pix); i += 4 {
			straight.Pix[i] = math.MaxUint8
		}
	}

	size := picture.Bounds().Size()
	limit := gpu.MaxTextureSide()
	rgba := image.NewRGBA(image.Rect(0, 0, min(size.X, limit), min(size.Y, limit)))
	if opaque {
		draw.Draw(rgba, rgba.Rect, image.Black, image.Point{}, draw.Src)
	}
	draw.ApproxBiLinear.Scale(rgba, rgba.Rect, picture, picture.Bounds(), draw.Over, nil)
	return &Texture{texture: gpu.NewTexture(rgba.Rect.Dx(), rgba.Rect.Dy(), rgba.Pix, gpu.Sampling{Repeat: true, Mipmaps: true})}
}

// beginFrame frees the models that have long been unused.
func (p *figurePainter) beginFrame() {
	p.frame++
	if p.frame%unusedFrames != 0 {
		return
	}
	for m, u := range p.models {
		if p.frame-u.drawnFrame < unusedFrames {
			continue
		}
		for _, mesh := range u.meshes {
			mesh.geometry.Free()
		}
		for _, t := range u.textures {
			t.texture.Free()
		}
		delete(p.models, m)
	}
}

// paintFigures draws a layer's see-through meshes if the mode blends, and otherwise its opaque ones. It leaves the mode
// as it was.
func (p *painter) paintFigures(all *figures, layer int, mode gpu.Mode) {
	skin := &p.figures
	for _, drawn := range all.drawn {
		if drawn.layer != layer {
			continue
		}

		u := skin.models[drawn.model]
		if u == nil {
			u = uploadModel(drawn.model)
			skin.models[drawn.model] = u
		}
		u.drawnFrame = skin.frame

		posed := false
		for i, mesh := range u.meshes {
			style := &all.styles[drawn.firstStyle+i]
			source := &drawn.model.Meshes()[i]
			tint := style.Color.orWhite()
			c := mgl32.Vec4{tint.R * mesh.color.R, tint.G * mesh.color.G, tint.B * mesh.color.B, tint.A * mesh.color.A}
			seeThrough := c[3] < 1
			blending := mode&gpu.Blend != 0
			if c[3] <= 0 || seeThrough != blending {
				continue
			}
			if !posed {
				skin.shader.Use()
				gpu.Update(skin.bones, all.rows[drawn.firstRow:drawn.endRow])
				posed = true
			}

			skin.color.SetVec4(c)
			skin.style.SetVec4(mgl32.Vec4{float32(style.Glow), float32(style.Gloss)})
			p.bind(mesh.texture, p.white)
			if source.Material.DoubleSided {
				gpu.SetMode(mode &^ gpu.Cull)
			}
			mesh.geometry.DrawIndexed(0, len(source.Indices), 1)
			p.count(len(source.Indices))
			if source.Material.DoubleSided {
				gpu.SetMode(mode)
			}
		}
	}
}
