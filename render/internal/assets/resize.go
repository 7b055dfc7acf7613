package assets

import (
	"image"
	"math"
)

// Resize returns a repeating picture at another size, or the picture itself if
// it has that size. Unlike the usual scalers it wraps at the edges and treats
// alpha as one more channel, as ours is not always opacity.
func Resize(picture *image.NRGBA, width, height int) *image.NRGBA {
	if picture.Rect.Size() == image.Pt(width, height) {
		return picture
	}
	return resizeRowsAndTurn(resizeRowsAndTurn(picture, width), height)
}

// resizeRowsAndTurn makes each row so long, and writes it as a column.
func resizeRowsAndTurn(in *image.NRGBA, length int) *image.NRGBA {
	from, rows := in.Rect.Dx(), in.Rect.Dy()
	out := image.NewNRGBA(image.Rect(0, 0, rows, length))
	type tap struct {
		offset int
		weight float32
	}
	var taps []tap
	ratio := float64(from) / float64(length)
	span := max(ratio, 1) // of the box that each pixel averages

	for x := range length {
		low := (float64(x)+0.5)*ratio - span/2
		taps = taps[:0]
		for i := math.Floor(low); i < low+span; i++ {
			taps = append(taps, tap{4 * ((int(i) + from) % from), float32((min(i+1, low+span) - max(i, low)) / span)})
		}
		for y := range rows {
			r, g, b, a := float32(0.5), float32(0.5), float32(0.5), float32(0.5)
			for _, t := range taps {
				p := (*[4]byte)(in.Pix[y*in.Stride+t.offset:])
				r += t.weight * float32(p[0])
				g += t.weight * float32(p[1])
				b += t.weight * float32(p[2])
				a += t.weight * float32(p[3])
			}
			*(*[4]byte)(out.Pix[x*out.Stride+4*y:]) = [4]byte{byte(r), byte(g), byte(b), byte(a)}
		}
	}
	return out
}
