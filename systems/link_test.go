package systems_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

func TestSkipCorrectionHalvesTheJumpsOfALossyPlayer(t *testing.T) {
	walls := []physics.Box{box(300, 400, 0, 500, 500, 200), box(300, -500, 0, 500, -400, 200)}
	jump99 := func(off netsync.Techniques) float64 {
		g := newGame(walls...)
		r := start(t, g, game.ServerConfig{Off: off})
		lossy := usual
		lossy.Up.Loss = 0.2
		lossy.Up.Burst = 3
		watcher, runner := r.join(usual, 0, 0), r.join(lossy, 400, 0)
		r.strafe(runner, 2700*ms) // into each wall at full speed
		var jumps []float64
		last, _ := watcher.drawn(runner.id)
		watcher.eachFrame(func() {
			pose, _ := watcher.drawn(runner.id)
			jumps = append(jumps, pose.Origin.Dist(last.Origin))
			last = pose
			if math.Abs(pose.Origin.Y)+15 > 400 {
				t.Fatalf("drawn in a wall, at %v", pose.Origin)
			}
		})
		r.Run(time.Minute)
		slices.Sort(jumps)
		return jumps[len(jumps)*99/100]
	}
	on, off := jump99(0), jump99(netsync.SkipCorrection)
	t.Logf("99th-percentile jump between frames: %.2f units, and %.2f without skip correction", on, off)
	if on > off/2 {
		t.Error("it is not halved")
	}
}

func TestJitterAloneSetsOffNoSkipCorrection(t *testing.T) {
	r := start(t, newGame(), game.ServerConfig{})
	p := r.join(link(100*ms, 20*ms, 0), 0, 0)
	p.Input.Forward = 1
	steps := 0
	corrected := 0
	r.RunUntil(20*second, func() bool {
		steps++
		if game.Get[components.Published](r.Server, p.pawn).Origin.Dist(r.transform(p.pawn).Origin) > 0.2 {
			corrected++
		}
		return false
	})
	if corrected*100 > steps {
		t.Errorf("extrapolated for %d of %d steps", corrected, steps)
	}
}

func TestASilentPlayerIsFlaggedAndFalls(t *testing.T) {
	needs(t, netsync.NeutralCommands, func(t *testing.T, off netsync.Techniques) (bool, string) {
		r := start(t, newGame(), game.ServerConfig{Off: off})
		watcher, p := r.join(usual, 0, 0), r.join(usual, 400, 0)
		flagged := func() bool {
			e, _ := watcher.Entity(p.Player().ID)
			return game.Get[components.Connection](watcher, e).Interrupted
		}
		p.Input.Up = 1
		r.Run(300 * ms)
		before := flagged()
		p.Conn.SetLink(link(100*ms, 0, 1))
		r.Run(5 * second)
		during := flagged()
		height := r.transform(p.pawn).Origin.Z - floorZ
		p.Conn.SetLink(usual)
		p.Input = input{Forward: 1}
		r.Run(2 * second)
		if before || !during || flagged() || r.transform(p.pawn).Origin.X < 800 {
			t.Errorf("flagged before, during and after the outage: %v, %v, %v; then at %v", before, during, flagged(), r.transform(p.pawn).Origin)
		}
		return height < 0.5, fmt.Sprintf("%.0f units above the floor after 5 s of silence", height)
	})
}

func TestPingLeavesOutTicksAndFrames(t *testing.T) {
	needs(t, netsync.TruePing, func(t *testing.T, off netsync.Techniques) (bool, string) {
		r := start(t, newGame(), game.ServerConfig{TickRate: 20, Off: off})
		p := r.joinAs(match.Joining{Link: link(80*ms, 0, 0), FrameRate: 33}, 0, 0)
		r.Run(3 * second)
		return (p.Stats().Ping - 80*ms).Abs() <= ms, fmt.Sprintf("a round trip of 80ms shows as %v", p.Stats().Ping)
	})
}

func TestExtrapolationLastsFiftyMillisecondsThenHolds(t *testing.T) {
	needs(t, netsync.Extrapolation, func(t *testing.T, off netsync.Techniques) (bool, string) {
		r := start(t, newGame(), game.ServerConfig{Off: off})
		watcher, runner := r.join(usual, 0, 0), r.join(usual, 400, 0)
		runner.Input.Forward = 1
		r.Run(second)
		watcher.Conn.SetLink(link(100*ms, 0, 1))
		r.Run(second)
		e, _ := watcher.Entity(runner.id)
		drawn := game.Get[components.Drawn](watcher, e)
		ahead := drawn.Origin.X - game.Get[components.Transform](watcher, e).Origin.X
		return math.Abs(ahead-320*0.05) < 0.2 && drawn.Frozen, fmt.Sprintf("held %.1f units past the newest sample", ahead)
	})
}

func TestTheViewDelayAdaptsAndCanBeNudged(t *testing.T) {
	bursty := transport.Symmetric(transport.Conditions{Delay: 50 * ms, Jitter: 30 * ms, Loss: 0.1, Burst: 2}, 1)
	watch := func(t *testing.T, over transport.Link, tuning game.Tuning) game.Stats {
		r := start(t, newGame(), game.ServerConfig{SnapshotRate: 20})
		watcher := r.joinAs(tuned(over, tuning), 0, 0)
		runner := r.join(usual, 400, 0)
		runner.Input.Forward = 1
		r.Run(30 * second)
		return watcher.Stats()
	}
	needs(t, netsync.AdaptiveDelay, func(t *testing.T, off netsync.Techniques) (bool, string) {
		stats := watch(t, bursty, game.Tuning{Off: off})
		return stats.FrozenShare < 0.03, fmt.Sprintf("%.1f%% frozen with a delay of %v", 100*stats.FrozenShare, stats.ViewDelay)
	})
	plain, nudged := watch(t, usual, game.Tuning{}), watch(t, usual, game.Tuning{TimeNudge: 30 * ms})
	if plain.ViewDelay > 55*ms || (plain.ViewDelay-nudged.ViewDelay-30*ms).Abs() > ms || nudged.FrozenShare > 0 {
		t.Errorf("on a clean link the delay is %v, and %v when nudged by 30ms", plain.ViewDelay, nudged.ViewDelay)
	}
}

func TestTheClocksRecoverFromStallsAndPingChanges(t *testing.T) {
	needs(t, netsync.ClockSlew, func(t *testing.T, off netsync.Techniques) (bool, string) {
		r := start(t, newGame(), game.ServerConfig{Uptime: 30 * 24 * time.Hour})
		p := r.joinAs(tuned(link(300*ms, 0, 0), game.Tuning{Off: off}), 0, 0)
		last := p.ViewTime()
		p.eachFrame(func() {
			if p.ViewTime() < last {
				t.Fatal("the view ran backwards")
			}
			last = p.ViewTime()
		})
		var worst int64
		for _, upset := range []func(){
			func() { p.Conn.SetLink(link(20*ms, 0, 0)) },
			func() { p.StalledUntil = r.Now + 2*second },
			func() { r.ServerStalledUntil = r.Now + 2*second },
			func() { p.Conn.SetLink(link(60*ms, 0, 0)) },
		} {
			upset()
			r.Run(6 * second)
			worst = max(worst, max(p.Tick()-r.Server.Tick(), r.Server.Tick()-p.Tick()), max(r.Server.Tick()-last.Tick(), last.Tick()-r.Server.Tick()))
		}
		return worst <= 4, fmt.Sprintf("a clock ended up to %d ticks from the server's", worst)
	})
}

// Scenario 11.
func TestADriftingClockLosesAndQueuesNoCommand(t *testing.T) {
	for _, drift := range []float64{-0.001, 0.001} {
		g := newGame()
		ran := map[int64]int{}
		g.Command.Add("Count", func(c *command) {
			if _, onServer := c.Server(); onServer {
				ran[c.Tick()]++
			}
		})
		r := start(t, g, game.ServerConfig{TickRate: 10})
		p := r.joinAs(match.Joining{FrameRate: 60}, 0, 0)
		p.Drift = drift
		before := r.Server.Counts(p.Player())
		first := r.Server.Tick()
		longest := int64(0)
		r.RunUntil(10*time.Minute, func() bool { longest = max(longest, r.state.Roster.All()[0].Inbox.Queued()); return false })
		for tick := first; tick < r.Server.Tick(); tick++ {
			if ran[tick] != 1 {
				t.Fatalf("drift %v: command %d ran %d times", drift, tick, ran[tick])
			}
		}
		if neutral := r.Server.Counts(p.Player()).NeutralCommands - before.NeutralCommands; neutral != 0 || longest > 1 {
			t.Errorf("drift %v: %d neutral commands, and a queue of %d", drift, neutral, longest)
		}
	}
}

// Scenario 12.
func TestALongIdleDoorOpensAndCountersWrap(t *testing.T) {
	g := newGame()
	withMap(g, entity(`"classname" "func_door" "angle" "-1" "speed" "200"`, box(600, -50, 0, 616, 50, 100)))
	r := start(t, g, game.ServerConfig{})
	opener := r.joinAs(match.Joining{Link: usual, FrameRate: 30}, 0, 0)
	watcher := r.joinAs(match.Joining{Link: usual, FrameRate: 30}, 0, 400)
	r.Run(40000 * second / 60)
	opener.Input.Forward = 1
	r.until(5*second, func() bool { return r.transform(opener.pawn).Origin.X > 700 })
	for _, p := range []*player{opener, watcher} {
		for e := range game.Each[components.Mover](p) {
			if pose, _ := p.Pose(e); pose.Origin.Z < 50 || p.Stats().Mispredictions != 0 {
				t.Errorf("the door is drawn at %v, after missing %v", pose.Origin, p.Stats().MispredictionsByField)
			}
		}
	}
	// Ticks, commands and datagrams are all numbered from the server's tick, so all wrap during the duel.
	for _, wrap := range []int64{1 << 16, 1 << 31, 1 << 32} {
		uptime := time.Duration((wrap-1024)/60-7) * second
		if exact, _ := duel(t, newGame(), game.ServerConfig{Uptime: uptime}, rough); exact != 40 {
			t.Errorf("across tick %d, %d of 40 shots were exact", wrap, exact)
		}
	}
}

type crate struct{ Label uint16 }

// Scenario 13.
func TestALostChangeAndAChangeBackBothArrive(t *testing.T) {
	g := newGame()
	game.Replicate[crate](g)
	r := start(t, g, game.ServerConfig{})
	p := r.join(usual, 0, 0)
	e := r.Server.Spawn(vec{X: 100})
	game.Set(r.Server, e, crate{'A'})
	r.Run(second)
	own, _ := p.Entity(r.Server.ID(e))
	nextSnapshot := func() {
		tick := r.Server.Tick()
		r.until(second, func() bool { return p.state.Timeline.KnownTick() > tick })
	}
	p.Conn.SetLink(link(100*ms, 0, 1))
	r.transform(e).Origin.X = 200
	r.Run(50 * ms)
	deaf := usual
	deaf.Up.Loss = 1
	p.Conn.SetLink(deaf)
	nextSnapshot()
	if game.Get[components.Transform](p, own).Origin.X != 200 {
		t.Error("the move was lost with its snapshot")
	}
	for _, label := range []uint16{'B', 'A'} {
		game.Get[crate](r.Server, e).Label = label
		nextSnapshot()
		if game.Get[crate](p, own).Label != label {
			t.Errorf("the client missed the change to %c", label)
		}
	}
}

// Scenario 14.
func TestALargeWorldReachesALossyJoiner(t *testing.T) {
	g := newGame()
	game.Replicate[crate](g)
	r := start(t, g, game.ServerConfig{})
	for i := range 2000 {
		game.Set(r.Server, r.Server.Spawn(vec{X: float64(i), Y: float64(i * 7 % 900)}), crate{})
	}
	r.Run(100 * ms)
	for e, c := range game.Each[crate](r.Server) {
		c.Label = uint16(r.Server.ID(e))
	}
	r.Run(second)
	p, err := r.Join(match.Joining{Link: link(100*ms, 0, 0.1), FrameRate: 30})
	if err != nil {
		t.Fatal(err)
	}
	r.Run(3 * second)
	for e, c := range game.Each[crate](r.Server) {
		own, _ := p.Entity(r.Server.ID(e))
		if got := game.Get[crate](p, own); got == nil || *got != *c || game.Get[components.Transform](p, own).Origin != r.transform(e).Origin {
			t.Fatalf("crate %d is %v on the client", c.Label, got)
		}
	}
}
