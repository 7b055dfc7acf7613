package frame

import (
	"github.com/hindsight/hindsight/internal/client/input"
	"github.com/hindsight/hindsight/internal/client/screen"
	"github.com/hindsight/hindsight/internal/client/timeline"
)

// SampleInput makes a command for every tick that the command clock has passed.
func SampleInput(controls *input.Controls, times *timeline.Timeline, picture *screen.Screen) func() {
	return func() {
		if !times.PlayingBack() {
			controls.Sample(times, picture.StampNow(), picture.Camera())
		}
	}
}
