package sound

import (
	"fmt"
	"io"

	"github.com/gopxl/beep/v2"
	"github.com/gopxl/beep/v2/wav"
)

const (
	lowestRate, highestRate = 4000, 384000
	resampleQuality         = 4
)

// ReadWAV reads a file of 8, 16 or 24-bit PCM at 4 to 384 kHz, and mixes it down to one channel.
func ReadWAV(r io.Reader) (clip *Clip, err error) {
	defer func() { // the library trusts the sizes in a header
		if cause := recover(); cause != nil {
			clip, err = nil, fmt.Errorf("wav: the file is damaged: %v", cause)
		}
	}()
	file, format, err := wav.Decode(struct{ io.Reader }{r}) // or it would close r
	if err != nil {
		return nil, err
	}
	if format.SampleRate < lowestRate || format.SampleRate > highestRate {
		return nil, fmt.Errorf("wav: the rate is %d Hz: use %d to %d", format.SampleRate, lowestRate, highestRate)
	}
	var stream beep.Streamer = file
	if format.SampleRate != SampleRate {
		stream = beep.Resample(resampleQuality, format.SampleRate, SampleRate, file)
	}
	var samples []float32
	var block [1024][2]float64
	for count, more := 1, true; more && count > 0 && len(samples) <= samplesIn(MaxClipLength); {
		count, more = stream.Stream(block[:])
		for _, pair := range block[:count] {
			samples = append(samples, float32(within((pair[0]+pair[1])/2, -1, 1)))
		}
	}
	if err := file.Err(); err != nil {
		return nil, fmt.Errorf("wav: %w", err)
	}
	return NewClip(samples)
}
