package render

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hindsight/hindsight/internal/plumbing/gltf/gltftest"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// These are helpers for the tests of sunlit levels. What goes into a glTF file is in metres, and all else in units.

var allQualities = []Quality{LowQuality, MediumQuality, HighQuality}

const mattGrey = `"pbrMetallicRoughness":{"baseColorFactor":[0.4,0.4,0.4,1],"metallicFactor":0}`

func metres(x, y, z float64) physics.Vec3 { return xyz(x, y, z).Scale(maps.UnitsPerMetre) }

// greyDay has no colour, clouds or fog.
func greyDay(sun physics.Vec3) Atmosphere {
	sky := RGB(0x808080)
	return Atmosphere{Zenith: sky, Horizon: sky, Nadir: sky, Sun: sun, Sunlight: RGB(0xe0e0e0), Ambient: sky}
}

func levelUnder(t *testing.T, layout maps.Layout, a Atmosphere) *Level {
	t.Helper()
	m, err := maps.Make("test", layout)
	if err != nil {
		t.Fatal(err)
	}
	return mustLevel(t, m, LevelConfig{Atmosphere: a})
}

// thing is a glTF file with one mesh.
type thing fstest.MapFS

// thingOf numbers the textures as the pictures come.
func thingOf(material string, triangles []physics.Triangle, pictures ...image.Image) thing {
	var textures, images []string
	for i, picture := range pictures {
		var packed bytes.Buffer
		_ = png.Encode(&packed, picture) // a buffer cannot fail
		textures = append(textures, fmt.Sprintf(`{"source":%d}`, i))
		images = append(images, `{"uri":"data:image/png;base64,`+base64.StdEncoding.EncodeToString(packed.Bytes())+`"}`)
	}
	scene := gltftest.Scene{More: `"textures":[` + strings.Join(textures, ",") + `],"images":[` + strings.Join(images, ",") + `]`}
	scene.Node("thing", scene.Mesh(scene.Material(material), triangles...), physics.Vec3{}, "")
	return thing{"thing.gltf": {Data: scene.Bytes()}}
}

func (files thing) prefab(t *testing.T) *maps.Prefab {
	t.Helper()
	p, err := maps.OpenPrefab(fstest.MapFS(files), "thing.gltf")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// figure has the axes and the scale of the prefab.
func (files thing) figure(t *testing.T) model.Figure {
	t.Helper()
	m, err := model.Open(fstest.MapFS(files), "thing.gltf", model.Config{Scale: maps.UnitsPerMetre, YawDegrees: -90})
	if err != nil {
		t.Fatal(err)
	}
	return model.Figure{Model: m}
}

// tile faces up, and spans a texture once if its side is a metre.
func tile(sideMetres float64) []physics.Triangle {
	far := xyz(sideMetres, sideMetres, 0)
	return []physics.Triangle{{B: xyz(sideMetres, 0, 0), C: far}, {B: far, C: xyz(0, sideMetres, 0)}}
}

// stripes is a picture of equal bands, from left to right.
func stripes(colors ...color.NRGBA) image.Image {
	const bandPixels = 8
	picture := image.NewNRGBA(image.Rect(0, 0, bandPixels*len(colors), 1))
	for x := range picture.Rect.Dx() {
		picture.SetNRGBA(x, 0, colors[x/bandPixels])
	}
	return picture
}

func plainCover(c Color) maps.Cover {
	return maps.Cover{Texture: stripes(color.NRGBA{R: uint8(255 * c.R), G: uint8(255 * c.G), B: uint8(255 * c.B), A: 255})}
}

// groundOf makes a square of terrain about the origin. Its functions take a place, and hole may be nil.
func groundOf(t *testing.T, cells int, cellUnits float64, height func(x, y float64) float64, hole func(x, y float64) bool) *physics.Terrain {
	t.Helper()
	place := func(index int) float64 { return float64(index-cells/2) * cellUnits }
	ground, err := physics.NewTerrain(physics.TerrainConfig{
		Origin: xyz(place(0), place(0), 0), Columns: cells, Rows: cells, CellUnits: cellUnits,
		Height: func(column, row int) float64 { return height(place(column), place(row)) },
		Hole: func(column, row int) bool {
			return hole != nil && hole(place(column)+cellUnits/2, place(row)+cellUnits/2)
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return ground
}

func flatGround(_, _ float64) float64 { return 0 }

func lookAt(from, to physics.Vec3, fovDegrees float64) Camera {
	return Camera{Position: from, Angles: physics.AnglesOf(to.Sub(from)), FOV: fovDegrees}
}

func (s screen) shootLevel(camera Camera, l *Level) *image.RGBA {
	return s.shoot(camera, func(f *Frame) { f.Level(l) })
}

// hue names the channel that is at least twice each of the others, if there is one.
func hue(c color.RGBA) string {
	r, g, b := int(c.R), int(c.G), int(c.B)
	switch {
	case r > 2*max(g, b):
		return "red"
	case g > 2*max(r, b):
		return "green"
	case b > 2*max(r, g):
		return "blue"
	}
	return "grey"
}
