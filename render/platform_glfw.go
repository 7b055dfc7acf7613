//go:build !js

package render

import (
	"bytes"
	"fmt"
	"image"
	"io"
	"log"
	"math"
	"os"
	"runtime"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/natefinch/atomic"

	"github.com/hindsight/hindsight/render/internal/gpu"
)

// macOS delivers events to the first thread only, so main must stay on it.
func init() { runtime.LockOSThread() }

// platform is a window of a desktop.
type platform struct {
	pad    gamepad
	handle *glfw.Window
	input  *Input

	pixels        image.Point
	scale         float64
	unitsPerPoint float64 // screen units per step of the system's cursor
	pointer       Point   // the system's cursor
	windowed      image.Rectangle
	nextFrame     time.Time
	scrolledAt    time.Time

	vsync, captured, resized bool
}

func (p *platform) open(config WindowConfig, input *Input) error {
	runtime.LockOSThread()
	p.input = input
	p.resized = true
	if !quietly(func() bool { return glfw.Init() == nil && setHints(config.Samples) }) {
		if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
			return ErrNoDisplay
		}
		if name := os.Getenv("DISPLAY"); name != "" {
			return fmt.Errorf("%w: the X server %q does not answer", ErrNoDisplay, name)
		}
		return fmt.Errorf("%w: DISPLAY is not set", ErrNoDisplay)
	}

	created := quietly(func() bool {
		p.handle, _ = glfw.CreateWindow(config.Width, config.Height, config.Title, nil, nil)
		return p.handle != nil
	})
	if !created {
		return fmt.Errorf("%w: install or update the graphics driver", ErrOldOpenGL)
	}

	p.fitWorkArea()
	p.handle.MakeContextCurrent()
	if err := gpu.Start(); err != nil {
		return fmt.Errorf("%w: the graphics driver lacks %w", ErrOldOpenGL, err)
	}
	if glfw.RawMouseMotionSupported() {
		p.handle.SetInputMode(glfw.RawMouseMotion, glfw.True)
	}

	p.listen()
	return nil
}

// fitWorkArea shrinks a window that the monitor's scale has made larger than the desktop.
func (p *platform) fitWorkArea() {
	monitor := glfw.GetPrimaryMonitor()
	if monitor == nil {
		return
	}
	x, y, width, height := monitor.GetWorkarea()
	left, top, right, bottom := p.handle.GetFrameSize()
	room := image.Pt(width-left-right, height-top-bottom)
	size := image.Pt(p.handle.GetSize())
	if fitted := shrinkInto(size, room); fitted != size {
		p.handle.SetSize(fitted.X, fitted.Y)
		p.handle.SetPos(x+left+(room.X-fitted.X)/2, y+top+(room.Y-fitted.Y)/2)
	}
}

// shrinkInto keeps the shape. A room of no size is one that the system does not know.
func shrinkInto(size, room image.Point) image.Point {
	scale := min(float64(room.X)/float64(size.X), float64(room.Y)/float64(size.Y))
	if scale >= 1 || scale <= 0 {
		return size
	}
	return image.Pt(max(int(float64(size.X)*scale), 1), max(int(float64(size.Y)*scale), 1))
}

// notches counts the first turn after a rest as a whole one: macOS reports a slow notch as a tenth.
func notches(turned float64, rested time.Duration) float64 {
	const leastRest = 150 * time.Millisecond
	if rested > leastRest && turned != 0 {
		return math.Copysign(max(math.Abs(turned), 1), turned)
	}
	return turned
}

// setHints panics if GLFW did not start, which Init does not always report.
func setHints(samples int) bool {
	glfw.WindowHint(glfw.ContextVersionMajor, 3)
	glfw.WindowHint(glfw.ContextVersionMinor, 3)
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	glfw.WindowHint(glfw.OpenGLForwardCompatible, glfw.True)
	glfw.WindowHint(glfw.ScaleToMonitor, glfw.True)
	glfw.WindowHint(glfw.AlphaBits, 0)
	glfw.WindowHint(glfw.Samples, samples)
	return true
}

// quietly runs a step of GLFW's start-up. The binding logs some failures and
// panics on others; both become false, so that the user sees one line.
func quietly(step func() bool) (ok bool) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	defer func() {
		if r := recover(); r != nil {
			if _, fromGLFW := r.(*glfw.Error); !fromGLFW {
				panic(r)
			}
		}
	}()
	return step()
}

func (p *platform) close() {
	if p.handle != nil {
		p.handle.Destroy()
	}
	glfw.Terminate()
	runtime.UnlockOSThread()
}

var actionOf = [...]action{glfw.Release: release, glfw.Press: press, glfw.Repeat: repeat}

func (p *platform) listen() {
	in := p.input
	p.handle.SetKeyCallback(func(_ *glfw.Window, code glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		in.act(keyOf[code], actionOf[action])
	})
	p.handle.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		if button <= glfw.MouseButton5 {
			in.act(MouseLeft+Key(button), actionOf[action])
		}
	})
	p.handle.SetScrollCallback(func(_ *glfw.Window, _, y float64) {
		turned := notches(y, time.Since(p.scrolledAt))
		p.scrolledAt = time.Now()
		if turned != y {
			in.wheelRest = 0
		}
		in.scroll(turned)
	})
	p.handle.SetCharCallback(func(_ *glfw.Window, r rune) { in.record(Event{Rune: r}) })
	p.handle.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) {
		if p.captured {
			in.motion.X += x - p.pointer.X
			in.motion.Y += y - p.pointer.Y
		}
		p.pointer = Point{X: x, Y: y}
	})
	p.handle.SetFramebufferSizeCallback(func(*glfw.Window, int, int) { p.resized = true })
	p.handle.SetContentScaleCallback(func(*glfw.Window, float32, float32) { p.resized = true })
}

func (p *platform) poll() bool {
	glfw.PollEvents()
	p.pad.poll(p.input, p.handle.GetAttrib(glfw.Focused) == glfw.True, p.captured)
	p.measure()
	if !p.captured {
		p.input.cursor = Point{X: p.pointer.X * p.unitsPerPoint, Y: p.pointer.Y * p.unitsPerPoint}
	}
	return !p.handle.ShouldClose()
}

func (p *platform) measure() (pixels image.Point, scale float64) {
	if p.resized {
		p.resized = false
		width, height := p.handle.GetFramebufferSize()
		p.pixels = image.Pt(max(width, 1), max(height, 1)) // a minimised window has no size
		content, _ := p.handle.GetContentScale()
		p.scale = max(1, float64(content))
		points, _ := p.handle.GetSize()
		p.unitsPerPoint = float64(p.pixels.X) / float64(max(points, 1)) / p.scale
	}
	return p.pixels, p.scale
}

func (p *platform) show(framePeriod time.Duration) {
	p.handle.SwapBuffers()
	now := time.Now()
	p.nextFrame = p.nextFrame.Add(framePeriod)
	if p.nextFrame.Before(now) {
		p.nextFrame = now
	}
	time.Sleep(p.nextFrame.Sub(now))
}

func (p *platform) capture(on bool) {
	if on == p.captured {
		return
	}
	p.captured = on
	mode := glfw.CursorNormal
	if on {
		mode = glfw.CursorDisabled
	}
	p.handle.SetInputMode(glfw.CursorMode, mode)
	p.pointer.X, p.pointer.Y = p.handle.GetCursorPos()
}

func (p *platform) clipboard() string { return glfw.GetClipboardString() }

func (p *platform) setVSync(on bool) {
	p.vsync = on
	if on {
		glfw.SwapInterval(1)
	} else {
		glfw.SwapInterval(0)
	}
}

func (p *platform) fullscreen() bool { return p.handle.GetMonitor() != nil }

func (p *platform) setFullscreen(on bool) {
	if on == p.fullscreen() {
		return
	}
	if on {
		x, y := p.handle.GetPos()
		width, height := p.handle.GetSize()
		p.windowed = image.Rect(x, y, x+width, y+height)
		monitor := monitorUnder(p.windowed)
		if monitor == nil {
			return
		}
		mode := monitor.GetVideoMode()
		p.handle.SetMonitor(monitor, 0, 0, mode.Width, mode.Height, mode.RefreshRate)
	} else {
		p.handle.SetMonitor(nil, p.windowed.Min.X, p.windowed.Min.Y, p.windowed.Dx(), p.windowed.Dy(), 0)
	}
	p.resized = true
	p.setVSync(p.vsync) // some drivers forget it here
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

func (p *platform) visible() bool { return true }

func (p *platform) save(name string, data []byte) error {
	return atomic.WriteFile(name, bytes.NewReader(data))
}
