package maps_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hindsight/hindsight/internal/plumbing/gltf/gltftest"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

type point = physics.Vec3

func yardScene() *gltftest.Scene {
	s := new(gltftest.Scene)
	s.Block(point{X: -10, Y: -10, Z: -1}, point{X: 10, Y: 10}, "")
	return s
}

func readScene(t *testing.T, options maps.Options, data []byte, warnings ...string) *maps.Map {
	t.Helper()
	m, err := options.Read("scene", data)
	if err != nil {
		t.Fatal(err)
	}
	if len(m.Warnings) != len(warnings) {
		t.Fatalf("got the warnings %q, want %q", m.Warnings, warnings)
	}
	for i, want := range warnings {
		if !strings.Contains(m.Warnings[i], want) {
			t.Errorf("got the warning %q, want %q", m.Warnings[i], want)
		}
	}
	return m
}

// dropAt casts a ray down at a point, in metres.
func dropAt(m *maps.Map, x, y float64, layers physics.Layers) (metres float64, hit physics.Hit) {
	from := point{X: x, Y: y, Z: 500}.Scale(maps.UnitsPerMetre)
	hit = m.Collision.Trace(physics.Sweep{From: from, To: from.Sub(point{Z: 1e5}), Layers: layers})
	return math.Round(hit.End.Z/maps.UnitsPerMetre*10) / 10, hit
}

func TestNodesBecomeEntities(t *testing.T) {
	s := yardScene()
	s.More = `"extensions":{"KHR_lights_punctual":{"lights":[{"type":"point","range":5,"color":[1,0,0]},{"type":"directional"}]}}`
	s.Node("Start", -1, point{X: 2, Y: 3}, `"rotation":[0,0.70710678,0,0.70710678],"extras":{"ClassName":" Info_Player_Deathmatch"}`)
	s.Node("Gun", -1, point{X: -2, Z: 1}, `"extras":{"classname":"weapon_railgun"}`)
	s.Node("Lamp", -1, point{Z: 3}, `"extensions":{"KHR_lights_punctual":{"light":0}}`)
	s.Node("Sun", -1, point{}, `"rotation":[-0.70710678,0,0,0.70710678],"extensions":{"KHR_lights_punctual":{"light":1}}`)
	s.Node("Flag", -1, point{Y: 5}, `"extras":{"class":"flag","Team":2,"colour":[1,0.5,0],"big":true}`)
	leaf := s.Block(point{X: 5, Y: -1}, point{X: 5.2, Y: 1, Z: 2}, "")
	s.Node("Door", -1, point{}, `"extras":{"classname":"func_door","angle":90}`, leaf)
	s.Node("Gate", -1, point{X: -8, Z: 1}, `"extras":{"classname":"trigger_teleport","target":"gun"}`)
	s.Node("Pit", s.Mesh(-1, gltftest.Cone(6, 0, 1, 2, 2)...), point{Y: -6}, `"extras":{"classname":"trigger_hurt"}`)

	m := readScene(t, maps.Options{}, s.Bytes(), "waits for something")
	if spawn := m.Spawns[0]; spawn.Origin.Dist(point{X: 80, Y: 120, Z: 24}) > 0.5 || spawn.Yaw != 90 {
		t.Errorf("the spawn is %+v", spawn)
	}
	if want := (maps.Light{Origin: point{Z: 120}, Color: point{X: 1}, Intensity: 200}); m.Lights[0] != want || m.Sun.Z < 0.999 {
		t.Errorf("the light is %+v, and the sun at %v", m.Lights[0], m.Sun)
	}
	if door := m.Movers[0]; door.Active.Dist(point{Y: 72}) > 1e-3 || len(door.Scenery) != 1 || len(m.Scenery) != 1 {
		t.Errorf("the door is %+v", door)
	}
	if gate := m.Teleporters[0]; gate.Destination.X != -80 || gate.Volume.Bounds.Max.Z != 80 {
		t.Errorf("the teleporter is %+v", gate)
	}
	pit := m.Hurts[0].Volume
	if at := func(x, y float64) physics.Box { return physics.Box{}.Translate(point{X: x, Y: y - 240, Z: 20}) }; !pit.Touches(at(70, 0)) || pit.Touches(at(70, 60)) {
		t.Error("the pit has not the shape of its mesh")
	}
	flag := m.Entities[4]
	if got := fmt.Sprint(flag.Class, flag.Keys["name"], flag.Keys["team"], flag.Keys["colour"], flag.Keys["big"], flag.Keys["origin"]); got != "flagFlag21 0.5 010 200 0" {
		t.Errorf("the flag is %v", flag)
	}
}

func TestMeshesCollideAndDrawAsTheyAreMarked(t *testing.T) {
	const wood = physics.LayerUser << 2
	s := yardScene()
	crate := func(material int) int {
		return s.Mesh(material, gltftest.Box(point{X: -1, Y: -1}, point{X: 1, Y: 1, Z: 1})...)
	}
	s.Node("bushes", -1, point{X: -8}, `"extras":{"collide":false}`, s.Node("bush", crate(-1), point{}, ""))
	s.Node("fence", crate(-1), point{X: -5}, `"extras":{"draw":0}`)
	s.Node("crate", crate(s.Material(`"extras":{"layers":"Wood, oak"}`)), point{X: -2}, "")
	s.Node("net", crate(s.Material(`"extras":{"layers":"clip"}`)), point{X: 1}, "")
	s.Node("pool", crate(s.Material(`"extras":{"layers":"lava"}`)), point{X: 4}, "")
	m := readScene(t, maps.Options{Layers: map[string]physics.Layers{"wood": wood}}, s.Bytes(), `the layer "oak"`)
	for x, want := range map[float64]physics.Layers{
		-8: 0, -5: physics.LayerSolid | physics.LayerSeeThrough, -2: physics.LayerSolid | wood, 1: physics.LayerClip, 4: physics.LayerWater,
	} {
		if height, hit := dropAt(m, x, 0, ^physics.Layers(0)); (height == 0) != (want == 0) || want != 0 && hit.Layers != want {
			t.Errorf("at %v m: %v high, on the layers %b", x, height, hit.Layers)
		}
	}
	if len(m.Scenery) != 5 || len(m.Hurts) != 1 {
		t.Errorf("%d meshes are drawn, and %d hurt", len(m.Scenery), len(m.Hurts))
	}
}

func TestCopiesShareAMeshAndKeepTheirOwnNames(t *testing.T) {
	s := yardScene()
	s.Node("Pad", -1, point{}, `"extras":{"classname":"trigger_push","target":"Top"}`)
	s.Node("Top", -1, point{X: 3, Z: 5}, "")
	s.Block(point{X: 5, Y: -1}, point{X: 5.2, Y: 1, Z: 2}, `"extras":{"classname":"func_door","angle":90}`)
	prefab, err := maps.OpenPrefab(fstest.MapFS{"art/hut.gltf": {Data: s.Bytes()}}, "art/hut.gltf")
	if err != nil {
		t.Fatal(err)
	}
	m, err := maps.Make("village", maps.Layout{
		Copies:   []maps.Copy{{Prefab: prefab}, {Prefab: prefab, Origin: point{X: 4000}, Angles: physics.Angles{Yaw: 90}, Scale: 2}},
		Water:    []physics.Box{{Min: point{X: -900, Y: -900, Z: -200}, Max: point{X: 900, Y: 900, Z: -80}}},
		Entities: []maps.Entity{{Class: "info_player_start", Keys: map[string]string{"Origin": "0 90 25"}}},
	})
	if err != nil || len(m.Warnings) > 0 {
		t.Fatal(err, m)
	}
	if m.Scenery[1].Mesh != m.Scenery[2].Mesh || m.Pads[1].Target.Dist(point{X: 4000, Y: 240, Z: 400}) > 1e-6 || m.Movers[1].Active.X > -100 {
		t.Errorf("the second pad aims at %v, and its door opens by %v", m.Pads[1].Target, m.Movers[1].Active)
	}
	if height, _ := dropAt(m, 20, 0, physics.LayerWater); height != -2 || len(m.Spawns) != 1 {
		t.Errorf("the water is at %v m, and there are %d spawns", height, len(m.Spawns))
	}
}

func TestInstancesCollide(t *testing.T) {
	s := yardScene()
	places := s.Accessor([]float32{3, 0, 0, -3, 0, -4}, 3)
	s.Node("posts", s.Mesh(-1, gltftest.Box(point{X: -1, Y: -1}, point{X: 1, Y: 1, Z: 2})...), point{},
		fmt.Sprintf(`"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":%d}}}`, places))
	m := readScene(t, maps.Options{}, s.Bytes())
	for at, want := range map[[2]float64]float64{{3, 0}: 2, {-3, 4}: 2, {0, 0}: 0} {
		if height, _ := dropAt(m, at[0], at[1], physics.LayerSolid); height != want {
			t.Errorf("at %v it is %v high", at, height)
		}
	}
}

func slopePNG(holed bool) []byte {
	picture := image.NewNRGBA64(image.Rect(0, 0, 5, 3))
	for y := range 3 {
		for x := range 5 {
			grey := uint16(math.MaxUint16 * (x + 4*(2-y)) / 12)
			picture.SetNRGBA64(x, y, color.NRGBA64{R: grey, G: grey, B: grey, A: math.MaxUint16})
		}
	}
	if holed {
		picture.Pix[6], picture.Pix[7] = 0, 0
	}
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // a buffer cannot fail
	return file.Bytes()
}

func TestFilesBesideALevelTravelWithIt(t *testing.T) {
	s := &gltftest.Scene{BufferName: "my%20data/Level.bin", More: `"textures":[{"source":0}],"images":[{"uri":"hill.png"}]`}
	paint := s.Material(`"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}`)
	s.Node("hut", s.Mesh(paint, gltftest.Box(point{X: 100}, point{X: 104, Y: 4, Z: 3})...), point{}, "")
	s.Node("Ground", -1, point{Z: -2}, `"extras":{"heightmap":"//hill.png","width":40,"height":12}`)
	folder := t.TempDir()
	files := fstest.MapFS{"Level.GLTF": {Data: s.Bytes()}, "my data/Level.bin": {Data: s.Buffer}, "hill.png": {Data: slopePNG(true)}}
	if err := os.CopyFS(folder, files); err != nil {
		t.Fatal(err)
	}
	source, err := maps.Open(filepath.Join(folder, "Level.GLTF"), "")
	if err != nil {
		t.Fatal(err)
	}
	if embedded, _ := maps.OpenFS(files, "Level.GLTF"); !bytes.Equal(embedded.Data, source.Data) {
		t.Error("the same files make other bytes")
	}

	m := readScene(t, maps.Options{}, source.Data)
	for at, want := range map[[2]float64]float64{{102, 2}: 3, {0, 0}: 4, {10, -10}: 1, {15, 5}: 7.5, {-15, 5}: -2000} {
		if height, _ := dropAt(m, at[0], at[1], physics.LayerSolid); height != want {
			t.Errorf("at %v it is %v high, and not %v", at, height, want)
		}
	}

	delete(files, "my data/Level.bin")
	source, _ = maps.OpenFS(files, "Level.GLTF")
	if _, err := maps.Read("level", source.Data); err == nil || !strings.Contains(err.Error(), `"my data/Level.bin" is missing`) {
		t.Errorf("without its buffer: %v", err)
	}
}

func TestFlawedScenesGetOneWarningAndPlayAsTheyLook(t *testing.T) {
	for want, c := range map[string]struct {
		parent, child string
		x, height     float64
	}{
		"mirrored (50 in all)":          {`"scale":[-1,1,1]`, "", -3, 1},
		"sheared":                       {`"scale":[2,1,1]`, `"rotation":[0,0.38268343,0,0.92387953]`, 8.5, 1},
		"nothing along an axis (50 in ": {`"scale":[1,0,1]`, "", 3, 0},
	} {
		s := yardScene()
		crate := s.Mesh(-1, gltftest.Box(point{X: -1, Y: -1}, point{X: 1, Y: 1, Z: 1})...)
		for range 50 {
			s.Node("parent", -1, point{}, c.parent, s.Node("crate", crate, point{X: 3}, c.child))
		}
		if height, hit := dropAt(readScene(t, maps.Options{}, s.Bytes(), want), c.x, 0, physics.LayerSolid); height != c.height || hit.Normal.Z < 0.99 {
			t.Errorf("%s: it is %v high", want, height)
		}
	}

	s := yardScene()
	s.Node("slivers", s.Mesh(-1, physics.Triangle{}, physics.Triangle{B: point{X: 1}, C: point{X: 2}}), point{}, "")
	readScene(t, maps.Options{}, s.Bytes(), "no area (2 in all)")
	readScene(t, maps.Options{MetresPerUnit: 0.01}, yardScene().Bytes(), "is 0.2 m across")
	s = yardScene()
	s.SceneMore = `"extras":{"metres_per_unit":500}`
	readScene(t, maps.Options{}, s.Bytes(), "metres_per_unit")
}

func TestBadScenesGetAnErrorThatNamesTheCause(t *testing.T) {
	for want, spoil := range map[string]func(s *gltftest.Scene){
		"no triangles that collide": func(s *gltftest.Scene) { *s = gltftest.Scene{} },
		"NaN is no number":          func(s *gltftest.Scene) { s.Block(point{X: math.NaN()}, point{}, "") },
		"more than 26214 m":         func(s *gltftest.Scene) { s.Block(point{}, point{X: 1e5, Y: 1, Z: 1}, "") },
		"use a number over 0":       func(s *gltftest.Scene) { s.SceneMore = `"extras":{"metres_per_unit":"-1"}` },
		`"hill.png" is missing`:     func(s *gltftest.Scene) { s.Node("", -1, point{}, `"extras":{"heightmap":"hill.png"}`) },
		"outside the model's":       func(s *gltftest.Scene) { s.Node("", -1, point{}, `"extras":{"heightmap":"../hill.png"}`) },
		"KHR_draco":                 func(s *gltftest.Scene) { s.More = `"extensionsRequired":["KHR_draco_mesh_compression"]` },
		"over 262144 instances": func(s *gltftest.Scene) {
			s.Node("", 0, point{}, fmt.Sprintf(`"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":%d}}}`, s.Accessor(make([]float32, 3<<18+3), 3)))
		},
	} {
		s := yardScene()
		spoil(s)
		if _, err := maps.Read("scene", s.Bytes()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := maps.ReadHeightmap(slopePNG(false)[:60], physics.Box{}); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("half a heightmap: %v", err)
	}
}

func TestADoorWithNoAngleLeavesItsDoorway(t *testing.T) {
	for _, metres := range []float64{0.1, 0.2, 0.3} {
		s := yardScene()
		s.Node("Door", -1, point{}, `"extras":{"classname":"func_door"}`, s.Block(point{Y: -1}, point{X: metres, Y: 1, Z: 3}, ""))
		if movers := readScene(t, maps.Options{}, s.Bytes()).Movers; len(movers) != 1 || movers[0].Active.Dist(point{Z: 112}) > 1e-3 {
			t.Errorf("%v m thick, it is %+v", metres, movers)
		}
	}
}

func TestPropertiesThatDoNothingGetAWarning(t *testing.T) {
	for want, extras := range map[string]string{`give a lift a "height"`: `"classname":"func_plat"`, "belongs on a material": `"layers":"clip"`} {
		s := yardScene()
		s.Node("Slab", -1, point{}, `"extras":{`+extras+`}`, s.Block(point{}, point{X: 2, Y: 2, Z: 0.1}, ""))
		readScene(t, maps.Options{}, s.Bytes(), want)
	}
}
