package maps

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/hindsight/hindsight/internal/plumbing/files"
)

// scanner reads the text of a .map. The parser says what it expects, because
// texture names may hold braces and brackets. After the first error it acts as
// if the text had ended.
type scanner struct {
	rest string
	line int
	err  error
}

func newScanner(data []byte) *scanner {
	return &scanner{rest: strings.TrimRight(files.Text(data), "\x00\x1a"), line: 1}
}

// validText returns a copy of text, read as Windows-1252 unless it is UTF-8.
func validText(text string) string {
	if utf8.ValidString(text) {
		return strings.Clone(text)
	}
	decoded, _ := charmap.Windows1252.NewDecoder().String(text) // every byte decodes
	return decoded
}

func (s *scanner) place() place { return place{"line", s.line} }

func (s *scanner) fail(format string, args ...any) {
	if s.err == nil {
		s.rest = ""
		s.err = fmt.Errorf("%v: %s", s.place(), fmt.Sprintf(format, args...))
	}
}

func (s *scanner) unexpected(wanted string) {
	if s.peek() == 0 {
		s.fail("expected %s, but the file ends", wanted)
		return
	}
	s.fail("expected %s, found %.24q", wanted, s.rest[:s.span("")])
}

func (s *scanner) advance(count int) string {
	passed := s.rest[:count]
	s.rest = s.rest[count:]
	s.line += strings.Count(passed, "\n")
	return passed
}

// peek skips space and comments, and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for s.rest != "" {
		switch c := s.rest[0]; {
		case c == '\n':
			s.rest = s.rest[1:]
			s.line++
		case c <= ' ':
			s.rest = s.rest[1:]
		case c == ';' || strings.HasPrefix(s.rest, "//"):
			comment, _, _ := strings.Cut(s.rest, "\n")
			s.rest = s.rest[len(comment):]
		case strings.HasPrefix(s.rest, "/*"):
			if end := strings.Index(s.rest[2:], "*/"); end >= 0 {
				s.advance(end + 4)
			} else {
				s.fail("this comment is never closed")
			}
		default:
			return c
		}
	}
	return 0
}

// span returns the length of the text before any space or one of stops.
func (s *scanner) span(stops string) int {
	for i := range len(s.rest) {
		if c := s.rest[i]; c <= ' ' || ((c < '0' || c > '9') && strings.IndexByte(stops, c) >= 0) {
			return i
		}
	}
	return len(s.rest)
}

func (s *scanner) accept(mark byte) bool {
	if s.peek() != mark {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

func (s *scanner) expect(mark byte) {
	if !s.accept(mark) {
		s.unexpected(strconv.Quote(string(mark)))
	}
}

func (s *scanner) atNumber() bool { return strings.IndexByte("0123456789+-.", s.peek()) >= 0 }

func (s *scanner) number() float64 {
	s.peek()
	length := s.span("()[]{}/")
	value, ok := parseNumber(s.rest[:length])
	if !ok {
		s.unexpected("a number")
		return 0
	}
	s.rest = s.rest[length:]
	return value
}

// parseNumber refuses what is not finite, or so large that products of it might not be.
func parseNumber(text string) (float64, bool) {
	const maxMagnitude = 1e12
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil && math.Abs(value) <= maxMagnitude
}

// numbers fills values from a list between two marks.
func (s *scanner) numbers(opening byte, values []float64, closing byte) {
	s.expect(opening)
	for i := range values {
		values[i] = s.number()
	}
	s.expect(closing)
}

func (s *scanner) take(length int) string {
	if length > maxTextBytes {
		s.fail("text of %d bytes; the limit is %d", length, maxTextBytes)
		return ""
	}
	return s.advance(length)
}

// name reads a word, which is in quotes if it holds spaces.
func (s *scanner) name() string {
	if s.peek() == '"' {
		return s.quoted()
	}
	return s.take(s.span(""))
}

func (s *scanner) quoted() string {
	s.expect('"')
	for end := 0; ; end++ {
		next := strings.IndexByte(s.rest[end:], '"')
		if next < 0 {
			break
		}
		end += next
		after := s.rest[end+1:]

		// The backslash that ends a Windows path escapes nothing: no quote follows on its line.
		stop := strings.IndexAny(after, "\"\n")
		quoteFollows := stop >= 0 && after[stop] == '"'
		if quoteFollows && strings.HasSuffix(s.rest[:end], `\`) {
			continue
		}
		// Text may span lines, but not up to a quote that plainly opens the next key.
		if after != "" && after[0] > ' ' && strings.Contains(s.rest[:end], "\n") {
			break
		}
		text := s.take(end)
		s.expect('"')
		return strings.ReplaceAll(text, `\"`, `"`)
	}
	s.fail("this quote is never closed")
	return ""
}
