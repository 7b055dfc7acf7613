package ui

import (
	"testing"

	"github.com/hindsight/hindsight/render"
)

func TestACardFitsTheRightHalfOfItsWindow(t *testing.T) {
	const columnEms = 20
	for _, window := range []struct{ width, height, unit, leastTextSize float64 }{
		{3840, 2160, 3, 39},
		{1280, 720, 1, 13},
		{640, 480, 0.625, legiblePixels},
		{640, 360, 0.5, 8},
		{360, 640, 0.375, 8},
		{320, 240, 0.25, 5},
	} {
		for _, rows := range []int{1, 12, 25, 80} {
			layout := layOutCard(rows, columnEms, window.width, window.height, window.unit)
			area := layout.area
			rightHalf := render.Rect{X: window.width / 2, Width: window.width / 2, Height: window.height}
			topLeft := render.Point{X: area.X, Y: area.Y}
			bottomRight := render.Point{X: area.X + area.Width, Y: area.Y + area.Height}
			if !rightHalf.Contains(topLeft) || !rightHalf.Contains(bottomRight) {
				t.Errorf("%d rows in %+v cover %+v", rows, window, area)
			}
			if rows <= 25 && layout.textSize < window.leastTextSize {
				t.Errorf("%d rows in %+v have text of size %g", rows, window, layout.textSize)
			}
		}
	}
}
