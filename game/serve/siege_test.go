package serve

import (
	"context"
	"flag"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/lab/soak/testgame"
	"github.com/hindsight/hindsight/netsync/transport"
)

var (
	siegeSpan = flag.Duration("siege", 3*time.Second, "how long the hostile clients keep at it")
	gangs     = flag.Uint("gangs", 1, "hostile clients of each kind")
	joins     = flag.Int64("joins", 100, "joins and leaves in the test for leaks")
)

func liveHeapBytes() int64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return int64(memory.HeapAlloc)
}

func (s *running) attacksSeen() map[string]int64 {
	return map[string]int64{
		"dropped for garbage": s.state.Roster.Disconnects()[transport.ReasonProtocol], "dropped for floods": s.state.Roster.Disconnects()[transport.ReasonFlood],
		"packets over the rate": s.server.Counts(game.Player{}).ExcessPackets, "handshakes stalled": int64(s.listener.Stats().Handshakes),
		"silent connections": int64(s.state.Gate.Waiting()),
	}
}

func TestAnHonestClientPlaysThroughASiege(t *testing.T) {
	s := serve(t, "--bots=4")
	honest := play(t, s.join, game.ClientConfig{})
	tick := func() int64 { return look(s, s.state.World.Tick) }
	progress := func() (snapshots, newestTick int64) {
		both := see(honest, func(c *game.Client[testgame.Input]) [2]int64 {
			return [2]int64{c.Stats().Snapshots, (*engine.Handle)(c.World).State().Client.Timeline.KnownTick()}
		})
		return both[0], both[1]
	}
	heapBefore := liveHeapBytes()
	began := time.Now()
	firstSnapshot, firstTick := progress()

	ctx, cancel := context.WithCancel(t.Context())
	var attackers sync.WaitGroup
	defer attackers.Wait()
	defer cancel()
	for seed := range byte(*gangs) {
		for _, attack := range attacks(s, seed) {
			attackers.Go(func() {
				for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
					attack(ctx)
				}
			})
		}
	}
	var grown []int64
	landed := map[string]int64{}
	for end := time.Now().Add(patience); len(grown) < 6 || len(landed) < 5; {
		time.Sleep(*siegeSpan / 6)
		grown = append(grown, (liveHeapBytes()-heapBefore)>>20)
		for kind, count := range look(s, s.attacksSeen) {
			if count > landed[kind] {
				landed[kind] = count
			}
		}
		if len(landed) < 5 && time.Now().After(end) {
			t.Fatalf("some kind of attack never reached the server: %v", landed)
		}
	}
	// Snapshots that are on their way are not lost, however slow the machine.
	lastTick := tick()
	eventually(t, "the last snapshot", func() bool { _, newest := progress(); return newest >= lastTick })
	snapshots, ticks := progress()
	snapshots = snapshots - firstSnapshot
	ticks = ticks - firstTick
	t.Logf("%d snapshots of %d ticks in %v; the heap of server and attackers grew by %v MiB; %+v; %v", snapshots, ticks, time.Since(began), grown,
		s.listener.Stats(), landed)
	if err := honest.conn.Err(); err != nil || snapshots*100 < ticks*95 {
		t.Errorf("the honest client had %d of %d snapshots: %v", snapshots, ticks, err)
	}
	if slices.Max(grown) > 96 {
		t.Errorf("the heap grew by %v MiB", grown)
	}
}

func openFiles() int {
	files, _ := os.ReadDir("/dev/fd") // none, on a system that does not list them
	return len(files)
}

func TestJoinsAndLeavesLeakNothing(t *testing.T) {
	beforeServer := goleak.IgnoreCurrent()
	s := serve(t, "--metrics=127.0.0.1:0")
	g := testgame.New()
	entities := func() int { return look(s, func() int { return s.server.Arche().Stats().Entities.Used }) }
	goroutines := goleak.IgnoreCurrent()
	entitiesBefore := entities()
	filesBefore := openFiles()
	heapBefore := liveHeapBytes()
	var started, played atomic.Int64
	var visitors sync.WaitGroup
	for range 8 {
		visitors.Go(func() {
			for started.Add(1) <= *joins {
				p, err := connect(t.Context(), g, s.join, game.ClientConfig{})
				if err != nil {
					t.Error(err)
					return
				}
				for p.phase() < game.Playing {
					time.Sleep(5 * time.Millisecond)
				}
				if p.phase() == game.Playing {
					played.Add(1)
				}
				p.leave()
			}
		})
	}
	visitors.Wait()
	if played.Load() != *joins {
		t.Errorf("%d of %d played", played.Load(), *joins)
	}
	eventually(t, "every entity and connection to go", func() bool { return entities() == entitiesBefore && s.listener.Stats().Connections == 0 })
	goleak.VerifyNone(t, goroutines)
	if files := openFiles(); files > filesBefore {
		t.Errorf("%d files were open, and now %d are", filesBefore, files)
	}
	t.Logf("%d joins grew the heap by %d KiB", played.Load(), (liveHeapBytes()-heapBefore)>>10)
	s.shutDown()
	goleak.VerifyNone(t, beforeServer)
}
