package render

import (
	"cmp"
	"math"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render/internal/gpu"
	"github.com/hindsight/hindsight/render/internal/scenery"
)

const (
	// unusedFrames is how long a model stays on the card without being drawn: some minutes.
	unusedFrames = 1 << 15
	// blockRows is the size of the shader's block of bones. As many figures as fit in it share a draw call.
	blockRows = 1024
)

// figurePainter keeps models on the graphics card, and draws them.
type figurePainter struct {
	bones  gpu.Block
	models map[*model.Model]*uploadedModel
	frame  int
	// drawn has the models of this frame.
	drawn []*uploadedModel

	batch     []*drawnFigure
	rows      []mgl32.Vec4
	instances []figureInstance
}

type uploadedModel struct {
	meshes   []uploadedMesh
	textures textureSet
	// reaches bounds the vertices that each bone moves, before it moves them.
	reaches []physics.Box
	// drawnFrame is when it was last used, and figures are its own in that frame.
	drawnFrame int
	figures    []*drawnFigure
}

type uploadedMesh struct {
	geometry *gpu.Geometry
	indices  int
	material material
	culled   bool
}

// skinnedVertex and figureInstance are laid out as the surface shader reads them.
type skinnedVertex struct {
	position, normal [3]float32
	uv               [2]float32
	color            [3]float32
	bones            [4]uint8
	weights          [4]float32
}

type figureInstance struct {
	color                 Color
	glow, gloss, firstRow float32
}

func (p *figurePainter) start() {
	p.bones = gpu.NewBlock(gpu.Bones, blockRows*int(unsafe.Sizeof(mgl32.Vec4{})))
	p.models = map[*model.Model]*uploadedModel{}
}

func uploadModel(m *model.Model, bones int) *uploadedModel {
	u := &uploadedModel{textures: textureSet{}, reaches: make([]physics.Box, bones)}
	for index, mesh := range m.Meshes() {
		vertices := make([]skinnedVertex, len(mesh.Vertices))
		for i, v := range mesh.Vertices {
			vertices[i] = skinnedVertex{position: v.Position, normal: v.Normal, uv: v.UV, weights: v.Weights}
			for n, linear := range v.Color {
				vertices[i].color[n] = gltf.Displayed(float64(linear))
			}
			point := physics.Box{}.Translate(unvec(v.Position))
			for n, bone := range v.Bones {
				vertices[i].bones[n] = uint8(bone)
				if v.Weights[n] > 0 {
					u.reaches[bone] = cmp.Or(u.reaches[bone], point).Union(point)
				}
			}
		}

		g := gpu.NewGeometry([]gpu.Attribute{gpu.Vec3, gpu.Vec3, gpu.Vec2, gpu.Vec3, gpu.Bytes4, gpu.Vec4}, []gpu.Attribute{gpu.Vec4, gpu.Vec3})
		gpu.SetVertices(g, gpu.Once, vertices)
		g.SetIndices(mesh.Indices)
		shading := (*gltf.Material)(m.Shading(index))
		u.meshes = append(u.meshes, uploadedMesh{g, len(mesh.Indices), u.textures.material(shading), !shading.DoubleSided})
	}
	return u
}

// beginFrame sorts a frame's figures by model, and frees the models that have long been unused.
func (p *figurePainter) beginFrame(all *figures) {
	p.frame++
	p.drawn = p.drawn[:0]
	for i := range all.drawn {
		figure := &all.drawn[i]
		rows := all.rows[figure.firstRow:figure.endRow]
		u := p.models[figure.model]
		if u == nil {
			u = uploadModel(figure.model, len(rows)/3)
			p.models[figure.model] = u
		}
		if u.drawnFrame != p.frame {
			u.drawnFrame = p.frame
			u.figures = u.figures[:0]
			p.drawn = append(p.drawn, u)
		}
		figure.bounds = u.bounds(rows)
		u.figures = append(u.figures, figure)
	}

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
		u.textures.free()
		delete(p.models, m)
	}
}

// bounds returns a box that holds the model in a pose.
func (u *uploadedModel) bounds(rows []mgl32.Vec4) (box scenery.Box) {
	low, high := mgl32.Vec3{math.MaxFloat32, math.MaxFloat32, math.MaxFloat32}, mgl32.Vec3{-math.MaxFloat32, -math.MaxFloat32, -math.MaxFloat32}
	for bone, reach := range u.reaches {
		centre, half := vec(reach.Center()).Vec4(1), vec(reach.Max.Sub(reach.Center()))
		for axis, row := range rows[3*bone:][:3] {
			middle := row.Dot(centre)
			extent := mgl32.Abs(row[0])*half[0] + mgl32.Abs(row[1])*half[1] + mgl32.Abs(row[2])*half[2]
			low[axis] = min(low[axis], middle-extent)
			high[axis] = max(high[axis], middle+extent)
		}
	}
	return scenery.Box{Centre: low.Add(high).Mul(0.5), Half: high.Sub(low).Mul(0.5)}
}

func (p *painter) paintFigures(s *pass, all *figures) {
	skin := &p.figures
	for _, u := range skin.drawn {
		for _, figure := range u.figures {
			if figure.layer != s.layer || !s.view.Sees(&figure.bounds) {
				continue
			}
			if len(skin.rows)+figure.endRow-figure.firstRow > blockRows {
				p.paintBatch(s, u, all)
			}
			skin.batch = append(skin.batch, figure)
			skin.rows = append(skin.rows, all.rows[figure.firstRow:figure.endRow]...)
		}
		p.paintBatch(s, u, all)
	}
}

// paintBatch draws the figures that have been gathered, which are of one model, and forgets them.
func (p *painter) paintBatch(s *pass, u *uploadedModel, all *figures) {
	skin := &p.figures
	posed := false
	for i := range u.meshes {
		mesh := &u.meshes[i]
		skin.instances = skin.instances[:0]
		for n, figure := range skin.batch {
			style := &all.styles[figure.firstStyle+i]
			tint := style.Color.orWhite()
			if tint.A > 0 && (tint.A < 1 || mesh.material.blends) == s.blends() {
				skin.instances = append(skin.instances, figureInstance{tint, float32(style.Glow), float32(style.Gloss), float32(n * 3 * len(u.reaches))})
			}
		}
		if len(skin.instances) == 0 || p.use(s, skinnedVariant, &mesh.material, mesh.culled && s.shading != depthVariant) == nil {
			continue
		}
		if !posed {
			gpu.Update(skin.bones, skin.rows)
			posed = true
		}
		gpu.SetInstances(mesh.geometry, skin.instances)
		mesh.geometry.DrawIndexed(0, mesh.indices, len(skin.instances))
		p.count(mesh.indices * len(skin.instances))
	}
	skin.batch = skin.batch[:0]
	skin.rows = skin.rows[:0]
}
