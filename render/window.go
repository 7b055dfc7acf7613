package render

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"time"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/natefinch/atomic"

	"github.com/hindsight/hindsight/render/internal/gpu"
)

// Window is a window with its input and its picture. Each frame is Poll, Begin,
// drawing and Present.
type Window struct {
	handle  *glfw.Window
	painter *painter
	frame   *Frame
	input   Input

	pixels        image.Point
	scale         float64 // pixels per screen unit
	unitsPerPoint float64 // screen units per step of the system's cursor
	pointer       Point   // the system's cursor
	windowed      image.Rectangle

	opened, nextFrame time.Time
	framePeriod       time.Duration

	vsync, captured, resized, closed bool
}

// Poll gathers input. It returns false once the user has asked to close the window.
func (w *Window) Poll() bool {
	if w.closed {
		return false
	}
	w.input.nextFrame()
	glfw.PollEvents()
	if w.resized {
		w.measure()
	}
	if !w.captured {
		w.input.cursor = Point{X: w.pointer.X * w.unitsPerPoint, Y: w.pointer.Y * w.unitsPerPoint}
	}
	return !w.handle.ShouldClose()
}

func (w *Window) measure() {
	w.resized = false
	width, height := w.handle.GetFramebufferSize()
	w.pixels = image.Pt(max(width, 1), max(height, 1)) // a minimised window has no size
	scale, _ := w.handle.GetContentScale()
	w.scale = max(1, float64(scale))
	points, _ := w.handle.GetSize()
	w.unitsPerPoint = float64(w.pixels.X) / float64(max(points, 1)) / w.scale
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
	w.painter.paint(w.frame)
	w.handle.SwapBuffers()
	now := time.Now()
	w.nextFrame = w.nextFrame.Add(w.framePeriod)
	if w.nextFrame.Before(now) {
		w.nextFrame = now
	}
	time.Sleep(w.nextFrame.Sub(now))
}

// Stats counts the work of drawing one frame.
type Stats struct{ DrawCalls, Triangles int }

// Stats returns the counts of the frame last drawn.
func (w *Window) Stats() Stats { return w.painter.stats }

// Screenshot returns the frame as built so far, before or after Present.
func (w *Window) Screenshot() *image.RGBA {
	w.painter.paint(w.frame)
	size := w.frame.pixels
	upsideDown := make([]byte, 4*size.X*size.Y)
	gl.ReadPixels(0, 0, int32(size.X), int32(size.Y), gl.RGBA, gl.UNSIGNED_BYTE, unsafe.Pointer(&upsideDown[0]))
	picture := image.NewRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		copy(picture.Pix[y*picture.Stride:][:picture.Stride], upsideDown[(size.Y-1-y)*picture.Stride:])
	}
	for i := 3; i < len(picture.Pix); i += 4 {
		picture.Pix[i] = 0xff
	}
	return picture
}

// SaveScreenshot writes Screenshot to a PNG file, whole or not at all.
func (w *Window) SaveScreenshot(path string) error {
	var file bytes.Buffer
	err := png.Encode(&file, w.Screenshot())
	if err == nil {
		err = atomic.WriteFile(path, &file)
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
func (w *Window) SetVSync(on bool) {
	w.vsync = on
	if on {
		glfw.SwapInterval(1)
	} else {
		glfw.SwapInterval(0)
	}
}

// SetMaxFPS changes WindowConfig.MaxFPS.
func (w *Window) SetMaxFPS(fps int) {
	if fps == 0 {
		fps = 250
	}
	w.framePeriod = max(0, time.Second/time.Duration(fps))
}

// Fullscreen reports whether the window fills a monitor.
func (w *Window) Fullscreen() bool { return w.handle.GetMonitor() != nil }

// SetFullscreen fills the monitor that the window is on, at the desktop's
// resolution, or returns to the earlier place and size.
func (w *Window) SetFullscreen(on bool) {
	if on == w.Fullscreen() {
		return
	}
	if on {
		x, y := w.handle.GetPos()
		width, height := w.handle.GetSize()
		w.windowed = image.Rect(x, y, x+width, y+height)
		monitor := monitorUnder(w.windowed)
		if monitor == nil {
			return
		}
		mode := monitor.GetVideoMode()
		w.handle.SetMonitor(monitor, 0, 0, mode.Width, mode.Height, mode.RefreshRate)
	} else {
		w.handle.SetMonitor(nil, w.windowed.Min.X, w.windowed.Min.Y, w.windowed.Dx(), w.windowed.Dy(), 0)
	}
	w.resized = true
	w.SetVSync(w.vsync) // some drivers forget it here
}

func monitorUnder(window image.Rectangle) *glfw.Monitor {
	centre := window.Min.Add(window.Size().Div(2))
	for _, monitor := range glfw.GetMonitors() {
		x, y := monitor.GetPos()
		if mode := monitor.GetVideoMode(); mode != nil && centre.In(image.Rect(x, y, x+mode.Width, y+mode.Height)) {
			return monitor
		}
	}
	return glfw.GetPrimaryMonitor()
}
