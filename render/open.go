package render

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// macOS delivers events to the first thread only, so main must stay on it.
func init() { runtime.LockOSThread() }

// The errors of Open, for errors.Is.
var (
	ErrNoDisplay = errors.New("no display to open a window on")
	ErrOldOpenGL = errors.New("OpenGL 3.3 is not available")
)

const maxWindowSide = 16384

// WindowConfig describes a window. The zero value is a good one.
type WindowConfig struct {
	Title string
	// Width and Height are in screen units, at most 16384. Zero means 1280 by 720.
	Width, Height int
	Fullscreen    bool
	// VSync waits for the display, which stops tearing and adds latency.
	VSync bool
	// MaxFPS caps the frame rate. Zero means 250, and a negative value no cap.
	MaxFPS int
	// Samples asks for multisample anti-aliasing, at most 16; 4 is usual.
	Samples int
}

var windowIsOpen atomic.Bool

// Open opens the process's one window. Call it from the main goroutine, and use
// the window and everything made from it on that goroutine alone.
func Open(config WindowConfig) (*Window, error) {
	if config.Width == 0 && config.Height == 0 {
		config.Width, config.Height = 1280, 720
	}
	if min(config.Width, config.Height) < 1 || max(config.Width, config.Height) > maxWindowSide {
		return nil, fmt.Errorf("window size %dx%d: each side must be 1 to %d", config.Width, config.Height, maxWindowSide)
	}
	if config.Samples < 0 || config.Samples > 16 {
		return nil, fmt.Errorf("%d anti-aliasing samples: must be 0 to 16", config.Samples)
	}
	if windowIsOpen.Swap(true) {
		return nil, errors.New("a window is already open: close it first")
	}
	runtime.LockOSThread()
	w := &Window{opened: time.Now(), resized: true}
	if err := w.start(config); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (w *Window) start(config WindowConfig) (err error) {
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
		w.handle, _ = glfw.CreateWindow(config.Width, config.Height, config.Title, nil, nil)
		return w.handle != nil
	})
	if !created {
		return fmt.Errorf("%w: install or update the graphics driver", ErrOldOpenGL)
	}
	w.handle.MakeContextCurrent()
	if err := gl.Init(); err != nil {
		return fmt.Errorf("%w: the graphics driver lacks %w", ErrOldOpenGL, err)
	}
	if w.painter, err = newPainter(); err != nil {
		return err
	}
	w.frame = newFrame(w.painter.solids)
	if glfw.RawMouseMotionSupported() {
		w.handle.SetInputMode(glfw.RawMouseMotion, glfw.True)
	}
	w.listen()
	w.SetVSync(config.VSync)
	w.SetMaxFPS(config.MaxFPS)
	w.SetFullscreen(config.Fullscreen)
	w.measure()
	return nil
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

// Close closes the window and frees every mesh, texture and level made from
// it. A second call does nothing.
func (w *Window) Close() {
	if w.closed {
		return
	}
	w.closed = true
	if w.painter != nil {
		w.painter.closed = true
	}
	if w.handle != nil {
		w.handle.Destroy()
	}
	glfw.Terminate()
	runtime.UnlockOSThread()
	windowIsOpen.Store(false)
}
