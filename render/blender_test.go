package render

import (
	"bytes"
	"flag"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

var sideBySidePath = flag.String("side-by-side", "", "save Blender's picture of the material samples and ours, in one JPEG")

// cyclesPicture runs testdata/materials.py.
func cyclesPicture(t *testing.T, folder string, size image.Point, samples int) image.Image {
	blender := exec.CommandContext(t.Context(), "blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P", "testdata/materials.py",
		"--", folder, strconv.Itoa(size.X), strconv.Itoa(size.Y), strconv.Itoa(samples))
	// Debian's Blender takes the libraries of the first Python on the path, which must be the system's.
	blender.Env = append(os.Environ(), "PATH="+filepath.Dir(blender.Path)+string(os.PathListSeparator)+os.Getenv("PATH"))
	if output, err := blender.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	packed, err := os.ReadFile(filepath.Join(folder, "cycles.png"))
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

// meanDifference is in levels of 255, over the three channels of an area.
func meanDifference(a, b image.Image, area image.Rectangle) float64 {
	sum := 0.0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			r1, g1, b1, _ := a.At(x, y).RGBA()
			r2, g2, b2, _ := b.At(x, y).RGBA()
			sum += math.Abs(float64(r1)-float64(r2)) + math.Abs(float64(g1)-float64(g2)) + math.Abs(float64(b1)-float64(b2))
		}
	}
	return sum / 0x101 / float64(3*area.Dx()*area.Dy())
}

func saveSideBySide(t *testing.T, left, right image.Image) {
	size := left.Bounds().Size()
	both := image.NewRGBA(image.Rect(0, 0, 2*size.X, size.Y))
	draw.Draw(both, left.Bounds(), left, image.Point{}, draw.Src)
	draw.Draw(both, left.Bounds().Add(image.Pt(size.X, 0)), right, image.Point{}, draw.Src)
	var packed bytes.Buffer
	if err := jpeg.Encode(&packed, both, &jpeg.Options{Quality: 92}); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(*sideBySidePath, packed.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestMaterialsLookAsTheyDoInBlender(t *testing.T) {
	const maxPictureLevels, maxSampleLevels = 6, 12
	if _, err := exec.LookPath("blender"); err != nil {
		t.Skip("Blender is not installed (Debian and Ubuntu: apt-get install blender)")
	}
	config := WindowConfig{Width: testWidth, Height: testHeight, Samples: 4}
	cyclesSamples := 16
	if *sideBySidePath != "" {
		config.Width *= 2
		config.Height *= 2
		cyclesSamples *= 2
	}
	s := openScreenWith(t, config)
	folder := t.TempDir()
	theirs := cyclesPicture(t, folder, image.Pt(config.Width, config.Height), cyclesSamples)

	samples, err := maps.OpenPrefab(os.DirFS(folder), "materials.glb")
	if err != nil {
		t.Fatal(err)
	}
	sky := RGB(0xa3a3a3) // the ambient colour times SKY, as Blender's world both lights and is reflected
	level := levelUnder(t, maps.Layout{Copies: []maps.Copy{{Prefab: samples}}}, Atmosphere{
		Zenith: sky, Horizon: sky, Nadir: sky, Sun: xyz(-0.55, -0.35, 0.76), Sunlight: RGB(0xcccccc), Ambient: RGB(0x999999),
	})
	s.SetQuality(HighQuality)
	ours := s.shoot(Camera{Position: metres(0, -9, 8), Angles: physics.Angles{Pitch: 42, Yaw: 90}, FOV: 50}, func(f *Frame) { f.Level(level) })
	if *sideBySidePath != "" {
		saveSideBySide(t, theirs, ours)
	}

	check := func(what string, area image.Rectangle, maxLevels float64) {
		levels := meanDifference(theirs, ours, area)
		t.Logf("%s: %.1f levels of 255 apart", what, levels)
		if levels > maxLevels {
			t.Errorf("%s is over %v levels from Blender's", what, maxLevels)
		}
	}
	check("the picture", ours.Rect, maxPictureLevels)
	for row, first := range map[string]physics.Vec3{"paint": metres(-3.6, 2.4, 0.6), "gold": metres(-3.6, 0, 0.6), "square": metres(-3.6, -2.2, 0)} {
		for column := range 5 {
			spot, _ := s.frame.Project(first.Add(metres(1.8*float64(column), 0, 0)))
			middle := image.Pt(int(spot.X*s.frame.Scale()), int(spot.Y*s.frame.Scale()))
			check(row+" "+strconv.Itoa(column+1), image.Rectangle{Min: middle, Max: middle}.Inset(-config.Width/24), maxSampleLevels)
		}
	}
}
