package sound

import (
	"bytes"
	"encoding/binary"
	"math"
	"runtime/metrics"
	"slices"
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

// withChunk puts a chunk, which claims a size, before a file's format.
func withChunk(file []byte, name string, claimedBytes uint32, body string) []byte {
	chunk := append(binary.LittleEndian.AppendUint32([]byte(name), claimedBytes), body...)
	return slices.Concat(file[:riffHeadBytes], chunk, file[riffHeadBytes:])
}

func TestReadWAVSkipsOtherChunks(t *testing.T) {
	plain := wavFile(SampleRate)
	const pcmExtension = "\x16\x00\x10\x00\x04\x00\x00\x00" + "\x01\x00\x00\x00\x00\x00\x10\x00\x80\x00\x00\xaa\x00\x38\x9b\x71"
	extensible := slices.Concat(plain[:16], []byte("\x28\x00\x00\x00\xfe\xff"), plain[22:36], []byte(pcmExtension), plain[36:])
	extended := slices.Concat(plain[:16], []byte("\x12\x00\x00\x00"), plain[20:36], []byte{0, 0}, plain[36:])

	for _, file := range [][]byte{withChunk(plain, "LIST", 3, "odd\x00"), extensible, extended} {
		if clip, err := ReadWAV(bytes.NewReader(file)); err != nil || clip.Duration() != time.Second {
			t.Errorf("%.70q: %v", file, err)
		}
	}
}

// FuzzWAV checks that a file's cost follows from its length, and not from the sizes that it claims.
func FuzzWAV(f *testing.F) {
	const maxAllocatedBytes = 256 << 20
	short := wavFile(22050)[:200]
	f.Add(short)
	f.Add(withChunk(short, "LIST", 4, "tags"))
	f.Add(withChunk(short, "LIST", 1<<30, ""))
	f.Add(withChunk(short, "fmt ", 1<<30, ""))

	f.Fuzz(func(t *testing.T, file []byte) {
		allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(allocated)
		before := allocated[0].Value.Uint64()
		clip, err := ReadWAV(bytes.NewReader(file))
		metrics.Read(allocated)
		if spent := allocated[0].Value.Uint64() - before; spent > maxAllocatedBytes {
			t.Fatalf("a file of %d bytes took %d", len(file), spent)
		}

		if err == nil && slices.ContainsFunc(clip.samples, func(v float32) bool { return !(v >= -1 && v <= 1) }) {
			t.Fatal("a sample is out of range")
		}
	})
}
