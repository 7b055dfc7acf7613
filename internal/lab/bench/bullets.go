//go:build linux

package main

import (
	"fmt"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/systems"
)

const (
	bulletPlayers, bulletsInFlight = 100, 500
	bulletSeconds, bulletGravity   = 1, 800
)

// volley is how bullets are fired. Aimed ones soon hit something, so many more are fired to keep as many in flight.
type volley struct {
	name         string
	speed        float64
	raiseDegrees float64
}

var volleys = []volley{{"over their heads", 3000, 15}, {"aimed", 3000, 0}, {"aimed", 28000, 0}}

// rifles makes every player fire harmless Rewound bullets along its aim, so that some number are always in flight.
type rifles struct {
	volley
	firing   bool
	inFlight int
	rand     physics.Rand
}

func (r *rifles) fire(c *game.Command[arena.Input]) {
	if _, onServer := c.Server(); !onServer || !r.firing || r.inFlight >= bulletsInFlight {
		return
	}
	if r.rand.IntN(bulletPlayers) >= bulletsInFlight-r.inFlight { // so that all take their turns
		return
	}
	r.inFlight++
	aim := c.Input.Aim
	aim.Pitch -= r.raiseDegrees
	path := physics.Path{Kind: physics.PathGravity, Base: c.Eye(), Rate: aim.Forward().Scale(r.speed), Gravity: bulletGravity}
	c.SpawnMissile(path, components.Missile{
		Shooter: c.ID(c.Self), Compensation: components.Rewound, MeetsParts: true, FromMuzzle: true, Seconds: bulletSeconds,
	})
}

type bulletCost struct{ withMillis, withoutMillis, flightMillis, inFlight, endsPerTick float64 }

func (b *bench) bullets() error {
	fmt.Fprintf(b.out, "The scale part's match of %d players, who also fire Rewound bullets that drop and meet limbs, to keep %d in flight.\n", bulletPlayers, bulletsInFlight)
	fmt.Fprintln(b.out, "Seconds with bullets and without take turns. The clients run between the ticks, so caches are cold.")
	for _, v := range volleys {
		results, err := repeat(b, fmt.Sprint("bullets ", v.name), func(seed uint64) (bulletCost, error) { return b.flyBullets(v, seed) })
		if err != nil {
			return err
		}
		figure := func(of func(bulletCost) float64) float64 { return median(results, of) }
		fmt.Fprintf(b.out, "%s at %.0f units a second: %.0f in flight, %.0f end each tick; tick p50 %.2f ms without, and %.2f more with, "+
			"of which MissileThink %.2f\n", v.name, v.speed,
			figure(func(c bulletCost) float64 { return c.inFlight }), figure(func(c bulletCost) float64 { return c.endsPerTick }),
			figure(func(c bulletCost) float64 { return c.withoutMillis }), figure(func(c bulletCost) float64 { return c.withMillis - c.withoutMillis }),
			figure(func(c bulletCost) float64 { return c.flightMillis }))
	}
	return nil
}

func (b *bench) flyBullets(v volley, seed uint64) (cost bulletCost, err error) {
	r := &rifles{volley: v, rand: physics.NewRand(seed, 0)}
	g := onField(aimingRunners(), bulletPlayers)
	g.Command.Add("Rifle", r.fire)
	var with, without, flights, unmeasured tickMeter
	meter := &unmeasured
	g.Server.Wrap(systems.MissileThink, func(s *game.Server, run func(*game.Server)) {
		began := time.Now()
		run(s)
		took := time.Since(began)
		flying := r.inFlight
		// The arena has no rules for these, so they end here.
		side := (*engine.Handle)(s.World).State().Server
		for _, impact := range side.Missiles.Impacts() {
			r.inFlight--
			s.Despawn(impact.Missile)
		}
		side.Missiles.ForgetImpacts()
		if meter == &with {
			flights.ticks = append(flights.ticks, took)
			cost.inFlight += float64(flying)
			cost.endsPerTick += float64(flying - r.inFlight)
		}
	})
	m, err := crowd(g, game.ServerConfig{Seed: seed}, bulletPlayers, scaleLink, nil)
	if err != nil {
		return cost, err
	}
	m.Tick = func(now time.Duration) time.Duration { return meter.advance(m.Server, now) }
	for range int(b.span.Seconds()) {
		for _, measured := range []*tickMeter{&with, &without} {
			r.firing = measured == &with
			meter = &unmeasured
			m.Run(bulletSeconds * time.Second * 3 / 2)
			meter = measured
			m.Run(time.Second)
		}
	}
	ticks := float64(len(with.ticks))
	return bulletCost{with.millis(0.5), without.millis(0.5), flights.millis(0.5), cost.inFlight / ticks, cost.endsPerTick / ticks}, m.Faults()
}
