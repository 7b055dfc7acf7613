package level

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/physics/maps"
	"github.com/hindsight/hindsight/render/internal/assets"
)

func TestGuess(t *testing.T) {
	for _, c := range []struct {
		texture string
		up      float32
		liquid  bool
		want    string
	}{
		{"hindsight/hazard", 1, false, "hazard"}, {"base/rustypipe", 0, false, "metal"}, {"*lava1", 1, true, "lava"},
		{"metal_pool", 1, true, "water"}, {"xyz", 1, false, "floor"}, {"xyz", 0, false, "wall"},
		{"metal_beam", 0, false, "metal"}, {"sfx/flame1", 0, false, ""},
	} {
		s := maps.Surface{Texture: c.texture, Lightmap: -1, Liquid: c.liquid, Vertices: []maps.Vertex{{Normal: [3]float32{2: c.up}}}}
		if got := guess(&s); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestEveryGeneratedMaterialHasItsOwnPicture(t *testing.T) {
	var p palette
	seen := map[string]string{}
	for name := range generatedLooks {
		if m := p.generate(name); m.Blend != assets.Sky {
			if twin := seen[string(m.Picture.Pix)]; twin != "" {
				t.Errorf("%s looks like %s", name, twin)
			}
			seen[string(m.Picture.Pix)] = name
		}
	}
	if len(seen)+MaxTextures > 256 {
		t.Errorf("%d generated materials leave no room for %d textures", len(seen), MaxTextures)
	}
}

func TestFacesRecoversMergedFaces(t *testing.T) {
	got := faces(&maps.Surface{Vertices: make([]maps.Vertex, 7), Indices: []uint32{0, 1, 2, 0, 2, 3, 6, 4, 5}})
	if len(got) != 2 || len(got[0].Vertices) != 4 || len(got[1].Vertices) != 3 || got[1].Indices[0] != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestBakeIsBounded(t *testing.T) {
	floors := func(n int, side float32) []*piece {
		up := mgl32.Vec3{2: 1}
		p := &piece{flat: true, indices: []uint32{0, 1, 2}, vertices: []Vertex{
			{Normal: up}, {Position: mgl32.Vec3{0: side}, Normal: up}, {Position: mgl32.Vec3{1: side}, Normal: up},
		}}
		return slices.Repeat([]*piece{p}, n)
	}
	if spacing, fits := chooseSpacing(floors(1, 512)); !fits || spacing != finestSpacing {
		t.Errorf("a room: %v, %v", spacing, fits)
	}
	const plain = 100_000
	if spacing, fits := chooseSpacing(floors(4, plain)); !fits || 4*(plain/spacing)*(plain/spacing) > sampleBudget {
		t.Errorf("a vast plain: %v, %v", spacing, fits)
	}
	if _, fits := chooseSpacing(floors(maxTracedFaces+1, 1)); fits {
		t.Error("countless faces would be traced")
	}
}
