package systems_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/client/replica"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/physics"
)

// Either of two players runs out from behind a long wall, and back, again and again.
func TestAWallHidesAPlayerButNoOneComesLateAroundIt(t *testing.T) {
	for _, roundTrip := range []time.Duration{0, 100 * ms, 300 * ms} {
		for _, viewerRuns := range []bool{false, true} {
			g := newGame(box(200, -3000, 0, 216, 0, 900))
			g.LineOfSight = true
			r := start(t, g, game.ServerConfig{SnapshotRate: 20})
			viewer, other := r.join(link(roundTrip, 0, 0), 0, -400), r.join(usual, 416, -400)
			runner := map[bool]*player{true: viewer, false: other}[viewerRuns]
			began := r.Now
			runner.Script = func() input { return input{Right: float64((r.Now-began)/(3700*ms)%2*2 - 1)} }
			withheld := 0
			inSight := 0
			viewer.eachFrame(func() {
				then, _, _ := game.Get[components.History](r.Server, other.pawn).At(viewer.ViewTime().Tick())
				_, drawn := viewer.drawn(other.id)
				if _, sent := viewer.Entity(other.id); !sent {
					withheld++
				}
				edge := then.Origin.Add(vec{X: 15, Y: 15})
				if g.Collision.Trace(physics.Sweep{From: viewer.Eye(viewer.Self()), To: edge, Layers: physics.LayerSolid}).Fraction == 1 {
					inSight++
					if !drawn {
						t.Fatalf("at %v, viewer running %v: %v is in sight of %v and not drawn", roundTrip, viewerRuns, edge, viewer.Eye(viewer.Self()))
					}
				}
			})
			r.Run(23 * second)
			if withheld < 500 || inSight < 500 {
				t.Errorf("at %v, viewer running %v: withheld for %d frames and in sight for %d", roundTrip, viewerRuns, withheld, inSight)
			}
		}
	}
}

func TestDistancePriorityAndRateDecideWhatIsSent(t *testing.T) {
	g := newGame()
	g.ViewDistance = 1000
	game.Register[crate](g)
	g.Server.Add("Shake", func(s *game.Server) {
		for e := range game.Each[crate](s) {
			game.Get[components.Transform](s, e).Origin.Z = s.Rand().Range(0, 100)
		}
	})
	r := start(t, g, game.ServerConfig{})
	p := r.join(usual, 0, 0)
	place := func(x float64, interest components.Interest) components.ID {
		e := r.Server.Spawn(vec{X: x})
		game.Set(r.Server, e, crate{})
		game.Set(r.Server, e, interest)
		return r.Server.ID(e)
	}
	near := place(100, components.Interest{})
	far := place(900, components.Interest{})
	urgent := place(900, components.Interest{Priority: 20})
	slow := place(100, components.Interest{MaxRate: 5})
	beyond := place(1100, components.Interest{})
	beacon := place(5000, components.Interest{Everywhere: true})
	updates := map[components.ID]int{}
	p.state.Replica.Arrivals.Listen(func(d replica.Arrival) {
		for _, u := range d.Updates {
			updates[components.ID(u.Slot)]++
		}
	})
	r.Run(2 * second)
	if updates[far] < 110 || updates[beacon] < 110 || updates[slow] > 11 || updates[slow] < 9 || updates[beyond] != 0 {
		t.Errorf("with room for all: %v", updates)
	}
	for range 60 {
		place(500, components.Interest{})
	}
	thin := usual
	thin.Down.BytesPerSecond = 6000
	p.Conn.SetLink(thin)
	r.Run(2 * second)
	clear(updates)
	r.Run(10 * second)
	if updates[far] == 0 || updates[near] < 3*updates[far] || updates[urgent] < 3*updates[far] {
		t.Errorf("on a thin link the near one came %d times, the far one %d and the urgent one %d", updates[near], updates[far], updates[urgent])
	}
}

func TestAnEntityStaysInViewWhenItIsNoLongerSentEverywhere(t *testing.T) {
	g := newGame()
	g.ViewDistance = 1000
	r := start(t, g, game.ServerConfig{})
	p := r.join(usual, 0, 0)
	flag := r.Server.Spawn(vec{X: 100})
	for _, everywhere := range []bool{true, false} {
		game.Set(r.Server, flag, components.Interest{Everywhere: everywhere})
		r.Run(second)
		if _, drawn := p.drawn(r.Server.ID(flag)); !drawn {
			t.Errorf("with Everywhere %v it is not drawn", everywhere)
		}
	}
}

func TestACrowdIsSentTheSameBytesByOneCoreOrSeveral(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	play := func(cores int) (bytes int64, hash uint64) {
		runtime.GOMAXPROCS(cores)
		g := newGame()
		g.ViewDistance = 300
		g.OnJoin = func(s *game.Server, p game.Player) {
			s.Control(p, s.SpawnWalker(vec{X: 50 * float64(p.ID), Z: floorZ}))
		}
		r := start(t, g, game.ServerConfig{MaxPlayers: 150, TickRate: 20})
		for range 150 {
			c, err := r.Join(match.Joining{Link: link(40*ms, 0, 0), FrameRate: 20})
			if err != nil {
				t.Fatal(err)
			}
			c.Input.Right = 1
		}
		r.Run(1500 * ms)
		if r.state.Workers.MostUsed() != cores {
			t.Fatalf("%d workers on %d cores", r.state.Workers.MostUsed(), cores)
		}
		for _, c := range r.Clients {
			hash += (*engine.Handle)(c.World).State().World.Hash()
			if seen := c.Stats().Snapshots; seen < 10 {
				t.Fatalf("a client got %d snapshots", seen)
			}
		}
		return r.Server.Counts(game.Player{}).BytesDown, hash
	}
	bytes, hash := play(1)
	if parallelBytes, parallelHash := play(3); parallelBytes != bytes || parallelHash != hash {
		t.Errorf("%d bytes on one core and %d on three", bytes, parallelBytes)
	}
}
