package physics_test

import (
	"math"
	"testing"

	. "github.com/hindsight/hindsight/physics"
)

// Walkers and props on triangles, from seeds.

// stepRounded moves a walker for a tick, and rounds its origin as the network does.
func stepRounded(move *MoveConfig, s *MoveState, in MoveInput, w *World) {
	const originStep = 1.0 / 64
	move.Move(s, in, 1.0/60, w)
	s.Origin = Snap(s.Origin, originStep, move.Hull(s.Crouched), move.Layers, w)
}

func dropWalker(move *MoveConfig, w *World, above Vec3) MoveState {
	hit := w.Trace(Sweep{From: above.Add(Vec3{Z: 900}), To: above.Sub(Vec3{Z: 900}), Box: move.Standing, Layers: LayerSolid})
	return MoveState{Origin: hit.End, OnGround: true}
}

func TestEdgesInAFlatFloorDoNotSlowAWalker(t *testing.T) {
	eachSeed(t, 100, func(t *testing.T, seed uint64) {
		r := NewRand(seed, 5)
		lie := Angles{Pitch: r.Range(0, 40) * float64(seed%2), Yaw: r.Range(0, 360) * float64(seed%4/2)}
		brush, mesh := flatFloor(t, &r, lie)
		move := DefaultMoveConfig()
		move.StepHeight = 0 // or it would climb over whatever it tripped on
		move.StickHeight = float64(r.IntN(2) * 9)
		walker := dropWalker(&move, mesh, Vec3{})
		var in MoveInput
		for tick := range 150 {
			if tick%25 == 0 {
				in = MoveInput{Forward: 1, Aim: Angles{Yaw: float64(r.IntN(48)) * 7.5}, Up: float64(r.IntN(5) / 4)}
			}
			twin := walker
			move.Move(&twin, in, 1.0/60, brush)
			stepRounded(&move, &walker, in, mesh)
			if twin.Velocity.Len()-walker.Velocity.Len() > 1 && twin.OnGround {
				t.Fatalf("tick %d: on triangles %+v, and on a brush %+v", tick, walker, twin)
			}
		}
	})
}

// outdoors returns hills with sunken boulders, as terrain or all as meshes.
func outdoors(r *Rand, slope float64, boulders int) (*World, *Terrain) {
	terrain := hills(r, r.Range(50, 90), slope)
	cube := must(NewMesh(boxTriangles(Box{}.Grow(1))))
	var meshes []PlacedMesh
	for range boulders {
		at, _, _ := terrain.Ground(randomAngles(r).Forward().Scale(r.Range(150, 700)))
		if (Vec2{at.X, at.Y}).Len() > 140 {
			meshes = append(meshes, PlacedMesh{cube, Place(at, randomAngles(r), r.Range(8, 50))})
		}
	}
	if r.IntN(2) == 0 {
		return worldOf(terrain, meshes...), terrain
	}
	for placed := range asMesh(terrain).Meshes() {
		meshes = append(meshes, placed)
	}
	return worldOf(nil, meshes...), terrain
}

func TestNoWalkerFallsThroughOrSticks(t *testing.T) {
	eachSeed(t, 100, func(t *testing.T, seed uint64) {
		r := NewRand(seed, 6)
		w, terrain := outdoors(&r, r.Range(0.2, 1.2), 40)
		move := DefaultMoveConfig()
		move.StickHeight = float64(r.IntN(2) * 9)
		walker := dropWalker(&move, w, Vec3{})
		for range 40 {
			in := MoveInput{Forward: 1, Aim: Angles{Yaw: r.Range(0, 360)}, Up: float64(r.IntN(3) - 1)}
			if r.IntN(8) == 0 {
				walker.Velocity = Vec3{r.Range(-300, 300), r.Range(-300, 300), -4000}
			}
			if walker.Origin.Len() > 600 {
				in.Aim = AnglesOf(walker.Origin.Scale(-1))
			}
			for range 20 {
				stepRounded(&move, &walker, in, w)
				ground, _, above := terrain.Ground(walker.Origin)
				if !above {
					return // it has run off the edge
				}
				inside := w.Trace(Sweep{From: walker.Origin, To: walker.Origin, Box: move.Hull(walker.Crouched), Layers: LayerSolid}).StartSolid
				if inside || walker.Origin.Z+move.Standing.Min.Z < ground.Z {
					t.Fatalf("the walker is in or under the ground: %+v", walker)
				}
			}
			if !canLeave(&move, walker, w) {
				t.Fatalf("the walker is stuck: %+v", walker)
			}
		}
	})
}

func canLeave(move *MoveConfig, from MoveState, w *World) bool {
	for heading := range 8 {
		s := from
		for range 30 {
			stepRounded(move, &s, MoveInput{Forward: 1, Aim: Angles{Yaw: float64(45 * heading)}}, w)
			if s.Origin.Dist(from.Origin) > 8 {
				return true
			}
		}
	}
	return false
}

func TestStickHeightKeepsARunnerOnRollingGround(t *testing.T) {
	ticksInAir := func(stickHeight float64) (ticks int) {
		r := NewRand(1, 7)
		w := worldOf(hills(&r, 80, 0.7))
		move := DefaultMoveConfig()
		move.StickHeight = stickHeight
		walker := dropWalker(&move, w, Vec3{X: -1400})
		for range 480 {
			stepRounded(&move, &walker, MoveInput{Forward: 1, Aim: Angles{Yaw: 10}}, w)
			if !walker.OnGround {
				ticks++
			}
		}
		if walker.Origin.X < 800 {
			t.Errorf("it got only to %v", walker.Origin)
		}
		return ticks
	}
	if loose, stuck := ticksInAir(0), ticksInAir(9); loose < 10 || stuck > 0 {
		t.Errorf("%d ticks in the air without, and %d with", loose, stuck)
	}
}

func TestEdgesInAFlatFloorDoNotTripAProp(t *testing.T) {
	eachSeed(t, 300, func(t *testing.T, seed uint64) {
		r := NewRand(seed, 8)
		lie := Angles{Pitch: r.Range(0, 20) * float64(seed%2), Yaw: r.Range(0, 360)}
		_, mesh := flatFloor(t, &r, lie)
		if seed%4 == 0 {
			mesh = worldOf(hills(&r, 80, 0))
		}
		turn := lie.Quat()
		half := r.Range(5, 30)
		b := Body{Mass: 10, Shape: cube(half), Rotation: turn.Mul(QuatAbout(Vec3{Z: r.Range(0, 90)}))}
		switch seed % 3 {
		case 1:
			b.Shape = Sphere(half)
		case 2:
			b.Shape = Capsule(Vec3{X: -half}, Vec3{X: half}, half)
		}
		b.Origin = turn.Rotate(Vec3{Z: half + r.Range(0, 1)*float64(r.IntN(2))})
		b.Velocity = turn.Rotate(Vec3{X: r.Range(100, 600)}.RotateZ(r.Range(0, 360)))
		whole, _ := slab(t, lie, Vec3{}, Vec3{X: 1})
		one, many := newScene(whole, b), newScene(nil, b)
		many.level = mesh
		one.run(t, 50)
		many.run(t, 50)
		if a, b := &one.bodies[0], &many.bodies[0]; a.Velocity.Dist(b.Velocity) > 3 || a.Origin.Dist(b.Origin) > 2 {
			t.Errorf("on a brush it is at %.1f going %.1f, and on triangles at %.1f going %.1f", a.Origin, a.Velocity, b.Origin, b.Velocity)
		}
	})
}

func TestNoPropFallsThroughOrSinks(t *testing.T) {
	eachSeed(t, 100, func(t *testing.T, seed uint64) {
		r := NewRand(seed, 9)
		w, terrain := outdoors(&r, r.Range(0, 0.8), 30)
		s := newScene(nil)
		s.level = w
		for i := range 4 {
			b := randomBody(t, &r)
			b.Origin = Vec3{float64(i%2) * 80, float64(i/2) * 80, 400}
			b.Velocity = Vec3{r.Range(-300, 300), r.Range(-300, 300), -r.Range(0, 3000)}
			b.Spin = randomVec(&r, 700)
			s.bodies = append(s.bodies, b)
		}
		leftTheEdge := make([]bool, len(s.bodies))
		for tick := range 400 {
			s.run(t, 1)
			for i := range s.bodies {
				b := &s.bodies[i]
				ground, _, above := terrain.Ground(b.Center())
				leftTheEdge[i] = leftTheEdge[i] || !above
				if !leftTheEdge[i] && b.Center().Z < ground.Z {
					t.Fatalf("tick %d: body %d is under the ground: %+v", tick, i, *b)
				}
				if radius := b.Shape.Radius; b.Asleep && radius > 0 && w.TraceSphere(b.Origin, b.Origin, math.Max(radius-0.5, 1), LayerSolid).StartSolid {
					t.Fatalf("tick %d: body %d sleeps in the ground: %+v", tick, i, *b)
				}
			}
		}
	})
}

func TestSurfacesAllocateNothing(t *testing.T) {
	r := NewRand(3, 9)
	w, _ := outdoors(&r, 0.3, 30)
	s := newScene(nil, Body{Mass: 5, Shape: cube(20), Origin: Vec3{Z: 100}, Friction: 0.01})
	s.level = w
	s.run(t, 120)
	move := DefaultMoveConfig()
	walker := dropWalker(&move, w, Vec3{})
	allocations := testing.AllocsPerRun(60, func() {
		s.bodies[0].Asleep = false
		s.run(t, 1)
		stepRounded(&move, &walker, MoveInput{Forward: 1}, w)
		w.Trace(randomSweep(&r, 900))
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
