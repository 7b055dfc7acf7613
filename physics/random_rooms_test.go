package physics_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	. "github.com/hindsight/hindsight/physics"
)

// Random bodies are thrown at random rooms.

const roomHalfUnits = 150

func mustCompound(t testing.TB, shapes []Shape, hulls ...[]Vec3) *Compound {
	t.Helper()
	c, err := NewCompound(shapes, hulls...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func rock(r *Rand, radius float64) (points []Vec3) {
	for _, axis := range []Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		points = append(points, axis.Scale(radius*0.7), axis.Scale(-radius*0.7))
	}
	for range 8 {
		points = append(points, randomAngles(r).Forward().Scale(radius))
	}
	return points
}

// randomBody is at most 24 units from its origin.
func randomBody(t *testing.T, r *Rand) Body {
	b := Body{Mass: r.Range(1, 50), Friction: r.Range(0.2, 1), Bounce: r.Range(0, 0.7), Drag: 0.5, Rotation: randomAngles(r).Quat()}
	half := Vec3{r.Range(3, 13), r.Range(3, 13), r.Range(3, 13)}
	switch r.IntN(5) {
	case 0:
		b.Shape = Sphere(half.X)
	case 1:
		b.Shape = Capsule(Vec3{X: -half.Y}, Vec3{X: half.Y}, half.X*0.8)
	case 2:
		b.Shape = OrientedBox(half.Scale(-1), half)
	case 3:
		b.Compound = mustCompound(t, nil, rock(r, half.X+8))
	default: // a hammer
		b.Compound = mustCompound(t, []Shape{OrientedBox(half.Scale(-0.7), half.Scale(0.7)), Capsule(Vec3{}, Vec3{X: 20}, 3)})
	}
	return b
}

// randomRoom has thin walls, a floor with ramps in it, and bodies in the air above those.
func randomRoom(t *testing.T, seed uint64) (s *scene, solids []Brush) {
	r := NewRand(seed, 0)
	solids = closedBox(roomHalfUnits, r.Range(1, 16))
	for range r.IntN(4) {
		at := Vec3{r.Range(-120, 120), r.Range(-120, 120), -roomHalfUnits}
		solids = append(solids, mustBrush(t, turnedBox(at, Vec3{r.Range(10, 60), r.Range(10, 60), r.Range(2, 20)}, randomAngles(&r))))
	}
	s = newScene(solids)
	for i := range 1 + r.IntN(9) {
		b := randomBody(t, &r)
		b.Origin = Vec3{float64(i%3-1) * 80, float64(i/3-1) * 80, r.Range(0, 100)}
		b.Velocity, b.Spin = randomVec(&r, r.Range(0, 3000)), randomVec(&r, 700)
		s.bodies = append(s.bodies, b)
	}
	return s, solids
}

func eachSeed(t *testing.T, seeds uint64, test func(t *testing.T, seed uint64)) {
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { test(t, seed) })
	}
}

func (s *scene) wantInRoom(t *testing.T) {
	t.Helper()
	for i := range s.bodies {
		if b := &s.bodies[i]; !(Box{}).Grow(roomHalfUnits).Contains(b.Origin) {
			t.Fatalf("body %d has left the room: %+v", i, *b)
		}
	}
}

// kineticEnergy finds a body's inertia from the spins that three twists give it.
func kineticEnergy(b Body) float64 {
	var spins [3]Vec3
	for i, axis := range []Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		probe := b
		probe.Spin = Vec3{}
		arm := []Vec3{{Y: 1}, {Z: 1}, {X: 1}}[i]
		probe.Push(axis.Cross(arm), probe.Center().Add(arm))
		spins[i] = probe.Spin
	}
	momentum := Vec3{b.Spin.Dot(spins[1].Cross(spins[2])), b.Spin.Dot(spins[2].Cross(spins[0])), b.Spin.Dot(spins[0].Cross(spins[1]))}
	momentum = momentum.Scale(1 / spins[0].Dot(spins[1].Cross(spins[2])))
	return (b.Mass*b.Velocity.Dot(b.Velocity) + momentum.Dot(b.Spin)*math.Pi/180) / 2
}

// energyAsHeight returns the height at which all the bodies would have the scene's energy.
func (s *scene) energyAsHeight() float64 {
	energy, mass := 0.0, 0.0
	for _, b := range s.bodies {
		energy += kineticEnergy(b) + b.Mass*gravity*b.Center().Z
		mass += b.Mass
	}
	return energy / (mass * gravity)
}

func TestThrownBodiesStayInTheRoomGainNoEnergyAndComeDown(t *testing.T) {
	eachSeed(t, 60, func(t *testing.T, seed uint64) {
		s, _ := randomRoom(t, seed)
		least := s.energyAsHeight()
		for tick := range 600 {
			s.run(t, 1)
			s.wantInRoom(t)
			// A body that has sunk into something may be lifted out.
			if now := s.energyAsHeight(); now > least+1+0.002*math.Abs(least) {
				t.Fatalf("in tick %d the energy rose from a height of %.2f to %.2f", tick, least, now)
			} else {
				least = min(least, now)
			}
		}

		// What sleeps must be held up: awake, it stays where it is.
		was := slices.Clone(s.bodies)
		for range 10 {
			for i := range s.bodies {
				s.bodies[i].Asleep, s.bodies[i].RestSeconds = false, 0
			}
			s.run(t, 1)
		}
		for i, b := range s.bodies {
			if was[i].Asleep && b.Origin.Dist(was[i].Origin) > 1 {
				t.Errorf("body %d slept at %v, and then fell to %v", i, was[i].Origin, b.Origin)
			}
		}
	})
}

func TestMoversPressNoBodyOutOfTheRoom(t *testing.T) {
	eachSeed(t, 60, func(t *testing.T, seed uint64) {
		s, _ := randomRoom(t, seed)
		s.rounds = true
		r := NewRand(seed, 1)
		for range 4 { // each crosses the room and a wall
			dir := []Vec3{{Z: -1}, {X: 1}, {Y: -1}, randomAngles(&r).Forward()}[r.IntN(4)]
			speed := r.Range(200, 900)
			s.obstacles = []Obstacle{{Shape: cube(r.Range(40, 160)), Origin: dir.Scale(-350), Velocity: dir.Scale(speed), Spin: randomVec(&r, 60).Scale(float64(r.IntN(2)))}}
			for range int(700 / speed * 60) {
				s.run(t, 1)
				s.wantInRoom(t)
			}
		}
	})
}

// slab returns a turned floor: whole, and cut in two by a plane through a point of its top.
func slab(t *testing.T, angles Angles, at, across Vec3) (whole, halves []Brush) {
	_, _, up := angles.Axes()
	planes := turnedBox(up.Scale(-20), Vec3{2000, 2000, 20}, angles)
	for _, normal := range []Vec3{across, across.Scale(-1)} {
		halves = append(halves, mustBrush(t, append(slices.Clone(planes), Plane{normal, normal.Dot(at)})))
	}
	return []Brush{mustBrush(t, planes)}, halves
}

func TestCuttingABrushInTwoChangesNoBounce(t *testing.T) {
	eachSeed(t, 2000, func(t *testing.T, seed uint64) {
		r := NewRand(seed, 2)
		lie := Angles{Pitch: r.Range(0, 30), Yaw: r.Range(0, 360)}
		cut := Angles{Pitch: r.Range(-40, 40), Yaw: r.Range(0, 360)}
		if seed%2 == 0 {
			lie, cut = Angles{}, Angles{}
		}
		turn := lie.Quat()
		whole, halves := slab(t, lie, turn.Rotate(Vec3{X: r.Range(-15, 15)}), turn.Rotate(cut.Forward()))

		thrown := randomBody(t, &r)
		thrown.Velocity = turn.Rotate(Vec3{r.Range(-900, 900), r.Range(-900, 900), -r.Range(200, 900)})
		thrown.Origin = thrown.Velocity.Scale(-40 / -thrown.Velocity.Dot(turn.Rotate(Vec3{Z: 1})))
		one, two := newScene(whole, thrown), newScene(halves, thrown)
		for one.bodies[0].Spin.IsZero() && two.bodies[0].Spin.IsZero() {
			one.run(t, 1)
			two.run(t, 1)
		}
		a, b := &one.bodies[0], &two.bodies[0]
		if a.Velocity.Dist(b.Velocity) > 0.02*thrown.Velocity.Len() || a.Origin.Dist(b.Origin) > 0.25 {
			t.Errorf("thrown at %.0f, it leaves one brush at %.0f and two at %.0f, from %.2f and %.2f",
				thrown.Velocity, a.Velocity, b.Velocity, a.Origin, b.Origin)
		}
	})
}
