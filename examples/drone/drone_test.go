package main

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

var badLink = transport.Symmetric(transport.Conditions{Delay: 100 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.10}, 1)

func TestNoDisagreementInTenThousandEdgeShots(t *testing.T) {
	report := gametest.Accuracy(t, newGame(), gametest.AccuracyConfig{
		Shots: 10_000, Link: badLink, Players: 2, MaxWrong: -1,
		Target: func(w *game.World, e game.Entity) bool { return game.Get[Drone](w, e) != nil },
	})
	t.Logf("%+v", report)
	if report.Shots < 10_000 || report.SeenHits < 4000 || report.SeenHits > 6000 {
		t.Errorf("want 10,000 shots, about half of them hits: %+v", report)
	}
}

func onlyDrone(scope game.Scope) (e game.Entity) {
	for e = range game.Each[Drone](scope) {
	}
	return e
}

// Each shot is fired when the server's shield is already the opposite of the one on screen.
func TestTheShieldIsJudgedAsItWasSeen(t *testing.T) {
	const shots = 5
	for seenShielded, want := range map[bool]uint16{false: shots, true: 0} {
		m := gametest.New(t, newGame(), game.ServerConfig{})
		shooter := m.Join(gametest.JoinConfig{Link: badLink})
		m.Run(2 * time.Second)
		drawn, actual := onlyDrone(shooter), onlyDrone(m.Server)
		fired := 0
		wasDue := true
		shooter.Script(func() input {
			seen, _ := game.Seen[Drone](shooter, drawn)
			pose, _ := shooter.Pose(drawn)
			due := seen.Shielded == seenShielded && game.Get[Drone](m.Server, actual).Shielded != seenShielded
			fire := due && !wasDue && fired < shots
			wasDue = due
			if fire {
				fired++
			}
			return input{Aim: physics.AnglesOf(pose.Origin.Sub(shooter.Eye(shooter.Self()))), Fire: netsync.Hold(fire)}
		})
		m.Run(15 * time.Second)
		if hits := game.Get[Drone](m.Server, actual).Hits; hits != want || shooter.Stats().HitsConfirmed != shots {
			t.Errorf("with the shield seen as %v, %d shots struck and %d counted; want %d and %d",
				seenShielded, shooter.Stats().HitsConfirmed, hits, shots, want)
		}
	}
}
