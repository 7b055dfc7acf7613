package ui

import (
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/plumbing/letters"
	"github.com/hindsight/hindsight/render"
)

// MaxLineRunes bounds what can be typed or pasted into a line.
const MaxLineRunes = 512

// Keyboard is what a key's meaning depends on.
type Keyboard struct {
	// Control is set while Ctrl or Command is held.
	Control   bool
	Clipboard func() string
}

// Line is a line of text being edited. The zero value is empty.
type Line struct {
	runes []rune
	caret int
}

// String returns the text.
func (l *Line) String() string { return string(l.runes) }

// Set replaces the text, and puts the caret at its end.
func (l *Line) Set(text string) {
	l.runes = l.runes[:0]
	l.caret = 0
	l.insert(text)
}

func (l *Line) insert(text string) {
	for _, r := range text {
		if len(l.runes) < MaxLineRunes && letters.IsPrintable(r) {
			l.runes = slices.Insert(l.runes, l.caret, r)
			l.caret++
		}
	}
}

// Edit applies one event, and ignores those that do not edit.
func (l *Line) Edit(e render.Event, keys Keyboard) {
	switch {
	case e.Rune != 0:
		l.insert(string(e.Rune))
	case e.Key == render.KeyV && keys.Control:
		l.insert(strings.TrimSpace(keys.Clipboard()))
	case e.Key == render.KeyU && keys.Control:
		l.Set("")
	case e.Key == render.KeyBackspace && l.caret > 0:
		l.caret--
		l.runes = slices.Delete(l.runes, l.caret, l.caret+1)
	case e.Key == render.KeyDelete && l.caret < len(l.runes):
		l.runes = slices.Delete(l.runes, l.caret, l.caret+1)
	case e.Key == render.KeyLeft:
		l.caret = max(l.caret-1, 0)
	case e.Key == render.KeyRight:
		l.caret = min(l.caret+1, len(l.runes))
	case e.Key == render.KeyHome:
		l.caret = 0
	case e.Key == render.KeyEnd:
		l.caret = len(l.runes)
	}
}

// Draw shows the part around the caret that fits a width. A line that can take no more says so.
func (l *Line) Draw(c Canvas, x, y, width float64, style render.TextStyle, caret, secret bool) {
	if caret && len(l.runes) == MaxLineRunes {
		sign := style
		sign.Color = Bad
		sign.Align = render.AlignRight
		width -= c.Text(" full", x+width, y, sign)
	}

	runes := l.runes
	if secret {
		runes = slices.Repeat([]rune{'•'}, len(runes))
	}
	anchor := 0
	if caret {
		anchor = l.caret
	}
	first, end := around(runes, anchor, width, func(r rune) float64 { return c.Measure(string(r), style) })
	shown := string(runes[first:end])
	shownWidth := c.Text(shown, x, y, style)

	if caret {
		offset := c.Measure(string(runes[first:anchor]), style)
		if letters.StartsRightToLeft(shown) {
			offset = shownWidth - offset
		}
		c.Fill(x+offset, y, 2, style.Size*1.25, Accent)
	}
}

// around returns the part of a line that fits a width: as much as there is room for before the anchor, then after it.
func around(runes []rune, anchor int, width float64, widthOf func(rune) float64) (first, end int) {
	first = anchor
	for first > 0 && widthOf(runes[first-1]) <= width {
		first--
		width -= widthOf(runes[first])
	}
	end = anchor
	for end < len(runes) && widthOf(runes[end]) <= width {
		width -= widthOf(runes[end])
		end++
	}
	return first, end
}
