package world

import (
	"errors"

	"github.com/hindsight/hindsight/internal/wire/schema"
)

// Fault reports, once for each kind, a mistake of the game's that need not stop a match.
func (w *World) Fault(kind string, err error) {
	if !w.faultKinds[kind] {
		w.faultKinds[kind] = true
		w.faults = append(w.faults, err)
		w.Log.Error("mistake in the game", "error", err)
	}
}

// CheckRange reports the error of a capture, if there was one.
func (w *World) CheckRange(err error) {
	if err == nil {
		return
	}
	if outside, ok := errors.AsType[*schema.RangeError](err); ok {
		w.Fault(outside.Field, err)
	}
}

// Faults returns the first of each kind of mistake that the game has made and survived.
func (w *World) Faults() []error { return w.faults }
