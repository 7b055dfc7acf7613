package model

import (
	"encoding/binary"
	"image"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/physics"
)

func TestABadFileGetsAnErrorThatNamesTheCause(t *testing.T) {
	for _, test := range [][3]string{
		{`{"asset"`, `<html>{"asset"`, "not glTF"},
		{`"2.0"`, `"1.0"`, `version is "1.0"`},
		{`"scene":0`, `"extensionsRequired":["KHR_draco_mesh_compression"]`, `"KHR_draco_mesh_compression", which is not supported`},
		{`"scene":0`, `"scene":"first"`, "cannot be a JSON string"},
		{`{"asset"`, "glTF\x02\x00\x00\x00\xff\xff\x00\x00" + `{"asset"`, "cut short"},
		{`"scene":0`, `"scene":4`, "scene 4 does not exist"},
		{`"children":[1]`, `"children":[9]`, "node 0: node 9 does not exist"},
		{`"children":[1]`, `"children":[1,1]`, "has a parent already"},
		{`"children":[1]`, `"children":[0]`, "its own ancestor"},
		{`"mesh":0`, `"mesh":-1`, "mesh -1 does not exist"},
		{`"joints":[0]`, `"joints":[]`, "joint 0 of its skin does not exist"},
		{`"joints":[0]`, `"joints":[0],"inverseBindMatrices":0`, `skin 0: accessor 0 has the type "VEC3"`},
		{`"material":0`, `"material":3`, "material 3 does not exist"},
		{`"source":0`, `"source":2`, "image 2 does not exist"},
		{`"POSITION":0`, `"POSITION":77`, "accessor 77 does not exist"},
		{`"POSITION":0`, `"POSITION":0,"NORMAL":2`, "NORMAL has 2 elements for 3 vertices"},
		{`"bufferView":1,`, `"bufferView":1,"byteOffset":1,`, "vertex 3 does not exist"},
		{`"count":3,"type":"VEC3"`, `"count":4,"type":"VEC3"`, "do not fit in buffer view 0"},
		{`"count":3,"type":"VEC4"`, `"count":9000000000000000000,"type":"VEC4"`, "over 33554432 numbers"},
		{`"byteLength":36`, `"byteLength":41`, "outside its buffer"},
		{`"byteLength":40`, `"byteLength":400`, "40 of its 400 bytes"},
		{`"byteOffset":8`, `"byteOffset":12`, "out of order"},
		{`"output":2`, `"output":0`, "3 values where its times call for 2"},
		{`"output":2`, `"output":2,"interpolation":"WOBBLY"`, `"WOBBLY" is unknown`},
		{`[0,1,0]`, `[0,1e300,0]`, "no number within"},
		{`[0,1,0]`, `[0,1e8,0]`, "check its Scale"},
		{`[0.25,0.25,0.25]`, `[0,0,0]`, `"head" has no volume`},
		{`data/tiny.bin`, `../secret.bin`, "outside the model's folder"},
		{`data/tiny.bin`, `data/%2e%2e/%2e%2e/secret.bin`, "outside the model's folder"},
		{`data/tiny.bin`, `/secret.bin`, "outside the model's folder"},
		{`data/tiny.bin`, `file:secret.bin`, "outside the model's folder"},
		{`data/tiny.bin`, `link.bin`, "is a link"},
		{`data/tiny.bin`, `data`, "not a plain file"},
		{`data/tiny.bin`, `gone.bin`, "gone.bin"},
		{`my%20skin.png`, `wide.png`, "8193x1 pixels"},
		{`my%20skin.png`, `cut.png`, "material 0: image 0"},
		{`my%20skin.png`, `data/tiny.bin`, "no PNG or JPEG"},
		{`{"mesh":0,"skin":0}`, strings.Repeat("{},", 4096) + "{}", "over 4096 nodes"},
		{`"scene":0`, `"extras":[` + strings.Repeat("0,", 1<<20) + "0]", "values in its JSON"},
	} {
		if _, err := openTiny(t, Config{}, test[0], test[1]); err == nil || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("with %.60s: got %v, want %q", test[1], err, test[2])
		}
	}
}

func TestABadConfigSaysWhatThereIs(t *testing.T) {
	ball := Limb{Name: "ball", Joint: "root", Shape: physics.Sphere(1)}
	for want, config := range map[string]Config{
		`no clip "slid": there are ["slide"]`: {Once: []string{"slid"}},
		`no joint "neck": there are ["root"`:  {Aim: map[string]float64{"neck": 1}},
		"its Upper":                           {Upper: "chest"},
		"its Scale is NaN":                    {Scale: math.NaN()},
		"its Offset":                          {Offset: xyz(math.Inf(1), 0, 0)},
		"a speed above zero":                  {Gaits: []Gait{{Name: "go", Forward: "slide"}}},
		"longer than 8 bytes":                 {Zones: map[string]string{"root": "solar plexus"}},
		"its Zones names no limb":             {Zones: map[string]string{"hed": "head"}},
		"over 64 limbs":                       {Limbs: slices.Repeat([]Limb{ball}, MaxLimbs)},
	} {
		if _, err := openTiny(t, config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWhatTheFormatAllowsIsRead(t *testing.T) {
	open := func(pairs ...string) *Model {
		m, err := openTiny(t, Config{}, pairs...)
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	plain := open()
	if got, want := skinned(still(plain, 0, 0.5)), []physics.Vec3{xyz(0, 16, 0), xyz(0, 48, 0), xyz(0, 16, 32)}; !slices.Equal(got, want) {
		t.Errorf("half way through the clip the corners are %v, want %v", got, want)
	}
	photo := open("my%20skin.png", "photo.jpg")
	if size := photo.Meshes()[0].Material.Texture.Decode().Bounds().Size(); size != image.Pt(3, 2) || photo.Hash() == plain.Hash() {
		t.Errorf("the JPEG is %v, or left the hash as it was", size)
	}
	sparse := open(`"count":3,"type":"VEC3"`, `"count":3,"type":"VEC3","sparse":{"count":1,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":0,"byteOffset":12}}`)
	if got := skinned(&Figure{Model: sparse})[0]; got != xyz(0, 32, 0) {
		t.Errorf("the sparse corner is at %v", got)
	}
	mirrored := open(`{"mesh":0,"skin":0}`, `{"mesh":0,"matrix":[-2,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,3,1]}`)
	corners := skinned(&Figure{Model: mirrored})
	order := mirrored.Meshes()[0].Indices
	facing := corners[order[1]].Sub(corners[order[0]]).Cross(corners[order[2]].Sub(corners[order[0]]))
	if corners[1].Dist(xyz(96, -64, 0)) > 1e-4 || facing.X <= 0 {
		t.Errorf("the mirrored triangle is at %v and faces %v", corners, facing)
	}
}

func FuzzOpen(f *testing.F) {
	f.Add([]byte(tiny))
	f.Add([]byte(strings.Replace(tiny, `"translation"}`, `"scale"}`, 1)))
	f.Add([]byte(strings.NewReplacer(`,"skin":0`, "", `"indices":5`, `"mode":5`).Replace(tiny)))
	glb, _ := binary.Append([]byte("glTF"), binary.LittleEndian, []uint32{2, uint32(20 + len(tiny)), uint32(len(tiny))})
	f.Add(slices.Concat(glb, []byte("JSON"+tiny)))
	if rigged, err := os.ReadFile(samples + "/RiggedSimple.gltf"); err == nil {
		f.Add(rigged)
	}
	files := tinyFiles("")
	f.Fuzz(func(t *testing.T, data []byte) {
		files["art/tiny.gltf"].Data = data
		m, err := Open(files, "art/tiny.gltf", Config{Fit: true})
		if err != nil {
			return
		}
		random := physics.NewRand(1, 0)
		figure := anyPose(m, &random)
		skinned(figure)
		for _, limb := range figure.Limbs(nil) {
			if out := limb.Origin.Dist(figure.Origin) + limb.Shape.Reach(); !(out <= m.Reach()*1.001+1e-6) {
				t.Errorf("a limb reaches %g, past %g", out, m.Reach())
			}
			figure.Cast(physics.Ray{From: limb.Origin, Dir: identity.X, Length: 10}, 1)
		}
	})
}
