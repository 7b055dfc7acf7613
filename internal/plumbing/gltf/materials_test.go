package gltf_test

import (
	"io/fs"
	"math"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/internal/plumbing/gltf/gltftest"
	"github.com/hindsight/hindsight/physics"
)

// Texture 0 is a pixel, and the image of texture 1 is missing.
const textures = `"textures":[{"source":0},{"source":1}],"images":[{"uri":
"data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR4nGP4z8DwHwAFAAH/iZk9HQAAAABJRU5ErkJggg=="},{"uri":"gone.png"}]`

// painted reads a triangle whose texture coordinates are (0, 0), (1, 0) and (0, 1), with some pairs of texts replaced.
func painted(t *testing.T, material string, pairs ...string) *gltf.File {
	t.Helper()
	scene := gltftest.Scene{More: textures}
	mesh := scene.Mesh(scene.Material(material), physics.Triangle{B: physics.Vec3{X: 1}, C: physics.Vec3{Y: 1}})
	scene.Node("sign", mesh, physics.Vec3{}, "")
	text := strings.NewReplacer(pairs...).Replace(string(scene.Bytes()))
	file, err := gltf.ReadLevel([]byte(text), func(string) ([]byte, error) { return nil, fs.ErrNotExist })
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// The first two are the examples of the extension's text. Its sample of GLSL turns the other way, against those and
// against what Blender exports.
func TestATextureTransformMovesTheCoordinates(t *testing.T) {
	for transform, want := range map[string][3][2]float32{
		`"offset":[0,1],"rotation":1.57079632679,"scale":[0.5,0.5]`: {{0, 1}, {0, 0.5}, {0.5, 1}},
		`"offset":[0,1],"scale":[1,-1]`:                             {{0, 1}, {1, 1}, {0, 0}},
		`"rotation":1.57079632679,"scale":[2,3]`:                    {{0, 0}, {0, -2}, {3, 0}},
		``:                                                          {{0, 0}, {1, 0}, {0, 1}},
	} {
		file := painted(t, `"emissiveTexture":{"index":0,"extensions":{"KHR_texture_transform":{`+transform+`}}}`)
		for i, v := range file.Meshes[0][0].Vertices {
			if math.Hypot(float64(v.UV[0]-want[i][0]), float64(v.UV[1]-want[i][1])) > 1e-6 {
				t.Errorf("with %s, corner %d is at %v, want %v", transform, i, v.UV, want[i])
			}
		}
	}
}

func TestATransformMayChooseAnotherSetOfCoordinates(t *testing.T) {
	file := painted(t, `"emissiveTexture":{"index":0,"extensions":{"KHR_texture_transform":{"texCoord":1}}}`, "TEXCOORD_0", "TEXCOORD_1")
	if got := file.Meshes[0][0].Vertices[1].UV; got != [2]float32{1, 0} {
		t.Errorf("the second corner is at %v", got)
	}
}

func TestAnImageThatIsLeftOutGetsAWarningAndLeavesNoGlare(t *testing.T) {
	for _, use := range []string{`{"index":1}`, `{"index":0,"texCoord":1}`} {
		file := painted(t, `"emissiveFactor":[1,1,1],"emissiveTexture":`+use+
			`,"pbrMetallicRoughness":{"baseColorTexture":{"index":0},"metallicRoughnessTexture":`+use+`}`)
		m := file.Materials[0]
		if m.Emissive != [3]float64{} || m.Metal != 0 || len(file.Warnings) == 0 {
			t.Errorf("with %s it glows by %v, is %v metal and warns %q", use, m.Emissive, m.Metal, file.Warnings)
		}
	}
}

func TestExtensionsOfShadingMayBeRequired(t *testing.T) {
	const required = `"extensionsRequired":["KHR_materials_unlit","KHR_materials_transmission","KHR_materials_variants"],"asset"`
	m := painted(t, `"emissiveFactor":[0.5,0,0],"extensions":{"KHR_materials_unlit":{},"KHR_materials_emissive_strength":{},
		"KHR_materials_transmission":{"transmissionFactor":1}}`, `"asset"`, required).Materials[0]
	if !m.Unlit || m.Alpha != gltf.Blend || m.Color[3] > 0.5 || m.Emissive[0] != 0.5 {
		t.Errorf("got %+v", m)
	}
}

func TestAWholeNumberMayBeWrittenAnyWay(t *testing.T) {
	const name = `mark "2", 1.0`
	for _, count := range []string{"3.0", "3e0", "0.3E+1", "30e-1"} {
		file := painted(t, `"name":"mark \"2\", 1.0","alphaCutoff":0.05`, `"count":3`, `"count":`+count)
		if m := file.Materials[0]; len(file.Meshes[0][0].Vertices) != 3 || m.Name != name || m.Cutoff != 0.05 {
			t.Errorf("with a count of %s the material is %+v", count, m)
		}
	}
}
