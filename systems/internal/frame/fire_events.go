package frame

import (
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
)

// FireEvents fires the events that have waited for the view to reach their tick.
func FireEvents(events *predict.Events, view *rewind.View) func() {
	return func() { events.ReleaseDelayed(view.View) }
}
