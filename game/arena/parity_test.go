package arena

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
)

// BenchmarkBotsOnPackedLevels has eight bots play two minutes on each level. It counts what they achieve, so that a change
// to navigation can be set beside another commit.
func BenchmarkBotsOnPackedLevels(b *testing.B) {
	for _, level := range packedLevels(b) {
		b.Run(levelName(level), func(b *testing.B) {
			g := New()
			taken := 0
			backTicks := map[game.Entity]int64{}
			g.Server.Add("CountItems", func(s *game.Server) {
				if s.Tick()%30 != 0 {
					return
				}
				for e, item := range game.Each[Item](s) {
					if item.BackTick > backTicks[e] {
						taken++
					}
					backTicks[e] = item.BackTick
				}
			})
			began := time.Now()
			m := start(b, g, game.ServerConfig{Map: level, Bots: 8}, "time-limit=0", "frag-limit=0")
			ready := time.Since(began)
			for b.Loop() {
				m.Run(2 * time.Minute)
			}
			b.ReportMetric(float64(taken)/float64(b.N), "items")
			b.ReportMetric(float64(Frags(m.Server))/float64(b.N), "frags")
			b.ReportMetric(float64(ready.Milliseconds()), "ms-to-start")
		})
	}
}
