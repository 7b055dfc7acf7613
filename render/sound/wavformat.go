package sound

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
)

const (
	lowestRate, highestRate = 4000, 384000

	// A format chunk starts with a tag. The extensible one is longer, and has the real tag further on.
	pcmTag, floatTag, extensibleTag         = 1, 3, 0xfffe
	plainFormatBytes, extensibleFormatBytes = 16, 40
	realTagOffset                           = 24
)

// wavFormat says how a file's samples are stored.
type wavFormat struct {
	hertz, channels, sampleBytes int
	floats                       bool
}

func readWAVFormat(body io.Reader) (wavFormat, error) {
	fields, err := io.ReadAll(io.LimitReader(body, extensibleFormatBytes))
	if err != nil {
		return wavFormat{}, err
	}
	if len(fields) < plainFormatBytes {
		return wavFormat{}, fmt.Errorf("it has %d bytes, and needs %d", len(fields), plainFormatBytes)
	}
	word := func(offset int) int { return int(binary.LittleEndian.Uint16(fields[offset:])) }
	tag := word(0)
	if tag == extensibleTag && len(fields) < extensibleFormatBytes {
		return wavFormat{}, fmt.Errorf("it has %d bytes, and needs %d", len(fields), extensibleFormatBytes)
	}
	if tag == extensibleTag {
		tag = word(realTagOffset)
	}

	hertz := binary.LittleEndian.Uint32(fields[4:])
	statedFrameBytes := word(12)
	bits := word(14)
	f := wavFormat{hertz: int(hertz), channels: word(2), sampleBytes: (bits + 7) / 8, floats: tag == floatTag}
	switch {
	case tag != pcmTag && tag != floatTag:
		return f, fmt.Errorf("its samples are compressed, in format %#x: save it as 16-bit PCM", tag)
	case f.floats && bits != 32 && bits != 64, !f.floats && (bits < 8 || bits > 32):
		return f, fmt.Errorf("its samples have %d bits: save it as 16-bit PCM", bits)
	case hertz < lowestRate || hertz > highestRate:
		return f, fmt.Errorf("the rate is %d Hz: use %d to %d", hertz, lowestRate, highestRate)
	case f.channels == 0 || statedFrameBytes != f.frameBytes():
		return f, fmt.Errorf("it is damaged: %d channels of %d bits do not make frames of %d bytes", f.channels, bits, statedFrameBytes)
	}
	return f, nil
}

func (f *wavFormat) frameBytes() int { return f.channels * f.sampleBytes }

// mix returns the mean of a frame's channels.
func (f *wavFormat) mix(frame []byte) float64 {
	sum := 0.0
	for sample := range slices.Chunk(frame, f.sampleBytes) {
		if level := f.level(sample); !math.IsNaN(level) {
			sum += within(level, -1, 1)
		}
	}
	return sum / float64(f.channels)
}

// level returns a sample as a share of full scale.
func (f *wavFormat) level(sample []byte) float64 {
	switch {
	case f.floats && len(sample) == 4:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(sample)))
	case f.floats:
		return math.Float64frombits(binary.LittleEndian.Uint64(sample))
	case len(sample) == 1: // the one size that has no sign
		return float64(sample[0])/(1<<7) - 1
	}
	var widened [4]byte
	copy(widened[len(widened)-len(sample):], sample)
	return float64(int32(binary.LittleEndian.Uint32(widened[:]))) / (1 << 31)
}
