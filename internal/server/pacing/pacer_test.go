package pacing_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/internal/server/pacing"
	"github.com/hindsight/hindsight/netsync/transport"
)

const interval = time.Second / 60

// paced is a match on virtual time whose ticks are taken to cost what a test says.
type paced struct {
	*match.Match[arena.Input]
	cost       func() time.Duration
	longestGap time.Duration
	log        bytes.Buffer
}

func startPaced(t *testing.T, g *game.Game[arena.Input]) *paced {
	t.Helper()
	p := &paced{cost: func() time.Duration { return time.Millisecond }}
	var err error
	p.Match, err = match.New(g, game.ServerConfig{Bots: 6, Logger: slog.New(slog.NewTextHandler(&p.log, nil))})
	if err != nil {
		t.Fatal(err)
	}
	var last time.Duration
	p.Tick = p.Paced(func() time.Duration {
		p.longestGap = max(p.longestGap, p.Now-last)
		last = p.Now
		return p.cost()
	})
	for range 3 {
		c, err := p.Join(match.Joining{Link: transport.Symmetric(transport.Conditions{Delay: 50 * time.Millisecond}, 1), FrameRate: 60})
		if err != nil {
			t.Fatal(err)
		}
		if err := p.Autoplay(c); err != nil {
			t.Fatal(err)
		}
	}
	p.Run(3 * time.Second)
	return p
}

// trouble counts the commands that came too late and the stamps that were not believed.
func (p *paced) trouble() int64 {
	c := p.Server.Counts(game.Player{})
	return c.NeutralCommands + c.EarlyCommands + c.ExcessPackets + c.OldStamps + c.LimitedStamps + c.FutureStamps
}

func TestAnOverloadedMatchRunsInEvenSlowMotion(t *testing.T) {
	for _, cost := range []time.Duration{18 * time.Millisecond, 27 * time.Millisecond, 150 * time.Millisecond} {
		t.Run(fmt.Sprint(cost), func(t *testing.T) {
			p := startPaced(t, arena.New())
			p.cost = func() time.Duration { return cost }
			p.Run(100 * cost)
			before := p.trouble()
			p.Run(1200 * cost)

			want := float64(interval) / float64(cost)
			var seen, judged int64
			for _, c := range p.Clients {
				stats := c.Stats()
				seen += stats.HitsSeen
				judged += stats.HitsConfirmed + stats.HitsLate
				if c.Err() != nil || c.Speed() > want || c.Speed() < 0.85*want || stats.FrozenShare > 0.05 {
					t.Errorf("a client plays at a speed of %v, with %v frozen, and the error %v", c.Speed(), stats.FrozenShare, c.Err())
				}
			}
			if seen < 20 || judged < seen*95/100 || p.trouble() != before || p.longestGap > cost*3/2 {
				t.Errorf("%d of %d hits agree, %d commands were in trouble, and ticks were %v apart", judged, seen, p.trouble()-before, p.longestGap)
			}

			p.cost = func() time.Duration { return time.Millisecond }
			p.Run(time.Second)
			before = p.trouble()
			tick := p.Server.Tick()
			p.Run(2 * time.Second)
			if ticks := p.Server.Tick() - tick; p.Clients[0].Speed() != 1 || ticks < 119 || ticks > 121 || p.trouble() != before {
				t.Errorf("after the load: a speed of %v, %d ticks in 2 s, and %d commands in trouble", p.Clients[0].Speed(), ticks, p.trouble()-before)
			}
		})
	}
}

func TestAShortStallIsMadeUp(t *testing.T) {
	p := startPaced(t, arena.New())
	start := p.Server.Tick()
	p.cost = func() time.Duration {
		if p.Server.Speed() != 1 {
			t.Errorf("the speed is %v", p.Server.Speed())
		}
		if (p.Server.Tick()-start)%60 == 10 {
			return pacing.MaxCatchUp - 2*interval
		}
		return time.Millisecond
	}
	p.Run(5 * time.Second)
	if ticks := p.Server.Tick() - start; ticks < 299 || ticks > 301 {
		t.Errorf("%d ticks ran in 5 s", ticks)
	}
}

func TestTheLogNamesTheCostliestSystemOnce(t *testing.T) {
	g := arena.New()
	var dawdle time.Duration
	g.Server.Add("Dawdle", func(*game.Server) { time.Sleep(dawdle) })
	p := startPaced(t, g)
	dawdle = 40 * time.Millisecond
	p.cost = func() time.Duration { return 40 * time.Millisecond }
	p.Run(600 * time.Millisecond)
	dawdle = 0
	p.Run(10 * time.Second)
	p.cost = func() time.Duration { return time.Millisecond }
	p.Run(time.Second)
	log := p.log.String()
	if strings.Count(log, "costliest_system=Dawdle") != 1 || strings.Count(log, "back at full speed") != 1 {
		t.Error(log)
	}
}
