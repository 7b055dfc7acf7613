package model

import (
	"math"
	"os"
	"testing"
	"testing/fstest"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/plumbing/gltf/gltftest"
	"github.com/hindsight/hindsight/physics"
)

func openTestdata(t *testing.T, name string) *Model {
	t.Helper()
	m, err := Open(os.DirFS("testdata"), name+".gltf", Config{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// The file's clip goes out a metre and back in a second, from frame 1 of 24 a second.
func TestAClipStartsAtItsFirstKeyAndLoopsWithNoPause(t *testing.T) {
	m := openTestdata(t, "starts-at-frame-1")
	if got := m.Clips()[0].Seconds; math.Abs(got-1) > 1e-6 {
		t.Errorf("the clip lasts %v s", got)
	}
	corner := func(tick int) physics.Vec3 {
		return skinned(&Figure{Model: m, Animation: components.Animation{Body: components.Layer{{Clip: 1, FromSeconds: float64(tick) / tickRate}}}})[0]
	}
	const stepUnits = 2.0 * defaultScale / tickRate
	for tick := range 3 * tickRate {
		if moved := corner(tick + 1).Dist(corner(tick)); math.Abs(moved-stepUnits) > 1e-3 {
			t.Fatalf("in tick %d it moves %v units, want %v", tick, moved, stepUnits)
		}
	}
}

func TestWhatExportersWriteIsRead(t *testing.T) {
	for _, name := range []string{"uv-transform", "uv-transform-required"} {
		if got := openTestdata(t, name).Meshes()[0].Vertices[1].UV; got != [2]float32{1, 0} {
			t.Errorf("%s: the second corner is at %v of its texture", name, got)
		}
	}
	if got := len(openTestdata(t, "count-as-decimal").Meshes()[0].Vertices); got != 3 {
		t.Errorf("a count of 3.0 gives %d vertices", got)
	}
	if openTestdata(t, "glass-blend").Meshes()[0].Material.Opaque {
		t.Error("the glass is opaque")
	}
}

// gltfpack stores whole numbers, and gives each mesh a node of its own to scale them back.
func TestALimbKeepsItsShapeThroughGltfpack(t *testing.T) {
	var scene gltftest.Scene
	packed := scene.Node("", scene.Mesh(-1, gltftest.Box(physics.Vec3{}, xyz(64, 64, 64))...), xyz(-0.25, -0.25, 0), `"scale":[0.0078125,0.0078125,0.0078125]`)
	scene.Node("hitsphere_head", -1, xyz(0, 0, 1), "", packed)
	m, err := Open(fstest.MapFS{"packed.gltf": {Data: scene.Bytes()}}, "packed.gltf", Config{})
	if err != nil {
		t.Fatal(err)
	}
	head := (&Figure{Model: m}).Limbs(nil)[0]
	if head.Origin.Dist(xyz(0, 0, 40)) > 1e-6 || math.Abs(head.Shape.Reach()-8) > 1e-6 || len(m.Meshes()) != 0 {
		t.Errorf("the head is %+v, and %d meshes are drawn", head, len(m.Meshes()))
	}
}
