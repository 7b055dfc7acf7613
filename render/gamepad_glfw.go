//go:build !js

package render

import (
	"math"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
)

const (
	// deadZone is the share of the right stick's travel that counts for nothing.
	deadZone = 0.12
	// walkTilt is the share of the left stick's travel from which it acts as a key.
	walkTilt = 0.35
	// maxPollGap bounds the time for which one poll turns the view.
	maxPollGap = 100 * time.Millisecond
	// stickCountsPerSecond is the speed of the mouse that the right stick stands for at full tilt.
	stickCountsPerSecond = 4000
)

var gamepadKeys = map[glfw.GamepadButton]Key{
	glfw.ButtonA: KeySpace, glfw.ButtonB: KeyCtrl, glfw.ButtonX: KeyEnter, glfw.ButtonY: KeyE,
	glfw.ButtonLeftBumper: WheelDown, glfw.ButtonRightBumper: WheelUp, glfw.ButtonBack: KeyTab, glfw.ButtonStart: KeyEscape,
	glfw.ButtonLeftThumb: KeyShift, glfw.ButtonRightThumb: KeyQ,
	glfw.ButtonDpadUp: KeyUp, glfw.ButtonDpadDown: KeyDown, glfw.ButtonDpadLeft: KeyLeft, glfw.ButtonDpadRight: KeyRight,
}

// gamepad makes the first connected gamepad act as keys and the mouse, as in a browser.
type gamepad struct {
	held     [keyCount]bool
	polledAt time.Time
}

func (g *gamepad) poll(in *Input, focused, captured bool) {
	var state *glfw.GamepadState
	for joystick := glfw.Joystick1; joystick <= glfw.Joystick4 && state == nil && focused; joystick++ {
		if joystick.IsGamepad() {
			state = joystick.GetGamepadState()
		}
	}

	elapsed := min(time.Since(g.polledAt), maxPollGap)
	g.polledAt = time.Now()
	if !captured {
		elapsed = 0
	}
	g.take(in, state, elapsed)
}

// take applies a state, which is nil for no gamepad.
func (g *gamepad) take(in *Input, state *glfw.GamepadState, elapsed time.Duration) {
	var down [keyCount]bool
	if state != nil {
		for button, key := range gamepadKeys {
			down[key] = state.Buttons[button] == glfw.Press
		}
		x, y := state.Axes[glfw.AxisLeftX], state.Axes[glfw.AxisLeftY]
		down[KeyA], down[KeyD] = x < -walkTilt, x > walkTilt
		down[KeyW], down[KeyS] = y < -walkTilt, y > walkTilt
		down[MouseLeft] = state.Axes[glfw.AxisRightTrigger] > 0
		down[MouseRight] = state.Axes[glfw.AxisLeftTrigger] > 0
		counts := func(axis glfw.GamepadAxis) float64 { // squared, for fine aim near the middle
			tilt := float64(state.Axes[axis])
			share := max(math.Abs(tilt)-deadZone, 0) / (1 - deadZone)
			return math.Copysign(share*share, tilt) * stickCountsPerSecond * elapsed.Seconds()
		}
		in.motion = Point{in.motion.X + counts(glfw.AxisRightX), in.motion.Y + counts(glfw.AxisRightY)}
	}

	for key := range keyCount {
		if down[key] && !g.held[key] {
			in.act(key, press)
		} else if !down[key] && g.held[key] {
			in.act(key, release)
		}
	}
	g.held = down
}
