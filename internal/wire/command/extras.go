package command

import (
	"errors"
	"math"
	"math/bits"

	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/physics"
)

// MaxChanges bounds the timed changes of one command. Any further change is taken to happen with the last of them.
const MaxChanges = 4

// stepsPerSecond is the precision of a change's time.
const stepsPerSecond = 16000

var errBadChange = errors.New("a change inside a tick is out of range or out of order")

// Change is the moment inside a command's tick at which a `subtick` word of its input took a new value.
type Change struct {
	Step uint16 // of Format.Steps
	Word uint8
	Was  int32
}

// Camera is where a picture was drawn from, in steps of CameraStep. Only the low bits travel.
type Camera [3]int32

const (
	// CameraStep is the precision of a camera, and CameraUnits how far from its eye one can be told apart.
	CameraStep  = 1.0 / 32
	CameraUnits = 128
	cameraBits  = 13
)

// CameraAt returns the camera nearest to a point.
func CameraAt(point physics.Vec3) Camera {
	steps := func(units float64) int32 { return int32(int64(math.RoundToEven(units / CameraStep))) }
	return Camera{steps(point.X), steps(point.Y), steps(point.Z)}
}

// Near returns the point that has a camera's low bits and is nearest to an eye.
func (c Camera) Near(eye physics.Vec3) physics.Vec3 {
	near := CameraAt(eye)
	units := func(axis int) float64 {
		const spareBits = 32 - cameraBits
		offset := (c[axis] - near[axis]) << spareBits >> spareBits // extends the sign
		return float64(float64(near[axis]+offset) * CameraStep)
	}
	return physics.Vec3{X: units(0), Y: units(1), Z: units(2)}
}

// Extras holds the parts that few commands have.
type Extras struct {
	// Camera is sent only if HasCamera is set.
	Camera    Camera
	HasCamera bool
	// Changes[:ChangeCount] are in order of time.
	ChangeCount uint8
	Changes     [MaxChanges]Change
}

// Steps returns how many steps a tick has.
func (f *Format) Steps() int { return stepsPerSecond / f.TickRate }

// Part writes a command's input as it was before its change of some index, or after all of them, and returns the share
// of the tick for which that held.
func (f *Format) Part(c *Command, index int, input []int32) (share float64) {
	copy(input, c.Input)
	changes := c.Changes[:c.ChangeCount]
	from := 0
	to := f.Steps()
	for i := len(changes) - 1; i >= index; i-- {
		input[changes[i].Word] = changes[i].Was
		to = int(changes[i].Step)
	}

	if index > 0 {
		from = int(changes[index-1].Step)
	}
	return float64(to-from) / float64(f.Steps())
}

func (f *Format) changeBits() (step, word int) {
	return bits.Len(uint(f.Steps() - 1)), bits.Len(uint(len(f.Input.Words) - 1))
}

func (f *Format) writeExtras(w *bitio.Writer, x *Extras) {
	if !w.Bool(x.HasCamera || x.ChangeCount > 0) {
		return
	}

	if w.Bool(x.HasCamera) {
		for _, steps := range x.Camera {
			w.Bits(uint64(steps), cameraBits)
		}
	}

	stepBits, wordBits := f.changeBits()
	for _, change := range x.Changes[:x.ChangeCount] {
		word := &f.Input.Words[change.Word]
		w.Bool(true)
		w.Bits(uint64(change.Step), stepBits)
		w.Bits(uint64(change.Word), wordBits)
		w.Bits(uint64(uint32(change.Was-word.Low)), bits.Len32(uint32(word.High-word.Low)))
	}
	w.Bool(false)
}

func (f *Format) readExtras(r *bitio.Reader, x *Extras) {
	x.HasCamera = false
	x.ChangeCount = 0
	if !r.Bool() {
		return
	}

	x.HasCamera = r.Bool()
	if x.HasCamera {
		for axis := range x.Camera {
			x.Camera[axis] = int32(r.Bits(cameraBits))
		}
	}

	stepBits, wordBits := f.changeBits()
	for earliest := uint64(0); r.Bool(); x.ChangeCount++ {
		step, index := r.Bits(stepBits), r.Bits(wordBits)
		timely := step >= earliest && step < uint64(f.Steps())
		isSubtick := index < uint64(len(f.Input.Words)) && f.Input.Words[index].Subtick
		if x.ChangeCount == MaxChanges || !timely || !isSubtick {
			r.Fail(errBadChange)
			return
		}

		word := &f.Input.Words[index]
		above := r.Bits(bits.Len32(uint32(word.High - word.Low)))
		if above > uint64(uint32(word.High-word.Low)) {
			r.Fail(errBadChange)
			return
		}
		x.Changes[x.ChangeCount] = Change{uint16(step), uint8(index), word.Low + int32(above)}
		earliest = step
	}
}
