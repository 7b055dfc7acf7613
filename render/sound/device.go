package sound

import (
	"runtime"
	"sync"
	"time"

	"github.com/ebitengine/oto/v3"
)

// buffers returns the lengths of the device's buffer and the player's. A Mac splits the first in four, and
// crackles if the parts are short.
func buffers() (device, player time.Duration) {
	if runtime.GOOS == "darwin" {
		return 64 * time.Millisecond, 32 * time.Millisecond
	}
	if runtime.GOOS == "js" {
		const frames = 2048 // a page on plain http must use a power of two
		return frames*time.Second/SampleRate + time.Microsecond, 50 * time.Millisecond
	}
	return 25 * time.Millisecond, 25 * time.Millisecond
}

// deviceWait bounds the wait for a device, so that a stuck sound server does not hold up the game.
const deviceWait = 3 * time.Second

// device is nil if there is none. A process can open it only once.
var device = sync.OnceValue(func() *oto.Context {
	silenceDriverMessages()
	latency, _ := buffers()
	context, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: SampleRate, ChannelCount: 2, Format: oto.FormatFloat32LE, BufferSize: latency,
	})
	if err != nil {
		return nil
	}

	if runtime.GOOS == "js" {
		// The browser starts it at the first click or key. If a second comes before it has started, oto logs "call to
		// released function", which does no harm.
		return context
	}
	select {
	case <-ready:
		if context.Err() == nil {
			return context
		}
	case <-time.After(deviceWait):
	}
	return nil
})

// Open returns a mixer that plays on the default audio device. If there is no
// device it prints nothing and returns a mixer that ignores Play.
func Open() *Mixer {
	m := NewMixer()
	context := device()
	if context == nil {
		m.mute = true
		return m
	}
	_, latency := buffers()
	player := context.NewPlayer(m)
	player.SetBufferSize(samplesIn(latency) * bytesPerFrame)
	m.release = player.Pause
	player.Play()
	return m
}

// Close ends every sound, and makes the mixer ignore Play.
func (m *Mixer) Close() {
	m.mu.Lock()
	release := m.release
	m.voices = [MaxVoices]voice{}
	m.mute = true
	m.release = nil
	m.mu.Unlock()
	if release != nil {
		release() // outside the lock, which the device's reader takes
	}
}
