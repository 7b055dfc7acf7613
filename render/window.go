package render

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"time"

	"github.com/hindsight/hindsight/render/internal/gpu"
)

// Window is a window with its input and its picture: on a desktop one of the system's, and in a browser the page's
// canvas. Each frame is Poll, Begin, drawing and Present.
type Window struct {
	platform platform
	painter  *painter
	frame    *Frame
	input    Input

	pixels image.Point
	scale  float64 // pixels per screen unit

	opened      time.Time
	framePeriod time.Duration
	closed      bool
}

// A platform is all that a Window asks of the system: GLFW (platform_glfw.go) or the page (platform_js.go).
var _ interface {
	// open makes a context current. From then on, poll fills the input.
	open(WindowConfig, *Input) error
	close()
	// poll reports whether the user wants to go on.
	poll() bool
	measure() (pixels image.Point, scale float64)
	// show puts the picture on the screen, and waits until the next is due.
	show(framePeriod time.Duration)
	// visible is false while drawing would be wasted.
	visible() bool
	save(name string, data []byte) error
	capture(on bool)
	clipboard() string
	setVSync(on bool)
	fullscreen() bool
	setFullscreen(on bool)
} = (*platform)(nil)

// Poll gathers input. It returns false once the user has asked to close the window.
func (w *Window) Poll() bool {
	if w.closed {
		return false
	}
	w.input.nextFrame()
	goOn := w.platform.poll()
	w.pixels, w.scale = w.platform.measure()
	return goOn
}

// Begin starts a picture seen through the camera. The frame is valid until the
// next Begin.
func (w *Window) Begin(camera Camera) *Frame {
	w.frame.reset(camera, w.pixels, w.scale, time.Since(w.opened))
	return w.frame
}

// Present draws the frame, shows it, and waits out the frame cap. The wait comes
// last, so that the next Poll reads the freshest input.
func (w *Window) Present() {
	if w.platform.visible() {
		w.painter.paint(w.frame)
	}
	w.platform.show(w.framePeriod)
}

// Stats counts the work of drawing one frame.
type Stats struct{ DrawCalls, Triangles int }

// Stats returns the counts of the frame last drawn.
func (w *Window) Stats() Stats { return w.painter.stats }

// Screenshot returns the frame as built so far, before or after Present.
func (w *Window) Screenshot() *image.RGBA {
	w.painter.paint(w.frame)
	size := w.frame.pixels
	upsideDown := gpu.ReadPixels(size.X, size.Y)
	picture := image.NewRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		copy(picture.Pix[y*picture.Stride:][:picture.Stride], upsideDown[(size.Y-1-y)*picture.Stride:])
	}
	for i := 3; i < len(picture.Pix); i += 4 {
		picture.Pix[i] = 0xff
	}
	return picture
}

// SaveScreenshot writes Screenshot to a PNG file, whole or not at all. In a browser it is a download.
func (w *Window) SaveScreenshot(path string) error {
	var file bytes.Buffer
	err := png.Encode(&file, w.Screenshot())
	if err == nil {
		err = w.platform.save(path, file.Bytes())
	}
	if err != nil {
		return fmt.Errorf("save screenshot %s: %w", path, err)
	}
	return nil
}

// Accelerated reports whether a graphics card does the drawing. Without one,
// WindowConfig.Samples makes frames several times slower.
func (w *Window) Accelerated() bool { return !gpu.Software() }

// SetVSync changes WindowConfig.VSync.
func (w *Window) SetVSync(on bool) { w.platform.setVSync(on) }

// SetMaxFPS changes WindowConfig.MaxFPS.
func (w *Window) SetMaxFPS(fps int) {
	if fps == 0 {
		fps = defaultMaxFPS
	}
	w.framePeriod = max(0, time.Second/time.Duration(fps))
}

// Fullscreen reports whether the window fills a monitor.
func (w *Window) Fullscreen() bool { return w.platform.fullscreen() }

// SetFullscreen fills the monitor that the window is on, at the desktop's
// resolution, or returns to the earlier place and size.
func (w *Window) SetFullscreen(on bool) { w.platform.setFullscreen(on) }
