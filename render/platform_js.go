package render

import (
	"fmt"
	"image"
	"path"
	"strings"
	"syscall/js"
	"time"
	"unsafe"
)

// platform is the canvas of a web page, whose own half is display.js.
type platform struct {
	display js.Value
	input   *Input
	resume  js.Func
	due     chan struct{}
	events  [256]pageEvent
}

// pageEvent is laid out as input.js writes it. A kind below runeEvent is an action, and a is then the key.
type pageEvent struct{ kind, a, b float64 }

const (
	runeEvent = 3 + iota
	motionEvent
	cursorEvent
	scrollEvent
)

//go:wasmimport display poll
func pollPage(events unsafe.Pointer, room int32) int32

//go:wasmimport display width
func canvasWidth() int32

//go:wasmimport display height
func canvasHeight() int32

//go:wasmimport display scale
func pixelRatio() float64

//go:wasmimport display visible
func pageVisible() bool

//go:wasmimport display capture
func capturePointer(on bool)

//go:wasmimport display fullscreen
func pageFullscreen() bool

func (p *platform) open(config WindowConfig, input *Input) error {
	p.display = js.Global().Get("hindsight").Get("display")
	p.input = input
	p.due = make(chan struct{}, 1)
	p.resume = js.FuncOf(func(js.Value, []js.Value) any {
		p.due <- struct{}{}
		return nil
	})
	if !p.display.Call("open", config.Title, config.Samples > 1, strings.Join(keyNames[:], " ")).Bool() {
		return fmt.Errorf("%w: this browser has no WebGL2", ErrOldOpenGL)
	}
	return nil
}

func (p *platform) close() {
	p.display.Call("close")
	p.resume.Release()
}

func (p *platform) poll() bool {
	in := p.input
	count := pollPage(unsafe.Pointer(&p.events), int32(len(p.events)))
	for _, e := range p.events[:max(count, 0)] {
		switch e.kind {
		case runeEvent:
			in.record(Event{Rune: rune(e.a)})
		case motionEvent:
			in.motion = Point{in.motion.X + e.a, in.motion.Y + e.b}
		case cursorEvent:
			in.cursor = Point{e.a, e.b}
		case scrollEvent:
			in.scroll(e.a)
		default:
			in.act(Key(e.a), action(e.kind))
		}
	}
	return count >= 0
}

func (p *platform) measure() (pixels image.Point, scale float64) {
	return image.Pt(int(canvasWidth()), int(canvasHeight())), pixelRatio()
}

// show blocks, which hands the thread back to the browser. The next frame then runs inside the browser's callback.
func (p *platform) show(framePeriod time.Duration) {
	p.display.Call("nextFrame", p.resume, framePeriod.Seconds()*1000)
	<-p.due
}

func (p *platform) visible() bool         { return pageVisible() }
func (p *platform) capture(on bool)       { capturePointer(on) }
func (p *platform) clipboard() string     { return p.display.Call("clipboard").String() }
func (p *platform) setVSync(bool)         {} // a page always waits for the display
func (p *platform) fullscreen() bool      { return pageFullscreen() }
func (p *platform) setFullscreen(on bool) { p.display.Call("setFullscreen", on) }

// save offers a file as a download.
func (p *platform) save(name string, data []byte) error {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	p.display.Call("download", path.Base(name), array)
	return nil
}
