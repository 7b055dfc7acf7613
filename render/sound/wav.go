package sound

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gopxl/beep/v2"
	"github.com/gopxl/beep/v2/wav"
)

const (
	lowestRate, highestRate = 4000, 384000
	resampleQuality         = 4

	riffHeadBytes  = 12
	chunkHeadBytes = 8 // a name and a size
	// A format chunk starts with a tag, which says how many of its bytes matter.
	plainFormatBytes      = 16
	extensibleFormatBytes = 40
	extensibleTag         = "\xfe\xff"
)

// ReadWAV reads a file of 8, 16 or 24-bit PCM at 4 to 384 kHz, and mixes it down to one channel.
func ReadWAV(r io.Reader) (clip *Clip, err error) {
	defer func() { // the library trusts the sizes in a header
		if cause := recover(); cause != nil {
			clip = nil
			err = fmt.Errorf("wav: the file is damaged: %v", cause)
		}
	}()

	head, err := readWAVHead(r)
	if err != nil {
		return nil, fmt.Errorf("wav: %w", err)
	}
	file, format, err := wav.Decode(io.MultiReader(bytes.NewReader(head), r))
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

// readWAVHead reads up to the samples, and returns a header with nothing but the format in it. The library would
// allocate whatever size any other chunk claims.
func readWAVHead(r io.Reader) ([]byte, error) {
	riff := make([]byte, riffHeadBytes)
	if _, err := io.ReadFull(r, riff); err != nil {
		return nil, fmt.Errorf("the file has no header: %w", err)
	}
	if !bytes.HasPrefix(riff, []byte("RIFF")) {
		return nil, errors.New("the file does not start with RIFF")
	}

	var format []byte
	for {
		chunk := make([]byte, chunkHeadBytes)
		if _, err := io.ReadFull(r, chunk); err != nil {
			return nil, fmt.Errorf("the file ends before its samples: %w", err)
		}
		name := string(chunk[:4])
		if name == "data" {
			return slices.Concat(riff, format, chunk), nil
		}

		size := int64(binary.LittleEndian.Uint32(chunk[4:]))
		body := io.LimitReader(r, size+size%2) // chunks are padded to an even length
		var err error
		if name == "fmt " {
			format, err = readFormatChunk(body)
		}
		if err == nil {
			_, err = io.Copy(io.Discard, body)
		}
		if err != nil {
			return nil, fmt.Errorf("chunk %q: %w", name, err)
		}
	}
}

// readFormatChunk returns a format chunk that is cut to the bytes that matter.
func readFormatChunk(body io.Reader) ([]byte, error) {
	fields, err := io.ReadAll(io.LimitReader(body, extensibleFormatBytes))
	if err != nil {
		return nil, err
	}

	size := plainFormatBytes
	if bytes.HasPrefix(fields, []byte(extensibleTag)) {
		size = extensibleFormatBytes
	}
	if len(fields) < size {
		return nil, fmt.Errorf("it has %d bytes, and needs %d", len(fields), size)
	}
	return append(binary.LittleEndian.AppendUint32([]byte("fmt "), uint32(size)), fields[:size]...), nil
}
