package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/render/internal/gpu"
	"github.com/hindsight/hindsight/render/internal/scenery"
)

// The sun's shadows come from four depth maps, or cascades, each of which covers a larger square about the camera. Sky light
// is blocked by one more, which looks straight down and so holds the roofs.

const (
	cascades = 4
	// figureCascades is how many of those hold figures, which further off are too small to matter.
	figureCascades = 3
	// Whatever is within shadowDepthUnits towards the sun casts a shadow.
	shadowDepthUnits = 32768

	roofSide                      = 1024
	roofHalfUnits, roofDepthUnits = 4096, 16384
	// The map of roofs moves in steps of roofStepUnits. At LowQuality it is drawn only then, and holds the level alone.
	roofStepUnits = 1024
)

// shadowSettings has, for each quality, the side of the texture that holds the cascades, and the half width of each.
var shadowSettings = [...]struct {
	side      int
	halfUnits [cascades]float32
}{
	MediumQuality: {2048, [cascades]float32{280, 800, 2200, 5600}},
	HighQuality:   {4096, [cascades]float32{320, 1000, 3200, 9600}},
}

// depthMaps is the maps, and what a shader needs to read them.
type depthMaps struct {
	sun, roofs gpu.DepthMap
	placed     depthPlaces
	// roofsOf is the level whose roofs alone are in the map, or nil.
	roofsOf *uploadedScenery
}

// depthPlaces is part of sceneBlock.
type depthPlaces struct {
	sunRight, sunUp mgl32.Vec4
	cascades        [cascades]mgl32.Vec4
	roofs           mgl32.Vec4
}

// shadingOf returns how a frame's surfaces are shaded.
func shadingOf(f *Frame) variant {
	switch {
	case f.castsShadows():
		return sunlitVariant | shadowsVariant | roofsVariant
	case f.sunlit() && len(f.sceneryLevels) > 0:
		return sunlitVariant | fewRoofsVariant
	case f.sunlit():
		return sunlitVariant
	}
	return plainVariant
}

// focus returns the place that the maps are about.
func (l *lens) focus() mgl32.Vec3 {
	if l.flat {
		return l.eye.Add(l.forward.Mul(topDownHeightUnits))
	}
	return l.eye
}

func (p *painter) paintDepthMaps(f *Frame) {
	shading := shadingOf(f)
	if shading&(roofsVariant|fewRoofsVariant) != 0 {
		p.paintRoofs(f)
		p.depth.roofs.Bind(roofUnit)
	}
	if shading&shadowsVariant != 0 {
		p.paintShadows(f)
		p.depth.sun.Bind(shadowUnit)
	}
}

func snap(units, step float32) float32 { return float32(math.Round(float64(units/step))) * step }

// depthPass starts to draw the depths of a box, which is seen from along its third axis. Its middle is along those axes.
func (p *painter) depthPass(f *Frame, right, up, towards, middle mgl32.Vec3, halfUnits, depthUnits float32) pass {
	toClip := mgl32.Mat4FromRows(
		right.Vec4(-middle[0]).Mul(1/halfUnits), up.Vec4(-middle[1]).Mul(1/halfUnits), towards.Vec4(-middle[2]).Mul(-1/depthUnits), mgl32.Vec4{3: 1})
	p.scene[0].toClip = toClip
	gpu.Update(p.sceneBlock, p.scene)
	return pass{view: f.viewThrough(&toClip), layer: worldLayer, shading: depthVariant, mode: gpu.Depth}
}

// viewThrough returns what a matrix sees, with the detail that suits the frame's own camera.
func (f *Frame) viewThrough(toClip *mgl32.Mat4) scenery.View {
	l := &f.layers[worldLayer].lens
	view := scenery.NewView(toClip, l.eye)
	if l.flat {
		view.FlatDistance = l.half[1]
	}
	return view
}

func (p *painter) paintShadows(f *Frame) {
	settings := &shadowSettings[f.quality]
	side := min(settings.side, p.maxTextureSide)
	if p.depth.sun.Side != side {
		p.depth.sun.Free()
		p.depth.sun = gpu.NewDepthMap(side)
	}
	l := &f.layers[worldLayer].lens
	sun := unit(vec(f.atmosphere.Sun))
	right, up := across(sun)
	placed := &p.depth.placed
	placed.sunRight, placed.sunUp = right.Vec4(1/float32(side)), up.Vec4(1.0/shadowDepthUnits)

	gpu.SetMode(gpu.Depth)
	p.depth.sun.DrawTo(0, 0, side)
	gpu.ClearDepth()
	for i, halfUnits := range settings.halfUnits {
		// It lies mostly ahead of the camera, and moves by whole texels so that its edges do not crawl.
		const aheadShare = 0.6
		texelUnits := 4 * halfUnits / float32(side)
		ahead := l.focus().Add(l.forward.Mul(aheadShare * halfUnits))
		middle := mgl32.Vec3{snap(ahead.Dot(right), texelUnits), snap(ahead.Dot(up), texelUnits), ahead.Dot(sun)}
		placed.cascades[i] = middle.Vec4(1 / halfUnits)

		p.depth.sun.DrawTo(i%2*side/2, i/2*side/2, side/2)
		s := p.depthPass(f, right, up, sun, middle, halfUnits, shadowDepthUnits)
		s.view.LeastRadius = texelUnits
		showScenery(f, &s.view, true)
		p.paintScenery(f, &s)
		p.paintTerrain(f, &s, false)
		p.paintSolids(&s, f.layers[worldLayer].batches)
		if i < figureCascades {
			p.paintFigures(&s, &f.figures)
		}
	}
}

func (p *painter) paintRoofs(f *Frame) {
	if p.depth.roofs.Side == 0 {
		p.depth.roofs = gpu.NewDepthMap(roofSide)
	}
	focus := f.layers[worldLayer].lens.focus()
	middle := mgl32.Vec3{snap(focus[0], roofStepUnits), snap(focus[1], roofStepUnits), snap(focus[2], roofStepUnits)}
	var levelAlone *uploadedScenery
	if f.quality == LowQuality {
		levelAlone = p.residentScenery(f.sceneryLevels[0])
	}
	if levelAlone != nil && levelAlone == p.depth.roofsOf && middle == p.depth.placed.roofs.Vec3() {
		return
	}
	p.depth.roofsOf = levelAlone
	p.depth.placed.roofs = middle.Vec4(1.0 / roofHalfUnits)

	gpu.SetMode(gpu.Depth)
	p.depth.roofs.DrawTo(0, 0, roofSide)
	gpu.ClearDepth()
	s := p.depthPass(f, mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 1, 0}, zAxis, middle, roofHalfUnits, roofDepthUnits)
	showScenery(f, &s.view, false)
	p.paintScenery(f, &s)
	p.paintTerrain(f, &s, true) // only ground with a way under it is anything's roof
	if levelAlone == nil {
		p.paintSolids(&s, f.layers[worldLayer].batches)
	}
}
