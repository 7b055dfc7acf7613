package gametest

import (
	"cmp"
	"testing"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/lab/accuracy"
	"github.com/hindsight/hindsight/internal/lab/rig"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

// AccuracyConfig describes a run of [Accuracy]. Every zero field has a default.
type AccuracyConfig struct {
	Server game.ServerConfig
	// Shots is 2,000 by default.
	Shots int
	// Link and FrameRate are the shooters'.
	Link      transport.Link
	FrameRate float64
	// Players is 8 by default. Every other one shoots, and the rest are on bad links of their own.
	Players int
	// Target picks what to shoot at among the shiftable entities: all of them by default. It is asked on both sides.
	Target func(w *game.World, e game.Entity) bool
	// MissileSpeed, if not zero, makes the shots Rewound missiles that drop, at so many units a second. Only those that
	// pass 0.15 to 1 unit from an edge are counted.
	MissileSpeed float64
	// MaxWrong fails the test if more than this share of the shots disagree, whatever the causes. Zero sets no limit,
	// and a negative share allows none.
	MaxWrong float64
}

// AccuracyReport is what [Accuracy] measured.
type AccuracyReport struct {
	// SeenHits of the Shots hit on their shooter's screen.
	Shots, SeenHits int64
	// Disagreements are the shots that the server judged otherwise, for any cause.
	Disagreements int64
	// Corrected of the Shots were fired while a correction of the shooter's own entity was on screen, as after a bump.
	// CorrectedDisagreements of the Disagreements are among those.
	Corrected, CorrectedDisagreements int64
	// Causes says why, in words.
	Causes string
	// Clamped shots reached further back than the server allows.
	Clamped int64
	// MaxErrorUnits is the largest difference between a drawn and a rewound hitbox, over the other shots.
	MaxErrorUnits float64
}

// Accuracy checks that what a player sees is what it hits. It plays a match in which players aim within 0.1 unit of
// the drawn edge of the game's shiftable entities, inside and outside by turns, and compares each verdict with the
// server's. The shots are its own and do nothing to what they hit, so the game needs no aim or button. It moves
// walkers itself, through each other. Game.NewBot, if there is one, moves other entities, with no button pressed.
//
// In exact mode the test fails if a rewound hitbox, zone or replicated field differs from the drawn one, or if a
// disagreement has no known cause. Some causes are honest, such as a target that has since gone: to limit those,
// set [AccuracyConfig.MaxWrong].
func Accuracy[I any](t testing.TB, g *game.Game[I], config AccuracyConfig) AccuracyReport {
	t.Helper()
	config.Server.MaxPlayers = max(config.Server.MaxPlayers, config.Players, 8)
	host := &rig.Memory[I]{Match: New(t, g, config.Server).match}
	report, err := accuracy.Run(t.Context(), g, host, accuracy.Config{
		Shots: config.Shots, Link: config.Link, FrameRate: config.FrameRate, Players: config.Players, Target: config.Target,
		Seed: cmp.Or(config.Server.Seed, 1), MissileSpeed: config.MissileSpeed,
	})
	if err != nil {
		t.Fatal(err)
	}
	if err := report.Exact(); err != nil && config.Server.Mode == netsync.ModeExact {
		t.Error(err)
	}
	if err := report.Within(max(config.MaxWrong, 0)); err != nil && config.MaxWrong != 0 {
		t.Error(err)
	}
	return AccuracyReport{
		Shots: report.Shots, SeenHits: report.SeenHits, Disagreements: report.Disagreements(), Causes: report.Causes.String(),
		Clamped: report.ClampedShots, MaxErrorUnits: report.MaxErrorUnits,
		Corrected: report.CorrectedShots, CorrectedDisagreements: report.WrongCorrectedShots,
	}
}
