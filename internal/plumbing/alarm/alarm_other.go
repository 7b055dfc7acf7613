//go:build !linux

package alarm

// New returns an alarm, which must be closed.
func New() Alarm { return newPortable() }
