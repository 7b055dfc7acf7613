package render

import (
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/internal/plumbing/gltf/gltftest"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
	"github.com/hindsight/hindsight/render/internal/gpu"
)

func TestCoversGoBySlopeHeightAndMask(t *testing.T) {
	s := openScreen(t)
	// A plain at -X rises at 45 degrees to a plateau at +X.
	ground := groundOf(t, 64, 32, func(x, _ float64) float64 { return min(max(x+256, 0), 512) }, nil)
	steep, high, masked := plainCover(red), plainCover(blue), plainCover(white)
	steep.MinDegrees = 30
	high.MinHeight = 480
	high.MaxHeight = 1000
	topLeft := image.NewGray(image.Rect(0, 0, 4, 4))
	topLeft.SetGray(0, 0, color.Gray{Y: 255})
	masked.Mask = topLeft
	terrain := &maps.Terrain{Ground: ground, Covers: []maps.Cover{plainCover(green), steep, high, masked}}
	picture := s.shootLevel(TopDown(physics.Vec3{}, 2100), levelUnder(t, maps.Layout{Terrain: terrain}, greyDay(xyz(0, 0, 1))))
	for spot, want := range map[physics.Vec3]string{
		xyz(-600, 0, 0): "green", xyz(0, 0, 0): "red", xyz(600, 0, 0): "blue",
		xyz(-900, 900, 0): "grey", xyz(-900, -900, 0): "green", xyz(900, 900, 0): "blue",
	} {
		if got := s.at(picture, spot); hue(got) != want {
			t.Errorf("%v is %v, want %s", spot, got, want)
		}
	}
}

func TestAHoleInTerrainIsDrawnWhereItIs(t *testing.T) {
	s := openScreen(t)
	ground := groundOf(t, 64, 32, flatGround, func(x, y float64) bool { return x > 64 && x < 128 && y > 0 && y < 32 })
	l := levelUnder(t, maps.Layout{Terrain: &maps.Terrain{Ground: ground, Covers: []maps.Cover{plainCover(green)}}}, greyDay(xyz(0, 0, 1)))
	for _, q := range allQualities {
		s.SetQuality(q)
		picture := s.shoot(TopDown(xyz(96, 16, 0), 120), func(f *Frame) {
			f.Level(l)
			f.Box(xyz(0, 0, -100), xyz(900, 900, 8), glowing(red))
		})
		for spot, want := range map[physics.Vec3]string{
			xyz(67, 3, 0): "red", xyz(125, 29, 0): "red",
			xyz(61, 16, 0): "green", xyz(131, 16, 0): "green", xyz(96, -3, 0): "green", xyz(96, 35, 0): "green",
		} {
			if got := s.at(picture, spot); hue(got) != want {
				t.Errorf("at quality %d, %v is %v, want %s", q, spot, got, want)
			}
		}
	}
}

const treeSides = 64

// forest has a square of trees on hills.
func forest(t *testing.T, treesPerSide int) *Level {
	hills := func(x, y float64) float64 { return 120 * math.Sin(x/400) * math.Cos(y/500) }
	layout := maps.Layout{Terrain: &maps.Terrain{Ground: groundOf(t, 128, 64, hills, nil)}}
	tree := thingOf(mattGrey, gltftest.Cone(treeSides, 0, 5, 1, 0.2)).prefab(t)
	for i := range treesPerSide * treesPerSide {
		x := (float64(i%treesPerSide)/float64(treesPerSide) - 0.5) * 3000
		y := (float64(i/treesPerSide)/float64(treesPerSide) - 0.5) * 3000
		layout.Copies = append(layout.Copies, maps.Copy{Prefab: tree, Origin: xyz(x, y, hills(x, y))})
	}
	return levelUnder(t, layout, Daylight())
}

func TestManyCopiesTakeFewDrawCalls(t *testing.T) {
	s := openScreen(t)
	l := forest(t, 30)
	for q, maxCalls := range map[Quality]int{LowQuality: 8, HighQuality: 24} {
		s.SetQuality(q)
		s.shootLevel(lookAt(xyz(-2500, 0, 1200), physics.Vec3{}, 90), l)
		t.Logf("900 trees at quality %d: %+v", q, s.Stats())
		if got := s.Stats(); got.DrawCalls > maxCalls || got.Triangles < 900*treeSides/4 {
			t.Errorf("at quality %d: %+v", q, got)
		}
	}
}

func TestFarThingsTakeFewerTriangles(t *testing.T) {
	s := openScreen(t)
	s.SetQuality(LowQuality)
	tree := thingOf(mattGrey, gltftest.Cone(treeSides, 0, 5, 1, 0.2)).prefab(t)
	trees := maps.Layout{Copies: []maps.Copy{{Prefab: tree}, {Prefab: tree, Origin: xyz(0, 100, 0)}, {Prefab: tree, Origin: xyz(0, -100, 0)}}}
	hills := maps.Layout{Terrain: &maps.Terrain{Ground: groundOf(t, 128, 8, func(x, y float64) float64 { return 40 * math.Sin(x/90) * math.Cos(y/70) }, nil)}}
	for name, layout := range map[string]maps.Layout{"trees": trees, "hills": hills} {
		l := levelUnder(t, layout, Daylight())
		triangles := func(distanceUnits float64) int {
			camera := lookAt(xyz(-distanceUnits, 0, distanceUnits/2), physics.Vec3{}, 90)
			s.shootLevel(camera, l) // the first frame draws the roofs too
			s.shootLevel(camera, l)
			return s.Stats().Triangles
		}
		near, far := triangles(700), triangles(20000)
		t.Logf("%s: %d triangles near, %d far", name, near, far)
		if 2*far > near || far < 10 {
			t.Errorf("%s take %d triangles near and %d far", name, near, far)
		}
	}
}

func TestWhatHidesAThingIsTheSameAtEveryQuality(t *testing.T) {
	s := openScreen(t)
	l := forest(t, 12)
	var first []bool
	for _, q := range allQualities {
		s.SetQuality(q)
		picture := s.shoot(lookAt(xyz(-4000, 0, 200), xyz(0, 0, 100), 20), func(f *Frame) {
			f.Level(l)
			f.Box(xyz(1800, 0, 0), xyz(10, 1600, 700), glowing(red))
		})
		var seen []bool
		for pixel := range slices.Chunk(picture.Pix, 4) {
			seen = append(seen, hue(color.RGBA{R: pixel[0], G: pixel[1], B: pixel[2]}) == "red")
		}
		if first == nil {
			first = seen
		}
		if !slices.Contains(seen, true) || !slices.Equal(seen, first) {
			t.Errorf("at quality %d other parts of a wall behind trees and hills show, or none", q)
		}
	}
}

func TestASunlitFrameAllocatesNothing(t *testing.T) {
	s := openScreen(t)
	l := forest(t, 6)
	figure := thingOf(mattGrey, gltftest.Box(physics.Vec3{}, xyz(1, 1, 2))).figure(t)
	camera := lookAt(xyz(-600, 0, 400), physics.Vec3{}, 90)
	for _, q := range allQualities {
		s.SetQuality(q)
		frame := func() {
			s.Poll()
			f := s.Begin(camera)
			f.Level(l)
			f.Figure(figure, Style{})
			f.Shadow(xyz(0, 0, 20), 16)
			f.Sphere(xyz(0, 90, 90), 30, Style{Color: white.Fade(0.5)})
			f.Light(xyz(0, 0, 100), 200, red)
			s.Present()
		}
		frame()
		if n := testing.AllocsPerRun(3, frame); n != 0 {
			t.Errorf("%v allocations in a frame at quality %d", n, q)
		}
	}
	if err := gpu.Err(); err != nil {
		t.Error(err)
	}
}
