//go:build linux

package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/quic"
	"github.com/hindsight/hindsight/physics"
)

const (
	hordeSize   = 300
	hordeRadius = 2000
	nearUnits   = 500
)

type (
	hordeInput struct {
		Heading float64 `net:"angle"`
	}
	enemy struct{ TurnRate float64 }
)

// hordeGame is four players who circle the middle of a crowd of wandering enemies, all in view.
func hordeGame() *game.Game[hordeInput] {
	g := game.New[hordeInput]("horde")
	game.Register[enemy](g)
	run := func(at *components.Transform, yaw, speed, seconds float64) {
		at.Angles.Yaw, at.Velocity = yaw, physics.Vec3{X: speed}.RotateZ(yaw)
		at.Origin = at.Origin.AddScaled(at.Velocity, seconds)
	}
	g.OnJoin = func(s *game.Server, p game.Player) { s.Control(p, s.Spawn(physics.Vec3{})) }
	g.OnLevel = func(s *game.Server) {
		for range hordeSize {
			e := s.Spawn(physics.Vec3{X: s.Rand().Range(100, hordeRadius)}.RotateZ(s.Rand().Range(0, 360)))
			s.MakeShiftable(e, physics.Sphere(16))
			game.Set(s, e, enemy{})
		}
	}
	g.Server.Add("Wander", func(s *game.Server) {
		for e, mind := range game.Each[enemy](s) {
			if s.Rand().IntN(60) == 0 {
				mind.TurnRate = s.Rand().Range(-200, 200)
			}
			at := game.Get[components.Transform](s, e)
			run(at, at.Angles.Yaw+mind.TurnRate*s.TickSeconds(), 150, s.TickSeconds())
		}
	})
	g.Command.Add("Run", func(c *game.Command[hordeInput]) {
		run(game.Get[components.Transform](c, c.Self), c.Input.Heading, 320, c.TickSeconds())
	})
	g.NewBot = func() func(*game.Senses) hordeInput {
		return func(s *game.Senses) hordeInput { return hordeInput{float64(s.Tick()%360 + 90*int64(s.Player.ID))} }
	}
	return g
}

// sightings are of the enemies in one band of distance, over all frames and clients.
type sightings struct {
	agesMillis []float64 // of the newest sample, behind the client's newest snapshot
	frozen     float64
}

func (s *sightings) add(c *game.Client[hordeInput], e game.Entity, drawn *components.Drawn) {
	state := (*engine.Handle)(c.World).State().Client
	age := state.Timeline.KnownTick() - state.Replica.Receiver().Newest(snapshot.Slot(uint32(c.ID(e)))).Tick
	s.agesMillis = append(s.agesMillis, netsync.AtTick(age).Seconds(state.World.TickRate)*1e3)
	if drawn.Frozen {
		s.frozen++
	}
}

func (b *bench) horde() error {
	fmt.Fprintln(b.out, "Four players among 300 moving enemies, over QUIC at 150 ms and 5% loss, conditioned below QUIC.")
	results, err := repeat(b, "horde", b.watchHorde)
	if err != nil {
		return err
	}
	for band, name := range []string{"within 500 units", "further"} {
		figure := func(of func(sightings) float64) float64 {
			return median(results, func(bands [2]sightings) float64 { return of(bands[band]) })
		}
		fmt.Fprintf(b.out, "%s: %.0f enemies drawn; age of updates p50 %.0f ms, p99 %.0f ms; %.2f%% of frames frozen\n", name,
			figure(func(s sightings) float64 { return float64(len(s.agesMillis)) / 4 / 60 / b.span.Seconds() }),
			figure(func(s sightings) float64 { return quantile(s.agesMillis, 0.5) }), figure(func(s sightings) float64 { return quantile(s.agesMillis, 0.99) }),
			figure(func(s sightings) float64 { return 100 * s.frozen / float64(len(s.agesMillis)) }))
	}
	return nil
}

func (b *bench) watchHorde(seed uint64) (bands [2]sightings, err error) {
	listener, fingerprint, err := listen()
	if err != nil {
		return bands, err
	}
	defer listener.Close()
	g := hordeGame()
	server, err := game.NewServer(g, listener, game.ServerConfig{Seed: seed})
	if err != nil {
		return bands, err
	}
	var serving sync.WaitGroup
	ctx, stopServer := context.WithCancel(context.Background())
	serving.Go(func() { server.Run(ctx, nil) })
	defer serving.Wait()
	defer stopServer()
	link := transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond, Loss: 0.05}, seed*10)
	clients, frame, err := autoplay(g, listener.Addr().String(), quic.DialConfig{Fingerprint: fingerprint, Link: link}, 4)
	if err != nil {
		return bands, err
	}
	stop := atSixtyHertz(len(clients), func(i int, now time.Duration) {
		frame(i, now)
		if now < warmUp {
			return
		}
		c := clients[i]
		for e := range game.Each[components.Shiftable](c) {
			if drawn := game.Get[components.Drawn](c, e); drawn.Visible && drawn.Origin.Dist(c.Eye(c.Self())) < nearUnits {
				bands[0].add(c, e, drawn)
			} else if drawn.Visible {
				bands[1].add(c, e, drawn)
			}
		}
	})
	time.Sleep(warmUp + b.span)
	stop()
	return bands, leave(clients)
}
