package predict_test

import (
	"testing"

	"github.com/hindsight/hindsight/internal/lab/bare"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
)

func TestAPredictedEventFiresOnceUnlessAReplayTakesItBack(t *testing.T) {
	const command = 50
	value := []int32{7}
	for name, test := range map[string]struct {
		next          func(*predict.Events)
		wantWithdrawn bool
	}{
		"the server's copy": {next: func(e *predict.Events) {
			e.Arrive(snapshot.Event{Type: bare.Event, Tick: command, Command: command, Words: value})
		}},
		"a replay that raises it a command later": {next: func(e *predict.Events) {
			e.Undo(command - 1)
			e.Predict(bare.Event, value, command+1)
		}},
		"a replay without it": {next: func(e *predict.Events) { e.Undo(command - 1) }, wantWithdrawn: true},
	} {
		t.Run(name, func(t *testing.T) {
			events := predict.NewEvents(bare.Client().World)
			events.Predict(bare.Event, value, command)
			if fired := events.Fired(); len(fired) != 1 || !fired[0].Predicted {
				t.Fatalf("predicting it fires %+v", fired)
			}
			events.BeginFrame()
			test.next(events)
			events.Withdraw(command - 1)
			fired := events.Fired()
			withdrawn := len(fired) == 1 && fired[0].Withdrawn
			if withdrawn != test.wantWithdrawn || !withdrawn && len(fired) > 0 {
				t.Errorf("the next frame fires %+v", fired)
			}
		})
	}
}
