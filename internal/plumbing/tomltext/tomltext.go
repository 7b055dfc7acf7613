// Package tomltext is what the settings files and the ban list share.
package tomltext

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Quote returns text as a TOML string in double quotes, which is safe to print. go-toml writes only single ones.
func Quote(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case !strconv.IsPrint(r):
			fmt.Fprintf(&quoted, `\U%08X`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

var firstByte = regexp.MustCompile(`U\+00([C-F][0-9A-F])( '.')?`)

// Mend corrects a parser's message about a line, in which it names a character by its first byte.
func Mend(message string, data []byte, line int) string {
	found := firstByte.FindStringSubmatch(message)
	lines := bytes.Split(data, []byte("\n"))
	if found == nil || line < 1 || line > len(lines) {
		return message
	}
	for _, r := range string(lines[line-1]) {
		if fmt.Sprintf("%02X", string(r)[0]) == found[1] {
			return strings.Replace(message, found[0], describe(r), 1)
		}
	}
	return message
}

func describe(r rune) string {
	if unicode.IsSpace(r) {
		return fmt.Sprintf("%U, which only looks like a space", r)
	}
	return fmt.Sprintf("%U", r)
}
