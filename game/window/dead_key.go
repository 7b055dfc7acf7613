package window

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// withoutAccent undoes a dead key on the character after it. It returns 0 for the accent on its own.
func withoutAccent(r rune) rune {
	if strings.ContainsRune("^`´¨~", r) {
		return 0
	}
	base, _ := utf8.DecodeRuneInString(norm.NFKD.String(string(r)))
	return base
}
