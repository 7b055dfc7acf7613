package sound

import (
	"bytes"
	"encoding/binary"
	"math"
	"testing"
	"time"
)

// wavFile holds a second of 16-bit mono at half of full scale.
func wavFile(rate uint32) []byte {
	put := binary.LittleEndian.AppendUint32
	file := append(put([]byte("RIFF"), 36+2*rate), "WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00"...)
	file = append(put(put(file, rate), 2*rate), "\x02\x00\x10\x00data"...)
	return append(put(file, 2*rate), bytes.Repeat([]byte{0, 0x40}, int(rate))...)
}

func TestReadWAV(t *testing.T) {
	for _, rate := range []uint32{22050, SampleRate} {
		clip, err := ReadWAV(bytes.NewReader(wavFile(rate)))
		if err != nil {
			t.Fatal(err)
		}
		if (clip.Duration()-time.Second).Abs() > time.Millisecond || math.Abs(float64(clip.samples[1000])-0.5) > 0.001 {
			t.Errorf("at %d Hz: %v at a level of %v", rate, clip.Duration(), clip.samples[1000])
		}
	}
	noFrames := wavFile(22050)
	noFrames[32] = 0
	for _, bad := range [][]byte{nil, []byte("not a sound at all"), wavFile(22050)[:30], wavFile(1), noFrames} {
		if _, err := ReadWAV(bytes.NewReader(bad)); err == nil {
			t.Errorf("%.44q was read", bad)
		}
	}
}
