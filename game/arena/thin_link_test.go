package arena

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync/transport"
)

func TestAThinLinkRecoversFromAFullQueue(t *testing.T) {
	const kilobit = 1000 / 8
	for name, rates := range map[string]struct{ up, down, otherUp, otherDown int }{
		"200 each way":      {200, 200, 2000, 2000},
		"128 up, 4000 down": {128, 4000, 2000, 0},
		"80 up, 4000 down":  {80, 4000, 2000, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			link := transport.Symmetric(transport.Conditions{Delay: 20 * time.Millisecond, Queue: 1500 * time.Millisecond}, 1)
			link.Up.BytesPerSecond, link.Down.BytesPerSecond = rates.up*kilobit, rates.down*kilobit
			g := New()
			// A death voids hits on any link.
			g.Server.Add("Heal", func(s *game.Server) {
				for _, vitals := range game.Each[Vitals](s) {
					if vitals.Health > 0 {
						vitals.Health = mostPoints
						vitals.Armour = mostPoints
					}
				}
			})
			m := start(t, g, game.ServerConfig{Bots: 10}, "loadout=machinegun")
			c := m.Join(gametest.JoinConfig{Link: link, FrameRate: 60})
			c.Autoplay()
			m.Run(5 * time.Second)
			normal := c.Stats().Ping

			crowded := link
			crowded.Up.OtherBytesPerSecond = rates.otherUp * kilobit
			crowded.Down.OtherBytesPerSecond = rates.otherDown * kilobit
			c.SetLink(crowded)
			m.Run(4 * time.Second)
			c.SetLink(link)
			var worst time.Duration
			for range 8 {
				m.Run(time.Second / 2)
				worst = max(worst, c.Stats().Ping)
			}
			c.Hold(Input{}) // so that no earlier shot awaits its verdict
			m.Run(time.Second)
			before := c.Stats()
			c.Autoplay()
			m.RunUntil(time.Minute, func() bool { return c.Stats().HitsSeen-before.HitsSeen >= 60 })
			c.Hold(Input{})
			m.Run(time.Second / 2)
			after := c.Stats()

			seen := after.HitsSeen - before.HitsSeen
			confirmed := after.HitsConfirmed - before.HitsConfirmed
			t.Logf("ping %v, then %v, and %v after 5 s; %d of %d later hits confirmed", normal, worst, before.Ping, confirmed, seen)
			if worst < time.Second || before.Ping > normal*12/10 {
				t.Error("the ping did not rise and come back")
			}
			if confirmed > seen || 100*confirmed < 95*seen {
				t.Error("too few hits were confirmed")
			}
		})
	}
}
