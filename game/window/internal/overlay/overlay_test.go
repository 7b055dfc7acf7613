package overlay

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

func TestTheLagometerMeasuresLoss(t *testing.T) {
	m := gametest.New(t, arena.New(), game.ServerConfig{})
	c := m.Join(gametest.JoinConfig{})
	var meter Lagometer
	meter.Listen((*engine.Handle)(c.World).State().Client)
	for _, loss := range []float64{0, 0.3, 0} {
		c.SetLink(transport.Symmetric(transport.Conditions{Delay: 50 * time.Millisecond, Loss: loss}, 1))
		m.Run(4 * time.Second)
		if got := meter.Loss(); got < loss*0.7 || got > loss*1.3 {
			t.Errorf("it shows a loss of %.2f on a link of %.2f", got, loss)
		}
	}
}

func TestShotsShowHowFarApartTheBoxesAre(t *testing.T) {
	for mode, exact := range map[netsync.Mode]bool{netsync.ModeExact: true, netsync.ModeOff: false} {
		m := gametest.New(t, arena.New(), game.ServerConfig{Bots: 6, Mode: mode})
		c := m.Join(gametest.JoinConfig{Link: transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond}, 1), FrameRate: 60})
		state := (*engine.Handle)(c.World).State().Client
		state.Predicted.Preferences.DebugShots = true
		c.Autoplay()
		apart := map[int64]float64{}
		m.RunUntil(2*time.Minute, func() bool {
			for _, shot := range LiveShots(state) {
				if shot.SameTarget {
					apart[shot.Number] = shot.Drawn.Origin.Dist(shot.Tested.Origin)
				}
			}
			return len(apart) >= 120
		})
		var worst float64
		for _, units := range apart {
			worst = max(worst, units)
		}
		if worst == 0 != exact {
			t.Errorf("in %v mode the boxes were up to %g units apart", mode, worst)
		}
	}
}

func TestTheTrailJoinsTheServersStatesToThePredicted(t *testing.T) {
	m := gametest.New(t, arena.New(), game.ServerConfig{})
	c := m.Join(gametest.JoinConfig{Link: transport.Symmetric(transport.Conditions{Delay: 100 * time.Millisecond}, 1)})
	m.Run(2 * time.Second)
	c.Hold(arena.Input{Jump: netsync.Hold(true)})
	m.Run(300 * time.Millisecond)
	trail := TrailOf((*engine.Handle)(c.World).State().Client)
	if len(trail.Confirmed) < 25 || len(trail.Predicted) < 12 || len(trail.Predicted) > 15 {
		t.Fatalf("it has %d confirmed states and %d predicted", len(trail.Confirmed), len(trail.Predicted))
	}
	if rise := trail.Predicted[0].Z - trail.Confirmed[len(trail.Confirmed)-1].Z; rise <= 0 || rise > 4.5 {
		t.Errorf("a jump rises %v units in the tick between the two", rise)
	}
}
