package carball

import (
	"math"

	"github.com/hindsight/hindsight/physics"
)

// Sizes are in units.
const (
	// The pitch reaches Length along X and Width along Y from its middle.
	Length = 1400
	Width  = 900
	// A goal reaches GoalWidth to either side, and GoalDepth behind its line.
	GoalWidth = 260
	GoalDepth = 200
	// GoalHeight is also the height of the walls beside a goal.
	GoalHeight = 220

	cageHeight = 700
	// halfWall is half the thickness of the floor, the roof and the walls.
	halfWall = 20
)

// Slab is a box of the pitch, turned about its middle.
type Slab struct {
	// Origin is its middle, and Half is half of its size.
	Origin, Half physics.Vec3
	Angles       physics.Angles
	// Hidden slabs are solid, but not drawn.
	Hidden bool
}

// Pitch is the level, for both collision and drawing: a floor with ramps, in a cage with a goal at each end. The floor
// comes first.
var Pitch = buildPitch()

func buildPitch() []Slab {
	halfFloor := vec{X: Length + GoalDepth + 2*halfWall, Y: Width + 2*halfWall, Z: halfWall}
	floor := Slab{Origin: vec{Z: -halfWall}, Half: halfFloor}
	roof := Slab{Origin: vec{Z: cageHeight + halfWall}, Half: halfFloor, Hidden: true}

	slabs := []Slab{floor, roof}
	for _, slab := range append(sideSlabs(), endSlabs()...) {
		slabs = append(slabs, slab, slab.opposite())
	}
	return slabs
}

// sideSlabs returns the side at +Y.
func sideSlabs() []Slab {
	wall := Slab{
		Origin: vec{Y: Width + halfWall, Z: cageHeight / 2},
		Half:   vec{X: Length, Y: halfWall, Z: cageHeight / 2},
		Hidden: true,
	}
	bank := Slab{
		Origin: vec{Y: Width - 80, Z: halfWall},
		Half:   vec{X: Length, Y: 120, Z: halfWall},
		Angles: physics.Angles{Roll: 28},
	}
	jumpRamp := Slab{
		Origin: vec{X: 560, Y: 430},
		Half:   vec{X: 130, Y: 90, Z: 30},
		Angles: physics.Angles{Pitch: 16},
	}
	return []Slab{wall, bank, jumpRamp}
}

// endSlabs returns the end at +X.
func endSlabs() []Slab {
	const halfDepth = GoalDepth/2 + halfWall // of the blocks round the goal's mouth

	net := Slab{
		Origin: vec{X: Length + GoalDepth + halfWall, Z: GoalHeight / 2},
		Half:   vec{X: halfWall, Y: GoalWidth, Z: GoalHeight / 2},
	}
	overGoal := Slab{
		Origin: vec{X: Length + halfDepth, Z: GoalHeight + cageHeight/2},
		Half:   vec{X: halfDepth, Y: Width, Z: cageHeight / 2},
		Hidden: true,
	}
	besideGoal := func(side float64) Slab {
		return Slab{
			Origin: vec{X: Length + halfDepth, Y: side * (Width + GoalWidth) / 2, Z: GoalHeight / 2},
			Half:   vec{X: halfDepth, Y: (Width - GoalWidth) / 2, Z: GoalHeight / 2},
		}
	}
	// The corners are cut off, so that the ball cannot stick in one.
	corner := func(side float64) Slab {
		return Slab{
			Origin: vec{X: Length - 40, Y: side * (Width - 160), Z: GoalHeight / 2},
			Half:   vec{X: 110, Y: 330, Z: GoalHeight / 2},
			Angles: physics.Angles{Yaw: side * 45},
		}
	}
	return []Slab{net, overGoal, besideGoal(1), besideGoal(-1), corner(1), corner(-1)}
}

// opposite returns the slab after half a turn about the middle of the pitch.
func (s Slab) opposite() Slab {
	s.Origin = s.Origin.RotateZ(180)
	s.Angles.Yaw += 180
	return s
}

func pitchCollision() *physics.World {
	var brushes []physics.Brush
	for _, slab := range Pitch {
		brushes = append(brushes, slab.brush())
	}
	return physics.NewWorld(brushes)
}

// brush returns the slab as collision needs it: the space behind the planes of its six faces.
func (s Slab) brush() physics.Brush {
	var planes []physics.Plane
	for _, face := range []vec{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}} {
		normal := s.Angles.Quat().Rotate(face)
		fromMiddle := math.Abs(face.Dot(s.Half))
		planes = append(planes, physics.Plane{Normal: normal, Dist: normal.Dot(s.Origin) + fromMiddle})
	}
	return must(physics.NewBrush(planes, physics.LayerSolid))
}
