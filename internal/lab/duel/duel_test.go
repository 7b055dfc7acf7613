package duel

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync/transport"
)

func TestEachDelayIsItsFloorAndAFewTicks(t *testing.T) {
	const tickMillis = 1000.0 / 60
	for _, oneWay := range []time.Duration{10 * time.Millisecond, 100 * time.Millisecond} {
		link := transport.Symmetric(transport.Conditions{Delay: oneWay}, 1)
		r, err := Run(t.Context(), Config{Server: game.ServerConfig{Seed: 1}, Link: link, FrameRate: 144, Rounds: 20})
		if err != nil || r.Rounds != 20 || r.Floor != 2*millis(oneWay) || r.CoverFloor != 3*millis(oneWay) {
			t.Fatalf("%+v, %v", r, err)
		}
		for _, added := range []float64{r.PeekerSeesSooner - r.Floor, r.ClickToScreen - r.Floor, r.StepToScreen - r.Floor, r.HitBehindCover - r.CoverFloor} {
			if added < 0 || added > 3*tickMillis {
				t.Errorf("the engine adds %.0f ms to one of %+v", added, r)
			}
		}
	}
}
