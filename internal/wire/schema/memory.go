package schema

import (
	"fmt"
	"math"
	"unsafe"
)

// Capture quantises the struct at p into words. A value out of its range is clamped, NaN becomes zero, and the
// first of either is returned as an error.
func (t *Type) Capture(p unsafe.Pointer, words []int32) error {
	if t.captureInRange(p, words) {
		return nil
	}
	return t.captureClamped(p, words)
}

// captureInRange is the usual case. It gives up at a value that is out of its range.
func (t *Type) captureInRange(base unsafe.Pointer, words []int32) bool {
	described := t.Words
	words = words[:len(described)]
	for i := range described {
		w := &described[i]
		p := unsafe.Add(base, w.Offset)
		var steps int64
		switch w.Storage {
		case Float64, Float32:
			var value float64
			if w.Storage == Float64 {
				value = *(*float64)(p)
			} else {
				value = float64(*(*float32)(p))
			}
			rounded := math.RoundToEven(value * w.PerUnit)
			if !(rounded >= math.MinInt32 && rounded <= math.MaxInt32) {
				return false
			}
			steps = int64(w.wrap(int32(rounded)))
		case Bool, Uint8:
			steps = int64(*(*uint8)(p))
		case Int8:
			steps = int64(*(*int8)(p))
		case Int16:
			steps = int64(*(*int16)(p))
		case Uint16:
			steps = int64(*(*uint16)(p))
		case Int32:
			steps = int64(*(*int32)(p))
		default:
			steps = *(*int64)(p)
		}
		if steps < int64(w.Low) || steps > int64(w.High) {
			return false
		}
		words[i] = int32(steps)
	}
	return true
}

func (t *Type) captureClamped(p unsafe.Pointer, words []int32) (err error) {
	for i := range t.Words {
		w := &t.Words[i]
		steps := w.load(p)
		if !(steps >= float64(w.Low) && steps <= float64(w.High)) {
			if err == nil {
				err = t.rangeError(i, steps)
			}
			steps = min(max(steps, float64(w.Low)), float64(w.High))
			if math.IsNaN(steps) {
				steps = 0
			}
		}
		words[i] = int32(steps)
	}
	return err
}

// RangeError says that a value did not fit its field.
type RangeError struct {
	Field            string
	Value, Low, High float64
}

func (e *RangeError) Error() string {
	return fmt.Sprintf("%s is %g, outside its range %g:%g, and was clamped: keep it inside, or widen the range in its net tag",
		e.Field, e.Value, e.Low, e.High)
}

func (t *Type) rangeError(word int, steps float64) error {
	w := &t.Words[word]
	perUnit := w.stepsPerUnit()
	return &RangeError{t.Name + "." + w.Name, steps / perUnit, float64(w.Low) / perUnit, float64(w.High) / perUnit}
}

// load returns the value in steps. Every int32 is exact in a float64.
func (w *Word) load(base unsafe.Pointer) float64 {
	p := unsafe.Add(base, w.Offset)
	switch w.Storage {
	case Float64:
		return w.quantise(*(*float64)(p))
	case Float32:
		return w.quantise(float64(*(*float32)(p)))
	case Bool, Uint8:
		return float64(*(*uint8)(p))
	case Int8:
		return float64(*(*int8)(p))
	case Int16:
		return float64(*(*int16)(p))
	case Uint16:
		return float64(*(*uint16)(p))
	case Int32:
		return float64(*(*int32)(p))
	default:
		return float64(*(*int64)(p))
	}
}

func (w *Word) quantise(value float64) float64 {
	steps := math.RoundToEven(value * w.PerUnit)
	if w.AngleBits != 0 && math.Abs(steps) < 1<<62 {
		return float64(w.wrap(int32(int64(steps))))
	}
	return steps
}

// wrap brings an angle, or a difference of two, into half a turn either way.
func (w *Word) wrap(steps int32) int32 {
	if w.AngleBits == 0 {
		return steps
	}
	spare := uint(32-w.AngleBits) & 31
	return steps << spare >> spare
}

func (w *Word) store(base unsafe.Pointer, steps float64) {
	p := unsafe.Add(base, w.Offset)
	switch w.Storage {
	case Float64:
		*(*float64)(p) = steps / w.PerUnit
	case Float32:
		*(*float32)(p) = float32(steps / w.PerUnit)
	case Bool, Uint8, Int8:
		*(*uint8)(p) = uint8(int64(steps))
	case Int16, Uint16:
		*(*uint16)(p) = uint16(int64(steps))
	case Int32:
		*(*int32)(p) = int32(steps)
	default:
		*(*int64)(p) = int64(steps)
	}
}

// Apply writes words into the struct at p.
func (t *Type) Apply(p unsafe.Pointer, words []int32) {
	described := t.Words
	words = words[:len(described)]
	for i := range described {
		described[i].store(p, float64(words[i]))
	}
}

// Round is Capture, and then moves the struct at p onto the captured values.
func (t *Type) Round(p unsafe.Pointer, words []int32) error {
	if !t.captureInRange(p, words) {
		err := t.captureClamped(p, words)
		t.Apply(p, words)
		return err
	}
	for _, i := range t.index.floats { // nothing else can have moved
		w := &t.Words[i]
		value := float64(words[i]) / w.PerUnit
		if at := unsafe.Add(p, w.Offset); w.Storage == Float64 {
			*(*float64)(at) = value
		} else {
			*(*float32)(at) = float32(value)
		}
	}
	return nil
}

// ApplyCopied writes only the fields that are outside prediction.
func (t *Type) ApplyCopied(p unsafe.Pointer, words []int32) {
	for i := range t.Fields {
		if f := &t.Fields[i]; f.Copied {
			for at := f.First; at < f.First+f.Count; at++ {
				t.Words[at].store(p, float64(words[at]))
			}
		}
	}
}

// Blend writes the value a fraction of the way between two samples. Fields without `blend` keep the older.
func (t *Type) Blend(p unsafe.Pointer, older, newer []int32, fraction float64) {
	for i := range t.Words {
		w := &t.Words[i]
		steps := float64(older[i])
		if w.Blend {
			change := float64(newer[i]) - steps
			if w.AngleBits != 0 {
				change = float64(w.wrap(newer[i] - older[i]))
			}
			steps += float64(change * fraction)
		}
		w.store(p, steps)
	}
}

// Snap moves the struct at p onto the values that a receiver would hold.
func (t *Type) Snap(p unsafe.Pointer) error {
	var words [MaxWords]int32
	return t.Round(p, words[:])
}

// Round returns a float as a receiver would hold it, if it is within its range.
func (w *Word) Round(value float64) float64 { return w.quantise(value) / w.PerUnit }
