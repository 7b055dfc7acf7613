package overlay

import (
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/internal/sim/nav"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

const (
	// The level's overlays reach levelUnits from the camera, and draw at most maxOutlines shapes.
	levelUnits  = 900
	maxOutlines = 6000
	// liftUnits keeps a line from sinking into the surface that it lies on.
	liftUnits = 0.5
)

var (
	solidColor, clipColor, waterColor = render.RGB(0x4dff88), render.RGB(0xff5fd2), render.RGB(0x4db8ff)
	openColor, probedColor            = render.RGB(0x38d6ff), render.RGB(0xffd84d)
	wayColors                         = map[nav.Way]render.Color{
		nav.Doors: render.RGB(0xffffff), nav.Drops: render.RGB(0xff8a3d), nav.Jumps: render.RGB(0x7dff5a),
		nav.Pads: render.RGB(0xff5fd2), nav.Lifts: render.RGB(0xb48cff),
	}
)

func layerColor(layers physics.Layers) render.Color {
	switch {
	case layers&physics.LayerSolid != 0:
		return solidColor
	case layers&physics.LayerWater != 0:
		return waterColor
	}
	return clipColor
}

func outline(f *render.Frame, corners []physics.Vec3, lift physics.Vec3, color render.Color) {
	for i, from := range corners {
		f.Line(from.Add(lift), corners[(i+1)%len(corners)].Add(lift), color)
	}
}

// Collision outlines the triangles and brushes near a camera: green if solid, blue for a liquid, and otherwise pink.
func Collision(f *render.Frame, l *level.Level, camera physics.Vec3) {
	world, _ := l.Collision.(*physics.World)
	near := physics.Box{}.Grow(levelUnits).Translate(camera)
	left := maxOutlines
	face := func(corners []physics.Vec3, layers physics.Layers) bool {
		outline(f, corners, camera.Sub(corners[0]).Normalize().Scale(liftUnits), layerColor(layers))
		left--
		return left > 0
	}
	triangle := func(t physics.Triangle) bool { return face([]physics.Vec3{t.A, t.B, t.C}, t.Layers) }
	world.Terrain().TrianglesIn(near)(triangle)
	world.MeshTrianglesIn(near, ^physics.Layers(0))(triangle)
	for _, layer := range []physics.Layers{physics.LayerSolid, physics.LayerClip, physics.LayerWater} {
		for brush := range world.BrushesIn(near, layer) {
			for _, corners := range physics.Outlines(planesOf(brush)) {
				if corners != nil && !face(corners, layer) {
					return
				}
			}
		}
	}
}

func planesOf(brush *physics.Brush) (planes []physics.Plane) {
	for _, axis := range []physics.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		planes = append(planes,
			physics.Plane{Normal: axis, Dist: axis.Dot(brush.Bounds().Max)}, physics.Plane{Normal: axis.Scale(-1), Dist: -axis.Dot(brush.Bounds().Min)})
	}
	return append(planes, brush.Slanted()...)
}

// Navigation draws the cells near a camera, blue where they are open and yellow elsewhere, and the links between them.
func Navigation(f *render.Frame, graph *nav.Graph, camera physics.Vec3) {
	const insetShare = 0.08
	lift := physics.Vec3{Z: 2 * liftUnits}
	graph.Outline(camera, levelUnits, func(corners [4]physics.Vec3, open bool) {
		middle := corners[0].Lerp(corners[2], 0.5)
		for i := range corners {
			corners[i] = corners[i].Lerp(middle, insetShare)
		}
		color := probedColor
		if open {
			color = openColor
		}
		outline(f, corners[:], lift, color)
	}, func(from, to physics.Vec3, by nav.Way) {
		f.Line(from.Add(lift), to.Add(lift), wayColors[by])
	})
}
