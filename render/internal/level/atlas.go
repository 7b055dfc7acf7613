package level

import (
	"cmp"
	"fmt"
	"image"
	"image/draw"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// MaxLightmapSide bounds the one texture that holds all of a level's lightmaps.
const MaxLightmapSide = 4096

// overbright doubles a compiled map's light, which is stored at a quarter of its
// strength; the shader doubles it again. Light that overflows keeps its hue.
func overbright(stored []uint8) mgl32.Vec3 {
	c := mgl32.Vec3{float32(stored[0]), float32(stored[1]), float32(stored[2])}
	const darkest = 12 // so that no corner is black
	lift := max(darkest-max(c[0], c[1], c[2]), 0)
	return c.Add(mgl32.Vec3{lift, lift, lift}).Mul(1 / max(127.5, c[0], c[1], c[2]))
}

func setLuxel(pixel []uint8, c mgl32.Vec3) {
	for i, x := range c {
		pixel[i] = uint8(min(x, 1)*255 + 0.5)
	}
	pixel[3] = 255
}

func brighten(stored *image.RGBA) *image.RGBA {
	if stored == nil || stored.Rect.Empty() {
		return nil
	}
	out := image.NewRGBA(image.Rectangle{Max: stored.Rect.Size()})
	draw.Draw(out, out.Rect, stored, stored.Rect.Min, draw.Src)
	for pixel := out.Pix; len(pixel) > 0; pixel = pixel[4:] {
		setLuxel(pixel, overbright(pixel))
	}
	return out
}

// packLightmaps puts the pieces' lightmaps on shelves in one image, and points
// their vertices at it. Pieces lit by vertex share a white corner.
func (l *Level) packLightmaps(pieces []*piece) {
	const (
		white      = 2 // the side of that corner, in pixels
		widthSlack = 1.2
		// generatedDimming is for a generated texture under a compiled lightmap, which was lit for darker art.
		generatedDimming = 0.65
	)
	var all []*image.RGBA
	seen := map[*image.RGBA]bool{nil: true}
	area := 0
	width := white
	for _, p := range pieces {
		if !seen[p.lightmap] {
			seen[p.lightmap] = true
			all = append(all, p.lightmap)
			area += len(p.lightmap.Pix) / 4
			width = max(width, p.lightmap.Rect.Dx())
		}
	}

	slices.SortStableFunc(all, func(a, b *image.RGBA) int { return cmp.Compare(b.Rect.Dy(), a.Rect.Dy()) })
	width = min(max(width, int(widthSlack*math.Sqrt(float64(area)))), MaxLightmapSide)

	places := map[*image.RGBA]image.Rectangle{}
	pen := image.Pt(white, 0)
	height := white
	for _, lightmap := range all {
		if pen.X+lightmap.Rect.Dx() > width {
			pen = image.Pt(0, height)
		}
		if place := lightmap.Rect.Add(pen); place.Max.X <= width && place.Max.Y <= MaxLightmapSide {
			places[lightmap] = place
			pen.X = place.Max.X
			height = max(height, place.Max.Y)
		}
	}
	if len(places) < len(all) {
		l.Warnings = append(l.Warnings, fmt.Sprintf("%d lightmaps do not fit in %d pixels square: vertex colours stand in",
			len(all)-len(places), MaxLightmapSide))
	}

	l.Lightmap = image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(l.Lightmap, image.Rect(0, 0, white, white), image.White, image.Point{}, draw.Src)
	for lightmap, place := range places {
		draw.Draw(l.Lightmap, place, lightmap, image.Point{}, draw.Src)
	}

	for _, p := range pieces {
		place, mapped := places[p.lightmap]
		for i := range p.vertices {
			v := &p.vertices[i]
			at := mgl32.Vec2{white / 2, white / 2}
			if mapped {
				at = mgl32.Vec2{
					float32(place.Min.X) + v.LightUV[0]*float32(place.Dx()),
					float32(place.Min.Y) + v.LightUV[1]*float32(place.Dy()),
				}
				v.Light = mgl32.Vec3{1, 1, 1}
				if !p.bake && p.material.generated != "" {
					v.Light = v.Light.Mul(generatedDimming)
				}
			}
			v.LightUV = mgl32.Vec2{at[0] / float32(width), at[1] / float32(height)}
		}
	}
}
