package transport_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/hindsight/hindsight/netsync/transport"
)

func ExampleClosed() {
	fmt.Println(&transport.Closed{Reason: transport.ReasonKicked, Text: "idle\nfor too long\a", Remote: true})
	// Output: you were kicked from the server: idle for too long
}

func ExampleSymmetric() {
	link := transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 5, Burst: 3}, 7)
	fmt.Println(link.Up.Delay)
	fmt.Println(link.Validate())
	// Output:
	// 75ms
	// link: loss is 5, and must be a share from 0 to 1 (0.05 is 5%)
}

func TestReasonsAreDistinct(t *testing.T) {
	seen := map[string]bool{"": true}
	for reason := range transport.ReasonRefused + 2 {
		for _, text := range []string{reason.String(), (&transport.Closed{Reason: reason}).Error()} {
			if seen[text] {
				t.Errorf("reason %d repeats %q", reason, text)
			}
			seen[text] = true
		}
	}
}

func TestValidateNamesTheSetting(t *testing.T) {
	for name, bad := range map[string]transport.Conditions{
		"delay": {Delay: -1}, "jitter": {Jitter: time.Hour}, "loss": {Loss: math.NaN()}, "burst": {Burst: math.Inf(1)},
		"duplicate": {Duplicate: 1.1}, "reorder": {Reorder: -0.1}, "bytes per second": {BytesPerSecond: -1},
		"queue is": {Queue: time.Hour}, "needs a rate": {Queue: 1}, "other traffic": {OtherBytesPerSecond: 1},
	} {
		for _, link := range []transport.Link{{Up: bad}, {Down: bad}} {
			if err := link.Validate(); err == nil || !strings.Contains(err.Error(), name) {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
}

func FuzzClosedError(f *testing.F) {
	f.Add(uint8(3), "\x1b[2J\u202e\r\n\xff\u2028")
	f.Add(uint8(200), "x"+strings.Repeat("é", 1000))
	f.Fuzz(func(t *testing.T, reason uint8, text string) {
		line := (&transport.Closed{Reason: transport.Reason(reason), Text: text}).Error()
		if len(line) > transport.MaxCloseTextBytes+80 || !utf8.ValidString(line) || strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Errorf("got %q", line)
		}
	})
}
