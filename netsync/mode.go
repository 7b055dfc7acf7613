package netsync

import (
	"fmt"
	"slices"
	"strings"
)

// Mode is how a server finds the past that a shooter saw.
type Mode uint8

const (
	// ModeExact rebuilds the shooter's picture from the very samples that it was drawn from.
	ModeExact Mode = iota
	// ModeTimestamp blends the server's own ticks on either side of the shooter's view time.
	ModeTimestamp
	// ModeOff goes back one snapshot interval, whatever the shooter's latency.
	ModeOff
)

var modeNames = []string{"exact", "timestamp", "off"}

// String returns the name that [Mode.UnmarshalText] reads.
func (m Mode) String() string {
	if int(m) >= len(modeNames) {
		return fmt.Sprintf("mode %d", m)
	}
	return modeNames[m]
}

// MarshalText writes the mode's name.
func (m Mode) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads exact, timestamp or off.
func (m *Mode) UnmarshalText(text []byte) error {
	i := slices.Index(modeNames, strings.ToLower(strings.TrimSpace(string(text))))
	if i < 0 {
		return fmt.Errorf("%q is not a compensation mode: use exact, timestamp or off", text)
	}
	*m = Mode(i)
	return nil
}
