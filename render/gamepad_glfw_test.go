//go:build !js

package render

import (
	"testing"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
)

func TestGamepadActsAsKeysAndTheMouse(t *testing.T) {
	var in Input
	var pad gamepad
	var state glfw.GamepadState
	state.Buttons[glfw.ButtonA] = glfw.Press
	state.Axes = [6]float32{glfw.AxisLeftY: -1, glfw.AxisRightX: 1, glfw.AxisRightY: 0.1, glfw.AxisLeftTrigger: -1, glfw.AxisRightTrigger: 1}
	in.act(KeyD, press)
	pad.take(&in, &state, time.Second/4)
	if !in.Pressed(KeySpace) || !in.Down(KeyW) || !in.Down(MouseLeft) || in.Down(MouseRight) || in.Motion() != (Point{X: 1000}) {
		t.Errorf("it gave %v and %v", in.Events(), in.Motion())
	}
	in.nextFrame()
	pad.take(&in, nil, time.Second)
	if in.Down(KeyW) || !in.Down(KeyD) {
		t.Error("unplugging must let go of its own keys, and no others")
	}
}
