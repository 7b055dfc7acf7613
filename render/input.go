package render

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
	in.events = in.events[:0]
	in.motion = Point{}
}

func (in *Input) record(e Event) {
	if len(in.events) == maxEvents {
		return
	}
	in.events = append(in.events, e)
}

// action is what happened to a key.
type action uint8

const (
	release action = iota
	press
	repeat
)

func (in *Input) act(k Key, a action) {
	if k == KeyNone {
		return
	}
	switch a {
	case press:
		in.held[k] = true
		in.pressed[k] = true
		in.record(Event{Key: k})
	case repeat:
		in.record(Event{Key: k, Repeat: true})
	case release:
		in.held[k] = false
	}
}

// scroll gathers a touchpad's fractions into whole notches.
func (in *Input) scroll(notches float64) {
	in.wheelRest += max(-maxEvents, min(notches, maxEvents))
	for ; in.wheelRest >= 1; in.wheelRest-- {
		in.act(WheelUp, press)
		in.act(WheelUp, release)
	}
	for ; in.wheelRest <= -1; in.wheelRest++ {
		in.act(WheelDown, press)
		in.act(WheelDown, release)
	}
}

// Input returns the input gathered by the last Poll.
func (w *Window) Input() *Input { return &w.input }

// Capture hides the cursor and turns the mouse into Input.Motion, or frees it. A browser captures only after a click.
func (w *Window) Capture(on bool) { w.platform.capture(on) }

// Clipboard returns the text on the clipboard, if any.
func (w *Window) Clipboard() string { return w.platform.clipboard() }
