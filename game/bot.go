package game

import (
	"errors"
	"unsafe"

	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/physics"
)

// Senses is what a bot decides from. [World.Pose] and [World.Cast] give the present on a server and the drawn
// picture on a client, so one bot plays on either.
type Senses struct {
	*World
	Player Player
	// Self is the first entity that the bot controls, or zero, and Eye is where that looks from.
	Self Entity
	Eye  physics.Vec3
	// Seconds is the time since the bot last decided.
	Seconds float64
	Rand    physics.Rand
}

var errNoBot = errors.New("the game has no bots: set Game.NewBot")

// botMaker returns the engine's side of Game.NewBot for a server.
func botMaker[I any](g *Game[I], s *Server) func(*player.Player) func(q space.Query, input []int32) {
	if g.NewBot == nil {
		return nil
	}
	return func(p *player.Player) func(space.Query, []int32) {
		think := g.NewBot()
		senses := &Senses{World: s.World, Player: playerOf(p), Seconds: s.TickSeconds(), Rand: physics.NewRand(p.Predicted.Seed, 0)}
		return func(q space.Query, words []int32) {
			senses.Self = q.Asker
			senses.Eye = q.PresentEye(q.Asker)
			before := s.state().Give(q)
			s.state().Thinking = p.Bot
			defer func() {
				s.state().Thinking = nil
				s.state().Give(before)
			}()
			input := think(senses)
			s.entities().CheckRange(s.entities().Def.Input.Capture(unsafe.Pointer(&input), words))
		}
	}
}

// AddBot adds a player that Game.NewBot drives. It has no latency, and does not count towards MaxPlayers.
func (s *Server) AddBot(name string) (Player, error) {
	if s.newBot == nil {
		return Player{}, errNoBot
	}
	p := s.side.Roster.AddBot(name)
	p.Bot.Think = s.newBot(p)
	s.side.Roster.Joined.Raise(p)
	return playerOf(p), nil
}

// Senses returns what a bot would know of the frame that was just advanced to. A host lets one play by handing
// its decision to [Client.Present] and to the next [Client.Advance].
func (c *Client[I]) Senses() *Senses {
	if c.senses.World == nil || c.senses.Player.ID != c.Player().ID {
		c.senses = Senses{World: c.World, Rand: physics.NewRand(c.side.Predicted.Seed, 0)}
	}
	c.senses.Player = c.Player()
	c.senses.Self = c.Self()
	c.senses.Seconds = c.side.Timeline.Elapsed().Seconds()
	c.senses.Eye = c.Eye(c.senses.Self)
	return &c.senses
}
