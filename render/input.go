package render

import "github.com/go-gl/glfw/v3.3/glfw"

// maxEvents is the most events that one frame's Input lists.
const maxEvents = 1024

// Event is a press, a repeat of a held key, or a typed character.
type Event struct {
	Key    Key  // KeyNone for a character
	Repeat bool // the key was already held
	Rune   rune // the character, after the keyboard layout, or 0
}

// Input is what the player did between the last two calls of Window.Poll.
type Input struct {
	held, pressed  [256]bool
	events         []Event
	motion, cursor Point
	wheelRest      float64
}

// Down reports whether k is held. A tap that began and ended within the frame
// counts, and so does a notch of the wheel.
func (in *Input) Down(k Key) bool { return in.held[k] || in.pressed[k] }

// Pressed reports whether k went down in this frame.
func (in *Input) Pressed(k Key) bool { return in.pressed[k] }

// Events returns presses, key repeats and characters in the order that they
// came, which is what a text field needs: at most 1,024. The slice is reused by the next Poll.
func (in *Input) Events() []Event { return in.events }

// Motion returns how far the mouse moved right and down while captured, in raw
// counts where the system offers them.
func (in *Input) Motion() Point { return in.motion }

// Cursor returns the position of the free cursor, in screen units.
func (in *Input) Cursor() Point { return in.cursor }

func (in *Input) nextFrame() {
	clear(in.pressed[:])
	in.events, in.motion = in.events[:0], Point{}
}

func (in *Input) record(e Event) {
	if len(in.events) == maxEvents {
		return
	}
	in.events = append(in.events, e)
}

func (in *Input) act(k Key, action glfw.Action) {
	if k == KeyNone {
		return
	}
	switch action {
	case glfw.Press:
		in.held[k], in.pressed[k] = true, true
		in.record(Event{Key: k})
	case glfw.Repeat:
		in.record(Event{Key: k, Repeat: true})
	case glfw.Release:
		in.held[k] = false
	}
}

// scroll gathers a touchpad's fractions into whole notches.
func (in *Input) scroll(notches float64) {
	in.wheelRest += max(-maxEvents, min(notches, maxEvents))
	for ; in.wheelRest >= 1; in.wheelRest-- {
		in.act(WheelUp, glfw.Press)
		in.act(WheelUp, glfw.Release)
	}
	for ; in.wheelRest <= -1; in.wheelRest++ {
		in.act(WheelDown, glfw.Press)
		in.act(WheelDown, glfw.Release)
	}
}

func (w *Window) listen() {
	in := &w.input
	w.handle.SetKeyCallback(func(_ *glfw.Window, code glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		in.act(keyOf(code), action)
	})
	w.handle.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		if button <= glfw.MouseButton5 {
			in.act(MouseLeft+Key(button), action)
		}
	})
	w.handle.SetScrollCallback(func(_ *glfw.Window, _, y float64) { in.scroll(y) })
	w.handle.SetCharCallback(func(_ *glfw.Window, r rune) { in.record(Event{Rune: r}) })
	w.handle.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) {
		if w.captured {
			in.motion.X += x - w.pointer.X
			in.motion.Y += y - w.pointer.Y
		}
		w.pointer = Point{X: x, Y: y}
	})
	w.handle.SetFramebufferSizeCallback(func(*glfw.Window, int, int) { w.resized = true })
	w.handle.SetContentScaleCallback(func(*glfw.Window, float32, float32) { w.resized = true })
}

// Input returns the input gathered by the last Poll.
func (w *Window) Input() *Input { return &w.input }

// Capture hides the cursor and turns the mouse into Input.Motion, or frees it.
func (w *Window) Capture(on bool) {
	if on == w.captured {
		return
	}
	w.captured = on
	mode := glfw.CursorNormal
	if on {
		mode = glfw.CursorDisabled
	}
	w.handle.SetInputMode(glfw.CursorMode, mode)
	w.pointer.X, w.pointer.Y = w.handle.GetCursorPos()
}

// Clipboard returns the text on the clipboard, if any.
func (w *Window) Clipboard() string { return glfw.GetClipboardString() }
