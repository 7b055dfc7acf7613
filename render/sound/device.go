package sound

import (
	"sync"
	"time"

	"github.com/ebitengine/oto/v3"
)

// latency is the length of each of two buffers: the device's and the player's.
const latency = 25 * time.Millisecond

// device is nil if there is none. A process can open it only once.
var device = sync.OnceValue(func() *oto.Context {
	silenceDriverMessages()
	context, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: SampleRate, ChannelCount: 2, Format: oto.FormatFloat32LE, BufferSize: latency,
	})
	if err != nil {
		return nil
	}
	select {
	case <-ready:
		if context.Err() == nil {
			return context
		}
	case <-time.After(3 * time.Second): // a stuck sound server must not hold up the game
	}
	return nil
})

// Open returns a mixer that plays on the default audio device. If there is no
// device it prints nothing and returns a mixer that ignores Play.
func Open() *Mixer {
	m, context := NewMixer(), device()
	if context == nil {
		m.mute = true
		return m
	}
	player := context.NewPlayer(m)
	player.SetBufferSize(samplesIn(latency) * bytesPerFrame)
	m.audible, m.release = true, player.Pause
	player.Play()
	return m
}

// Audible reports whether the mixer plays on a device.
func (m *Mixer) Audible() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.audible
}

// Close ends every sound, and makes the mixer ignore Play.
func (m *Mixer) Close() {
	m.mu.Lock()
	release := m.release
	m.voices, m.mute, m.audible, m.release = [MaxVoices]voice{}, true, false, nil
	m.mu.Unlock()
	if release != nil {
		release() // outside the lock, which the device's reader takes
	}
}
