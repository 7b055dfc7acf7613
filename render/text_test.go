package render

import (
	"testing"
	"time"
)

// It needs the fonts that scripts/packages.sh installs.
func TestAShapedLineIsOnePictureAndAllocatesOnlyOnce(t *testing.T) {
	f := headless(Camera{})
	for !f.glyphs.Shaper.Ready() {
		time.Sleep(time.Millisecond)
	}
	frame := func() {
		f.reset(Camera{}, f.pixels, 1, 0)
		f.Text("你好 مرحبا", Point{}, TextStyle{})
	}
	if n := testing.AllocsPerRun(10, frame); n != 0 {
		t.Errorf("%v allocations in a frame", n)
	}
	const verticesPerPicture = 6
	if len(f.flat) != verticesPerPicture {
		t.Errorf("the line has %d vertices", len(f.flat))
	}
}
