package assets

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"strings"
	"testing"
	"testing/fstest"
)

func tga(kind, bits, flags byte, width, height uint16, body ...byte) []byte {
	return append([]byte{2: kind, 12: byte(width), byte(width >> 8), byte(height), byte(height >> 8), bits, flags}, body...)
}

func dot(r, g, b, a byte) *fstest.MapFile {
	return &fstest.MapFile{Data: tga(2, 32, 0, 1, 1, b, g, r, a)}
}

var tgaCases = map[string]struct{ file, want []byte }{
	"bottom up":     {tga(2, 24, 0, 1, 2, 1, 2, 3, 4, 5, 6), []byte{6, 5, 4, 255, 3, 2, 1, 255}},
	"top down":      {tga(2, 32, 0x20, 1, 2, 1, 2, 3, 4, 5, 6, 7, 8), []byte{3, 2, 1, 4, 7, 6, 5, 8}},
	"right to left": {tga(3, 8, 0x10, 2, 1, 1, 2), []byte{2, 2, 2, 255, 1, 1, 1, 255}},
	"run and raw":   {tga(11, 8, 0x20, 2, 2, 0x81, 9, 0x01, 1, 2), []byte{9, 9, 9, 255, 9, 9, 9, 255, 1, 1, 1, 255, 2, 2, 2, 255}},
}

func TestDecode(t *testing.T) {
	for name, c := range tgaCases {
		if got, err := decode(c.file); err != nil || !bytes.Equal(got.Pix, c.want) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
		for cut := range c.file {
			if _, err := decode(c.file[:cut]); err == nil {
				t.Errorf("%s: no error when cut at %d", name, cut)
			}
		}
	}
	var wide, photo bytes.Buffer
	_ = png.Encode(&wide, image.NewGray(image.Rect(0, 0, MaxImageSide+1, 1)))
	for _, file := range [][]byte{wide.Bytes(), tga(2, 24, 0, 65535, 65535)} {
		if _, err := decode(file); err == nil || !strings.Contains(err.Error(), "4096") {
			t.Errorf("a huge image gives %v", err)
		}
	}
	_ = jpeg.Encode(&photo, &image.RGBA{Pix: []byte{200, 0, 0, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}, nil)
	if got, err := decode(photo.Bytes()); err != nil || got.Pix[0] < 190 || got.Pix[2] > 10 || got.Pix[3] != 255 {
		t.Errorf("a red JPEG gives %v, %v", got, err)
	}
}

const script = `// a comment { with a brace
textures/lamp
{
	{
		map $lightmap
	}
	{ map textures/red.jpg blendFunc GL_DST_COLOR GL_ZERO }
	/* the glow } */
	{
		map textures\blue.tga
		blendFunc add
	}
}
textures/glass { cull disable { map textures/red.tga blendfunc blend
	alphaGen const 0.5
	tcMod scroll 1 2 } }
textures/stain { { map textures/red.tga blendfunc filter } }
textures/night { skyParms - 512 - { map textures/blue.tga } }
textures/escape { { map ../secret.tga } }
`

func TestLooks(t *testing.T) {
	for name, text := range map[string]string{
		"plain": script, "CRLF and BOM": "\ufeff" + strings.ReplaceAll(script, "\n", "\r\n"), "upper case": strings.ToUpper(script),
	} {
		l := Open(fstest.MapFS{
			"SCRIPTS/Test.Shader": {Data: []byte(text)}, "secret.tga": dot(1, 1, 1, 1),
			"Textures/RED.tga": dot(255, 0, 0, 255), "Textures/blue.TGA": dot(0, 0, 255, 255),
		})
		for texture, want := range map[string]struct {
			blend Blend
			pixel []byte
		}{
			"red": {Opaque, []byte{255, 0, 0, 0}}, "lamp": {Opaque, []byte{255, 0, 255, 128}}, "night": {Sky, []byte{0, 0, 255, 255}},
			"glass": {Translucent, []byte{128, 0, 0, 128}}, "stain": {Translucent, []byte{0, 0, 0, 170}},
		} {
			look, ok := l.Look(texture)
			if !ok {
				t.Fatalf("%s: no %s", name, texture)
			}
			if got := look.Picture.Pix[:4]; look.Blend != want.blend || !bytes.Equal(got, want.pixel) {
				t.Errorf("%s: %s has blend %d and pixel %v", name, texture, look.Blend, got)
			}
		}
		if glass, _ := l.Look("glass"); !glass.TwoSided || glass.Scroll != [2]float32{1, 2} {
			t.Errorf("%s: glass is %+v", name, glass)
		}
		if _, ok := l.Look("escape"); ok || len(l.Warnings) > 0 {
			t.Errorf("%s: escaped %v, warnings %q", name, ok, l.Warnings)
		}
	}
}

func TestASkyBoxKeepsItsSixFaces(t *testing.T) {
	files := fstest.MapFS{"scripts/sky.shader": {Data: []byte("textures/space\n{\nskyparms env/stars - -\n}\n")}}
	sides := []string{"rt", "lf", "bk", "ft", "up", "dn"}
	for i, side := range sides {
		files["env/stars_"+side+".tga"] = dot(byte(10*i), 0, 0, 255)
	}
	look, _ := Open(files).Look("space")
	if look.Blend != Sky || !look.Box {
		t.Fatalf("the sky has blend %d, and is a box: %v", look.Blend, look.Box)
	}
	for i, side := range sides {
		if got := look.Picture.NRGBAAt(i%3*MaxLookSide+1, i/3*MaxLookSide+1).R; got != byte(10*i) {
			t.Errorf("the face %s has red %d", side, got)
		}
	}
}

func TestBrokenScriptNamesItsLineAndKeepsWhatCameBefore(t *testing.T) {
	l := Open(fstest.MapFS{"scripts/a.shader": {Data: []byte("textures/fog { }\n/*\n*/\n}")}})
	if _, ok := l.Look("fog"); !ok || len(l.Warnings) != 1 || !strings.Contains(l.Warnings[0], `a.shader": line 4`) {
		t.Errorf("found %v, warnings %q", ok, l.Warnings)
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range tgaCases {
		f.Add(c.file)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if picture, err := decode(data); err == nil && checkSize(picture.Rect.Dx(), picture.Rect.Dy()) != nil {
			t.Errorf("decoded %v", picture.Rect)
		}
	})
}

func FuzzScript(f *testing.F) {
	f.Add([]byte(script))
	f.Fuzz(func(t *testing.T, text []byte) {
		l := Open(fstest.MapFS{"scripts/a.shader": {Data: text}, "textures/red.tga": dot(255, 0, 0, 255)})
		for name := range l.shaders {
			if look, ok := l.Look(name); ok && look.Picture == nil && look.Blend != Sky && look.Blend != Hidden {
				t.Errorf("%q is drawn with no picture", name)
			}
		}
	})
}
