package sound

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/physics"
)

var hum = Synthesize(Tone{Pitch: Sweep{From: 500}, Hold: time.Second, Volume: 0.5})

func listen(m *Mixer, d time.Duration) (left, right []float32) {
	data := make([]byte, samplesIn(d)*bytesPerFrame)
	_, _ = m.Read(data)
	for ; len(data) > 0; data = data[bytesPerFrame:] {
		left = append(left, math.Float32frombits(binary.LittleEndian.Uint32(data)))
		right = append(right, math.Float32frombits(binary.LittleEndian.Uint32(data[4:])))
	}
	return left, right
}

func peaks(m *Mixer) (left, right float32) {
	listen(m, 10*time.Millisecond) // let changes settle
	l, r := listen(m, 20*time.Millisecond)
	return peak(l), peak(r)
}

func hertz(samples []float32) float64 {
	rises := 0
	for i := 1; i < len(samples); i++ {
		if samples[i-1] < 0 && samples[i] >= 0 {
			rises++
		}
	}
	return float64(rises) * SampleRate / float64(len(samples))
}

func TestPanFollowsTheListener(t *testing.T) {
	m := NewMixer()
	m.Play(hum, Options{Range: 1000, Position: physics.Vec3{Y: 90}})
	if l, r := peaks(m); l < 3*r || r == 0 {
		t.Errorf("a sound on the left gives %v and %v", l, r)
	}
	m.SetListener(physics.Vec3{}, physics.Angles{Yaw: 180})
	if l, r := peaks(m); r < 3*l {
		t.Errorf("after turning round: %v and %v", l, r)
	}
	m.SetListener(physics.Vec3{}, physics.Angles{Yaw: 90})
	if l, r := peaks(m); l != r || l == 0 {
		t.Errorf("facing it: %v and %v", l, r)
	}
}

func TestDistanceAndVolume(t *testing.T) {
	m := NewMixer()
	id := m.Play(hum, Options{Range: 1000})
	full, _ := peaks(m)
	for _, c := range []struct{ distance, master, want float64 }{
		{100, 1, 1}, {550, 1, 0.25}, {1000, 1, 0}, {math.NaN(), 1, 0}, {0, 0.5, 0.5}, {0, -1, 0},
	} {
		m.Move(id, physics.Vec3{X: c.distance})
		m.SetVolume(c.master)
		if got, _ := peaks(m); !(math.Abs(float64(got/full)-c.want) < 0.01) {
			t.Errorf("%+v: got %v", c, got/full)
		}
	}
}

func TestEndLoopStopAndPitch(t *testing.T) {
	m := NewMixer()
	m.Play(hum, Options{Pitch: 2})
	if l, _ := listen(m, 500*time.Millisecond); math.Abs(hertz(l)-1000) > 5 {
		t.Errorf("double speed gives %v Hz", hertz(l))
	}
	if l, _ := peaks(m); l != 0 {
		t.Error("still playing after its end")
	}
	id := m.Play(hum, Options{Loop: true})
	listen(m, 2500*time.Millisecond)
	if l, _ := peaks(m); l == 0 {
		t.Error("the loop ended")
	}
	m.Stop(id)
	if l, _ := peaks(m); l != 0 {
		t.Error("the loop goes on after Stop")
	}
}

func TestVoiceCapKeepsTheLoudestAndNeverOverloads(t *testing.T) {
	m := NewMixer()
	for range MaxVoices {
		m.Play(hum, Options{Volume: 0.5})
	}
	if m.Play(hum, Options{Volume: 0.1}) != 0 {
		t.Error("a quieter sound took a voice")
	}
	if m.Play(hum, Options{}) == 0 {
		t.Error("a louder sound got no voice")
	}
	if l, _ := peaks(m); l > 1 || l < 0.9 {
		t.Errorf("all voices together peak at %v", l)
	}
}

func TestMixingDoesNotAllocate(t *testing.T) {
	m := NewMixer()
	buffer := make([]byte, 4096)
	if n := testing.AllocsPerRun(50, func() {
		m.Move(m.Play(hum, Options{Range: 100}), physics.Vec3{X: 1})
		_, _ = m.Read(buffer)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestSweepAndEnvelope(t *testing.T) {
	for wave := Sine; wave < Noise; wave++ {
		s := Synthesize(Tone{Wave: wave, Pitch: Sweep{400, 1600}, Delay: time.Second, Decay: time.Second}).samples
		delay := s[:SampleRate]
		tone := s[SampleRate:]
		if middle := hertz(tone[SampleRate*45/100 : SampleRate*55/100]); math.Abs(middle-800) > 20 {
			t.Errorf("wave %d: %v Hz half way", wave, middle)
		}
		if peak(delay) != 0 || peak(tone) != 1 || peak(tone[len(tone)/2:]) > 0.15 || tone[len(tone)-1] != 0 {
			t.Errorf("wave %d: wrong envelope", wave)
		}
	}
}

func TestFiltersShapeRepeatableNoise(t *testing.T) {
	noise := func(low, high float64) []float32 {
		return Synthesize(Tone{Wave: Noise, Hold: time.Second / 4, LowPass: Sweep{From: low}, HighPass: Sweep{From: high}}).samples
	}
	if low, plain, high := hertz(noise(300, 0)), hertz(noise(0, 0)), hertz(noise(0, 12000)); low > 600 || high < 1.3*plain {
		t.Errorf("low %v, plain %v, high %v Hz", low, plain, high)
	}
	if !slices.Equal(noise(300, 0), noise(300, 0)) {
		t.Error("the same tone gave two sounds")
	}
}

func TestBadNumbers(t *testing.T) {
	nan := math.NaN()
	wild := Tone{Pitch: Sweep{nan, math.Inf(1)}, Delay: -1, Hold: time.Second / 10, LowPass: Sweep{1e9, -5}, Resonance: 9, Drive: nan}
	if _, err := NewClip(Synthesize(wild, wild, wild).samples); err != nil {
		t.Error(err)
	}
	if _, err := NewClip([]float32{0, float32(nan)}); err == nil {
		t.Error("NewClip accepted NaN")
	}
}

// ALSA writes to the process's standard error, so each case is a child process
// with an ALSA configuration of its own.
func TestOpen(t *testing.T) {
	if want := os.Getenv("SOUND_TEST_WANT"); want != "" {
		m := Open()
		if audible := want == "audible"; (m.Play(hum, Options{}) != 0) != audible {
			t.Fatalf("the mixer is not %s", want)
		}
		m.Close()
		return
	}
	if runtime.GOOS != "linux" {
		t.Skip("needs ALSA")
	}
	for want, config := range map[string]string{"silent": "", "audible": "pcm.default { type null }"} {
		path := filepath.Join(t.TempDir(), "alsa.conf")
		if err := os.WriteFile(path, []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
		child := exec.Command(os.Args[0], "-test.run=^TestOpen$")
		child.Env = append(os.Environ(), "SOUND_TEST_WANT="+want, "ALSA_CONFIG_PATH="+path)
		var complaints bytes.Buffer
		child.Stderr = &complaints
		if out, err := child.Output(); err != nil || strings.Contains(complaints.String(), "ALSA") {
			t.Errorf("%s: %v\n%s%s", want, err, out, &complaints)
		}
	}
}
