package island

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/systems"
)

// newBrawler plays as in the thick of a fight: it runs, jumps and turns without pause, and never lets go of the trigger.
func newBrawler() func(*game.Senses) Input {
	input := Input{Fire: netsync.Hold(true)}
	var degreesPerSecond, secondsToChange float64
	return func(s *game.Senses) Input {
		if secondsToChange -= s.Seconds; secondsToChange < 0 {
			secondsToChange = s.Rand.Range(0.2, 0.8)
			degreesPerSecond = s.Rand.Range(-120, 120)
			input.Forward = 1
			input.Right = float64(s.Rand.IntN(3) - 1)
			input.Up = float64(s.Rand.IntN(8) / 7)
		}
		input.Aim.Yaw += degreesPerSecond * s.Seconds
		input.Aim.Pitch = 3 * physics.Sin(3*input.Aim.Yaw)
		if home := NearestVillage(s.Eye); FlatDistance(s.Eye, home) > villageRadius {
			input.Aim.Yaw = physics.AnglesOf(home.Sub(s.Eye)).Yaw
		}
		return input
	}
}

// crowd is a hundred players, of whom some are clients at 150 ms and 5% loss, and the rest bots on the server.
type crowd struct {
	*testMatch
	clients []*testClient
	// tickTimes has the real time that the server took for each tick.
	tickTimes []time.Duration
	// fired counts the players' bullets on the server, and drawn those on each client.
	fired int
	drawn []int
}

func newCrowd(t testing.TB, g *game.Game[Input], clients int) *crowd {
	c := &crowd{drawn: make([]int, clients)}
	var began time.Time
	g.Server.Add("StartClock", func(*game.Server) { began = time.Now() }, ecs.Before(systems.ReceiveCommands))
	g.Server.Add("StopClock", func(*game.Server) { c.tickTimes = append(c.tickTimes, time.Since(began)) }, ecs.After(systems.SendSnapshots))
	g.Server.Add("CountBullets", func(s *game.Server) {
		for impact := range s.Impacts() {
			if game.Get[bullet](s, impact.Missile).by.ID != 0 {
				c.fired++
			}
		}
	})
	g.Client.Add("CountBullets", func(client *game.Client[Input]) {
		number := slices.IndexFunc(c.clients, func(known *testClient) bool { return known.Client == client })
		for bullet := range client.Bullets() {
			if bullet.Fired && SquadOf(client, bullet.Shooter) != NoSquad {
				c.drawn[number]++
			}
		}
	})

	config := fullServer
	config.Bots = 100 - clients
	c.testMatch = gametest.New(t, g, config)
	for range clients {
		c.clients = append(c.clients, c.Join(lossy))
	}
	c.Run(time.Second)
	return c
}

// brawl is what a crowd's worst-off client got while everyone was in one village and firing.
type brawl struct {
	bytesPerSecond, frozenShare float64
	fired, drawn                int
	tickTimes                   []time.Duration
}

func runBrawl(t testing.TB, clients int, span time.Duration) brawl {
	g := withoutDeath()
	g.LineOfSight = false // so that not even a house hides anyone
	fighting := false
	g.NewBot = func() func(*game.Senses) Input {
		fight := newBrawler()
		return func(s *game.Senses) Input {
			input := fight(s)
			input.Fire = netsync.Hold(fighting)
			return input
		}
	}
	c := newCrowd(t, g, clients)
	for p := range c.Server.Players() {
		body, _ := c.Server.Self(p)
		place(c.Server, body, dryPoint(c.Server.Rand(), Villages()[0], villageRadius))
	}
	for _, client := range c.clients {
		client.Autoplay()
	}
	c.Run(2 * time.Second)

	fighting = true
	c.Run(time.Second)
	var before []game.Stats
	for _, client := range c.clients {
		before = append(before, client.Stats())
	}
	c.tickTimes = nil
	c.Run(span)
	result := brawl{tickTimes: slices.Clone(c.tickTimes)}
	for i, client := range c.clients {
		now := client.Stats()
		result.bytesPerSecond = max(result.bytesPerSecond, float64(now.BytesDown-before[i].BytesDown)/span.Seconds())
		result.frozenShare = max(result.frozenShare, now.FrozenShare)
	}

	fighting = false
	c.Run(2 * time.Second)
	result.fired, result.drawn = c.fired, slices.Min(c.drawn)
	return result
}

func TestAClientGetsAHundredFiringPlayersIn30Kilobytes(t *testing.T) {
	got := runBrawl(t, 2, 8*time.Second)
	t.Logf("%.0f bytes a second, %.2f%% frozen, and %d of %d bullets drawn", got.bytesPerSecond, 100*got.frozenShare, got.drawn, got.fired)
	if got.bytesPerSecond > 30_000 || got.frozenShare > 0.01 || got.drawn != got.fired || got.fired < 6000 {
		t.Fail()
	}
}

func reportTicks(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "tick-p50-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "tick-p99-ms")
}

// BenchmarkBrawl has a hundred clients in one village, all firing.
func BenchmarkBrawl(b *testing.B) {
	for b.Loop() {
		got := runBrawl(b, 100, 10*time.Second)
		reportTicks(b, got.tickTimes)
		b.ReportMetric(got.bytesPerSecond/1000, "kB/s")
		b.ReportMetric(100*got.frozenShare, "%frozen")
		b.ReportMetric(float64(got.fired), "bullets")
		b.ReportMetric(float64(got.fired-got.drawn), "undrawn")
	}
}

// BenchmarkMatch has a hundred clients play as the bots do, among 50 sentries and 20 jeeps that never stop. No one dies.
func BenchmarkMatch(b *testing.B) {
	for b.Loop() {
		c := newCrowd(b, withoutDeath(), 100)
		for _, client := range c.clients {
			client.Autoplay()
		}
		for jeep := range game.Each[components.Vehicle](c.Server) {
			c.Server.Drive(jeep, physics.Controls{Throttle: 0.5, Steer: 1})
		}
		c.Run(5 * time.Second)
		c.tickTimes = nil
		c.fired = 0
		c.Run(20 * time.Second)
		reportTicks(b, c.tickTimes)
		b.ReportMetric(float64(c.fired), "bullets")
	}
}
