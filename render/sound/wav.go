package sound

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gopxl/beep/v2"
)

const (
	resampleQuality = 4

	riffHeadBytes  = 12
	chunkHeadBytes = 8 // a name and a size
	// A writer that cannot go back to its header leaves a size of zero there, or one of at least placeholderBytes.
	placeholderBytes = 0x7fff0000
)

// ReadWAV reads a file of 8, 16, 24 or 32-bit PCM, or of 32 or 64-bit floats, at 4 to 384 kHz, and mixes it down to one
// channel. A file that is shorter than its header says is an error. One whose writer left the size open is read to its end.
func ReadWAV(r io.Reader) (*Clip, error) {
	file, err := openWAV(bufio.NewReader(r))
	if err != nil {
		return nil, fmt.Errorf("wav: %w", err)
	}
	var stream beep.Streamer = file
	if file.hertz != SampleRate {
		stream = beep.Resample(resampleQuality, beep.SampleRate(file.hertz), SampleRate, file)
	}

	var samples []float32
	var block [1024][2]float64
	for more := true; more && len(samples) <= samplesIn(MaxClipLength); {
		var count int
		count, more = stream.Stream(block[:])
		for _, pair := range block[:count] {
			samples = append(samples, float32(within(pair[0], -1, 1)))
		}
	}
	if err := file.Err(); err != nil {
		return nil, fmt.Errorf("wav: %w", err)
	}
	return NewClip(samples)
}

// wavStream is the samples of a file. It stands in for beep's own decoder, which loses its place after a short read,
// trusts every size in a header, and knows no floats.
type wavStream struct {
	wavFormat
	source io.Reader
	frame  []byte
	// statedBytes counts only if sized is set.
	sized                  bool
	statedBytes, readBytes int64
	ended                  bool
	err                    error
}

// openWAV reads up to the samples.
func openWAV(r *bufio.Reader) (*wavStream, error) {
	riff := make([]byte, riffHeadBytes)
	if _, err := io.ReadFull(r, riff); err != nil {
		return nil, fmt.Errorf("the file has no header: %w", err)
	}
	if string(riff[:4]) != "RIFF" || string(riff[8:]) != "WAVE" {
		return nil, errors.New("the file does not start with RIFF and WAVE")
	}

	var format wavFormat
	chunk := make([]byte, chunkHeadBytes)
	for {
		if _, err := io.ReadFull(r, chunk); err != nil {
			return nil, fmt.Errorf("the file ends before its samples: %w", err)
		}
		name := string(chunk[:4])
		size := int64(binary.LittleEndian.Uint32(chunk[4:]))
		if name == "data" && format.channels == 0 {
			return nil, errors.New("the file has no format before its samples")
		}
		if name == "data" {
			leftOpen := size >= placeholderBytes || size == 0 && !startsWithTags(r)
			return &wavStream{wavFormat: format, source: r, frame: make([]byte, format.frameBytes()), sized: !leftOpen, statedBytes: size}, nil
		}

		body := io.LimitReader(r, size+size%2) // chunks are padded to an even length
		var err error
		if name == "fmt " {
			format, err = readWAVFormat(body)
		}
		if err == nil {
			_, err = io.Copy(io.Discard, body)
		}
		if err != nil {
			return nil, fmt.Errorf("chunk %q: %w", name, err)
		}
	}
}

// startsWithTags tells a file that truly has no samples from one whose size was left at zero.
func startsWithTags(r *bufio.Reader) bool {
	name, _ := r.Peek(4)
	return slices.Contains([]string{"LIST", "id3 ", "ID3 ", "cue ", "smpl"}, string(name))
}

// Stream fills the first channel of the whole block, unless the samples end.
func (s *wavStream) Stream(block [][2]float64) (count int, more bool) {
	for count < len(block) && s.nextFrame() {
		block[count][0] = s.mix(s.frame)
		count++
	}
	return count, count > 0
}

func (s *wavStream) nextFrame() bool {
	if s.ended || s.sized && s.statedBytes-s.readBytes < int64(len(s.frame)) {
		return false
	}
	count, err := io.ReadFull(s.source, s.frame)
	s.readBytes += int64(count)
	s.ended = err != nil
	switch {
	case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		s.err = err
	case s.sized:
		s.err = fmt.Errorf("the file is cut short: it has %d of its %d bytes of samples", s.readBytes, s.statedBytes)
	}
	return !s.ended
}

// Err says why the samples ended early, if they did.
func (s *wavStream) Err() error { return s.err }
