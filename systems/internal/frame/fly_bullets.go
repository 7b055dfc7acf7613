package frame

import (
	"github.com/hindsight/hindsight/internal/client/bullets"
	"github.com/hindsight/hindsight/internal/client/screen"
	"github.com/hindsight/hindsight/internal/sim/predict"
)

// FlyBullets works out where to draw each lightweight missile.
func FlyBullets(tracker *bullets.Tracker, events *predict.Events, picture *screen.Screen) func() {
	return func() { tracker.FlyTracers(events.Fired(), picture) }
}
