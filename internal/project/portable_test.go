package project

import (
	"regexp"
	"testing"
	"time"

	"github.com/hindsight/hindsight/examples/carball"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// recordedRun plays 100,000 commands of the arena that follow from a seed alone, and digests every tenth state.
func recordedRun(t *testing.T) (hash uint64) {
	g := arena.New()
	for _, setting := range g.Settings {
		if setting.Name == "loadout" {
			if err := setting.Value.Set("all"); err != nil {
				t.Fatal(err)
			}
		}
	}
	g.NewBot = func() func(*game.Senses) arena.Input {
		var in arena.Input
		return func(s *game.Senses) arena.Input {
			if roll := s.Rand.IntN; roll(20) == 0 {
				in = arena.Input{
					Forward: float64(roll(3) - 1), Right: float64(roll(3) - 1), Aim: physics.Angles{Pitch: float64(roll(61) - 30), Yaw: float64(roll(360))},
					Fire: netsync.Hold(roll(2) == 0), Jump: netsync.Hold(roll(3) == 0), Grapple: netsync.Hold(roll(6) == 0),
					Crouch: roll(6) == 0, Weapon: arena.Weapon(roll(9)),
				}
			}
			return in
		}
	}
	m, err := match.New(g, game.ServerConfig{Bots: 10})
	if err != nil {
		t.Fatal(err)
	}
	for m.Server.Counts(game.Player{}).Commands < 100_000 {
		m.Run(time.Second / 6)
		hash = hash*31 + (*engine.Handle)(m.Server.World).State().World.Hash()
	}
	if arena.Frags(m.Server) == 0 {
		t.Error("no one fought")
	}
	return hash
}

// recordedDrive plays a minute of carball, with its rigid bodies.
func recordedDrive(t *testing.T) (hash uint64) {
	m, err := match.New(carball.New(), game.ServerConfig{Bots: 8})
	if err != nil {
		t.Fatal(err)
	}
	for range 360 {
		m.Run(time.Second / 6)
		hash = hash*31 + (*engine.Handle)(m.Server.World).State().World.Hash()
	}
	return hash
}

// scripts/targets.sh compares the logged hash between builds for other CPUs.
func TestARecordedRunRepeats(t *testing.T) {
	hash := recordedRun(t) ^ recordedDrive(t)
	t.Logf("state hash %016x", hash)
	if recordedRun(t)^recordedDrive(t) != hash {
		t.Error("the same commands gave another state")
	}
}

// A fused multiply-add rounds once where other CPUs round twice. Package physics checks itself.
func TestSharedMathsHoldsNoFusedInstructionOnARM64(t *testing.T) {
	assembly := goTool(t, []string{"GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0"}, "build", "-gcflags=-S",
		"./components", "./model/...", "./internal/plumbing/gltf", "./netsync", "./internal/wire/schema", "./internal/wire/snapshot", "./internal/sim/spatial", "./internal/sim/history",
		"./internal/sim/world", "./internal/sim/space", "./internal/sim/walk", "./internal/sim/rewind", "./internal/sim/predict", "./internal/sim/prop",
		"./internal/sim/proppredict", "./internal/sim/missile", "./internal/client/...", "./systems/internal/frame",
		"./game", "./examples/carball", "./examples/tactical", "./examples/island")
	if !regexp.MustCompile(`\sFMULD\s`).MatchString(assembly) {
		t.Fatal("the compiler printed no floating-point code")
	}
	for _, line := range regexp.MustCompile(`(?m)^.*\sFN?M(ADD|SUB)[SD]\s.*$`).FindAllString(assembly, -1) {
		t.Errorf("wrap the product in float64(...): %s", line)
	}
}
