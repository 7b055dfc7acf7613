package systems_test

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/systems"
)

// BenchmarkSystem reports the median call of three parts of a match in which a player, 200 ms away, runs and fires
// among 63 bots that circle. Its client replays every unacknowledged command with each snapshot.
func BenchmarkSystem(b *testing.B) {
	for name, timed := range map[string]string{"history": systems.StoreHistory, "rewind": "shift", "replay": systems.PredictReplay} {
		b.Run(name, func(b *testing.B) {
			g := newGame()
			circle := func(tick int64) input { return input{Forward: 1, Aim: physics.Angles{Yaw: float64(tick * 4 % 360)}} }
			g.NewBot = func() func(*game.Senses) input { return func(s *game.Senses) input { return circle(s.Tick()) } }
			r := start(b, g, game.ServerConfig{Bots: 63})
			for bot := range r.Server.Players() {
				r.Server.Control(bot, r.Server.SpawnWalker(vec{X: 200 * float64(bot.ID%8), Y: 200 * float64(bot.ID/8), Z: floorZ}))
			}
			joining := tuned(link(200*ms, 0, 0), game.Tuning{Off: netsync.ReplayReuse})
			joining.FrameRate = 60
			p := r.joinAs(joining, 700, 700)
			p.Script = func() input {
				in := circle(p.Tick())
				in.Fire = netsync.Hold(p.Tick()%2 == 0)
				return in
			}
			profiler := ecs.NewProfiler(ecs.ProfilerConfig{})
			world := r.Server.World
			if name == "replay" {
				world = p.World
			}
			world.SetProfiler(profiler)
			for b.Loop() {
				r.Run(time.Second / 10)
			}
			for _, system := range profiler.Profile().Systems {
				if system.Name == timed {
					b.ReportMetric(system.P50Micros*1000, "ns/op")
					return
				}
			}
			b.Fatal(timed, "never ran")
		})
	}
}
