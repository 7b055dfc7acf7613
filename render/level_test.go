package render

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
	"github.com/hindsight/hindsight/render/internal/gpu"
)

func filled(c color.Color) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, 8, 8))
	draw.Draw(picture, picture.Rect, image.NewUniform(c), image.Point{}, draw.Src)
	return picture
}

func pngFile(c color.Color) *fstest.MapFile {
	var data bytes.Buffer
	_ = png.Encode(&data, filled(c))
	return &fstest.MapFile{Data: data.Bytes()}
}

func TestDrawCallsDoNotGrowWithBrushes(t *testing.T) {
	s := openScreen(t)
	files := fstest.MapFS{}
	var stats []Stats
	var l *Level
	for _, side := range []int{2, 40} {
		m := &maps.Map{Lightmaps: []*image.RGBA{filled(color.White), filled(color.White)}}
		for i := range side * side {
			name := fmt.Sprint("t", i%20)
			files["textures/"+name+".png"] = pngFile(color.White)
			brush := slab(name, square(float64(i%side*100), float64(i/side*100), 0, 40))
			brush.Lightmap = i % 2
			m.Surfaces = append(m.Surfaces, brush)
		}
		l = mustLevel(t, m, LevelConfig{Assets: files})
		s.shoot(TopDown(xyz(2000, 2000, 0), 5000), func(f *Frame) { f.Level(l) })
		stats = append(stats, s.Stats())
	}
	if stats[0].DrawCalls != stats[1].DrawCalls || stats[1].Triangles < 2*40*40 {
		t.Errorf("4 brushes and 1600: %+v", stats)
	}
	l.Close()
	picture := s.shoot(TopDown(xyz(0, 0, 0), 300), func(f *Frame) { f.Level(l) })
	s.want("a brush, after Close", s.at(picture, xyz(100, 100, 0)), white)
	if got := s.Stats().Triangles; got > stats[1].Triangles/20 {
		t.Errorf("%d triangles for one corner", got)
	}
}

func TestCompiledLooks(t *testing.T) {
	s := openScreen(t)
	files := fstest.MapFS{
		"textures/Plain.PNG":  pngFile(color.White),
		"textures/hole.png":   pngFile(color.NRGBA{R: 255, A: 10}),
		"textures/red.png":    pngFile(color.NRGBA{R: 255, A: 255}),
		"textures/broken.tga": {Data: []byte("no picture")},
		"scripts/a.shader": {Data: []byte(`
			textures/fence { { map textures/hole.tga alphaFunc GE128 } }
			textures/flame { { map textures/red.tga blendFunc add } }
			textures/sheet { cull none { map textures/red.tga } }
			textures/haze { surfaceparm fog }`)},
	}
	m := &maps.Map{Lightmaps: []*image.RGBA{filled(color.RGBA{B: 32, A: 255}), filled(color.RGBA{G: 48, A: 255})}}
	ground := RGB(0x000080)  // stored at a quarter
	fullRed := RGB(0xf20000) // leaving room for brighter light
	cases := []struct {
		texture  string
		lightmap int
		back     bool
		want     Color
	}{
		{"plain", 1, false, RGB(0x00c000)}, {"plain", -1, false, RGB(0x404040)}, {"plain", 1, true, ground},
		{"fence", 1, false, ground}, {"flame", -1, false, RGB(0xf20080)}, {"sheet", 1, true, fullRed}, {"haze", -1, false, ground},
	}
	place := func(i int) physics.Vec3 { return xyz(float64(i*40-120), 0, 10) }
	for i, c := range cases {
		face := slab(c.texture, square(place(i).X, 0, 10, 15))
		face.Lightmap = c.lightmap
		for j := range face.Vertices {
			face.Vertices[j].Color = [4]uint8{16, 16, 16, 255}
		}
		if c.back {
			face.Indices = []uint32{0, 2, 1, 0, 3, 2}
		}
		m.Surfaces = append(m.Surfaces, face)
	}
	floor := slab("plain", square(0, 0, 0, 500))
	floor.Lightmap = 0
	m.Surfaces = append(m.Surfaces, floor, slab("broken", square(0, -80, 10, 15)))
	m.Movers = []maps.Mover{{Surfaces: []maps.Surface{slab("sheet", square(0, 80, 10, 15))}}}

	l := mustLevel(t, m, LevelConfig{Assets: files})
	picture := s.shoot(TopDown(xyz(0, 0, 0), testHeight), func(f *Frame) { f.Level(l); f.Mover(l, 0, xyz(100, 0, 0)) })
	for i, c := range cases {
		s.want(fmt.Sprint(c), s.at(picture, place(i)), c.want)
	}
	s.want("the mover", s.at(picture, xyz(100, 80, 10)), fullRed)
	s.want("where the mover was built", s.at(picture, xyz(0, 80, 10)), ground)
	if got := l.Warnings(); len(got) != 1 || !strings.Contains(got[0], "broken.tga") || s.at(picture, xyz(3, -83, 10)).G == 0 {
		t.Errorf("a broken texture must be named, and generated: %q", got)
	}
	if err := gpu.Err(); err != nil {
		t.Error(err)
	}
}

func TestBakedAndDynamicLight(t *testing.T) {
	s := openScreen(t)
	// The material repeats every 128 units, so these spots differ only in light.
	spot := func(x, y float64) physics.Vec3 { return xyz(16+128*x, 16+128*y, 0) }
	sunny, shaded, underSky, lamplit, walledOff := spot(0, 1), spot(-2, 1), spot(2, 1), spot(-1, -1), spot(-2, -1)
	floor := square(0, 0, 0, 320)
	roof := square(shaded.X, shaded.Y, 200, 48)
	sky := square(underSky.X, underSky.Y, 200, 48)
	wall := physics.Box{Min: xyz(-176, -320, 0), Max: xyz(-168, -16, 64)}
	opening := slab("sky", physics.Box{Min: sky.Min, Max: xyz(sky.Max.X, sky.Max.Y, sky.Min.Z)})
	opening.Sky = true
	for i := range opening.Vertices {
		opening.Vertices[i].Normal[2] = -1
	}
	var brushes []physics.Brush
	for _, box := range []physics.Box{floor, roof, sky, wall} {
		brushes = append(brushes, physics.BoxBrush(box, physics.LayerSolid))
	}
	noon := Daylight()
	noon.Sun = xyz(0, 0, 1)
	noon.Sunlight = RGB(0xc0c0c0)
	l := mustLevel(t, &maps.Map{
		Collision: physics.NewWorld(brushes),
		Surfaces:  []maps.Surface{slab("hindsight/floor", floor), opening, slab("hindsight/lava", square(200, -200, 1, 30))},
		Lights:    []maps.Light{{Origin: lamplit.Add(xyz(-20, 0, 24)), Color: xyz(1, 0, 0), Intensity: 200}},
	}, LevelConfig{Atmosphere: noon})

	camera := TopDown(xyz(0, 0, 0), 480)
	picture := s.shoot(camera, func(f *Frame) { f.Level(l) })
	full := brightness(s.at(picture, sunny))
	if shade, sky := brightness(s.at(picture, shaded)), brightness(s.at(picture, underSky)); shade > full*3/4 || sky < full*9/10 {
		t.Errorf("sun %d, under a roof %d, under a sky brush %d", full, shade, sky)
	}
	redness := func(c color.RGBA) int { return int(c.R) - int(c.G) }
	if near, behind := redness(s.at(picture, lamplit)), redness(s.at(picture, walledOff)); near < 10 || behind > 0 {
		t.Errorf("a red lamp gives %d beside it and %d behind a wall", near, behind)
	}

	changed := s.shoot(camera, func(f *Frame) {
		f.Level(l)
		f.Light(shaded.Add(xyz(0, 0, 20)), 90, green)
		f.Shadow(sunny.Add(xyz(0, 0, 30)), 20)
	})
	if before, after := s.at(picture, shaded), s.at(changed, shaded); int(after.G) < int(before.G)+60 || after.R != before.R {
		t.Errorf("a green light turns %v into %v", before, after)
	}
	if got := brightness(s.at(changed, sunny)); got > full*2/3 {
		t.Errorf("a shadow turns %d into %d", full, got)
	}
	later := s.shoot(camera, func(f *Frame) { f.Level(l); f.SetTime(time.Second) })
	if lava := xyz(200, -200, 1); s.at(later, lava) == s.at(picture, lava) || s.at(later, sunny) != s.at(picture, sunny) {
		t.Error("lava must move, and floors must not")
	}
}

func TestMapChoosesItsAtmosphere(t *testing.T) {
	m := &maps.Map{Entities: []maps.Entity{{Class: "worldspawn", Keys: map[string]string{"_atmosphere": "Dusk"}}}}
	if mustLevel(t, m, LevelConfig{}).atmosphere != Dusk() || mustLevel(t, m, LevelConfig{Atmosphere: Daylight()}).atmosphere != Daylight() {
		t.Error("the map's choice must hold unless the game makes one")
	}
}

func BenchmarkBake(b *testing.B) {
	paths, _ := filepath.Glob("../game/arena/maps/*.map")
	for _, path := range paths {
		source, err := maps.Open(path, "")
		if err != nil {
			b.Fatal(err)
		}
		m, err := maps.Read(source.Name, source.Data)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(m.Name, func(b *testing.B) {
			for b.Loop() {
				mustLevel(b, m, LevelConfig{})
			}
		})
	}
}

func TestBrokenMapsAreErrors(t *testing.T) {
	for want, damage := range map[string]func(*maps.Surface){
		"index 9":         func(s *maps.Surface) { s.Indices[1] = 9 },
		"whole triangles": func(s *maps.Surface) { s.Indices = s.Indices[:4] },
		"lightmap 3":      func(s *maps.Surface) { s.Lightmap = 3 },
		"NaN":             func(s *maps.Surface) { s.Vertices[0].Position[0] = float32(math.NaN()) },
	} {
		m := &maps.Map{Surfaces: []maps.Surface{slab("floor", square(0, 0, 0, 8))}, Lightmaps: []*image.RGBA{filled(color.White)}}
		damage(&m.Surfaces[0])
		if _, err := NewLevel(m, LevelConfig{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
