// Package letters handles what people write, in any script: what may be shown, where it may be cut, and which way it runs.
package letters

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/bidi"
)

const (
	ellipsis        = "…"
	zeroWidthJoiner = '\u200d'
)

// IsPrintable reports whether a character may be shown. Joiners may, as emoji and some scripts are spelt with them.
func IsPrintable(r rune) bool { return unicode.IsGraphic(r) || unicode.Is(unicode.Join_Control, r) }

// IsRightToLeft reports whether a character is a letter of a script such as Arabic or Hebrew.
func IsRightToLeft(r rune) bool {
	properties, _ := bidi.LookupRune(r)
	return properties.Class() == bidi.R || properties.Class() == bidi.AL
}

// StartsRightToLeft reports whether the first letter is such a one, which makes the whole line run from the right.
func StartsRightToLeft(text string) bool {
	for _, r := range text {
		if unicode.IsLetter(r) {
			return IsRightToLeft(r)
		}
	}
	return false
}

// Shorten returns text as it is if it fits, and otherwise its start and "…".
func Shorten(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	start := text[:cutPoint(text, maxBytes-len(ellipsis))]
	return strings.TrimRight(start, " ") + ellipsis
}

// Break returns the start of text that fits and the rest. It breaks at a space if there is one in the second half.
func Break(text string, maxBytes int) (start, rest string) {
	if len(text) <= maxBytes {
		return text, ""
	}
	if space := strings.LastIndexByte(text[:maxBytes+1], ' '); space > maxBytes/2 {
		return text[:space], text[space+1:]
	}
	end := cutPoint(text, maxBytes)
	return text[:end], text[end:]
}

// cutPoint is the last place up to maxBytes that parts no letter from its marks, and no emoji from what is joined
// to it. If there is none, it is the last place between two characters.
func cutPoint(text string, maxBytes int) int {
	var betweenLetters, betweenRunes int
	var before rune
	halfFlag := false
	for at, r := range text {
		if at > maxBytes {
			break
		}
		inFlag := unicode.Is(unicode.Regional_Indicator, r)
		attached := unicode.In(r, unicode.M, unicode.Join_Control) || isSkinTone(r) || before == zeroWidthJoiner
		endsFlag := inFlag && halfFlag
		if !attached && !endsFlag {
			betweenLetters = at
		}
		betweenRunes = at
		before = r
		halfFlag = inFlag && !halfFlag
	}
	if betweenLetters == 0 {
		return betweenRunes
	}
	return betweenLetters
}

func isSkinTone(r rune) bool { return r >= 0x1f3fb && r <= 0x1f3ff }

// Count writes a number and a noun whose plural ends in s: "1 hit", "2 hits".
func Count[N int | int64](number N, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", number, noun)
}
