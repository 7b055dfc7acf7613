package physics_test

import (
	"math"
	"testing"

	. "github.com/hindsight/hindsight/physics"
)

const (
	tickSeconds = 1.0 / 60
	restHeight  = 24 + Gap
)

var (
	config = DefaultMoveConfig()
	floor  = BoxBrush(Box{Vec3{-4096, -4096, -64}, Vec3{4096, 4096, 0}}, LayerSolid)
)

func standing() MoveState { return MoveState{Origin: Vec3{Z: restHeight}, OnGround: true} }

func run(s *MoveState, in MoveInput, ticks int, t Tracer) {
	for range ticks {
		config.Move(s, in, tickSeconds, t)
	}
}

func stuck(s MoveState, t Tracer) bool {
	return t.Trace(Sweep{s.Origin, s.Origin, config.Hull(s.Crouched), config.Layers}).StartSolid
}

// crookedRoom has walls at 37 degrees and a ramp, all off any grid.
func crookedRoom(t testing.TB) *World {
	brushes := []Brush{floor, mustBrush(t, turnedBox(Vec3{40.37, 11.113, -20.07}, Vec3{200, 70, 40}, Angles{Pitch: 23.3, Yaw: 11.7}))}
	for _, yaw := range []float64{37, 157, 277} {
		angles := Angles{Yaw: yaw}
		brushes = append(brushes, mustBrush(t, turnedBox(angles.Forward().Scale(150.013), Vec3{16, 600, 900}, angles)))
	}
	return NewWorld(brushes)
}

// networkMove is a move followed by the rounding that a snapshot needs.
func networkMove(s *MoveState, in MoveInput, t Tracer) {
	config.Move(s, in, tickSeconds, t)
	s.Origin = Snap(s.Origin, 1.0/64, config.Hull(s.Crouched), config.Layers, t)
	s.Velocity = Vec3{math.Round(s.Velocity.X * 16), math.Round(s.Velocity.Y * 16), math.Round(s.Velocity.Z * 16)}.Scale(1.0 / 16)
}

func randomInput(r *Rand) MoveInput {
	return MoveInput{1, float64(r.IntN(3) - 1), float64(r.IntN(3) - 1), Angles{Yaw: r.Range(0, 360)}}
}

func TestRoundedOriginsStayOutOfCrookedWalls(t *testing.T) {
	world := crookedRoom(t)
	for seed := range uint64(8) {
		r := NewRand(seed, 0)
		s := MoveState{Origin: Vec3{Z: 120}}
		in := MoveInput{}
		travelled := 0.0
		atWall := 0
		for tick := range 3600 {
			if tick%40 == 0 {
				in = randomInput(&r)
			}
			// A client replays from what a snapshot can carry: whole multiples.
			wire := func(v Vec3, per float64) Vec3 {
				return Vec3{float64(int(v.X*per)) / per, float64(int(v.Y*per)) / per, float64(int(v.Z*per)) / per}
			}
			before := s.Origin
			replayed := s
			replayed.Origin, replayed.Velocity = wire(s.Origin, 64), wire(s.Velocity, 16)
			networkMove(&s, in, world)
			networkMove(&replayed, in, world)
			if stuck(s, world) || s != replayed || s.Origin.Z < 24 || (Vec2{s.Origin.X, s.Origin.Y}).Len() > 270 {
				t.Fatalf("seed %d, tick %d: %+v is in a solid, has left the room, or differs from %+v", seed, tick, s, replayed)
			}
			travelled += s.Origin.Dist(before)
			if world.Trace(Sweep{s.Origin, s.Origin, Box{Vec3{-16, -16, 20}, Vec3{16, 16, 30}}, LayerSolid}).StartSolid {
				atWall++
			}
		}
		if travelled < 4000 || atWall < 500 {
			t.Errorf("seed %d: went %.0f units, with %d ticks at a wall", seed, travelled, atWall)
		}
	}
}

func TestSnapAvoidsSolids(t *testing.T) {
	world := NewWorld([]Brush{floor})
	if got, want := Snap(Vec3{0.3, -0.3, 24.01}, 0.25, config.Standing, LayerSolid, world), (Vec3{0.25, -0.25, 24.25}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFallsEndWithoutABounce(t *testing.T) {
	world := NewWorld([]Brush{floor})
	for height := 0.5; height < 200; height += 0.1 {
		s := MoveState{Origin: Vec3{Z: restHeight + height}}
		result := MoveResult{}
		for !s.OnGround {
			result = config.Move(&s, MoveInput{}, tickSeconds, world)
		}
		if want := math.Sqrt(2 * config.Gravity * height); math.Abs(result.LandSpeed-want) > 20 {
			t.Fatalf("from %v: landed at %v, want about %v", height, result.LandSpeed, want)
		}
		run(&s, MoveInput{}, 2, world)
		if !s.OnGround || s.Velocity.Len() > 1 {
			t.Fatalf("from %v: bounced to %+v", height, s)
		}
	}
}

func TestStepsAndJumpsAreReportedOnce(t *testing.T) {
	world := NewWorld([]Brush{floor, BoxBrush(Box{Vec3{50, -99, 0}, Vec3{999, 99, 16}}, LayerSolid)})
	s := standing()
	climbed := 0.0
	jumps := 0
	for tick := range 150 {
		result := config.Move(&s, MoveInput{Forward: 1, Up: float64(tick / 50)}, tickSeconds, world)
		climbed += result.StepUp
		if result.Jumped {
			jumps++
		}
	}
	if math.Abs(climbed-16) > 0.01 || jumps != 1 {
		t.Errorf("climbed %v with %d jumps, want 16 and 1", climbed, jumps)
	}

	late := standing()
	late.Velocity.X = 300
	for range 30 {
		config.Coast(&late, tickSeconds, world)
	}
	if !near(late.Origin, Vec3{150, 0, 16 + restHeight}, 0.1) || !late.OnGround {
		t.Errorf("coasted to %+v, want 150 units on and one step up", late)
	}
}

func TestSlipSuspendsFriction(t *testing.T) {
	world := NewWorld([]Brush{floor})
	s := standing()
	s.Velocity.X = 400
	s.SlipSeconds = 0.11
	run(&s, MoveInput{}, 6, world)
	if math.Abs(s.Velocity.X-400) > 1e-6 {
		t.Errorf("slowed to %v while slipping", s.Velocity.X)
	}
	run(&s, MoveInput{}, 60, world)
	if s.Velocity.X != 0 || s.SlipSeconds != 0 {
		t.Errorf("still sliding: %+v", s)
	}
}

func TestSwimmerSinksRisesAndClimbsOut(t *testing.T) {
	world := NewWorld([]Brush{
		floor,
		BoxBrush(Box{Vec3{-999, -999, 0}, Vec3{300, 999, 300}}, LayerWater),
		BoxBrush(Box{Vec3{300, -999, 0}, Vec3{4000, 999, 312}}, LayerSolid),
	})
	s := MoveState{Origin: Vec3{Z: 220}}
	run(&s, MoveInput{}, 90, world)
	if s.WaterLevel != 3 || math.Abs(s.Velocity.Z+config.SinkSpeed) > 1 {
		t.Fatalf("idle: %+v", s)
	}
	run(&s, MoveInput{Forward: 1}, 60, world)
	if s.Velocity.X < 150 || s.Velocity.X > 160.001 {
		t.Fatalf("swimming: %+v", s)
	}
	run(&s, MoveInput{Forward: 1, Up: 1}, 300, world)
	if s.WaterLevel != 0 || !s.OnGround || s.Origin.X < 300 {
		t.Fatalf("never left the pool: %+v", s)
	}
}

// crowd is a level with one body in it.
type crowd struct {
	level *World
	body  Box
}

func (c crowd) Trace(s Sweep) Hit {
	hit := c.level.Trace(s)
	if s.Layers&LayerBody == 0 {
		return hit
	}
	body := TraceBox(s, c.body)
	body.Body = 7
	return hit.First(body)
}

func TestBodies(t *testing.T) {
	s := standing()
	scene := crowd{NewWorld([]Brush{floor}), config.Standing.Translate(s.Origin)}
	run(&s, MoveInput{Forward: 1}, 30, scene)
	if stuck(s, scene) || !s.OnGround || s.Ground != 0 {
		t.Errorf("did not walk out of another body: %+v", s)
	}
	s = MoveState{Origin: Vec3{Z: 100}}
	run(&s, MoveInput{}, 60, scene)
	if !s.OnGround || s.Ground != 7 {
		t.Errorf("does not stand on the body: %+v", s)
	}
}

func TestMoveRecoversFromSolidsAndBadInput(t *testing.T) {
	world := NewWorld([]Brush{floor, BoxBrush(Box{Vec3{15, -99, 0}, Vec3{16, 99, 999}}, LayerSolid)})
	for _, origin := range []Vec3{{0, 0, 24}, {-50, 0, 3}, {10, 0, 50}, {5, 0, 20}} {
		s := MoveState{Origin: origin}
		run(&s, MoveInput{Forward: math.NaN(), Right: math.Inf(1)}, 1, world)
		if stuck(s, world) || !(s.Origin.X < 0 && s.Origin.Z > 24 && s.Velocity.Len() < 60) {
			t.Errorf("from %v: %+v", origin, s)
		}
	}
}

func TestNothingAllocates(t *testing.T) {
	world := crookedRoom(t)
	r := NewRand(1, 0)
	allocations := testing.AllocsPerRun(5, func() {
		s := MoveState{Origin: Vec3{Z: 30}}
		for range 200 {
			networkMove(&s, randomInput(&r), world)
			config.Coast(&s, tickSeconds, world)
			testShapes[r.IntN(len(testShapes))].Cast(Vec3{}, Angles{Yaw: 30}, Ray{s.Origin, Vec3{Z: -1}, 99}, 5)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
