package soak

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/internal/lab/soak/testgame"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/server/events"
	"github.com/hindsight/hindsight/internal/server/relevancy"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync/transport"
)

func short(seed uint64, span time.Duration) Config {
	return Config{
		Server: game.ServerConfig{Seed: seed}, Duration: span, Players: 3, FrameRate: 20,
		Link: transport.Symmetric(transport.Conditions{Delay: 40 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.02, Burst: 2}, seed),
	}
}

func mustPass[I any](t *testing.T, g *game.Game[I], config Config) Report {
	t.Helper()
	report, err := Run(t.Context(), g, config)
	if err != nil || report.Violations > 0 {
		t.Fatalf("seed %d: %v %+v", report.Seed, err, report.Violation)
	}
	if report.CommandsChecked < report.Ticks/2 || report.SamplesChecked < report.Ticks/2 {
		t.Errorf("too little was compared: %+v", report)
	}
	return report
}

func TestArenaAfterAMonth(t *testing.T) {
	config := short(1, 30*time.Second)
	config.Server.Uptime = 720 * time.Hour
	mustPass(t, arena.New(), config)
}

func TestEveryKindOfTrouble(t *testing.T) {
	config := short(2, 6*time.Minute)
	config.Server.TickRate = 10
	config.FrameRate = 10
	report := mustPass(t, testgame.New(), config)
	for _, kind := range []string{"join", "leave", "vanish", "client stall", "server stall", "outage", "long outage", "rejoin", "bad link", "drift", "map change"} {
		if report.Events[kind] == 0 {
			t.Errorf("no %s happened: %v", kind, report.Events)
		}
	}
}

// At 10 ticks a second, an overload leaves up to 800 ms between two ticks for other things to happen in.
func TestTroubleDuringAnOverload(t *testing.T) {
	for seed := range uint64(20) {
		config := short(seed+1, 3*time.Minute)
		config.Server.TickRate = 10
		config.FrameRate = 10
		config.Overload = true
		mustPass(t, testgame.New(), config)
	}
}

// The wire carries 16 bits of a tick, a command and a datagram's number. A time has 8 bits of fraction.
func TestAcrossEachWrap(t *testing.T) {
	for _, bits := range []int{16, 23, 24, 31, 32} {
		config := short(uint64(bits), 8*time.Second)
		boundary := int64(1) << bits
		config.Server.Uptime = time.Duration(boundary/60-20) * time.Second
		if report := mustPass(t, testgame.New(), config); report.FirstTick > boundary-120 || report.LastTick < boundary+120 {
			t.Errorf("ticks %d to %d do not span 2^%d", report.FirstTick, report.LastTick, bits)
		}
	}
}

func TestASeedRepeats(t *testing.T) {
	run := func(seed uint64) Report { return mustPass(t, testgame.New(), short(seed, 12*time.Second)) }
	first := run(5)
	heap := cmpopts.IgnoreFields(Report{}, "HeapStartBytes", "HeapEndBytes", "Seed")
	if diff := cmp.Diff(first, run(5), heap); diff != "" {
		t.Error(diff)
	}
	if cmp.Equal(first, run(6), heap) {
		t.Error("another seed gave the same run")
	}
}

// sabotaged returns the test game with faults that start two seconds in, after the engine's last system.
func sabotaged(onServer func(*server.Server), onClient func(*client.Client)) *game.Game[testgame.Input] {
	const startTick = 1024 + 40
	type hooked struct{ done bool }
	g := testgame.New()
	onLevel := g.OnLevel
	g.OnLevel = func(s *game.Server) { // before the soak listens, and so ahead of its checks
		if h, state := game.Local[hooked](s), (*engine.Handle)(s.World).State(); onServer != nil && !h.done {
			h.done = true
			state.FrameEnded.Listen(func(struct{}) {
				if s.Tick() > startTick {
					onServer(state.Server)
				}
			})
		}
		if onLevel != nil {
			onLevel(s)
		}
	}
	g.Client.Add("Sabotage", func(c *game.Client[testgame.Input]) {
		if onClient != nil && c.Tick() > startTick && !c.Self().IsZero() {
			onClient((*engine.Handle)(c.World).State().Client)
		}
	})
	return g
}

func TestEachCheckCanFail(t *testing.T) {
	var hoard [][]byte
	body := func(s *server.Server) world.Entity { return s.Roster.All()[0].Predicted.First() }
	for i, test := range []struct {
		invariant string
		onServer  func(*server.Server)
		onClient  func(*client.Client)
	}{
		{"finite numbers", func(s *server.Server) { s.World.Transform.Get(body(s)).Velocity.X = math.NaN() }, nil},
		{"finite numbers", nil, func(c *client.Client) { c.World.Drawn.Get(c.Predicted.First()).Origin.Z = math.Inf(1) }},
		{"nothing left shifted", func(s *server.Server) { s.World.SavedState.Get(body(s)).Shifted = true }, nil},
		{"world unlocked", func(s *server.Server) { s.World.Arche.Query(&everything) }, nil},
		{"commands in order", func(s *server.Server) { s.Roster.All()[0].Inbox.Last.Number-- }, nil},
		{"commands as sent", nil, func(c *client.Client) { c.Controls.Outbox().Find(c.Controls.Outbox().Newest()).Stamp.Eye++ }},
		{"clocks run forward", func(s *server.Server) { s.BeginTick(s.Clock.Now) }, nil},
		{"clocks run forward", nil, func(c *client.Client) { c.Screen.View().View = -c.Screen.View().View }},
		{"bounded queues", func(s *server.Server) {
			for range maxWaiting + 1 {
				s.Events.PostWords(world.ShotVerdictEvent, nil, relevancy.Audience{Kind: relevancy.ToPlayer}, events.Cause{})
			}
		}, nil},
		{"bounded queues", nil, func(c *client.Client) {
			for range maxWaiting + 1 {
				c.Predicted.Touched = append(c.Predicted.Touched, &predict.Member{Trail: rewind.Trail{FirstCommand: math.MaxInt64}})
			}
		}},
		{"no leaked entity", func(s *server.Server) { s.Entities.New(s.World.Connection.ID) }, nil},
		{"no leaked entity", func(s *server.Server) { s.World.Controlled.Get(body(s)).Player = 999 }, nil},
		{"no leaked entity", nil, func(c *client.Client) {
			if _, held := c.World.Entity(999); !held {
				c.World.Bind(c.World.Arche.NewEntity(), components.ID(999))
			}
		}},
		{"samples as stored", nil, func(c *client.Client) {
			words := c.Replica.Receiver().Newest(int(c.Predicted.PlayerID())).Version.Words
			words[len(words)-1]++ // a baseline
		}},
		{"honest clients stay", nil, func(c *client.Client) { _ = c.Session.Conn().SendMessage([]byte("?")) }},
		{"honest clients stay", nil, func(c *client.Client) { c.Session.Conn().Close(transport.ReasonTimeout, "") }},
		{"play resumes", func(s *server.Server) { s.Roster.All()[0].Link.OfferLevel() }, nil},
		{"rejoin", func(s *server.Server) { s.Roster.Limits.RejoinWindow = 0 }, nil},
		{"full speed returns", func(s *server.Server) { s.Pacer.Ran(time.Second / 19) }, nil},
		{"no mistake in the game", func(s *server.Server) { s.World.Fault("test", fmt.Errorf("a mistake")) }, nil},
		{"no panic", func(*server.Server) { panic("a bug") }, nil},
		{"flat heap", func(*server.Server) { hoard = append(hoard, make([]byte, 512<<10)) }, nil},
	} {
		config := short(2, 3*time.Minute)
		config.Server.TickRate = 20
		if test.invariant == "flat heap" {
			config.Duration = 12 * time.Second
		}
		report, err := Run(t.Context(), sabotaged(test.onServer, test.onClient), config)
		if err != nil || report.Violation == nil || report.Violation.Invariant != test.invariant {
			t.Errorf("fault %d should break %q: %v %+v", i, test.invariant, err, report.Violation)
		}
	}
}

func TestCommand(t *testing.T) {
	run := func(g *game.Game[testgame.Input], args ...string) (status int, report Report, stderr string) {
		var out, errs strings.Builder
		command := Command(g)
		command.SetOut(&out)
		command.SetErr(&errs)
		status = cli.Execute(t.Context(), command, args)
		if err := json.Unmarshal([]byte(out.String()), &report); err != nil && status != cli.BadUsage {
			t.Fatal(err, out.String(), errs.String())
		}
		return status, report, errs.String()
	}
	if status, r, _ := run(testgame.New(), "--json", "--duration=5s", "--uptime=720h", "--players=2"); status != cli.Done || r.Ticks < 100 || r.HeapEndBytes == 0 {
		t.Errorf("status %d, %+v", status, r)
	}
	broken := sabotaged(func(s *server.Server) { s.BeginTick(s.Clock.Now) }, nil)
	if status, r, said := run(broken, "--json", "--seed=41"); status != cli.Failed || r.Violations == 0 || !strings.Contains(said, "--seed 41 breaks") {
		t.Errorf("status %d, %+v, %s", status, r, said)
	}
	for _, bad := range []string{"--players=0", "--duration=0s", "--loss=0.9", "--fps=NaN", "--uptime=-1h", "--tick-rate=5"} {
		if status, _, said := run(testgame.New(), bad); status != cli.BadUsage {
			t.Errorf("%s gave status %d: %s", bad, status, said)
		}
	}
}
