package render

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"codeberg.org/go-fonts/liberation/liberationserifregular"
)

func TestOwnSpriteAndFont(t *testing.T) {
	s := openScreen(t)
	flag := image.NewRGBA(image.Rect(0, 0, 64, 64))
	draw.Draw(flag, flag.Rect, image.NewUniform(color.RGBA{B: 255, A: 255}), image.Point{}, draw.Src)
	draw.Draw(flag, image.Rect(0, 0, 32, 32), image.NewUniform(color.RGBA{R: 255, A: 255}), image.Point{}, draw.Src)
	sprite, err := s.NewSprite(flag)
	if err != nil {
		t.Fatal(err)
	}
	picture := s.shoot(Camera{}, func(f *Frame) { f.Billboard(sprite, xyz(100, 0, 0), 40, 0, RGB(0xffffff)) })
	s.want("the top left", s.at(picture, xyz(100, 20, 20)), RGB(0xff0000))
	s.want("the top right", s.at(picture, xyz(100, -20, 20)), RGB(0x0000ff))

	ink := func(text string) int {
		count, _ := inked(s.shoot(Camera{}, func(f *Frame) { f.Text(text, Point{20, 20}, TextStyle{Size: 60}) }))
		return count
	}
	s.frame.glyphs.Shaper = nil // as on a system with no fonts
	const aleph = "\u05d0"
	box := ink("\x01")
	if ink(aleph) != box {
		t.Fatal("a built-in font has Hebrew")
	}
	if _, err := s.NewFont(liberationserifregular.TTF); err != nil {
		t.Fatal(err)
	}
	if got := ink(aleph); got == box || got == 0 {
		t.Errorf("the added font's letter covers %d pixels, and a box %d", got, box)
	}
	if _, err := s.NewFont([]byte("no font")); err == nil {
		t.Error("garbage was taken for a font")
	}
}
