package glyphs

import (
	"image"
	"syscall/js"
)

// browserShaper has the page draw a line. Its other half is text.js.
type browserShaper struct {
	page       js.Value
	fontsGiven int
}

func newShaper() Shaper {
	page := js.Global().Get("hindsight")
	if page.IsUndefined() { // as in a test under Node
		return nil
	}
	return &browserShaper{page: page.Get("text")}
}

func (s *browserShaper) Ready() bool { return true }

func (s *browserShaper) Advance(line Request) int {
	s.choose(line)
	return s.page.Call("advance", line.Text).Int()
}

func (s *browserShaper) Draw(line Request, mask *image.Alpha) {
	s.choose(line)
	area := mask.Rect
	js.CopyBytesToGo(mask.Pix, s.page.Call("draw", line.Text, -area.Min.X, -area.Min.Y, area.Dx(), area.Dy()))
}

func (s *browserShaper) choose(line Request) {
	for _, file := range line.Fonts[s.fontsGiven:] {
		array := js.Global().Get("Uint8Array").New(len(file))
		js.CopyBytesToJS(array, file)
		s.page.Call("addFont", array)
	}
	s.fontsGiven = len(line.Fonts)
	s.page.Call("choose", line.Font, line.Pixels, line.RightToLeft)
}
