package model

import (
	"fmt"
	"hash/fnv"
	"math"
	"os"
	"testing"

	"github.com/hindsight/hindsight/physics"
)

// stretchy has a limb on a joint that a clip scales.
func stretchy(t *testing.T) *Model {
	m, err := openTiny(t, Config{Limbs: []Limb{
		{Name: "plank", Joint: "root", Shape: physics.OrientedBox(xyz(5, 0, 0), xyz(40, 8, 3)), Angles: physics.Angles{Roll: 30}},
	}}, `"path":"translation"`, `"path":"scale"`, `"output":2`, `"output":6`, `"type":"SCALAR"}],`, `"type":"SCALAR"},{"bufferView":2,"componentType":5121,"count":2,"type":"VEC3"}],`,
		`"byteLength":4}`, `"byteLength":4},{"buffer":1,"byteLength":6}`, `"byteLength":40}`, `"byteLength":40},{"uri":"data:;base64,AQEBAwMD","byteLength":6}`)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// A query skips the joints that cannot matter. It must find what a test of every limb does.
func TestQueriesMeetTheLimbsThatAreListed(t *testing.T) {
	for name, open := range map[string]func(*testing.T) *Model{
		"trooper": func(t *testing.T) *Model { return openTrooper(t) }, "stretchy": stretchy,
		"fox": func(t *testing.T) *Model { return openSample(t, "Fox.glb", Config{Scale: 0.5, Fit: true, Tilts: true}) },
	} {
		t.Run(name, func(t *testing.T) {
			m := open(t)
			random := physics.NewRand(7, 0)
			hits := 0
			const rounds = 3000
			for round := range rounds {
				f := anyPose(m, &random)
				limbs := f.Limbs(nil)
				radius := float64(round % 2 * 3)
				near := limbs[random.IntN(len(limbs))].Origin.Add(xyz(random.Range(-14, 14), random.Range(-14, 14), random.Range(-14, 14)))
				ray := physics.Ray{Dir: physics.Angles{Pitch: random.Range(-90, 90), Yaw: random.Range(0, 360)}.Forward(), Length: random.Range(190, 300)}
				ray.From = near.AddScaled(ray.Dir, -200)
				want := Hit{Distance: math.Inf(1)}
				nearest := math.Inf(1)
				for i, l := range limbs {
					if distance, normal, met := l.Shape.Cast(l.Origin, l.Angles, ray, radius); met && distance < want.Distance {
						want = Hit{uint8(i + 1), l.Zone, distance, normal}
					}
					nearest = min(nearest, l.Shape.Distance(l.Origin, l.Angles, near))
					if out := l.Origin.Dist(f.Origin) + l.Shape.Reach(); out > m.Reach() {
						t.Fatalf("%s reaches %g, past %g", l.Name, out, m.Reach())
					}
				}
				got, met := f.Cast(ray, radius)
				if met != (want.Limb != 0) || met && (got.Limb != want.Limb || got.Zone != want.Zone || math.Abs(got.Distance-want.Distance)+got.Normal.Dist(want.Normal) > 1e-3) {
					t.Fatalf("round %d: the cast met %+v, want %+v", round, got, want)
				} else if met {
					hits++
				}
				if got, met := f.Nearest(near, 6); met != (nearest <= 6) || met && math.Abs(got.Distance-nearest) > 1e-3 {
					t.Fatalf("round %d: the nearest is %+v, want %g", round, got, nearest)
				}
			}
			if hits < rounds/5 || hits > rounds*9/10 {
				t.Errorf("%d of %d rays hit, which proves little", hits, rounds)
			}
		})
	}
}

func TestLimbsLieWhereTheyWereGivenAndGrowWithTheirJoint(t *testing.T) {
	m := stretchy(t)
	for seconds, scale := range []float64{1, 3} {
		limbs := still(m, 0, float64(seconds)).Limbs(nil)
		head := limbs[0]
		plank := limbs[1]
		if head.Origin != xyz(0, 0, 32*scale) || head.Shape.Radius != 8*scale || plank.Origin.Dist(xyz(22.5, 4, 1.5).Scale(scale)) > 1e-9 || math.Abs(plank.Angles.Roll-30) > 1e-9 {
			t.Errorf("at a scale of %g they are %+v", scale, limbs)
		}
	}
}

func TestAZoneIsChosenByLimbThenByJoint(t *testing.T) {
	m := openTrooper(t)
	zones := map[string]string{}
	for i, limb := range (&Figure{Model: m}).Limbs(nil) {
		zones[m.LimbName(uint8(i+1))] = limb.Zone.String()
	}
	for limb, want := range map[string]string{"shin.L": "left leg", "foot.L": "toes", "shin.R": "shin", "head": "head"} {
		if zones[limb] != want {
			t.Errorf("%s is in the zone %q, want %q", limb, zones[limb], want)
		}
	}
}

func TestPosingAllocatesNothing(t *testing.T) {
	random := physics.NewRand(1, 0)
	f := anyPose(openTrooper(t), &random)
	bones := f.Bones(nil)
	if count := testing.AllocsPerRun(10, func() {
		f.Cast(physics.Ray{From: f.Origin, Dir: identity.Z, Length: 100}, 0)
		f.Joint(5)
		f.Bones(bones)
	}); count != 0 {
		t.Errorf("%g allocations", count)
	}
}

// scripts/targets.sh repeats this with fused multiply-add, which must change no bit.
func TestPosesHaveTheSameBitsEverywhere(t *testing.T) {
	fitted, err := Open(os.DirFS("../game/arena"), "trooper.glb", Config{Fit: true})
	if err != nil {
		t.Fatal(err)
	}
	digest := fnv.New64a()
	random := physics.NewRand(3, 0)
	for _, m := range []*Model{openTrooper(t), fitted, stretchy(t)} {
		for range 200 {
			f := anyPose(m, &random)
			hit, _ := f.Cast(physics.Ray{From: f.Origin.Sub(xyz(100, 0, 0)), Dir: identity.X, Length: 200}, 2)
			fmt.Fprint(digest, f.Limbs(nil), f.Bones(nil), hit)
		}
	}
	t.Logf("state hash %016x", digest.Sum64())
}

func BenchmarkCast(b *testing.B) {
	f := (&Figure{Model: openTrooper(b), Velocity: xyz(200, 100, 0), Angles: physics.Angles{Pitch: 12, Yaw: 33}}).start(b, 1, Play{Clip: "run"})
	for b.Loop() {
		f.At += 77
		f.Cast(physics.Ray{From: xyz(-500, 0, 14), Dir: identity.X, Length: 1000}, 0)
	}
}

func BenchmarkOpen(b *testing.B) {
	for b.Loop() {
		openTrooper(b)
	}
}
