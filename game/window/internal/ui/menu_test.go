package ui

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/render"
)

func valueRow(value *string) Row {
	return Row{Get: func() string { return *value }, Set: func(s string) error {
		if s == "bad" {
			return errors.New("refused")
		}
		*value = s
		return nil
	}}
}

func press(m *Menu, keys ...render.Key) {
	for _, key := range keys {
		m.Take(render.Event{Key: key}, Keyboard{})
	}
}

func paste(m *Menu, text string) {
	for _, key := range []render.Key{render.KeyU, render.KeyV} {
		m.Take(render.Event{Key: key}, Keyboard{Control: true, Clipboard: func() string { return text }})
	}
}

func TestKeysWorkEveryKindOfRow(t *testing.T) {
	name := "old"
	side := "left"
	delay := "10ms"
	var bound render.Key
	choice, slider := valueRow(&side), valueRow(&delay)
	choice.Choices = []string{"left", "middle", "right"}
	slider.Max = 20
	slider.Step = 5
	slider.Unit = "ms"
	var m Menu
	m.Push("", valueRow(&name), choice, slider, Row{Bind: func(key render.Key) error {
		bound = key
		return nil
	}})

	paste(&m, "bad")
	press(&m, render.KeyDown)
	if m.Notice != "refused" || m.top().selected != 0 {
		t.Errorf("refused text left the notice %q and row %d", m.Notice, m.top().selected)
	}
	paste(&m, "n\x1bew\n")
	press(&m, render.KeyEnter, render.KeyLeft, render.KeyDown, render.KeyRight, render.KeyRight, render.KeyRight)
	press(&m, render.KeyDown, render.KeyEnter, render.KeyUp, render.KeyEnter, render.KeyEscape)
	if name != "new" || side != "right" || delay != "20ms" || bound != render.KeyUp || !m.IsOpen() {
		t.Errorf("got %q, %q, %q and %v", name, side, delay, bound)
	}
	press(&m, render.KeyEscape)
	if m.IsOpen() {
		t.Error("escape left the menu open")
	}
}

func TestASliderFollowsADrag(t *testing.T) {
	value := "0"
	slider := valueRow(&value)
	slider.Max = 1
	slider.Step = 0.05
	var m Menu
	m.Push("", Row{Do: func() error { return nil }}, slider)
	at := func(along float64) render.Point {
		return render.Point{X: valueLeft + along*trackWidth, Y: rowsTop + 1.5*rowHeight}
	}
	m.Point(at(0.9), true)
	press(&m, render.MouseLeft)
	m.Point(at(0.16), true)
	m.Point(at(0.5), false)
	if value != "0.15" {
		t.Errorf("the value is %s", value)
	}
}

func TestWrap(t *testing.T) {
	if got, want := Wrap("één twee drieëndertigste", 8), []string{"één twee", "drieënde", "rtigste"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAListIsSearchedByTyping(t *testing.T) {
	var m Menu
	picked := ""
	m.PushList("Map", []string{"foundry", "oa_dm1", "oa_dm4", "Skyline"}, func(name string) error {
		picked = name
		return nil
	})
	for _, e := range []render.Event{{Key: render.KeyDown}, {Rune: 'M'}, {Rune: 'x'}, {Key: render.KeyBackspace}, {Rune: '4'}, {Key: render.KeyEnter}} {
		m.Take(e, Keyboard{})
	}
	if picked != "oa_dm4" {
		t.Errorf("picked %q", picked)
	}
}

func TestWrapGivesSquareCharactersTwoColumns(t *testing.T) {
	if got, want := Wrap("你好世界a", 4), []string{"你好", "世界", "a"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestADoubleClickBindsNothing(t *testing.T) {
	var now time.Duration
	bound := render.KeyNone
	m := Menu{Clock: func() time.Duration { return now }}
	m.Push("", Row{Bind: func(key render.Key) error {
		bound = key
		return nil
	}})
	m.Point(render.Point{X: margin, Y: rowsTop + 1}, false)

	for range 3 {
		now += 300 * time.Millisecond
		press(&m, render.MouseLeft)
	}
	if bound != render.KeyNone {
		t.Errorf("quick clicks bound %v", bound)
	}
	now += time.Second
	press(&m, render.MouseLeft)
	if bound != render.MouseLeft {
		t.Errorf("a later click bound %v", bound)
	}
}

func TestAFingerBindsNothingAndRaisesNoKeyboardUnasked(t *testing.T) {
	name := "Ada"
	var bound render.Key
	m := Menu{Touched: true}
	m.Push("", valueRow(&name), Row{Bind: func(key render.Key) error {
		bound = key
		return nil
	}})
	if m.Busy() {
		t.Error("the page opens on its text")
	}
	for _, gesture := range []render.Key{render.MouseLeft, render.WheelUp, render.WheelDown} {
		press(&m, render.KeyEnter, gesture)
		if bound != render.KeyNone || m.Busy() {
			t.Errorf("after %v, the row has %v", gesture, bound)
		}
	}
	press(&m, render.KeyEnter, render.KeyG)
	if bound != render.KeyG {
		t.Errorf("a real key gave %v", bound)
	}
}
