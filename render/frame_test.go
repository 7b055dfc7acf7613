package render

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
	"github.com/hindsight/hindsight/render/internal/gpu"
)

// headless is a frame that can be built but not drawn.
func headless(camera Camera) *Frame {
	f := newFrame(&solids{})
	f.reset(camera, image.Pt(800, 600), 1, 0)
	return f
}

func TestShapesAreDrawnWherePhysicsHitsThem(t *testing.T) {
	s := openScreen(t)
	origin := xyz(90, 10, -5)
	angles := physics.Angles{Pitch: 25, Yaw: 50, Roll: 35}
	for _, shape := range []physics.Shape{
		physics.AlignedBox(xyz(-10, -20, -5), xyz(15, 10, 30)), physics.OrientedBox(xyz(-30, -5, -10), xyz(20, 15, 25)),
		{Kind: physics.ShapeSphere, A: xyz(5, 10, 5), Radius: 25}, physics.Capsule(xyz(0, 0, -20), xyz(20, 5, 25), 14),
	} {
		camera := Camera{Angles: physics.Angles{Pitch: 4, Yaw: -6, Roll: 20}}
		picture := s.shoot(camera, func(f *Frame) { f.Shape(shape, origin, angles, Style{}) })
		drawn, solidBounds := inked(picture)
		differ := 0
		for i := range testWidth * testHeight {
			x, y := i%testWidth, i/testWidth
			from, dir := s.frame.Unproject(Point{float64(x) + 0.5, float64(y) + 0.5})
			if _, _, hit := shape.Cast(origin, angles, physics.Ray{From: from, Dir: dir, Length: 999}, 0); hit != (brightness(picture.RGBAAt(x, y)) > 0) {
				differ++
			}
		}
		if drawn < 2000 || differ > drawn/25 { // curves are polygons
			t.Errorf("kind %d: %d pixels drawn, %d differ from rays", shape.Kind, drawn, differ)
		}
		wire, wireBounds := inked(s.shoot(camera, func(f *Frame) { f.Shape(shape, origin, angles, Style{Wire: true}) }))
		if wire > drawn/2 || !wireBounds.In(solidBounds.Inset(-3)) || !solidBounds.In(wireBounds.Inset(-8)) {
			t.Errorf("kind %d: a wire of %d pixels in %v, for a solid in %v", shape.Kind, wire, wireBounds, solidBounds)
		}
	}
}

func TestLayersAndBlending(t *testing.T) {
	s := openScreen(t)
	small := xyz(20, 20, 20)
	picture := s.shoot(Camera{}, func(f *Frame) {
		f.Box(xyz(50, 30, 0), xyz(1, 10, 10), glowing(green.Fade(0.5)))
		f.Box(xyz(100, 0, 0), xyz(2, 999, 999), glowing(red))
		f.Box(xyz(200, 0, 0), small, glowing(green))
		f.XRay(func() { f.Box(xyz(200, -100, 0), small, glowing(green)) })
		f.ViewModel(90, func() { f.Box(xyz(200, 0, -100), small, glowing(blue)) })
		f.Decal(SpriteDisc, xyz(99, 0, 50), xyz(-1, 0, 0), 8, 0, blue)
		f.Beam(xyz(50, -40, 25), xyz(50, -20, 25), 6, blue)
	})
	s.want("a hidden box", s.at(picture, xyz(200, 0, 0)), red)
	s.want("glass", s.at(picture, xyz(50, 30, 0)), red.Mix(green, 0.5))
	s.want("an x-ray box", s.at(picture, xyz(200, -100, 0)), green)
	s.want("a view model", s.at(picture, xyz(200, 0, -100)), blue)
	s.want("a decal", s.at(picture, xyz(99, 0, 50)), blue)
	if c := s.at(picture, xyz(50, -30, 25)); c.R < 250 || c.B < 200 {
		t.Errorf("a blue beam over red is %v", c)
	}

	held := func(f *Frame) { f.ViewModel(70, func() { f.Sphere(xyz(20, -6, -5), 3, glowing(blue)) }) }
	_, here := inked(s.shoot(Camera{}, held))
	_, there := inked(s.shoot(Camera{Position: xyz(9000, 50, 3), Angles: physics.Angles{Pitch: 40, Yaw: 123}}, held))
	if here != there || here.Min.X < testWidth/2 || here.Min.Y < testHeight/2 {
		t.Errorf("the view model moved from %v to %v", here, there)
	}
}

func TestTexturedMeshAndImage(t *testing.T) {
	s := openScreen(t)
	art := image.NewNRGBA(image.Rect(5, 5, 69, 69))
	for i := range 64 * 64 {
		art.Set(5+i%64, 5+i/64, [4]color.NRGBA{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {}}[i%64/32+i/64/32*2])
	}
	texture, err := s.NewTexture(art)
	if err != nil {
		t.Fatal(err)
	}
	data := MeshData{Texture: texture, Indices: []uint32{0, 1, 2, 0, 2, 3}, Vertices: []Vertex{
		{Position: xyz(-1, -1, 0), V: 1}, {Position: xyz(1, -1, 0), U: 1, V: 1}, {Position: xyz(1, 1, 0), U: 1}, {Position: xyz(-1, 1, 0)},
	}}
	mesh, err := s.NewMesh(data)
	if err != nil {
		t.Fatal(err)
	}
	for name, draw := range map[string]func(*Frame){
		"mesh":  func(f *Frame) { f.Mesh(mesh, xyz(0, 0, 0), 100, Style{Glow: 1}) },
		"image": func(f *Frame) { f.Image(texture, Rect{60, 20, 200, 200}, Color{}) },
	} {
		picture := s.shoot(TopDown(xyz(0, 0, 0), testHeight), draw)
		for i, want := range []Color{red, green, blue, black} {
			s.want(name, picture.RGBAAt(110+i%2*100, 70+i/2*100), want)
		}
	}
	for _, data.Indices = range [][]uint32{{}, {0, 1}, {0, 1, 4}} {
		if _, err := s.NewMesh(data); err == nil {
			t.Errorf("indices %v were accepted", data.Indices)
		}
	}
	if _, err := s.NewTexture(image.NewUniform(color.White)); err == nil {
		t.Error("an endless image was accepted")
	}
}

func TestTextAndFlatShapes(t *testing.T) {
	s := openScreen(t)
	for _, s.scale = range []float64{1, 2} {
		for align, left := range map[Align]float64{AlignLeft: 0, AlignCenter: 0.5, AlignRight: 1} {
			style := TextStyle{Align: align, Size: 14}
			_, got := inked(s.shoot(Camera{}, func(f *Frame) { f.Text("Hindsight", Point{80, 20}, style) }))
			width, height := s.frame.Measure("Hindsight", style)
			low, high := s.frame.snap(Rect{80 - left*width, 20, width, height})
			if want := image.Rect(int(low[0]), int(low[1]), int(high[0]), int(high[1])); !got.In(want.Inset(-1)) || got.Dx() < want.Dx()-5 {
				t.Errorf("scale %v, align %d: ink in %v, measured %v", s.scale, align, got, want)
			}
		}
	}
	s.scale = 1

	text := func(text string) []byte {
		return s.shoot(Camera{}, func(f *Frame) { f.Text(text, Point{}, TextStyle{}) }).Pix
	}
	s.frame.glyphs.Shaper = nil // as on a system with no fonts
	box := text("漢")
	for _, odd := range []string{"\x1b", "\n", "\x00", "\u202e"} {
		if !bytes.Equal(text(odd), box) {
			t.Errorf("%q is not a box", odd)
		}
	}
	if bytes.Equal(box, text(" ")) || bytes.Equal(box, text("Ж")) {
		t.Error("the box is blank, or Cyrillic is a box")
	}

	for name, c := range map[string]struct {
		area float64
		draw func(*Frame)
	}{
		"circle":   {math.Pi * 50 * 50, func(f *Frame) { f.Circle(Point{99, 99}, 50, white) }},
		"triangle": {4000, func(f *Frame) { f.Triangle(Point{10, 10}, Point{10, 90}, Point{110, 10}, white) }},
		"stroke":   {300, func(f *Frame) { f.Stroke(Point{10, 10}, Point{70, 90}, 3, white) }},
		"arc":      {math.Pi * 50 * 4, func(f *Frame) { f.Arc(Point{99, 99}, 50, 4, 30, 180, white) }},
		"rounded":  {8000 - (4-math.Pi)*400, func(f *Frame) { f.RoundRect(Rect{9, 9, 100, 80}, 20, white) }},
		"gradient": {4000, func(f *Frame) { f.Gradient(Rect{9, 9, 100, 80}, white, Color{}) }},
	} {
		area := 0.0
		pixels := s.shoot(Camera{}, c.draw).Pix
		for i := 0; i < len(pixels); i += 4 {
			area += float64(pixels[i]) / 255
		}
		if math.Abs(area/c.area-1) > 0.02 {
			t.Errorf("%s covers %v pixels, want %v", name, area, c.area)
		}
	}
}

func TestTextSurvivesAFullAtlas(t *testing.T) {
	f := headless(Camera{})
	for size := 120.0; size <= 160; size++ {
		f.Measure("ABCDEFGHJKLMNOPQRSTUVWXYZ", TextStyle{Size: size})
	}
	f.Text("Z", Point{}, TextStyle{Size: 160})
	if len(f.flat) != 0 {
		t.Fatal("the atlas is not full, so this tests nothing")
	}
	f.reset(Camera{}, f.pixels, 1, 0)
	f.Text("Z", Point{}, TextStyle{Size: 160})
	if len(f.flat) == 0 {
		t.Error("the next frame has no text")
	}
}

func TestProject(t *testing.T) {
	for _, c := range []struct {
		camera Camera
		point  physics.Vec3
		want   Point
	}{
		{Camera{}, xyz(100, 50, 0), Point{200, 300}},
		{Camera{Angles: physics.Angles{Pitch: 45, Yaw: 90}}, xyz(0, 100, -100), Point{400, 300}},
		{TopDown(xyz(10, 10, 0), 300), xyz(60, 110, 77), Point{500, 100}},
	} {
		if got, ok := headless(c.camera).Project(c.point); !ok || math.Hypot(got.X-c.want.X, got.Y-c.want.Y) > 0.01 {
			t.Errorf("%+v: got %v, %v", c, got, ok)
		}
	}
	if got, ok := headless(Camera{}).Project(xyz(-100, 1, 0)); ok || got.X >= 0 {
		t.Errorf("a point behind and to the left is at %v, %v", got, ok)
	}
}

func TestCaps(t *testing.T) {
	f := headless(Camera{})
	for i := range 40 {
		f.Light(xyz(float64(100+i*7%40*10), 0, 0), 50, white)
	}
	for _, l := range f.lights {
		if len(f.lights) != MaxLights || l.place[0] >= 100+10*MaxLights {
			t.Fatalf("%d lights, one of them at %v", len(f.lights), l.place)
		}
	}

	var particles Particles
	var marks Marks
	for range 2 * MaxMarks {
		particles.Emit(Burst{Count: 20, Life: time.Second, Velocity: xyz(100, 0, 0), Gravity: 10})
		marks.Add(Mark{Life: time.Second})
	}
	for _, step := range []struct{ particles, marks int }{{MaxParticles, MaxMarks}, {0, 0}} {
		particles.Advance(700 * time.Millisecond)
		marks.Advance(700 * time.Millisecond)
		if particles.Len() != step.particles || marks.Len() != step.marks {
			t.Errorf("%d particles and %d marks, want %v", particles.Len(), marks.Len(), step)
		}
		if step.particles > 0 && (particles.live[0].position[0] != 70 || particles.live[0].position[2] >= 0) {
			t.Errorf("a particle is at %v", particles.live[0].position)
		}
	}
}

// busyScene uses every kind of drawing, with so many figures.
func busyScene(t testing.TB, figures int) func(*Frame) {
	l := mustLevel(t, &maps.Map{Surfaces: []maps.Surface{slab("floor", square(200, 0, -30, 64))}}, LevelConfig{})
	var particles Particles
	var marks Marks
	return func(f *Frame) {
		f.Level(l)
		particles.Emit(Burst{Count: 50, Position: xyz(200, 0, 0), Speed: 99, Radius: 1, Life: time.Second, Color: red})
		particles.Advance(100 * time.Millisecond)
		marks.Add(Mark{Position: xyz(200, 0, -30), Radius: 4, Life: time.Second, Color: black})
		marks.Advance(100 * time.Millisecond)
		f.Particles(&particles)
		f.Marks(&marks)
		for i := range figures {
			f.Push(xyz(400, float64(i), 0), physics.Angles{Yaw: 30})
			f.Box(xyz(0, 0, 0), xyz(9, 9, 9), Style{Bevel: 1})
			f.Cone(xyz(0, 0, 0), xyz(0, 0, 9), 4, 0, Style{})
			f.Capsule(xyz(0, 0, 0), xyz(0, 0, 9), 4, Style{})
			f.XRay(func() { f.Sphere(xyz(0, 0, 0), 9, Style{Wire: true}) })
			f.Trail([]physics.Vec3{{}, {X: 5}, {X: 9}}, 2, red)
			f.Shadow(xyz(0, 0, 0), 9)
			f.Light(xyz(0, 0, 0), 99, red)
			f.Pop()
			f.Text("a name", Point{9, 9}, TextStyle{Shadow: true})
			f.RoundRect(Rect{9, 9, 40, 20}, 4, red)
			f.Stroke(Point{}, Point{9, 9}, 1, red)
			f.Arc(Point{9, 9}, 5, 1, 0, 90, red)
		}
		f.ViewModel(80, func() { f.Sphere(xyz(20, 0, -9), 2, Style{}) })
	}
}

func TestFramesBatchAndDoNotAllocate(t *testing.T) {
	s := openScreen(t)
	var stats []Stats
	for _, figures := range []int{1, 16} {
		draw := busyScene(t, figures)
		frame := func() { s.Poll(); draw(s.Begin(Camera{})); s.Present() }
		for range 15 {
			frame()
		}
		if n := testing.AllocsPerRun(10, frame); n != 0 {
			t.Errorf("%v allocations in a frame", n)
		}
		stats = append(stats, s.Stats())
	}
	if stats[0].DrawCalls != stats[1].DrawCalls || stats[0].Triangles >= stats[1].Triangles {
		t.Errorf("one figure and many: %+v", stats)
	}
	if err := gpu.Err(); err != nil {
		t.Error(err)
	}
}

func BenchmarkBuildFrame(b *testing.B) {
	f := headless(Camera{})
	draw := busyScene(b, 16)
	b.ReportAllocs()
	for b.Loop() {
		f.reset(Camera{}, f.pixels, 1, 0)
		draw(f)
	}
}
