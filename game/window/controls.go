package window

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/game/window/internal/host"
	"github.com/hindsight/hindsight/game/window/internal/ui"
	"github.com/hindsight/hindsight/render"
)

const (
	degreesPerCount = 0.022
	maxPitch        = 89
	seekStep        = 5 * time.Second
)

// readControls gives a frame's input to one of the console, the menu, a prompt and the game.
func (a *app[I]) readControls() {
	s, in := &a.scene, a.window.Input()
	pressed := func(action string) bool { return slices.ContainsFunc(s.bound(action), in.Pressed) }
	keys := ui.Keyboard{
		Events: in.Events(), Clipboard: a.window.Clipboard,
		Control: slices.ContainsFunc([]render.Key{render.KeyCtrl, render.KeyRightCtrl, render.KeySuper, render.KeyRightSuper}, in.Down),
	}
	typing := s.prompt != nil || a.menu.Busy()
	s.keys = nil
	switch {
	case pressed("console") && (a.console.Open || !typing):
		a.console.Open = !a.console.Open
	case a.console.Open:
		a.console.Update(keys)
	case a.menu.IsOpen():
		a.menu.Update(keys, in.Cursor(), in.Down(render.MouseLeft))
	case s.prompt != nil:
		s.typePrompt(keys)
	case in.Pressed(render.KeyEscape):
		a.openMenu()
	case a.inPlay():
		s.keys = in
		a.look(in.Motion())
		a.watchControls()
	}
	if !typing && !a.console.Open {
		a.windowControls(pressed)
	}
	if !a.host.Active() && !a.menu.IsOpen() {
		a.openMenu()
	}
	a.window.Capture(!a.view.FreeCursor && !a.console.Open && !a.menu.IsOpen() && a.inPlay() && a.bot == nil)
	if !in.Down(render.MouseLeft) || !a.menu.IsOpen() { // not at every step of a dragged slider
		a.saveSettings()
	}
}

func (a *app[I]) look(motion render.Point) {
	s := &a.scene
	degrees := degreesPerCount * a.settings.Sensitivity / max(s.Zoom, 1)
	if a.settings.InvertMouse {
		motion.Y = -motion.Y
	}
	s.Look.Yaw = math.Remainder(s.Look.Yaw-motion.X*degrees, 360)
	s.Look.Pitch = min(max(s.Look.Pitch+motion.Y*degrees, -maxPitch), maxPitch)
}

func (a *app[I]) windowControls(pressed func(string) bool) {
	for _, name := range []string{"lagometer", "timings", "misses", "hitboxes", "fullscreen"} {
		if pressed(name) {
			option := a.option(name)
			a.complain(a.changed(option.Set(strconv.FormatBool(option.Get() != "true"))))
		}
	}
	if pressed("screenshot") {
		a.complain(a.screenshot(""))
	}
}

func (a *app[I]) complain(err error) {
	if err != nil {
		a.console.Print(err.Error())
	}
}

func (a *app[I]) watchControls() {
	s, demo := &a.scene, a.host.Demo
	if s.Pressed("watch-next") {
		s.watchNext(1)
	} else if s.Pressed("watch-previous") {
		s.watchNext(-1)
	}
	switch {
	case demo == nil:
	case s.Pressed("demo-pause"):
		demo.Paused = !demo.Paused
	case s.Pressed("demo-back"):
		a.complain(demo.Seek(demo.Position() - seekStep))
	case s.Pressed("demo-forward"):
		a.complain(demo.Seek(demo.Position() + seekStep))
	case s.Pressed("demo-slower"):
		demo.Speed = max(demo.Speed/2, host.MinSpeed)
	case s.Pressed("demo-faster"):
		demo.Speed = min(demo.Speed*2, host.MaxSpeed)
	}
}

func (s *Scene[I]) typePrompt(keys ui.Keyboard) {
	for _, e := range keys.Events {
		switch p := s.prompt; e.Key {
		case render.KeyEnter, render.KeyPadEnter, render.KeyEscape:
			s.prompt = nil
			if text := strings.TrimSpace(p.line.String()); text != "" && e.Key != render.KeyEscape {
				p.done(text)
			}
			return
		default:
			p.line.Edit(e, keys)
		}
	}
}
