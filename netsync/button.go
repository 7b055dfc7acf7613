package netsync

// Button is an input whose press is never lost, however short, and which latches the picture on screen: the
// command that carries the press also carries the view, aim and eye of the frame in which it was made.
type Button uint8

const (
	buttonDown Button = 1 << iota
	buttonPressed
)

// Hold returns the state that a host reports each frame. The engine finds the presses.
func Hold(down bool) Button {
	if down {
		return buttonDown
	}
	return 0
}

// Down reports whether the button is held, or was pressed since the previous command.
func (b Button) Down() bool { return b != 0 }

// Pressed reports whether the button went down since the previous command.
func (b Button) Pressed() bool { return b&buttonPressed != 0 }
