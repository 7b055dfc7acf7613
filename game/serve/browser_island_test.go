//go:build browser

package serve

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/examples/island"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// standOff serves the island with one bot, which stands still.
func standOff(t *testing.T, flags ...string) *running {
	g := island.New()
	g.NewBot = func() func(*game.Senses) island.Input {
		return func(*game.Senses) island.Input { return island.Input{} }
	}
	return serveGame(t, g, Config{}, append(flags, "--bots=1")...)
}

// faceOff removes the sentries, and stands the bot under a guest's crosshair, as its enemy.
func faceOff(s *running, guest game.Player) {
	s.withBody(guest, func(at *components.Transform) { at.Teleport(island.Villages()[0].Add(physics.Vec3{Z: 25})) })
	s.withBody(guest, func(at *components.Transform) {
		for body := range game.Each[island.Soldier](s.server) {
			if p, isPlayer := s.server.Controller(body); !isPlayer {
				s.server.Despawn(body)
			} else if p != guest {
				ahead := physics.Vec3{X: 4 * island.Metre, Y: -island.WalkingBoom.Right}.RotateZ(at.Angles.Yaw)
				game.Get[components.Transform](s.server, body).Teleport(at.Origin.Add(ahead))
				game.Set(s.server, body, components.Group{Number: 2})
				game.Set(s.server, p.Entity, components.Group{Number: 2})
			}
		}
	})
}

func islandMatch(s *running) island.Match {
	return look(s, func() island.Match { return *game.Single[island.Match](s.server) })
}

func TestBrowserWinsOnTheIsland(t *testing.T) {
	s := standOff(t, webFlags(t, projectRoot+"examples/island/cmd/island")...)
	b := openTab(t, 320, 180) // which a software renderer draws sooner
	b.visit(s.link + "?name=Guest")
	b.plays()
	b.takeMouse()
	guest := s.playerNamed("Guest")
	faceOff(s, guest)

	b.moveBy(0, 80) // from just above the bot's head
	b.mouse(chromedp.MousePressed, chromedp.ButtonLeft, chromedp.ClickCount(1))
	patiently(t, "the guest to win", func() bool { return islandMatch(s).Winner == 1 })
	b.resize(pictureWidth, pictureHeight, 1)
	b.drawsOn()
	b.picture("island")
}
