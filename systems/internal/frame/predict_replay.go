package frame

import (
	"github.com/hindsight/hindsight/internal/client/input"
	"github.com/hindsight/hindsight/internal/client/prediction"
	"github.com/hindsight/hindsight/internal/client/replica"
	"github.com/hindsight/hindsight/internal/client/smoothing"
	"github.com/hindsight/hindsight/internal/sim/rewind"
)

// PredictReplay keeps the world at the newest server state plus the unacknowledged commands. A snapshot that agrees
// with what was predicted for its command replays nothing.
func PredictReplay(predictor *prediction.Predictor, states *replica.Replica, controls *input.Controls, view *rewind.View,
	jumps *smoothing.Jumps) func() {
	return func() {
		head := predictor.Predicted()
		if predictor.TakeNews() {
			receipt := states.Receipt()
			jumps.NoteDrawn(receipt.Own)
			if predictor.Reconcile(view.View) {
				if head >= receipt.Acked {
					jumps.NotePredicted()
				}
				predictor.RollBack()
			} else {
				jumps.Forget()
			}
		}

		if predictor.CanRun() {
			predictor.RunUpTo(head) // the replay, if there was a rollback
			jumps.Smooth()
			// While the server gives commands up, smoothing would keep the eye round a corner that the body never gets to.
			if receipt := states.Receipt(); receipt.Tick-receipt.Acked >= view.Space.World.SilenceTicks() {
				jumps.SnapControlled()
			}
			predictor.RunUpTo(controls.Outbox().Newest())
		} else {
			jumps.Forget()
		}
		predictor.Finish()
	}
}
