package main

import (
	"errors"
	"io/fs"
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/internal/lab/pixels"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

func TestTheFoxIsHitOnItsFittedLimbsWhereItIsDrawn(t *testing.T) {
	fox, err := open("../../../shared/models/Fox.glb")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the sample models are not in ../shared/models")
	} else if err != nil {
		t.Fatal(err)
	}
	link := transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond, Loss: 0.05}, 1)
	report := gametest.Accuracy(t, newGame(fox), gametest.AccuracyConfig{
		Shots: 600, Players: 2, Link: link, Target: func(w *game.World, e game.Entity) bool { return game.Get[Target](w, e) != nil },
	})
	if report.Disagreements > 0 {
		t.Errorf("%+v", report)
	}

	m := gametest.New(t, newGame(fox), game.ServerConfig{})
	random := physics.NewRand(1, 0)
	var tally pixels.Tally
	for range 30 {
		m.Run(590 * time.Millisecond)
		for e := range game.Each[Target](m.Server) {
			figure, _ := m.Server.Figure(e)
			tally.Add(m.Server.World, e, &figure, physics.Angles{Pitch: random.Range(-10, 45)}.Forward())
		}
	}
	t.Logf("%.1f%% of hittable pixels are empty, and %.1f%% of drawn ones cannot be hit", 100*tally.EmptyShare(), 100*tally.UnhittableShare())
	if tally.Both == 0 || tally.EmptyShare() > 0.15 || tally.UnhittableShare() > 0.1 {
		t.Error("the limbs fit the mesh badly")
	}
}
