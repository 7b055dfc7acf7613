package render

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/render/internal/scenery"
)

// Paint gives one of a model's materials a style of its own, such as a team's colour.
type Paint struct {
	Material string
	Style    Style
}

// figures is the models of one frame.
type figures struct {
	drawn []drawnFigure
	// Each figure has a run of these: a style for each mesh, and three rows for each bone.
	styles []Style
	rows   []mgl32.Vec4

	bones []model.Matrix
	limbs []model.PosedLimb
}

type drawnFigure struct {
	model                        *model.Model
	layer                        int
	firstStyle, firstRow, endRow int
	bounds                       scenery.Box
}

func (f *figures) reset() {
	f.drawn = f.drawn[:0]
	f.styles = f.styles[:0]
	f.rows = f.rows[:0]
}

func (f *figures) inLayer(layer int) bool {
	return slices.ContainsFunc(f.drawn, func(d drawnFigure) bool { return d.layer == layer })
}

// Figure draws a model as game.World.Figure gives it, exactly where shots meet it. For one that is only scenery, fill
// in a figure's Model, Origin and Angles. The style's colour tints the model's own, and its Bevel and Wire are
// ignored. A model goes to the graphics card when it is first drawn, and leaves it once it has long been unused.
func (f *Frame) Figure(figure model.Figure, s Style, paints ...Paint) {
	if figure.Model == nil {
		return
	}

	all := &f.figures
	drawn := drawnFigure{model: figure.Model, layer: f.layer, firstStyle: len(all.styles), firstRow: len(all.rows)}
	for _, mesh := range figure.Model.Meshes() {
		style := s
		for _, paint := range paints {
			if paint.Material == mesh.Material.Name {
				style = paint.Style
			}
		}
		all.styles = append(all.styles, style)
	}

	all.bones = figure.Bones(all.bones)
	for _, bone := range all.bones {
		m := f.local.Mul4(axes(vec(bone.X), vec(bone.Y), vec(bone.Z), vec(bone.Origin)))
		all.rows = append(all.rows, m.Row(0), m.Row(1), m.Row(2))
	}

	drawn.endRow = len(all.rows)
	if drawn.endRow > drawn.firstRow {
		all.drawn = append(all.drawn, drawn)
	}
}

// Limbs draws a figure's hit shapes, as Shape does.
func (f *Frame) Limbs(figure model.Figure, s Style) {
	if figure.Model == nil {
		return
	}
	f.figures.limbs = figure.Limbs(f.figures.limbs)
	for _, limb := range f.figures.limbs {
		f.Shape(limb.Shape, limb.Origin, limb.Angles, s)
	}
}
