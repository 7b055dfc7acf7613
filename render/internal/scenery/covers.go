package scenery

import (
	"cmp"
	"image"
	"image/color"
	"math"

	"golang.org/x/image/draw"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
	"github.com/hindsight/hindsight/render/internal/pattern"
)

// CoverSide is the size that each cover's picture is scaled to.
const CoverSide = 512

var usualCovers = []maps.Cover{
	{Color: color.RGBA{R: 0x5a, G: 0x7c, B: 0x38, A: 0xff}},
	{Color: color.RGBA{R: 0x7d, G: 0x76, B: 0x6c, A: 0xff}, MinDegrees: 40, RepeatUnits: 12 * maps.UnitsPerMetre},
}

func (t *Terrain) setCovers(covers []maps.Cover) []maps.Cover {
	const usualRepeatUnits = 4 * maps.UnitsPerMetre
	if len(covers) == 0 {
		covers = usualCovers
	}
	grain := pattern.Clouds(CoverSide)
	for i := range t.RepeatUnits {
		cover := &covers[min(i, len(covers)-1)]
		t.RepeatUnits[i] = float32(cmp.Or(cover.RepeatUnits, usualRepeatUnits))
		picture := image.NewRGBA(image.Rect(0, 0, CoverSide, CoverSide))
		if cover.Texture != nil {
			draw.BiLinear.Scale(picture, picture.Rect, cover.Texture, cover.Texture.Bounds(), draw.Src, nil)
		} else {
			paintGrain(picture, cmp.Or(cover.Color, usualCovers[0].Color), grain)
		}
		t.Covers = append(t.Covers, picture.Pix)
	}
	return covers
}

// paintGrain mottles a colour at three scales. The noise is in the red of a picture of the same size, which tiles.
func paintGrain(picture *image.RGBA, base color.Color, noise []byte) {
	random := physics.NewRand(1, 0)
	red, green, blue, _ := base.RGBA()
	at := func(x, y int) float64 {
		return float64(noise[4*(y%CoverSide*CoverSide+x%CoverSide)])/math.MaxUint8 - 0.5
	}
	for y := range CoverSide {
		for x := range CoverSide {
			shade := 1 + 0.1*at(x, y) + 0.16*at(3*y, 3*x) + 0.2*at(7*x+2*y, 7*y-2*x+2*CoverSide) + random.Range(-0.09, 0.09)
			channel := func(c uint32) uint8 { return shareByte(min(float64(c)/math.MaxUint16*shade, 1)) }
			picture.SetRGBA(x, y, color.RGBA{R: channel(red), G: channel(green), B: channel(blue), A: math.MaxUint8})
		}
	}
}

// weigh returns the share of each cover at a corner. u and v say where that is in a mask.
func weigh(covers []maps.Cover, height float64, normal physics.Vec3, cellUnits, u, v float64) (weights [maps.MaxCovers]byte) {
	const fadeDegrees = 8
	fadeUnits := cellUnits / 2
	degrees := math.Acos(normal.Z) * 180 / math.Pi
	over := func(value, limit, fade float64) float64 { return min(max((value-limit)/fade+0.5, 0), 1) }
	left := 1.0
	for i := len(covers) - 1; i > 0; i-- {
		cover := &covers[i]
		share := left
		if cover.MinDegrees > 0 {
			share *= over(degrees, cover.MinDegrees, fadeDegrees)
		}
		if cover.MaxDegrees > 0 {
			share *= 1 - over(degrees, cover.MaxDegrees, fadeDegrees)
		}
		if cover.MinHeight != 0 || cover.MaxHeight != 0 {
			share *= over(height, cover.MinHeight, fadeUnits) * (1 - over(height, cover.MaxHeight, fadeUnits))
		}
		if cover.Mask != nil && share > 0 {
			area := cover.Mask.Bounds()
			white, _, _, _ := cover.Mask.At(area.Min.X+int(u*float64(area.Dx()-1)+0.5), area.Min.Y+int(v*float64(area.Dy()-1)+0.5)).RGBA()
			share *= float64(white) / math.MaxUint16
		}
		weights[i] = shareByte(share)
		left -= share
	}
	weights[0] = shareByte(max(left, 0))
	return weights
}
