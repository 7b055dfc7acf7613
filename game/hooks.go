package game

import (
	"cmp"
	"math/rand/v2"
	"time"

	"github.com/hindsight/hindsight/internal/sim/prop"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/server/relevancy"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

// The engine calls a game's hooks through these.

func playerOf(p *player.Player) Player { return Player{p.ID, p.Entity} }

// serverConfigOf returns the engine's config for a server that is being made.
func serverConfigOf[I any](g *Game[I], s *Server, listener transport.Listener, config *ServerConfig) server.Config {
	made := server.Config{
		Listener: listener, Seed: cmp.Or(config.Seed, rand.Uint64()),
		FirstTick: firstTick + int64(config.Uptime.Seconds()*float64(config.rules().TickRate)),
		Limits:    player.Limits{MaxPlayers: cmp.Or(config.MaxPlayers, 64), RejoinWindow: cmp.Or(config.RejoinWindow, 2*time.Minute)},
		Relevancy: relevancy.Config{ViewDistance: g.ViewDistance, LineOfSight: g.LineOfSight, CameraReach: g.CameraReach},
	}
	if g.Visible != nil {
		made.Relevancy.Visible = func(p *player.Player, e Entity) bool { return g.Visible(s, playerOf(p), e) }
	}
	made.Relevancy.GroupThroughWalls = g.GroupThroughWalls
	if g.ThroughWalls != nil {
		made.Relevancy.ThroughWalls = func(p *player.Player, e Entity) bool { return g.ThroughWalls(s, playerOf(p), e) }
	}
	if g.Coast != nil {
		made.Coast = func(q space.Query, from components.Transform, seconds float64) components.Transform {
			before := s.state().Give(q)
			defer s.state().Give(before)
			return g.Coast(s, q.Asker, from, seconds)
		}
	}
	return made
}

// listen has a server tell its game of players and levels, and ask its host who may join.
func listen[I any](g *Game[I], s *Server, config *ServerConfig) {
	side := s.side
	if g.OnJoin != nil {
		side.Roster.Joined.Listen(func(p *player.Player) { g.OnJoin(s, playerOf(p)) })
	}
	if g.OnLeave != nil {
		side.Roster.Leaving.Listen(func(p *player.Player) { g.OnLeave(s, playerOf(p)) })
	}
	if g.OnLevel != nil {
		side.LevelStarted.Listen(func(struct{}) { g.OnLevel(s) })
	}
	if g.OnContact != nil {
		const usualContactSpeed = 120
		side.Props.Listen(cmp.Or(g.ContactSpeed, usualContactSpeed), func(c prop.Contact) { g.OnContact(s, Contact(c)) })
	}

	policy := &side.Gate.Policy
	policy.ServerName = netsync.NewText(cmp.Or(config.Name, g.name)).String()
	policy.Verify = verifier(config.Verify, config.VerifyTimeout)
	policy.FixedNames = config.Admit != nil || config.Verify != nil
	if admit := config.Admit; admit != nil {
		policy.Admit = func(hello *control.Hello, address string) *transport.Closed {
			return admit(applicantOf(hello, address))
		}
	}
}
