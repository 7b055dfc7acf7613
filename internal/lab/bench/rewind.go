//go:build linux

package main

import (
	"fmt"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/physics"
)

// shotTimer casts each shot of a match some more times, with a rewind and without, and times both.
type shotTimer struct {
	on             bool
	shots          int
	plain, rewound time.Duration
}

// shotRepeats spreads the cost of reading the clock.
const shotRepeats = 8

func (t *shotTimer) system(c *game.Command[arena.Input]) {
	if _, onServer := c.Server(); !onServer || !t.on || !c.Input.Fire.Down() || c.Tick()%6 != 0 {
		return
	}
	cast := game.Cast{Ray: physics.Ray{From: c.Eye(), Dir: c.Input.Aim.Forward(), Length: 8192}}
	// The shot with no rewind leads its target, so that both meet a body and do the same work on its zones.
	leading := cast
	c.Rewind(func() {
		if hit, _ := c.Cast(cast); !hit.Entity.IsZero() {
			seen, _ := c.Pose(hit.Entity)
			present, _ := c.PresentPose(hit.Entity)
			leading.Ray.Dir = hit.Point.Add(present.Origin.Sub(seen.Origin)).Sub(cast.Ray.From).Normalize()
		}
	})
	for turn := range 2 { // each goes first for half of the shots
		rewinds := (t.shots+turn)%2 == 0
		began := time.Now()
		for range shotRepeats {
			if rewinds {
				c.Rewind(func() { c.Cast(cast) })
			} else {
				c.Cast(leading)
			}
		}
		if rewinds {
			t.rewound += time.Since(began)
		} else {
			t.plain += time.Since(began)
		}
	}
	t.shots++
}

func (b *bench) rewind() error {
	fmt.Fprintln(b.out, "One aimed ray of 8,192 units through the level and the players' hit zones, in the matches of the scale part, with warm caches.")
	for _, players := range []int{64, 1000} {
		timer := &shotTimer{}
		g := onField(aimingRunners(), players)
		g.Command.Add("TimeShots", timer.system)
		m, err := crowd(g, game.ServerConfig{}, players, scaleLink, nil)
		if err != nil {
			return err
		}
		results, err := repeat(b, fmt.Sprint("shots among ", players), func(uint64) (shotTimer, error) {
			*timer = shotTimer{on: true}
			m.RunUntil(time.Minute, func() bool { return timer.shots >= 2000 })
			return *timer, m.Faults()
		})
		if err != nil {
			return err
		}
		plain := median(results, func(t shotTimer) float64 { return float64(t.plain) / float64(t.shots*shotRepeats) })
		rewound := median(results, func(t shotTimer) float64 { return float64(t.rewound) / float64(t.shots*shotRepeats) })
		fmt.Fprintf(b.out, "%d players: %.0f ns rewound, %.0f ns with no rewind, ratio %.2f\n", players, rewound, plain, rewound/plain)
	}
	return nil
}
