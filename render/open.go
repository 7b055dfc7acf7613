package render

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

// The errors of Open, for errors.Is.
var (
	ErrNoDisplay = errors.New("no display to open a window on")
	ErrOldOpenGL = errors.New("OpenGL 3.3 is not available")
)

const (
	maxWindowSide = 16384
	maxSamples    = 16

	defaultWidth, defaultHeight = 1280, 720
	defaultMaxFPS               = 250
)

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
		config.Width, config.Height = defaultWidth, defaultHeight
	}
	if min(config.Width, config.Height) < 1 || max(config.Width, config.Height) > maxWindowSide {
		return nil, fmt.Errorf("window size %dx%d: each side must be 1 to %d", config.Width, config.Height, maxWindowSide)
	}
	if config.Samples < 0 || config.Samples > maxSamples {
		return nil, fmt.Errorf("%d anti-aliasing samples: must be 0 to %d", config.Samples, maxSamples)
	}

	if windowIsOpen.Swap(true) {
		return nil, errors.New("a window is already open: close it first")
	}
	w := &Window{opened: time.Now()}
	if err := w.start(config); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (w *Window) start(config WindowConfig) (err error) {
	if err := w.platform.open(config, &w.input); err != nil {
		return err
	}
	w.painter, err = newPainter()
	if err != nil {
		return err
	}

	w.frame = newFrame(w.painter.solids)
	w.SetQuality(AutoQuality)
	w.SetVSync(config.VSync)
	w.SetMaxFPS(config.MaxFPS)
	w.SetFullscreen(config.Fullscreen)
	w.pixels, w.scale = w.platform.measure()
	return nil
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
	w.platform.close()
	windowIsOpen.Store(false)
}
