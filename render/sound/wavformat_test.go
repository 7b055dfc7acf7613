package sound

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

const riffSizeOffset, dataSizeOffset = 4, 40

// steadyWAV holds a second of one frame.
func steadyWAV(tag, channels, hertz int, frame string) []byte {
	file, _ := binary.Append([]byte("RIFF"), binary.LittleEndian, uint32(36+hertz*len(frame)))
	file, _ = binary.Append(append(file, "WAVEfmt "...), binary.LittleEndian, []uint32{
		plainFormatBytes, uint32(tag | channels<<16), uint32(hertz), uint32(hertz * len(frame)), uint32(len(frame) | 8*len(frame)/channels<<16),
	})
	file = binary.LittleEndian.AppendUint32(append(file, "data"...), uint32(hertz*len(frame)))
	return append(file, strings.Repeat(frame, hertz)...)
}

func wantSteady(t *testing.T, what string, r io.Reader, level float64) {
	t.Helper()
	clip, err := ReadWAV(r)
	if err != nil {
		t.Errorf("%s: %v", what, err)
		return
	}
	strays := func(sample float32) bool { return math.Abs(float64(sample)-level) > 1e-4 }
	if (clip.Duration()-time.Second).Abs() > time.Millisecond || slices.ContainsFunc(clip.samples, strays) {
		t.Errorf("%s: it lasts %v and peaks at %v, want a second at %v", what, clip.Duration(), peak(clip.samples), level)
	}
}

func TestEveryEncodingIsReadThroughAnyReader(t *testing.T) {
	for name, test := range map[string]struct {
		tag, channels int
		frame         string
		level         float64
	}{
		"8 bits":          {pcmTag, 1, "\x40", -0.5},
		"16 bits, stereo": {pcmTag, 2, "\x00\x40\x00\x00", 0.25},
		"24 bits":         {pcmTag, 1, "\x01\x00\xc0", -0.5},
		"32 bits":         {pcmTag, 1, "\x7f\x00\x00\x40", 0.5},
		"a third channel": {pcmTag, 3, "\x00\x00\x00\x00\x00\x60", 0.25},
		"floats":          {floatTag, 1, "\x00\x00\x00\xbf", -0.5},
		"doubles":         {floatTag, 1, "\x00\x00\x00\x00\x00\x00\xe0\x3f", 0.5},
		"too loud":        {floatTag, 1, "\x00\x00\x80\x7f", 1},
		"no number":       {floatTag, 1, "\x00\x00\xc0\x7f", 0},
	} {
		for _, hertz := range []int{44100, SampleRate} {
			file := steadyWAV(test.tag, test.channels, hertz, test.frame)
			wantSteady(t, name+", buffered", bufio.NewReader(bytes.NewReader(file)), test.level)
			wantSteady(t, name+", a byte at a time", iotest.OneByteReader(bytes.NewReader(file)), test.level)
			wantSteady(t, name+", with an early EOF", iotest.DataErrReader(bytes.NewReader(file)), test.level)
		}
	}
}

func TestAStreamedFileIsReadToItsEnd(t *testing.T) {
	for _, placeholder := range []uint32{0, 0x7ffff000, 0x7fffffff, 0x80000000, 0xffffffff} {
		file := wavFile(SampleRate)
		binary.LittleEndian.PutUint32(file[riffSizeOffset:], placeholder)
		binary.LittleEndian.PutUint32(file[dataSizeOffset:], placeholder)
		wantSteady(t, "a streamed file", bytes.NewReader(file), 0.5)
	}
}

func TestTagsAfterTheSamplesAreNotPlayed(t *testing.T) {
	const tags = "LIST\x04\x00\x00\x00INFO"
	wantSteady(t, "a tagged file", bytes.NewReader(append(wavFile(SampleRate), tags...)), 0.5)
	empty := append(wavFile(SampleRate)[:dataSizeOffset], "\x00\x00\x00\x00"+tags...)
	if clip, err := ReadWAV(bytes.NewReader(empty)); err != nil || clip.Duration() != 0 {
		t.Errorf("an empty file gives %v, %v", clip, err)
	}
}

func TestABadWAVGetsAnErrorThatNamesTheCause(t *testing.T) {
	const muLawTag = 7
	whole := wavFile(22050)
	half := whole[:len(whole)/2]
	for want, r := range map[string]io.Reader{
		"cut short":            bytes.NewReader(half),
		"44099 of its 44100":   bytes.NewReader(whole[:len(whole)-1]),
		"the disk failed":      io.MultiReader(bytes.NewReader(half), iotest.ErrReader(errors.New("the disk failed"))),
		"compressed":           bytes.NewReader(steadyWAV(muLawTag, 1, 8000, "\x00")),
		"samples have 16 bits": bytes.NewReader(steadyWAV(floatTag, 1, 8000, "\x00\x00")),
		"no format":            bytes.NewReader(slices.Concat(whole[:riffHeadBytes], whole[dataSizeOffset-4:])),
	} {
		if _, err := ReadWAV(r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
