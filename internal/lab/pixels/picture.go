package pixels

import (
	"slices"

	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics"
)

// maxSide bounds a picture, in pixels. Those of a larger model are wider.
const maxSide = 400

// picture is a grid of pixels across a view.
type picture struct {
	centre, forward, right, up physics.Vec3
	// bounds is along right, up and forward.
	bounds        physics.Box
	pixelUnits    float64
	width, height int
}

// project also widens the picture to hold the point.
func (p *picture) project(point physics.Vec3) physics.Vec3 {
	d := point.Sub(p.centre)
	d = physics.Vec3{X: d.Dot(p.right), Y: d.Dot(p.up), Z: d.Dot(p.forward)}
	p.bounds = p.bounds.Union(physics.Box{Min: d, Max: d})
	return d
}

func (p *picture) cover(box physics.Box) {
	ends := [2]physics.Vec3{box.Min, box.Max}
	for corner := range 8 {
		p.project(physics.Vec3{X: ends[corner&1].X, Y: ends[corner>>1&1].Y, Z: ends[corner>>2].Z})
	}
}

func (p *picture) middle(x, y int) physics.Vec3 {
	return p.bounds.Min.AddScaled(physics.Vec3{X: float64(x) + 0.5, Y: float64(y) + 0.5}, p.pixelUnits)
}

// before returns the point of the world in front of everything in a pixel.
func (p *picture) before(x, y int) physics.Vec3 {
	at := p.middle(x, y)
	return p.centre.AddScaled(p.right, at.X).AddScaled(p.up, at.Y).AddScaled(p.forward, at.Z-1)
}

// draw skins a figure's meshes, and returns the pixels that they cover, row by row.
func (p *picture) draw(figure *model.Figure) []bool {
	bones := figure.Bones(nil)
	meshes := figure.Model.Meshes()
	corners := make([][]physics.Vec3, len(meshes))
	for i, mesh := range meshes {
		for n := range mesh.Vertices {
			corners[i] = append(corners[i], p.project(mesh.Vertices[n].Skin(bones)))
		}
	}
	size := p.bounds.Max.Sub(p.bounds.Min)
	p.pixelUnits = max(sideUnits, size.X/maxSide, size.Y/maxSide)
	p.width, p.height = int(size.X/p.pixelUnits)+1, int(size.Y/p.pixelUnits)+1
	inked := make([]bool, p.width*p.height)
	for i, mesh := range meshes {
		for t := range slices.Chunk(mesh.Indices, 3) {
			p.fill(inked, corners[i][t[0]], corners[i][t[1]], corners[i][t[2]], mesh.Material.DoubleSided)
		}
	}
	return inked
}

// fill leaves out a triangle that faces away, as the renderer does.
func (p *picture) fill(inked []bool, a, b, c physics.Vec3, doubleSided bool) {
	turn := func(from, to, point physics.Vec3) float64 { return to.Sub(from).Cross(point.Sub(from)).Z }
	if doubleSided && turn(a, b, c) < 0 {
		b, c = c, b
	}
	if !(turn(a, b, c) > 0) {
		return
	}
	column := func(x float64) int { return int((x - p.bounds.Min.X) / p.pixelUnits) }
	row := func(y float64) int { return int((y - p.bounds.Min.Y) / p.pixelUnits) }
	for y := row(min(a.Y, b.Y, c.Y)); y <= row(max(a.Y, b.Y, c.Y)); y++ {
		for x := column(min(a.X, b.X, c.X)); x <= column(max(a.X, b.X, c.X)); x++ {
			if at := p.middle(x, y); min(turn(a, b, at), turn(b, c, at), turn(c, a, at)) >= 0 {
				inked[y*p.width+x] = true
			}
		}
	}
}
