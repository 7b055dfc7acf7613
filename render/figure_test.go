package render

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/png"
	"math"
	"testing"
	"testing/fstest"

	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics"
)

// board is a square at the origin. From the front its texture is red on the left, and on the right green but clear.
func board(t *testing.T, material string) *model.Model {
	picture := image.NewNRGBA(image.Rect(0, 0, 16, 1))
	for x := range 16 {
		picture.SetNRGBA(x, 0, [2]color.NRGBA{{R: 255, A: 255}, {G: 255}}[x/8])
	}
	var packed bytes.Buffer
	numbers, err := binary.Append(nil, binary.LittleEndian, []float32{-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0, 0, 1, 1, 1, 1, 0, 0, 0})
	if err := errors.Join(err, png.Encode(&packed, picture)); err != nil {
		t.Fatal(err)
	}
	m, err := model.Open(fstest.MapFS{"b.bin": {Data: numbers}, "b.png": {Data: packed.Bytes()}, "b.gltf": {Data: []byte(`{"asset":{"version":"2.0"},
		"nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1},"mode":6,"material":0}]}],
		"materials":[{"name":"face",` + material + `"pbrMetallicRoughness":{"baseColorFactor":[1,0.2158,1,1],"baseColorTexture":{"index":0}}}],
		"textures":[{"source":0}],"images":[{"uri":"b.png"}],"buffers":[{"uri":"b.bin","byteLength":80}],"bufferViews":[{"byteLength":80}],
		"accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"},{"bufferView":0,"byteOffset":48,"componentType":5126,"count":4,"type":"VEC2"}]}`)},
	}, "b.gltf", model.Config{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAStaticModelShowsItsMaterial(t *testing.T) {
	s := openScreen(t)
	camera := Camera{Position: xyz(100, 0, 0), Angles: physics.Angles{Yaw: 180}}
	left := xyz(0, -16, 0)
	right := xyz(0, 16, 0)
	plain, cut, sided := board(t, ""), board(t, `"alphaMode":"MASK",`), board(t, `"doubleSided":true,`)
	show := func(m *model.Model, yaw float64, style Style, paints ...Paint) *image.RGBA {
		return s.shoot(camera, func(f *Frame) { f.Figure(model.Figure{Model: m, Angles: physics.Angles{Yaw: yaw}}, style, paints...) })
	}
	picture := show(plain, 0, glowing(white))
	s.want("the left", s.at(picture, left), red)
	s.want("the right, with its linear colour", s.at(picture, right), RGB(0x008000))
	s.want("a hole", s.at(show(cut, 0, glowing(white)), right), black)
	s.want("the back", s.at(show(plain, 180, glowing(white)), right), black)
	s.want("the back of two sides", s.at(show(sided, 180, glowing(white)), right), red)
	s.want("a see-through paint", s.at(show(plain, 0, glowing(white), Paint{"face", glowing(white.Fade(0.5))}), left), RGB(0x800000))

	lit := func(draw func(*Frame)) color.RGBA {
		return s.at(s.shoot(camera, func(f *Frame) { f.Light(xyz(30, 0, 0), 90, white.Fade(0.1)); draw(f) }), left)
	}
	box := lit(func(f *Frame) { f.Box(xyz(-1, 0, 0), xyz(2, 64, 64), Style{Color: red}) })
	if got := lit(func(f *Frame) { f.Figure(model.Figure{Model: plain}, Style{}) }); math.Abs(float64(brightness(got)-brightness(box))) > 2 {
		t.Errorf("in one light a model is %v and a box %v", got, box)
	}
}
