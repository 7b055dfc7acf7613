package netsync

import (
	"bytes"
	"unicode/utf8"

	"github.com/hindsight/hindsight/internal/plumbing/letters"
)

// Name is an inline string of up to 32 bytes.
type Name [32]byte

// Text is an inline string of up to 160 bytes.
type Text [160]byte

// NewName cuts s to whole characters that fit and replaces those that do not print.
func NewName(s string) (n Name) {
	appendPrintable(n[:0], s, len(n))
	return n
}

// NewText cuts s to whole characters that fit and replaces those that do not print.
func NewText(s string) (t Text) {
	appendPrintable(t[:0], s, len(t))
	return t
}

// SplitText breaks s into at most maxParts texts, at spaces where it can and never inside a letter. A text holds 160
// Latin letters but only 53 Chinese ones, so use it for what a player types. If s needs more parts, cut is set and
// the last one ends with "…".
func SplitText(s string, maxParts int) (parts []Text, cut bool) {
	for s != "" && len(parts) < maxParts {
		if len(parts) == maxParts-1 {
			last := letters.Shorten(s, len(Text{}))
			return append(parts, NewText(last)), last != s
		}
		var part string
		part, s = letters.Break(s, len(Text{}))
		parts = append(parts, NewText(part))
	}
	return parts, s != ""
}

// String never holds a control character, whatever bytes a peer sent.
func (n Name) String() string { return printable(n[:]) }

// String never holds a control character, whatever bytes a peer sent.
func (t Text) String() string { return printable(t[:]) }

func printable(stored []byte) string {
	stored, _, _ = bytes.Cut(stored, []byte{0})
	return string(appendPrintable(nil, string(stored), len(stored)))
}

func appendPrintable(out []byte, s string, limitBytes int) []byte {
	for _, r := range s {
		if r == utf8.RuneError || !letters.IsPrintable(r) {
			r = '?'
		}
		if len(out)+utf8.RuneLen(r) > limitBytes {
			break
		}
		out = utf8.AppendRune(out, r)
	}
	return out
}
