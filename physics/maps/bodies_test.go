package maps_test

import (
	"path/filepath"
	"testing"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// throwBodies throws bodies from a map's spawns. None may go through a wall, or sleep sunk in one. Boxes must come
// to rest, while the others may roll on over hills.
func throwBodies(t *testing.T, m *maps.Map) {
	half := physics.Vec3{X: 14, Y: 9, Z: 6}
	shapes := []physics.Shape{physics.OrientedBox(half.Scale(-1), half), physics.Sphere(6), physics.Capsule(physics.Vec3{X: -8}, physics.Vec3{X: 8}, 6)}
	r := physics.NewRand(1, 0)
	solver := physics.Solver{Gravity: 800}
	random := func(most float64) physics.Vec3 {
		return physics.Vec3{X: r.Range(-most, most), Y: r.Range(-most, most), Z: r.Range(-most, most)}
	}
	const throws = 60
	awake := 0
	for i := 0; i < throws && len(m.Spawns) > 0; i++ {
		bodies := []physics.Body{{
			Shape: shapes[i%3], Mass: 1, Friction: 0.6, Bounce: 0.4, Drag: 1, Origin: m.Spawns[i%len(m.Spawns)].Origin, Velocity: random(1500), Spin: random(600),
		}}
		b := &bodies[0]
		for tick := 0; tick < 900 && !b.Asleep && m.Collision.Bounds().Contains(b.Origin); tick++ {
			was := *b
			if err := solver.Step(bodies, nil, m.Collision, 1.0/60); err != nil {
				t.Fatal(err)
			}
			if hit := m.Collision.Trace(physics.Sweep{From: was.Origin, To: b.Origin, Layers: physics.LayerSolid}); hit.Fraction < 1 {
				t.Fatalf("%s: from %+v it went into a wall", m.Name, was)
			}
		}
		if b.Asleep && m.Collision.TraceSphere(b.Origin, b.Origin, 5.8, physics.LayerSolid).StartSolid {
			t.Errorf("%s: it sleeps sunk in a wall: %+v", m.Name, *b)
		} else if i%3 == 0 && !b.Asleep && m.Collision.Bounds().Contains(b.Origin) {
			awake++
			t.Logf("%s: still awake: %+v", m.Name, *b)
		}
	}
	if awake > 1 {
		t.Errorf("%s: %d boxes never slept", m.Name, awake)
	}
}

func TestBodiesComeToRestInTheArena(t *testing.T) {
	for _, name := range []string{"foundry", "skyline"} {
		throwBodies(t, load(t, filepath.Join("../../game/arena/maps", name+".map"), ""))
	}
}

func TestBodiesComeToRestInPackedLevels(t *testing.T) {
	eachPackedLevel(t, func(path, name string) { throwBodies(t, load(t, path, name)) })
}
