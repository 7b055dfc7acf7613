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
	degreesPerCount = 0.022 // of the mouse, at a sensitivity of 1
	maxPitchDegrees = 89
	seekStep        = 5 * time.Second
)

// playerHasKeys reports whether input goes to the game, and not to the console, the menu or a prompt.
func (a *app[I]) playerHasKeys() bool {
	return !a.console.Open && !a.menu.IsOpen() && a.scene.prompt == nil && a.inPlay()
}

func (a *app[I]) readControls() {
	s := &a.scene
	in := a.window.Input()
	playing := a.playerHasKeys()
	clicking := in.Down(render.MouseLeft)
	if playing {
		a.look(in.Motion())
	}
	if a.menu.IsOpen() && !a.console.Open {
		a.menu.Point(in.Cursor(), clicking)
	}

	control := slices.ContainsFunc([]render.Key{render.KeyCtrl, render.KeyRightCtrl, render.KeySuper, render.KeyRightSuper}, in.Down)
	// Events are taken one at a time, as any of them may change who gets the next.
	events := in.Events()
	for i, e := range events {
		typed := i+1 < len(events) && events[i+1].Rune != 0 // a key that types a character is not a shortcut
		a.route(e, ui.Keyboard{Control: control && !typed, Clipboard: a.window.Clipboard})
		playing = playing && a.playerHasKeys()
	}

	// A click that began in the menu, or with a free cursor, must not fire when the game gets the mouse back.
	s.staleClick = clicking && (s.staleClick || !playing || s.FreeCursor)
	s.ownMenu = s.ownMenu && a.menu.IsOpen()
	s.keys = nil
	if playing {
		s.keys = in
		a.watchControls()
	}

	browserLeftFullscreen := inPage && a.settings.Fullscreen && !a.window.Fullscreen() // it has keys of its own for that
	if browserLeftFullscreen {
		a.complain(a.changed(a.option("fullscreen").Set("false")))
	}
	if !a.host.Active() && !a.menu.IsOpen() {
		a.openMenu()
	}
	a.window.Capture(a.mouseTurnsView())
	if !clicking || !a.menu.IsOpen() { // not at every step of a dragged slider
		a.saveSettings()
	}
}

func (a *app[I]) mouseTurnsView() bool {
	freeCursor := a.view.FreeCursor || a.scene.FreeCursor
	covered := a.console.Open || a.menu.IsOpen()
	return !freeCursor && !covered && (a.inPlay() || a.awaitsVisitor()) && a.bot == nil
}

// route gives a key or a character to the console, the window, the menu or the prompt, in that order of precedence.
func (a *app[I]) route(e render.Event, keys ui.Keyboard) {
	s := &a.scene
	is := func(action string) bool { return slices.Contains(s.bound(action), e.Key) }

	// On some keyboards the console key is a dead key, which would put an accent on the next character.
	if e.Key != render.KeyNone {
		a.consoleKeyLast = false
	}
	if e.Rune != 0 && a.accentPending {
		a.accentPending = false
		if !a.consoleKeyLast {
			e.Rune = withoutAccent(e.Rune)
		}
	}

	typing := s.prompt != nil || a.menu.Busy()
	switch {
	case e.Rune != 0 && a.consoleKeyLast: // the console key's own character
		a.consoleKeyLast = false
	case is("console") && (a.console.Open || !typing):
		if !e.Repeat {
			a.console.Open = !a.console.Open
		}
		a.consoleKeyLast = true
		a.accentPending = e.Key == render.KeyGrave
	case a.console.Open:
		a.console.Take(e, keys)
	case !typing && !e.Repeat && a.windowControl(is): // which has acted on it
	case a.menu.IsOpen():
		a.menu.Take(e, keys)
	case s.prompt != nil:
		s.typePrompt(e, keys)
	case is("show_keys") && !e.Repeat:
		a.switchKeyCard()
	case is("lag-trial") && !e.Repeat:
		a.complain(a.switchTrial())
	case e.Key == render.KeyEscape && !e.Repeat:
		a.openMenu()
	}
}

func (a *app[I]) look(motion render.Point) {
	s := &a.scene
	degrees := degreesPerCount * a.settings.Sensitivity / max(s.Zoom, 1)
	if a.settings.InvertMouse {
		motion.Y = -motion.Y
	}
	s.Look.Yaw = math.Remainder(s.Look.Yaw-motion.X*degrees, 360)
	s.Look.Pitch = min(max(s.Look.Pitch+motion.Y*degrees, -maxPitchDegrees), maxPitchDegrees)
}

// windowControl switches an overlay or the full screen, or takes a screenshot. It reports whether the key was for that.
func (a *app[I]) windowControl(is func(action string) bool) bool {
	for _, toggle := range [...]struct{ action, setting string }{
		{"lagometer", "overlay.lagometer"}, {"timings", "overlay.timings"}, {"misses", "overlay.misses"}, {"hitboxes", "overlay.hitboxes"},
		{"show_collision", "overlay.collision"}, {"show_navigation", "overlay.navigation"}, {"fullscreen", "video.fullscreen"},
	} {
		if is(toggle.action) {
			option := a.option(toggle.setting)
			on := option.Get() == "true"
			a.complain(a.changed(option.Set(strconv.FormatBool(!on))))
			return true
		}
	}
	if is("screenshot") {
		a.complain(a.screenshot(""))
		return true
	}
	return false
}

func (a *app[I]) complain(err error) {
	if err != nil {
		a.console.Print(err.Error())
	}
}

func (a *app[I]) watchControls() {
	s := &a.scene
	demo := a.host.Demo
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

func (s *Scene[I]) typePrompt(e render.Event, keys ui.Keyboard) {
	p := s.prompt
	switch e.Key {
	case render.KeyEnter, render.KeyPadEnter, render.KeyEscape:
		if e.Repeat {
			return
		}
		s.prompt = nil
		if text := strings.TrimSpace(p.line.String()); text != "" && e.Key != render.KeyEscape {
			p.done(text)
		}
	default:
		p.line.Edit(e, keys)
	}
}
