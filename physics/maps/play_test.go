package maps_test

import (
	"path/filepath"
	"testing"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

const tickSeconds = 1.0 / 60

var player = physics.DefaultMoveConfig()

func load(t testing.TB, path, name string) *maps.Map {
	t.Helper()
	source, err := maps.Open(path, name)
	if err != nil {
		t.Fatal(err)
	}
	m, err := maps.Read(source.Name, source.Data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func inSolid(m *maps.Map, origin physics.Vec3, hull physics.Box) bool {
	return m.Collision.Trace(physics.Sweep{From: origin, To: origin, Box: hull, Layers: player.Layers}).StartSolid
}

// fall lets a player go until it rests, and fails if that is not a safe place.
func fall(t *testing.T, m *maps.Map, what string, s physics.MoveState) physics.Vec3 {
	t.Helper()
	from := s.Origin
	for tick := 0; tick == 0 || !s.OnGround || s.Velocity.Len() > 1; tick++ {
		player.Move(&s, physics.MoveInput{}, tickSeconds, m.Collision)
		unsafe := tick > 600 || inSolid(m, s.Origin, player.Standing)
		for _, hurt := range m.Hurts {
			unsafe = unsafe || hurt.Volume.Touches(player.Standing.Translate(s.Origin))
		}
		if unsafe {
			t.Errorf("%s at %v ends badly at %v", what, from, s.Origin)
			return s.Origin
		}
	}
	for _, pad := range m.Pads {
		if pad.Volume.Touches(player.Standing.Translate(s.Origin)) {
			t.Errorf("%s at %v ends on a pad, at %v", what, from, s.Origin)
		}
	}
	return s.Origin
}

func TestArenaMapsAreSafe(t *testing.T) {
	for _, name := range []string{"foundry", "skyline"} {
		t.Run(name, func(t *testing.T) {
			m := load(t, filepath.Join("../../game/arena/maps", name+".map"), "")
			if len(m.Warnings) > 0 || len(m.Unsupported) > 0 || len(m.Spawns) < 16 || len(m.Pads) == 0 {
				t.Fatalf("warnings %q, unsupported %v, %d spawns, %d pads", m.Warnings, m.Unsupported, len(m.Spawns), len(m.Pads))
			}
			starts := map[physics.Vec3]string{}
			for _, spawn := range m.Spawns {
				starts[spawn.Origin] = "a spawn"
			}
			for _, teleporter := range m.Teleporters {
				starts[teleporter.Destination] = "a destination"
			}
			for _, item := range m.Items {
				starts[item.Origin.Add(physics.Vec3{Z: 10})] = item.Class
			}
			for from, what := range starts {
				if end := fall(t, m, what, physics.MoveState{Origin: from}); end.Dist(from) > 2 {
					t.Errorf("%s at %v is not on a floor: a player there ends at %v", what, from, end)
				}
			}
			for _, pad := range m.Pads {
				checkPad(t, m, pad)
			}
		})
	}
}

// checkPad flies from the middle of a pad and from all round its rim. Every flight must end on one floor.
func checkPad(t *testing.T, m *maps.Map, pad maps.Pad) {
	t.Helper()
	bounds := pad.Volume.Bounds
	center := bounds.Center()
	center.Z = bounds.Min.Z - player.Standing.Min.Z + physics.Gap
	rim := (bounds.Max.X-bounds.Min.X)/2 + player.Standing.Max.X
	middle := fall(t, m, "a flight", physics.MoveState{Origin: center, Velocity: pad.Launch(player.Gravity)})
	if middle.Dist(center) < 200 {
		t.Errorf("the pad at %v leads only to %v", center, middle)
	}
	for i := range 9 {
		from := center.AddScaled(physics.Vec3{X: float64(i%3 - 1), Y: float64(i/3 - 1)}, rim)
		end := fall(t, m, "a flight", physics.MoveState{Origin: from, Velocity: pad.Launch(player.Gravity)})
		if end.Z < middle.Z-40 {
			t.Errorf("a flight from %v falls short, to %v instead of %v", from, end, middle)
		}
	}
}

func TestFoundryCanBeWalked(t *testing.T) {
	m := load(t, "../../game/arena/maps/foundry.map", "")
	for name, route := range map[string]struct {
		from, to physics.Vec3 // of the feet
		up       float64
	}{
		"hall stairs": {v(-704, 100, 0), v(-704, 560, 192), 0}, "hall ramp": {v(704, -100, 0), v(704, -560, 192), 0},
		"wing stairs and upper arch": {v(1300, 560, 0), v(700, 560, 192), 0}, "arcade": {v(-900, 560, 0), v(900, 560, 0), 0},
		"lava bridges": {v(0, -400, 0), v(0, 400, 0), 0}, "high bridge": {v(0, -560, 192), v(0, 560, 192), 0},
		"out of the pool": {v(-1184, 60, -112), v(-1184, 260, 0), 0}, "over the pool's side": {v(-1184, 60, -112), v(-840, 60, 0), 1},
		"out of the lava": {v(200, 200, -32), v(200, 400, 0), 1},
	} {
		s := physics.MoveState{Origin: route.from.Add(v(0, 0, 25))}
		in := physics.MoveInput{Forward: 1, Up: route.up, Aim: physics.Angles{Yaw: physics.AnglesOf(route.to.Sub(route.from)).Yaw}}
		for tick := 0; s.Origin.Dist(route.to.Add(v(0, 0, 24))) > 12; tick++ {
			player.Move(&s, in, tickSeconds, m.Collision)
			if tick == 600 {
				t.Errorf("%s: ends at %v", name, s.Origin)
				break
			}
		}
	}
}

func BenchmarkMove1000Players(b *testing.B) {
	m := load(b, "../../game/arena/maps/foundry.map", "")
	random := physics.NewRand(1, 0)
	states := make([]physics.MoveState, 1000)
	inputs := make([]physics.MoveInput, 1000)
	for i := range states {
		states[i].Origin = m.Spawns[i%len(m.Spawns)].Origin
	}
	tick := func() {
		for i := range states {
			if random.IntN(30) == 0 {
				inputs[i] = physics.MoveInput{Forward: 1, Up: float64(random.IntN(4) / 3), Aim: physics.Angles{Yaw: random.Range(0, 360)}}
			}
			s := &states[i]
			player.Move(s, inputs[i], tickSeconds, m.Collision)
			s.Origin = physics.Snap(s.Origin, 1.0/64, player.Standing, player.Layers, m.Collision)
		}
	}
	for range 120 {
		tick()
	}
	b.ReportAllocs()
	for b.Loop() {
		tick()
	}
}
