package render

import (
	"errors"
	"fmt"
	"image"

	"github.com/hindsight/hindsight/render/internal/gpu"
	"golang.org/x/image/draw"
)

const (
	spriteSide = 128
	// maxSprites includes the built-in ones.
	maxSprites = 128
)

// NewFont adds a TrueType or OpenType font, and keeps its data. All text then takes from it the characters that its
// own font lacks. A window holds 32 fonts.
func (w *Window) NewFont(data []byte) (Font, error) {
	index, err := w.frame.glyphs.Add(data)
	if err != nil {
		return 0, fmt.Errorf("font: %w", err)
	}
	return Font(index), nil
}

// NewSprite adds a picture, scaled to 128 pixels a side. It is drawn in its own colours times the one given, and covers
// what is behind. A window holds 128 sprites.
func (w *Window) NewSprite(picture image.Image) (Sprite, error) {
	p := w.painter
	if picture.Bounds().Empty() {
		return 0, errors.New("sprite: the picture is empty")
	}
	if len(p.spriteLayers) == maxSprites {
		return 0, fmt.Errorf("sprite: a window holds at most %d", maxSprites)
	}
	layer := image.NewRGBA(image.Rect(0, 0, spriteSide, spriteSide))
	draw.BiLinear.Scale(layer, layer.Rect, picture, picture.Bounds(), draw.Src, nil)
	p.spriteLayers = append(p.spriteLayers, layer.Pix)
	p.spritePictures.Free()
	p.spritePictures = gpu.NewArray(spriteSide, p.spriteLayers, gpu.Sampling{Mipmaps: true})
	return Sprite(len(p.spriteLayers) - 1), nil
}
