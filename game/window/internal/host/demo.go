package host

import (
	"time"

	"github.com/hindsight/hindsight/internal/host/demo"
)

// The limits of a demo's speed.
const (
	MinSpeed = 1.0 / 16
	MaxSpeed = 16
)

// Demo is a recording being played.
type Demo[I any] struct {
	*demo.Playback[I]
	File   *demo.File
	Speed  float64
	Paused bool
}

// Watch plays a demo. After an error the match goes on as it was.
func (h *Host[I]) Watch(path string) error {
	file, err := demo.Open(path)
	if err != nil {
		return err
	}
	file.FindMap = h.Library.Find
	playback, err := demo.Play(h.Game, file)
	if err != nil {
		return err
	}
	if file.Truncated {
		h.Log.Warn("the demo was cut off: it plays up to the cut", "length", playback.Length().Round(time.Second/10))
	}

	h.Leave()
	h.Demo = &Demo[I]{Playback: playback, File: file, Speed: 1}
	h.Client = playback.Client()
	h.Status = "Opening the demo"
	return nil
}

// Ended reports whether the demo has reached its end.
func (d *Demo[I]) Ended() bool { return d.Position() >= d.Length() }

func (d *Demo[I]) advance(elapsed time.Duration) (time.Duration, error) {
	before := d.Position()
	if d.Paused {
		elapsed = 0
	}
	d.Advance(min(time.Duration(float64(elapsed)*d.Speed), time.Second))
	return d.Position() - before, d.Err()
}
