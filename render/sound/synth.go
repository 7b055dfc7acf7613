package sound

import (
	"cmp"
	"math"
	"math/rand/v2"
	"time"
)

// Wave is the raw material of a Tone.
type Wave uint8

// The waves. Noise has no pitch: shape it with the filters.
const (
	Sine Wave = iota
	Triangle
	Square
	Saw
	Noise
)

// Sweep is a frequency in hertz that glides evenly in pitch over a tone's
// length. If To is zero it stays at From.
type Sweep struct{ From, To float64 }

func (s Sweep) at(progress float64) float64 {
	const maxHertz = 20000
	from, to := within(s.From, 1, maxHertz), within(cmp.Or(s.To, s.From), 1, maxHertz)
	return from * math.Pow(to/from, progress)
}

// Tone is one layer of a clip. After Delay it rises for Attack, stays for Hold,
// and dies away over Decay.
type Tone struct {
	Wave                       Wave
	Pitch                      Sweep
	Delay, Attack, Hold, Decay time.Duration
	// Volume is the peak, from 0 to 1. Zero means 1.
	Volume float64
	// LowPass and HighPass are filters, each off if zero.
	LowPass, HighPass Sweep
	// Resonance, from 0 to 1, makes the filters ring.
	Resonance float64
	// Drive distorts: 0 is clean, and 5 is harsh.
	Drive float64
}

// Synthesize adds tones up into a clip, turned down if it would overload. The
// same tones always give the same sound. It ends at MaxClipLength at the latest.
func Synthesize(tones ...Tone) *Clip {
	var sum []float32
	for i, t := range tones {
		start := samplesIn(t.Delay)
		layer := t.render(samplesIn(MaxClipLength)-start, uint64(i))
		sum = append(sum, make([]float32, max(0, start+len(layer)-len(sum)))...)
		for j, s := range layer {
			sum[start+j] += s
		}
	}
	normalize(sum, min(1, peak(sum)))
	return &Clip{sum}
}

func (t Tone) render(limit int, seed uint64) []float32 {
	const (
		flatDamping   = 1.414 // a Butterworth filter's
		resonantRange = 1.3
		maxDrive      = 100
		retuneSamples = 16
	)

	// A millisecond at each end, at least, keeps a tone from clicking.
	attack := samplesIn(max(t.Attack, time.Millisecond))
	hold := samplesIn(t.Hold)
	decay := samplesIn(max(t.Decay, time.Millisecond))
	out := make([]float32, min(attack+hold+decay, limit))
	random := rand.New(rand.NewPCG(1, seed))
	damping := flatDamping - resonantRange*within(t.Resonance, 0, 1)
	drive := within(t.Drive, 0, maxDrive)
	var low, high filter
	var phase, step float64

	for i := range out {
		if i%retuneSamples == 0 {
			progress := float64(i) / float64(len(out))
			step = t.Pitch.at(progress) / SampleRate
			low.tune(t.LowPass.at(progress), damping)
			high.tune(t.HighPass.at(progress), damping)
		}
		s := t.Wave.sample(phase, step, random)
		_, phase = math.Modf(phase + step)
		if t.LowPass.From > 0 {
			s, _ = low.pass(s)
		}
		if t.HighPass.From > 0 {
			_, s = high.pass(s)
		}
		if drive > 0 {
			s = math.Tanh(s * drive)
		}
		left := min(1, float64(len(out)-1-i)/float64(decay))
		out[i] = float32(s * min(1, float64(i)/float64(attack)) * left * left * left)
	}

	normalize(out, float32(within(cmp.Or(t.Volume, 1), 0, 1)))
	return out
}

func (w Wave) sample(phase, step float64, random *rand.Rand) float64 {
	switch w {
	case Triangle:
		return 4*math.Abs(phase-0.5) - 1
	case Square:
		return saw(phase, step) - saw(math.Mod(phase+0.5, 1), step)
	case Saw:
		return saw(phase, step)
	case Noise:
		return 2*random.Float64() - 1
	}
	return math.Sin(2 * math.Pi * phase)
}

// saw rounds its drop over two samples, which removes most aliasing.
func saw(phase, step float64) float64 {
	after, before := max(0, 1-phase/step), max(0, 1-(1-phase)/step)
	return 2*phase - 1 + after*after - before*before
}

// filter is a two-pole state-variable filter, stable at any tuning.
type filter struct{ gain, damping, band, low float64 }

func (f *filter) tune(hertz, damping float64) {
	f.gain = math.Tan(math.Pi * hertz / SampleRate)
	f.damping = damping
}

func (f *filter) pass(in float64) (low, high float64) {
	high = (in - (f.damping+f.gain)*f.band - f.low) / (1 + f.gain*(f.gain+f.damping))
	band := f.gain*high + f.band
	low = f.gain*band + f.low
	f.band = band + f.gain*high
	f.low = low + f.gain*band
	return low, high
}

func peak(samples []float32) (highest float32) {
	for _, s := range samples {
		highest = max(highest, s, -s)
	}
	return highest
}

func normalize(samples []float32, to float32) {
	if from := peak(samples); from > 0 {
		for i := range samples {
			samples[i] = samples[i] / from * to
		}
	}
}
