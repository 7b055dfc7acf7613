package console

import (
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/game/window/internal/ui"
	"github.com/hindsight/hindsight/render"
)

// typeInto sends text, in which \t is Tab, \n Enter, ↑ and ↓ the arrows and ⌫ Backspace.
func typeInto(c *Console, text string) {
	keys := map[rune]render.Key{'\t': render.KeyTab, '\n': render.KeyEnter, '↑': render.KeyUp, '↓': render.KeyDown, '⌫': render.KeyBackspace}
	for _, r := range text {
		event := render.Event{Key: keys[r]}
		if event.Key == render.KeyNone {
			event.Rune = r
		}
		c.Take(event, ui.Keyboard{})
	}
}

func TestCompletionAndHistory(t *testing.T) {
	var ran []string
	var echo strings.Builder
	c := &Console{Echo: &echo, Commands: []Command{{Name: "seek"}, {
		Name: "set", Run: func(args string) error {
			ran = append(ran, args)
			return nil
		},
		Complete: func([]string) []string { return []string{"video.fov", "video.fullscreen", "sound.volume"} },
	}}}
	typeInto(c, "s\tt\tv"+"i\to\t100\n"+"SET vol\t1\n"+"↑↑⌫⌫⌫90\n"+"set draft↑↓\n"+"sit\n")
	if want := []string{"video.fov 100", "sound.volume 1", "video.fov 90", "draft"}; !slices.Equal(ran, want) {
		t.Errorf("ran %q, want %q", ran, want)
	}
	if !slices.Contains(c.lines, "seek  set") || echo.String() != "there is no command \"sit\": help lists them\n" {
		t.Errorf("printed %q and echoed %q", c.lines, echo.String())
	}
}

func TestOutputStaysTextAndIsBounded(t *testing.T) {
	var echo strings.Builder
	c := &Console{Echo: &echo}
	c.Print("a\x1b[2J\nb\u202ec")
	if want := "a\ufffd[2J\ufffdb\ufffdc\n"; echo.String() != want {
		t.Errorf("echoed %q, want %q", echo.String(), want)
	}
	for range 2 * maxLines {
		c.Print("line")
	}
	if len(c.lines) != maxLines {
		t.Errorf("kept %d lines", len(c.lines))
	}
}
