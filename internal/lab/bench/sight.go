//go:build linux

package main

import (
	"fmt"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/systems"
)

// sightResult counts pairs of a client and another player, ten times a second.
type sightResult struct {
	hidden, hiddenSent, seen, seenWithheld float64
	sending                                time.Duration // from PlotCourses to SendSnapshots, a tick
}

func (b *bench) sight() error {
	fmt.Fprintln(b.out, "Line of sight among 16 of the arena's bots, as clients 60 ms away. A player is hidden if no ray from the eye reaches")
	fmt.Fprintln(b.out, "any of 125 points of its box.")
	for _, name := range arena.New().MapNames() {
		results, err := repeat(b, "sight on "+name, func(seed uint64) (sightResult, error) { return watchSight(name, seed, 6*b.span) })
		if err != nil {
			return err
		}
		fmt.Fprintf(b.out, "%s: %.1f%% of hidden players are sent; %.2f%% of the others are withheld; sending takes %.0f µs\n", name,
			median(results, func(r sightResult) float64 { return 100 * r.hiddenSent / r.hidden }),
			median(results, func(r sightResult) float64 { return 100 * r.seenWithheld / r.seen }),
			median(results, func(r sightResult) float64 { return r.sending.Seconds() * 1e6 }))
	}
	return nil
}

func watchSight(mapName string, seed uint64, span time.Duration) (r sightResult, err error) {
	g := arena.New()
	for _, name := range []string{systems.PlotCourses, systems.KeepStates, systems.SurveyAudiences, systems.SendSnapshots} {
		g.Server.Wrap(name, func(s *game.Server, run func(*game.Server)) {
			began := time.Now()
			run(s)
			r.sending += time.Since(began)
		})
	}
	m, err := crowd(g, game.ServerConfig{Map: mapName, Seed: seed}, 16, scaleLink, nil)
	if err != nil {
		return r, err
	}
	for s, end := m.Server, m.Now+span; m.Now < end; m.Run(100 * time.Millisecond) {
		for _, c := range m.Clients {
			self, _ := s.Entity(c.ID(c.Self()))
			eye := game.Get[components.Transform](s, self).Origin.Add(game.Get[components.Eye](s, self).Offset)
			for e := range game.Each[components.Walker](s) {
				pose, _ := s.Pose(e)
				all := &r.hidden
				wrong := &r.hiddenSent
				isWrong := isSent(m, c, e)
				if inSight(s, eye, pose.Shape.Bounds(pose.Origin, pose.Angles)) {
					all = &r.seen
					wrong = &r.seenWithheld
					isWrong = !isWrong
				}
				*all++
				if isWrong {
					*wrong++
				}
			}
		}
	}
	r.sending /= time.Duration(m.Server.Tick())
	return r, m.Faults()
}

func isSent(m *match.Match[arena.Input], to *match.Client[arena.Input], e game.Entity) bool {
	return (*engine.Handle)(m.Server.World).State().Server.Roster.ByID(to.Player().ID).Link.Sender().Shows(uint32(m.Server.ID(e)))
}

func inSight(s *game.Server, eye physics.Vec3, box physics.Box) bool {
	size := box.Max.Sub(box.Min).Scale(0.25)
	for i := range 125 {
		point := box.Min.Add(physics.Vec3{X: float64(i%5) * size.X, Y: float64(i/5%5) * size.Y, Z: float64(4-i/25) * size.Z})
		if s.Map().Collision.Obstacle(eye, point, physics.LayerSolid) != nil {
			continue
		}
		if s.Trace(physics.Sweep{From: eye, To: point, Layers: physics.LayerSolid}).Fraction == 1 { // past the doors too
			return true
		}
	}
	return false
}
