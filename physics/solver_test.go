package physics_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	. "github.com/hindsight/hindsight/physics"
)

const gravity = 800

func cube(half float64) Shape { return OrientedBox(Vec3{-half, -half, -half}, Vec3{half, half, half}) }

var bodyShapes = []Shape{cube(12), Sphere(12), OrientedBox(Vec3{-20, -10, -6}, Vec3{20, 10, 6}), Capsule(Vec3{X: -10}, Vec3{X: 10}, 8)}

// scene is bodies in a level.
type scene struct {
	Solver
	bodies    []Body
	obstacles []Obstacle
	level     *World
	// rounds moves each body onto the steps that the engine replicates, after every step.
	rounds bool
}

func newScene(brushes []Brush, bodies ...Body) *scene {
	return &scene{Solver: Solver{Gravity: gravity}, bodies: bodies, level: NewWorld(brushes)}
}

var ground = BoxBrush(Box{Vec3{-9000, -9000, -16}, Vec3{9000, 9000, 0}}, LayerSolid)

func onSteps(v Vec3, step float64) Vec3 {
	return Vec3{math.Round(v.X / step), math.Round(v.Y / step), math.Round(v.Z / step)}.Scale(step)
}

func (s *scene) run(t testing.TB, ticks int) {
	for range ticks {
		if err := s.Step(s.bodies, s.obstacles, s.level, 1.0/60); err != nil {
			t.Fatal(err)
		}
		for i := range s.obstacles {
			o := &s.obstacles[i]
			o.Origin = o.Origin.AddScaled(o.Velocity, 1.0/60)
			o.Rotation = QuatAbout(o.Spin.Scale(1.0 / 60)).Mul(o.Rotation)
		}
		for i := 0; s.rounds && i < len(s.bodies); i++ {
			b := &s.bodies[i]
			a := b.Rotation.Angles()
			v := onSteps(Vec3{a.Pitch, a.Yaw, a.Roll}, 360.0/65536)
			b.Origin = onSteps(b.Origin, 1.0/64)
			b.Rotation = Angles{Pitch: v.X, Yaw: v.Y, Roll: v.Z}.Quat()
			b.Velocity, b.Spin = onSteps(b.Velocity, 1.0/16), onSteps(b.Spin, 1.0/8)
		}
	}
}

// exactAndRounded runs a test on bodies as they are, and as the engine rounds them.
func exactAndRounded(t *testing.T, test func(t *testing.T, rounds bool)) {
	t.Run("exact", func(t *testing.T) { test(t, false) })
	t.Run("rounded", func(t *testing.T) { test(t, true) })
}

func wantWithin2Percent(t *testing.T, what string, got, want float64) {
	t.Helper()
	t.Logf("%s: %.3f against %.3f, %+.2f%%", what, got, want, 100*(got/want-1))
	if !(math.Abs(got/want-1) <= 0.02) {
		t.Errorf("%s is off by over 2%%", what)
	}
}

func TestABodyFallsAndBouncesByTheClosedForms(t *testing.T) {
	exactAndRounded(t, func(t *testing.T, rounds bool) {
		s := newScene(nil, Body{Shape: cube(8), Mass: 3})
		s.rounds = rounds
		s.run(t, 90)
		wantWithin2Percent(t, "the fall", -s.bodies[0].Origin.Z, gravity*1.5*1.5/2)
		for _, shape := range bodyShapes[:2] {
			for _, drop := range []struct{ height, bounce float64 }{{100, 0.5}, {233, 0.8}, {400, 1}} {
				s = newScene([]Brush{ground}, Body{Shape: shape, Mass: 2, Bounce: drop.bounce, Friction: 0.5, Origin: Vec3{Z: 12 + drop.height}})
				s.rounds = rounds
				b := &s.bodies[0]
				top := 0.0
				for s.run(t, 1); b.Velocity.Z < 0; {
					s.run(t, 1)
				}
				for ; b.Velocity.Z > 0; top = max(top, b.Origin.Z-12) {
					s.run(t, 1)
				}
				wantWithin2Percent(t, "the bounce", top, drop.height*drop.bounce*drop.bounce)
			}
		}
	})
}

// onRamp puts a body on a brush that slopes down towards a yaw of 25 degrees.
func onRamp(t *testing.T, b Body, height, degrees float64, rounds bool) *scene {
	angles := Angles{Pitch: degrees, Yaw: 25}
	_, _, up := angles.Axes()
	b.Origin = up.Scale(height)
	b.Rotation = angles.Quat()
	s := newScene([]Brush{mustBrush(t, turnedBox(up.Scale(-10), Vec3{2000, 300, 10}, angles))}, b)
	s.rounds = rounds
	return s
}

func TestABoxSlidesAtItsAngleOfFriction(t *testing.T) {
	exactAndRounded(t, func(t *testing.T, rounds bool) {
		for _, friction := range []float64{0.2, 0.5, 0.9} {
			holds := 5.0
			slides := 55.0
			for slides-holds > 0.01 {
				middle := (holds + slides) / 2
				s := onRamp(t, Body{Shape: bodyShapes[2], Mass: 5, Friction: friction}, 6, middle, rounds)
				from := s.bodies[0].Origin
				s.run(t, 300)
				if s.bodies[0].Origin.Dist(from) > 4 {
					slides = middle
				} else {
					holds = middle
				}
			}
			wantWithin2Percent(t, "the angle", slides, Atan2(friction, 1))
		}
	})
}

func TestASphereRollsDownARampAtFiveSevenths(t *testing.T) {
	exactAndRounded(t, func(t *testing.T, rounds bool) {
		s := onRamp(t, Body{Shape: Sphere(12), Mass: 5, Friction: 0.8}, 12, 20, rounds)
		b := &s.bodies[0]
		from := b.Origin
		s.run(t, 120)
		wantWithin2Percent(t, "the distance", b.Origin.Dist(from), 5.0/7*gravity*Sin(20)*2*2/2)
		wantWithin2Percent(t, "the spin", b.Spin.Len()*math.Pi/180*12, b.Velocity.Len())
	})
}

func TestAStackOfTenStandsForAMinuteAndSleeps(t *testing.T) {
	exactAndRounded(t, func(t *testing.T, rounds bool) {
		for _, sleepless := range []bool{false, true} {
			s := tower()
			s.rounds = rounds
			top := &s.bodies[9]
			from := s.bodies[9].Origin
			awakeTicks := 0
			for range 3600 {
				s.run(t, 1)
				if !top.Asleep {
					awakeTicks++
				}
				if sleepless {
					top.RestSeconds = 0
				}
			}
			off := top.Origin.Dist(Vec3{from.X, from.Y, 16 + 9*32})
			t.Logf("awake for %d ticks; the top is %.2f units off", awakeTicks, off)
			if off > 2 || !sleepless && awakeTicks > 180 {
				t.Errorf("the stack did not stand and sleep: %+v", *top)
			}
		}
	})
}

func TestANudgedStackSettlesAgain(t *testing.T) {
	s := tower()
	s.rounds = true
	for i := 9; i > 3; i-- {
		s.run(t, 1)
		s.bodies[i].Velocity.X = 80
		s.run(t, 300)
		if !s.bodies[9].Asleep || s.bodies[9].Origin.Z < 300 {
			t.Fatalf("after a nudge of box %d the top is %+v", i, s.bodies[9])
		}
	}
}

func closedBox(half, thickness float64) (walls []Brush) {
	for _, axis := range []Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		for _, side := range []float64{-1, 1} {
			size := Vec3{1, 1, 1}.Sub(axis).Scale(half+thickness).AddScaled(axis, thickness/2)
			walls = append(walls, BoxBrush(Box{size.Scale(-1), size}.Translate(axis.Scale(side*(half+thickness/2))), LayerSolid))
		}
	}
	return walls
}

// energyOf finds a body's inertia from how it answers a twist, about each of its own axes.
func energyOf(b Body) float64 {
	energy := b.Mass * (b.Velocity.Dot(b.Velocity)/2 + gravity*(b.Center().Z+150))
	for i, axis := range []Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		probe := Body{Shape: b.Shape, Mass: b.Mass}
		arm := []Vec3{{Y: 1}, {Z: 1}, {X: 1}}[i]
		probe.Push(axis.Cross(arm), probe.Center().Add(arm))
		spin := b.Spin.Dot(b.Rotation.Rotate(axis))
		energy += spin * spin / probe.Spin.Len() * math.Pi / 180 / 2
	}
	return energy
}

func rattle(seed uint64, bounce, friction float64) *scene {
	s := newScene(closedBox(150, 8))
	r := NewRand(seed, 0)
	for i := range 27 {
		s.bodies = append(s.bodies, Body{
			Shape: bodyShapes[i%4], Mass: r.Range(1, 20), Bounce: bounce, Friction: friction, Rotation: randomAngles(&r).Quat(),
			Origin: Vec3{float64(i%3 - 1), float64(i/3%3 - 1), float64(i/9 - 1)}.Scale(80), Velocity: randomVec(&r, 500), Spin: randomVec(&r, 400),
		})
	}
	return s
}

func TestEnergyNeverGrowsInAClosedBox(t *testing.T) {
	for i, matter := range []struct{ bounce, friction float64 }{{1, 0}, {1, 0.5}, {0.5, 0.5}, {0, 1}} {
		s := rattle(uint64(i), matter.bounce, matter.friction)
		total := func() (sum float64) {
			for _, b := range s.bodies {
				sum += energyOf(b)
			}
			return sum
		}
		first := total()
		worst := 0.0 // in units by which it would lift a body of the mean mass
		for range 1200 {
			before := total()
			s.run(t, 1)
			worst = max(worst, (total()-before)/(10*gravity))
		}
		t.Logf("%+v: the worst step gains %.1e units, and %.2f of the energy is left", matter, worst, total()/first)
		if worst > 1.0/128 {
			t.Error("energy grew by more than the rounding of one origin")
		}
		for _, b := range s.bodies {
			if !(Box{}).Grow(150).Contains(b.Origin) {
				t.Errorf("a body left the box: %+v", b)
			}
		}
	}
}

func TestFastBodiesDoNotTunnel(t *testing.T) {
	r := NewRand(4, 0)
	for i := range 400 {
		small := []Shape{Sphere(2), cube(2), Capsule(Vec3{X: -6}, Vec3{X: 6}, 1)}[i%3]
		s := newScene(closedBox(100, 1), Body{Shape: small, Mass: 1, Bounce: 0.9, Friction: 0.3, Velocity: randomVec(&r, 9000), Spin: randomVec(&r, 900)})
		if i%2 == 1 { // it is at rest until something heavy strikes it
			s.bodies[0].Origin = Vec3{X: 70}
			s.bodies[0].Velocity = Vec3{}
			s.bodies = append(s.bodies, Body{Shape: cube(12), Mass: 50, Velocity: Vec3{X: r.Range(2000, 9000)}})
		}
		s.run(t, 30)
		for _, b := range s.bodies {
			if !(Box{}).Grow(100).Contains(b.Origin) {
				t.Fatalf("case %d left the box: %+v", i, b)
			}
		}
	}
	plate := OrientedBox(Vec3{-1, -50, -50}, Vec3{1, 50, 50})
	for speed := 1000.0; speed < 15000; speed += 777 {
		s := newScene(nil, Body{Shape: Sphere(2), Mass: 1, Origin: Vec3{X: -300}, Velocity: Vec3{X: speed}}, Body{Shape: plate, Mass: 100})
		s.Gravity = 0
		s.run(t, 30)
		if s.bodies[0].Origin.X > s.bodies[1].Origin.X || math.Abs(s.bodies[1].Velocity.X*101/speed-1) > 0.02 {
			t.Fatalf("at %v it passed through the plate, or lost momentum: %+v", speed, s.bodies)
		}
	}
}

func TestSeamsBetweenBrushesTripNothing(t *testing.T) {
	var tiles []Brush
	for x := -64.0; x < 4000; x += 64 {
		tiles = append(tiles, BoxBrush(Box{Vec3{x, -500, -16}, Vec3{x + 64, 500, 0}}, LayerSolid))
	}
	for i, shape := range bodyShapes {
		for _, speed := range []float64{100, 700, 1900} {
			height := -shape.Bounds(Vec3{}, Angles{}).Min.Z
			s := newScene(tiles, Body{Shape: shape, Mass: 1, Origin: Vec3{Z: height}, Velocity: Vec3{X: speed}, Rotation: Angles{Yaw: speed - 100}.Quat()})
			s.rounds = true
			for range 120 {
				s.run(t, 1)
				if math.Abs(s.bodies[0].Origin.Z-height) > 0.2 || s.bodies[0].Velocity.X < 0.99*speed {
					t.Fatalf("shape %d at %v tripped: %+v", i, speed, s.bodies[0])
				}
			}
		}
	}
}

func TestAnObstacleWakesAndCarriesABody(t *testing.T) {
	deck := Box{Vec3{-200, -200, -8}, Vec3{200, 200, 0}}
	for _, o := range []Obstacle{{Shape: OrientedBox(deck.Min, deck.Max)}, {Brushes: NewWorld([]Brush{BoxBrush(deck, LayerSolid)})}} {
		s := newScene(nil, Body{Shape: cube(8), Mass: 1, Friction: 1, Origin: Vec3{100, 0, 9}})
		s.obstacles = []Obstacle{o}
		s.run(t, 90)
		if !s.bodies[0].Asleep {
			t.Fatal("it did not sleep on a deck at rest")
		}
		s.obstacles[0].Spin = Vec3{Z: 45}
		s.obstacles[0].Velocity = Vec3{Z: -20}
		s.run(t, 120)
		if s.bodies[0].Origin.Dist(Vec3{0, 100, -32}) > 8 {
			t.Errorf("a quarter turn left it at %v", s.bodies[0].Origin)
		}
	}
}

func TestASleepingPileWakesWhenStruckAndOthersDoNotMatter(t *testing.T) {
	all := piles(20)
	all.run(t, 900)
	shot := Body{Shape: Sphere(6), Mass: 30, Origin: all.bodies[0].Origin.Sub(Vec3{X: 60}), Velocity: Vec3{X: 600}}
	some := newScene([]Brush{ground}, append(slices.Clone(all.bodies[:5]), shot)...)
	all.bodies = append(all.bodies, shot)
	was := all.bodies[0]
	all.run(t, 8)
	some.run(t, 8)
	if !was.Asleep || all.bodies[0].Origin == was.Origin || !slices.Equal(all.bodies[:5], some.bodies[:5]) {
		t.Errorf("from %+v\nthe whole scene gives %+v\nand its part %+v", was, all.bodies[0], some.bodies[0])
	}
}

func TestABadBodyIsRefusedWithItsCause(t *testing.T) {
	for want, spoil := range map[string]func(*Body){
		"mass":     func(b *Body) { b.Mass = 0 },
		"across":   func(b *Body) { b.Shape = Sphere(0) },
		"not from": func(b *Body) { b.Shape.B.Y = math.NaN() },
		"Oriented": func(b *Body) { b.Shape.Kind = ShapeBox },
		"origin":   func(b *Body) { b.Origin.X = math.NaN() },
		"rotation": func(b *Body) { b.Rotation.W = math.Inf(1) },
		"spin":     func(b *Body) { b.Spin.Z = math.NaN() },
		"bounce":   func(b *Body) { b.Bounce = 2 },
		"friction": func(b *Body) { b.Friction = math.NaN() },
	} {
		s := newScene([]Brush{ground}, Body{Shape: cube(8), Mass: 1}, Body{Shape: cube(8), Mass: 1, Origin: Vec3{Z: 12}})
		spoil(&s.bodies[0])
		if err := s.Step(s.bodies, nil, s.level, 0.01); err == nil || !strings.Contains(err.Error(), want) || !(s.bodies[1].Velocity.Z < 0) {
			t.Errorf("a bad %s gives %v, and leaves its neighbour at %+v", want, err, s.bodies[1])
		}
	}
}

// piles returns bodies in fives: three boxes, a capsule and a sphere, dropped on each other.
func piles(count int) *scene {
	s := newScene([]Brush{ground})
	r := NewRand(5, 0)
	for i := range count {
		shape := []Shape{cube(16), bodyShapes[2], cube(12), bodyShapes[3], bodyShapes[1]}[i%5]
		at := Vec3{float64(i/5%10) * 300, float64(i/50) * 300, []float64{16.5, 39, 57.5, 78, 98.5}[i%5]}.Add(Vec3{X: r.Range(-2, 2), Y: r.Range(-2, 2)})
		s.bodies = append(s.bodies, Body{Shape: shape, Mass: 10, Friction: 0.6, Bounce: 0.2, Drag: 0.5, Origin: at, Rotation: Angles{Yaw: r.Range(0, 90)}.Quat()})
	}
	return s
}

// The piles are dropped afresh twice a second, so they are always settling or toppling, and none sleeps.
func BenchmarkStep500AwakeBodies(b *testing.B) {
	s := piles(500)
	fresh := slices.Clone(s.bodies)
	ticks := 0
	b.ReportAllocs()
	for s.run(b, 30); b.Loop(); ticks++ {
		if ticks%30 == 0 {
			copy(s.bodies, fresh)
		}
		s.run(b, 1)
	}
}

func TestAStepDoesNotAllocate(t *testing.T) {
	s := piles(50)
	fresh := slices.Clone(s.bodies)
	if allocations := testing.AllocsPerRun(1, func() { copy(s.bodies, fresh); s.run(t, 120) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// A change here makes older clients mispredict, so it needs a new protocol version.
func TestBodiesKeepTheirBits(t *testing.T) {
	s := rattle(1, 0.6, 0.5)
	s.level = NewWorld(append(closedBox(150, 8), mustBrush(t, turnedBox(Vec3{Z: -150}, Vec3{90, 60, 20}, Angles{Pitch: 20, Yaw: 30}))))
	s.run(t, 600)
	towing := convoy(t)
	towing.run(t, 240)
	deep := heap(300, 4)
	deep.run(t, 120)

	digest := sha256.New()
	for _, b := range slices.Concat(s.bodies, towing.bodies, deep.bodies) {
		fmt.Fprintln(digest, b.Origin, b.Rotation, b.Velocity, b.Spin)
	}
	t.Logf("state hash %.8x", digest.Sum(nil))
	if got, want := fmt.Sprintf("%.8x", digest.Sum(nil)), "6a487ae322d57da6"; got != want {
		t.Errorf("digest %s, want %s", got, want)
	}
}

func tower() *scene {
	s := newScene([]Brush{ground})
	r := NewRand(3, 0)
	for i := range 10 {
		at := Vec3{r.Range(-1, 1), r.Range(-1, 1), 16.5 + 32.5*float64(i)}
		s.bodies = append(s.bodies, Body{Shape: cube(16), Mass: 10, Friction: 0.6, Origin: at, Rotation: Angles{Yaw: r.Range(-20, 20)}.Quat()})
	}
	return s
}
