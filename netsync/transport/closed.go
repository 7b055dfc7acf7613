package transport

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxCloseTextBytes is how much of the text given to [Conn.Close] is kept.
const MaxCloseTextBytes = 512

// Reason says why a connection ended. The values travel on the wire, so new
// ones go at the end.
type Reason uint8

const (
	ReasonLeft     Reason = iota // the player chose to leave
	ReasonTimeout                // nothing was heard for too long
	ReasonProtocol               // the peer sent something malformed
	ReasonVersion                // the two ends run different versions
	ReasonPassword               // the password was wrong
	ReasonFull                   // the server has no room
	ReasonBanned                 // the player is banned
	ReasonKicked                 // the server removed the player
	ReasonShutdown               // the server is stopping
	ReasonFlood                  // the peer exceeded a rate limit
	ReasonRefused                // the server declined for a reason of its own
)

var reasons = [...]struct{ name, sentence string }{
	ReasonLeft:     {"left", "the player left"},
	ReasonTimeout:  {"timeout", "the connection timed out"},
	ReasonProtocol: {"protocol", "the connection carried data that could not be understood"},
	ReasonVersion:  {"version", "the server runs another version of the game"},
	ReasonPassword: {"password", "the password is wrong"},
	ReasonFull:     {"full", "the server is full"},
	ReasonBanned:   {"banned", "you are banned from this server"},
	ReasonKicked:   {"kicked", "you were kicked from the server"},
	ReasonShutdown: {"shutdown", "the server shut down"},
	ReasonFlood:    {"flood", "too much was sent too quickly"},
	ReasonRefused:  {"refused", "the server refused the connection"},
}

// String is one lower-case word from a fixed set, fit for a metric's label.
func (r Reason) String() string {
	if int(r) >= len(reasons) {
		return "unknown"
	}
	return reasons[r].name
}

// Closed is the error of a connection that has ended.
type Closed struct {
	Reason Reason
	Text   string // detail from whoever closed; untrusted if Remote
	Remote bool   // the peer closed, rather than this end
}

// Error is a plain sentence for the player, safe to print whatever Text holds.
func (c *Closed) Error() string {
	sentence := fmt.Sprintf("the connection was closed for an unknown reason (%d)", uint8(c.Reason))
	if int(c.Reason) < len(reasons) {
		sentence = reasons[c.Reason].sentence
	}
	if text := printable(c.Text); text != "" {
		return sentence + ": " + text
	}
	return sentence
}

// printable bounds text and keeps it on one line, with nothing that steers a
// terminal or changes the direction of writing.
func printable(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case r == utf8.RuneError || !unicode.IsPrint(r):
			return -1
		}
		return r
	}, text[:min(len(text), MaxCloseTextBytes)]))
}
