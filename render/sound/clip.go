// Package sound plays clips in space, and makes them from a few numbers.
//
// Build clips once with [Synthesize], [Open] a mixer, and in each frame call
// [Mixer.SetListener] and [Mixer.Play]. With no audio device the mixer is
// silent and everything else works as usual.
package sound

import (
	"fmt"
	"time"
)

const (
	// SampleRate is the number of samples in a second of any clip.
	SampleRate = 48000
	// MaxClipLength bounds a clip.
	MaxClipLength = 10 * time.Minute
)

// Clip is a sound with one channel. It never changes, so mixers may share it.
type Clip struct{ samples []float32 }

// NewClip copies samples at SampleRate, which must be from -1 to 1.
func NewClip(samples []float32) (*Clip, error) {
	if len(samples) > samplesIn(MaxClipLength) {
		return nil, fmt.Errorf("clip of %d samples: the limit is %v", len(samples), MaxClipLength)
	}
	for i, s := range samples {
		if !(s >= -1 && s <= 1) {
			return nil, fmt.Errorf("clip: sample %d is %g, outside -1 to 1", i, s)
		}
	}
	return &Clip{append([]float32(nil), samples...)}, nil
}

// Duration returns the clip's length.
func (c *Clip) Duration() time.Duration {
	return time.Duration(len(c.samples)) * time.Second / SampleRate
}

func samplesIn(d time.Duration) int {
	return int(max(0, min(d, MaxClipLength)) * SampleRate / time.Second)
}

// within clamps x, and turns NaN into the lower bound.
func within(x, low, high float64) float64 {
	if x > low {
		return min(x, high)
	}
	return low
}
