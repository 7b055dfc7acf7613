package window

import (
	"io"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/game/window/internal/ui"
	"github.com/hindsight/hindsight/render"
)

func TestADeadKeyLeavesNoAccent(t *testing.T) {
	a, err := newApp(newGame(), newView(), &flags{}, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	var echo strings.Builder
	a.console.Echo = &echo
	a.route(render.Event{Key: render.KeyGrave}, ui.Keyboard{})
	for _, r := range "ŝet name Zoê" {
		a.route(render.Event{Key: render.KeyS}, ui.Keyboard{})
		a.route(render.Event{Rune: r}, ui.Keyboard{})
	}
	a.route(render.Event{Key: render.KeyEnter}, ui.Keyboard{})
	if a.settings.Name != "Zoê" {
		t.Errorf("the console said %q", echo.String())
	}
}

func TestPlayGoesOnWhileTheEventLoopIsHeld(t *testing.T) {
	steps := 0
	released := make(chan struct{})
	meanwhile(func() {
		steps++
		if steps == 3 {
			close(released)
		}
	}, func() { <-released })
	if steps < 3 {
		t.Errorf("%d steps", steps)
	}
}
