//go:build !js

package glyphs

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-text/typesetting/shaping"
)

const testPixels = 20

// readyAtlas needs the fonts that scripts/packages.sh installs.
func readyAtlas(t *testing.T) *Atlas {
	t.Helper()
	a := New()
	for end := time.Now().Add(time.Minute); !a.Shaper.Ready(); time.Sleep(time.Millisecond) {
		if time.Now().After(end) {
			t.Fatal("the search for fonts does not end")
		}
	}
	return a
}

// shaped returns the glyphs of a line from left to right.
func shaped(t *testing.T, a *Atlas, text string) (glyphs []shaping.Glyph) {
	t.Helper()
	line := a.Line(0, testPixels, text)
	if line == nil {
		t.Fatalf("%q is not shaped", text)
	}
	for _, run := range a.Shaper.(*systemShaper).shape(line.request) {
		glyphs = append(glyphs, run.Glyphs...)
	}
	return glyphs
}

func TestEveryScriptHasGlyphsAndInk(t *testing.T) {
	a := readyAtlas(t)
	for _, text := range []string{"你好", "こんにちは", "안녕", "مرحبا", "שלום", "नमस्ते", "😀", "❤️", "Việt"} {
		if slices.ContainsFunc(shaped(t, a, text), func(g shaping.Glyph) bool { return g.GlyphID == 0 }) {
			t.Errorf("%q has a box: run scripts/packages.sh test", text)
		}
		if len(a.Strips(a.Line(0, testPixels, text))) == 0 {
			t.Errorf("%q has no ink", text)
		}
	}
}

func TestLettersJoin(t *testing.T) {
	a := readyAtlas(t)
	for _, text := range []string{"لا", "क्ष", "🤷🏽‍♀️", "🇯🇵"} {
		glyphs := slices.DeleteFunc(shaped(t, a, text), func(g shaping.Glyph) bool { return g.Advance == 0 })
		if len(glyphs) != 1 {
			t.Errorf("%q is %d glyphs, want one", text, len(glyphs))
		}
	}
}

func TestRightToLeftTextIsReordered(t *testing.T) {
	a := readyAtlas(t)
	for text, want := range map[string]string{
		"אבג":          "גבא",
		"ab אב 12 גד":  "ab דג 12 בא",
		"אב cd 12 גד!": "!דג cd 12 בא",
		"אב\u202ecd":   "cd\u202eבא", // the override is a box, and turns nothing
	} {
		var got []rune
		for _, g := range shaped(t, a, text) {
			got = append(got, []rune(text)[g.TextIndex()])
		}
		if string(got) != want {
			t.Errorf("%+q is drawn as %+q, want %+q", text, string(got), want)
		}
	}
}

func TestAKnownLineAllocatesNothing(t *testing.T) {
	a := readyAtlas(t)
	draw := func() { a.Strips(a.Line(0, testPixels, "Ж 你好 مرحبا 😀")) }
	if n := testing.AllocsPerRun(10, draw); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestLinesAreBounded(t *testing.T) {
	a := readyAtlas(t)
	for i := range maxLines + 10 {
		a.Line(0, testPixels, "你"+strconv.Itoa(i))
	}
	if len(a.lines) > maxLines {
		t.Errorf("%d lines are kept", len(a.lines))
	}

	for _, text := range []string{strings.Repeat("你", 1<<16), "a" + strings.Repeat("\u0301", 1<<16), "\u0301", "你\xff\x00\n"} {
		strips := a.Strips(a.Line(0, testPixels, text))
		if len(strips) > maxLinePixels/stripPixels+1 {
			t.Errorf("%.9q has %d strips", text, len(strips))
		}
	}
}
