package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/physics/maps"
	"github.com/hindsight/hindsight/render/internal/gpu"
	"github.com/hindsight/hindsight/render/internal/scenery"
)

// uploadedScenery is the meshes and terrain of a level, on the graphics card.
type uploadedScenery struct {
	painter   *painter
	meshes    []*gpu.Geometry
	materials map[*maps.Shading]*material
	textures  textureSet

	grid                            *gpu.Geometry
	gridIndices                     int
	heights, shape, weights, covers gpu.Texture
}

func (p *painter) residentScenery(l *Level) *uploadedScenery {
	if l.uploadedScenery != nil && l.uploadedScenery.painter == p {
		return l.uploadedScenery
	}
	u := &uploadedScenery{painter: p, materials: map[*maps.Shading]*material{}, textures: textureSet{}}
	l.uploadedScenery = u
	for _, mesh := range l.scenery.Meshes {
		g := gpu.NewGeometry([]gpu.Attribute{gpu.Vec3, gpu.Vec3, gpu.Vec4, gpu.Bytes4}, []gpu.Attribute{gpu.Vec4, gpu.Vec4, gpu.Vec4})
		gpu.SetVertices(g, gpu.Once, mesh.Vertices)
		g.SetIndices(mesh.Indices)
		u.meshes = append(u.meshes, g)
		for _, part := range mesh.Parts {
			if u.materials[part.Shading] == nil {
				u.materials[part.Shading] = new(u.textures.material(part.Material()))
			}
		}
	}

	if t := l.scenery.Terrain; t != nil {
		vertices, indices := scenery.Grid()
		u.grid = gpu.NewGeometry([]gpu.Attribute{gpu.Vec3}, []gpu.Attribute{gpu.Vec4})
		gpu.SetVertices(u.grid, gpu.Once, vertices)
		u.grid.SetIndices(indices)
		u.gridIndices = len(indices)
		u.heights = gpu.NewTexture(t.Width, t.Height, t.Heights, gpu.Sampling{})
		u.shape = gpu.NewTexture(t.Width, t.Height, t.Shape, gpu.Sampling{Mipmaps: true})
		u.weights = gpu.NewTexture(t.Width, t.Height, t.Weights, gpu.Sampling{Mipmaps: true})
		u.covers = gpu.NewArray(scenery.CoverSide, t.Covers, gpu.Sampling{Repeat: true, Mipmaps: true})
	}
	return u
}

func (u *uploadedScenery) free() {
	if u.painter.closed {
		return
	}
	for _, g := range u.meshes {
		g.Free()
	}
	u.textures.free()
	if u.grid != nil {
		u.grid.Free()
		for _, t := range []*gpu.Texture{&u.heights, &u.shape, &u.weights, &u.covers} {
			t.Free()
		}
	}
}

// showScenery picks the copies of meshes that the next passes draw.
func showScenery(f *Frame, view *scenery.View, withMovers bool) {
	for _, part := range f.sceneryParts {
		part.level.scenery.Forget()
	}
	for _, part := range f.sceneryParts {
		if part.model == 0 {
			part.level.scenery.ShowFixed(view)
		} else if withMovers {
			moved := mgl32.Translate3D(part.offset.Elem()).Mul4(part.turn.Mat4())
			part.level.scenery.ShowMover(view, part.model-1, &moved)
		}
	}
}

// paintScenery draws all the copies of a mesh at one level of detail in a call for each material.
func (p *painter) paintScenery(f *Frame, s *pass) {
	for _, l := range f.sceneryLevels {
		u := p.residentScenery(l)
		for i, mesh := range l.scenery.Meshes {
			for detail, copies := range mesh.Shown {
				if len(copies) > 0 {
					p.paintCopies(s, u, u.meshes[i], mesh, detail)
				}
			}
		}
	}
}

func (p *painter) paintCopies(s *pass, u *uploadedScenery, g *gpu.Geometry, mesh *scenery.Mesh, detail int) {
	copies := mesh.Shown[detail]
	placed := false
	for i := range mesh.Parts {
		part := &mesh.Parts[i]
		m := u.materials[part.Shading]
		first, count := part.Ranges[detail][0], part.Ranges[detail][1]
		if count == 0 || m.blends != s.blends() || p.use(s, sceneryVariant, m, part.Culled && s.shading != depthVariant) == nil {
			continue
		}
		if !placed {
			gpu.SetInstances(g, copies)
			placed = true
		}
		g.DrawIndexed(first, count, len(copies))
		p.count(count * len(copies))
	}
}

// paintTerrain draws each level's in one call.
func (p *painter) paintTerrain(f *Frame, s *pass, onlyWithHoles bool) {
	for _, part := range f.sceneryParts {
		t := part.level.scenery.Terrain
		if t == nil || part.model != 0 || onlyWithHoles && !t.HasHoles {
			continue
		}
		u := p.residentScenery(part.level)
		t.Show(&s.view)
		m := solidMaterial(nil)
		m.numbers[1] = 1
		if t.HasHoles {
			m.variant = cutoutVariant
		}
		shader := p.use(s, terrainVariant, &m, !t.HasHoles && s.shading != depthVariant) // a cave sees it from beneath
		if shader == nil || len(t.Shown) == 0 {
			continue
		}
		shader.grid.SetVec4(mgl32.Vec4{t.Origin[0], t.Origin[1], t.CellUnits})
		shader.repeats.SetVec4(mgl32.Vec4{1 / t.RepeatUnits[0], 1 / t.RepeatUnits[1], 1 / t.RepeatUnits[2], 1 / t.RepeatUnits[3]})
		for unit, texture := range [...]gpu.Texture{u.covers, u.heights, u.shape, u.weights, p.clouds} {
			texture.Bind(uint32(unit))
		}
		gpu.SetInstances(u.grid, t.Shown)
		u.grid.DrawIndexed(0, u.gridIndices, len(t.Shown))
		p.count(u.gridIndices * len(t.Shown))
	}
}
