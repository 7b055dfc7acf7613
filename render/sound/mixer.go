package sound

import (
	"cmp"
	"encoding/binary"
	"math"
	"sync"

	"github.com/hindsight/hindsight/physics"
)

// MaxVoices is the most sounds that play at once. Beyond it the quietest gives
// way, which may be the new one.
const MaxVoices = 32

const bytesPerFrame = 8 // a float32 for each ear

// Options says how to play a clip. The zero value plays it once, at full
// volume, in the listener's head.
type Options struct {
	// Range, if positive, puts the sound at Position. It is at full volume within
	// a tenth of the range, and silent beyond the whole.
	Range    float64
	Position physics.Vec3
	// Volume is from 0 to 4, and Pitch multiplies the speed by 1/8 to 8. For
	// both, zero means 1.
	Volume, Pitch float64
	Loop          bool
}

// Voice names a sound that was started. The zero Voice names none, and one
// that has ended is harmless.
type Voice uint64

type voice struct {
	Options
	id      Voice // 0 while free
	samples []float32
	cursor  float64
	gains   [2]float64 // as last mixed
	stopped bool
}

// Mixer mixes clips for two ears. Its methods are safe on any goroutine, and
// do not allocate.
type Mixer struct {
	mu         sync.Mutex
	voices     [MaxVoices]voice
	lastID     Voice
	ear, right physics.Vec3
	volume     float64
	mute       bool
	release    func()
}

// NewMixer returns a mixer with no device, whose output is taken with Read.
func NewMixer() *Mixer { return &Mixer{volume: 1, right: physics.Vec3{Y: -1}} }

// SetListener says where the ears are and which way they face.
func (m *Mixer) SetListener(position physics.Vec3, facing physics.Angles) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.ear = position
	_, m.right, _ = facing.Axes()
}

// SetVolume sets the master volume, from 0 to 1.
func (m *Mixer) SetVolume(volume float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.volume = within(volume, 0, 1)
}

// Play starts a clip. It returns the zero Voice if the clip will not be played.
func (m *Mixer) Play(clip *Clip, o Options) Voice {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.mute || clip == nil || len(clip.samples) == 0 {
		return 0
	}

	const maxVolume, minPitch, maxPitch = 4, 0.125, 8
	o.Volume = within(cmp.Or(o.Volume, 1), 0, maxVolume)
	o.Pitch = within(cmp.Or(o.Pitch, 1), minPitch, maxPitch)
	added := voice{Options: o, id: m.lastID + 1, samples: clip.samples}
	added.gains = m.gains(&added)

	var slot *voice
	least := added.loudness()
	for i := range m.voices {
		if v := &m.voices[i]; v.id == 0 {
			slot = v
			break
		} else if v.loudness() < least {
			slot = v
			least = v.loudness()
		}
	}
	if slot == nil {
		return 0
	}
	*slot = added
	m.lastID = added.id
	return added.id
}

// loudness counts what has been played against a sound, as most die away.
func (v *voice) loudness() float64 {
	if v.Loop {
		return v.gains[0] + v.gains[1]
	}
	return (v.gains[0] + v.gains[1]) * (1 - v.cursor/float64(len(v.samples)))
}

// Move changes the position of a sound that is playing.
func (m *Mixer) Move(id Voice, position physics.Vec3) {
	m.change(id, func(v *voice) { v.Position = position })
}

// Stop ends a sound with a short fade.
func (m *Mixer) Stop(id Voice) { m.change(id, func(v *voice) { v.stopped = true }) }

func (m *Mixer) change(id Voice, apply func(*voice)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i := range m.voices {
		if id != 0 && m.voices[i].id == id {
			apply(&m.voices[i])
		}
	}
}

// gains returns how loud a voice should be in the left and the right ear.
func (m *Mixer) gains(v *voice) [2]float64 {
	if v.stopped {
		return [2]float64{}
	}
	gain := v.Volume * m.volume
	pan := 0.0
	if v.Range > 0 {
		to := v.Position.Sub(m.ear)
		near := v.Range / 10 // within which it is at full volume
		distance := to.Len()
		if !(distance < v.Range) {
			return [2]float64{}
		}
		left := min(1, (v.Range-distance)/(v.Range-near))
		gain *= left * left

		// The far ear still hears a little, and a sound at one's feet has no side.
		const maxPan = 0.9
		pan = within(maxPan*to.Dot(m.right)/max(distance, near/4), -1, 1)
	}
	return [2]float64{gain * math.Sqrt((1-pan)/2), gain * math.Sqrt((1+pan)/2)}
}

// Read fills p with the next whole frames of sound at SampleRate, each a
// little-endian float32 for the left ear and one for the right. It never fails
// or ends. Do not call it on a mixer from Open, whose device is reading.
func (m *Mixer) Read(p []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	const blockFrames = 256
	whole := len(p) / bytesPerFrame * bytesPerFrame
	for p = p[:whole]; len(p) > 0; {
		var storage [blockFrames][2]float64
		block := storage[:min(blockFrames, len(p)/bytesPerFrame)]
		for i := range m.voices {
			if v := &m.voices[i]; v.id != 0 {
				v.mix(block, m.gains(v))
			}
		}
		for _, frame := range block {
			for _, s := range frame {
				binary.LittleEndian.PutUint32(p, math.Float32bits(float32(limit(s))))
				p = p[4:]
			}
		}
	}
	return whole, nil
}

// mix adds the voice to a block, sliding to new gains so that changes do not click.
func (v *voice) mix(block [][2]float64, gains [2]float64) {
	length := float64(len(v.samples))
	for i := range block {
		at := int(v.cursor)
		s := float64(v.samples[at])
		next := 0.0
		if v.Loop || at+1 < len(v.samples) {
			next = float64(v.samples[(at+1)%len(v.samples)])
		}
		s += (next - s) * (v.cursor - float64(at))
		slide := float64(i+1) / float64(len(block))
		for ear, from := range v.gains {
			block[i][ear] += s * (from + (gains[ear]-from)*slide)
		}
		v.cursor += v.Pitch
		if v.cursor >= length {
			if !v.Loop {
				v.stopped = true
				break
			}
			v.cursor = math.Mod(v.cursor, length)
		}
	}
	v.gains = gains
	if v.stopped {
		*v = voice{}
	}
}

// limit leaves ordinary levels alone and bends loud ones towards 1.
func limit(s float64) float64 {
	const knee = 0.75
	if over := math.Abs(s) - knee; over > 0 {
		return math.Copysign(knee+(1-knee)*over/(over+1-knee), s)
	}
	return s
}
