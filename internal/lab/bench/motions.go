//go:build linux

package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

const motionEntities = 250

// motion moves the nth entity of a crowd through one tick.
type motion func(s *game.Server, n int, at *components.Transform)

var motions = []struct {
	name string
	move motion
}{
	{"at rest", func(*game.Server, int, *components.Transform) {}},
	{"tumbling", func(s *game.Server, n int, at *components.Transform) {
		random := physics.NewRand(uint64(n), uint64((s.Tick()+int64(7*n))/400)) // it is knocked every few seconds
		within := func(most float64) physics.Vec3 {
			return physics.Vec3{X: random.Range(-most, most), Y: random.Range(-most, most), Z: random.Range(-most, most)}
		}
		at.Velocity, at.Angles = within(40), physics.QuatAbout(within(60*s.TickSeconds())).Mul(at.Angles.Quat()).Angles()
		at.Origin = at.Origin.AddScaled(at.Velocity, s.TickSeconds())
	}},
	{"wandering", func(s *game.Server, n int, at *components.Transform) {
		random := physics.NewRand(uint64(n), uint64((s.Tick()+int64(7*n))/60))
		at.Angles.Yaw += random.Range(-200, 200) * s.TickSeconds()
		at.Velocity = physics.Vec3{X: 150}.RotateZ(at.Angles.Yaw)
		at.Origin = at.Origin.AddScaled(at.Velocity, s.TickSeconds())
	}},
	{"sine waves", func(s *game.Server, n int, at *components.Transform) {
		wave := physics.Path{Kind: physics.PathSine, Base: physics.Vec3{X: float64(n)}, Rate: physics.Vec3{Y: 100, Z: 40}, Seconds: 2 + float64(n)/50}
		seconds := float64(s.Tick()) * s.TickSeconds()
		at.Origin, at.Velocity = wave.At(seconds), wave.VelocityAt(seconds)
	}},
}

func (b *bench) motions() error {
	fmt.Fprintln(b.out, "Game bytes a second to one watcher of 250 entities, at 30 snapshots a second.")
	for _, kind := range motions {
		var rates [2]float64
		for i, conditions := range []transport.Conditions{{}, {Delay: 50 * time.Millisecond, Loss: 0.02}} {
			results, err := repeat(b, kind.name, func(seed uint64) (float64, error) {
				return b.watchMotion(kind.move, transport.Symmetric(conditions, seed))
			})
			if err != nil {
				return err
			}
			rates[i] = quantile(results, 0.5)
		}
		fmt.Fprintf(b.out, "%s: %.0f on a clean link, %.0f at 100 ms and 2%% loss\n", kind.name, rates[0], rates[1])
	}
	return nil
}

func (b *bench) watchMotion(move motion, link transport.Link) (bytesPerSecond float64, err error) {
	g := game.New[struct{}]("motions")
	crowd := make([]game.Entity, motionEntities)
	g.OnLevel = func(s *game.Server) {
		for n := range crowd {
			crowd[n] = s.Spawn(physics.Vec3{X: float64(n)})
		}
	}
	g.Server.Add("Move", func(s *game.Server) {
		for n, e := range crowd {
			move(s, n, game.Get[components.Transform](s, e))
		}
	})
	m, err := match.New(g, game.ServerConfig{SnapshotRate: 30})
	if err != nil {
		return 0, err
	}
	c, err := m.Join(match.Joining{Link: link, FrameRate: 60})
	if err != nil {
		return 0, err
	}
	m.Run(warmUp)
	before := c.Stats().BytesDown
	m.Run(b.span)
	return float64(c.Stats().BytesDown-before) / b.span.Seconds(), cmp.Or(c.Err(), m.Faults())
}
