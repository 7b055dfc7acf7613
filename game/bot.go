package game

import (
	"errors"
	"unsafe"

	"github.com/hindsight/hindsight/internal/server"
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
func botMaker[I any](g *Game[I], s *Server) func(*server.Player) func(input []int32) {
	if g.NewBot == nil {
		return nil
	}
	return func(p *server.Player) func([]int32) {
		think := g.NewBot()
		senses := &Senses{World: s.World, Player: playerOf(p), Seconds: s.TickSeconds(), Rand: physics.NewRand(p.Seed, 0)}
		return func(words []int32) {
			senses.Self = p.First()
			pose, _ := s.PresentPose(senses.Self)
			senses.Eye = pose.Origin
			if s.state().Alive(senses.Self) && s.state().Eye.Has(senses.Self) {
				senses.Eye = pose.Origin.Add(s.state().Space.PresentEye(senses.Self, &pose))
			}
			input := think(senses)
			s.state().CheckRange(s.state().Def.Input.Capture(unsafe.Pointer(&input), words))
		}
	}
}

// AddBot adds a player that Game.NewBot drives. It has no latency, and does not count towards MaxPlayers.
func (s *Server) AddBot(name string) (Player, error) {
	if s.newBot == nil {
		return Player{}, errNoBot
	}
	p := s.side.NewPlayer(name, nil, Entity{})
	p.Think = s.newBot(p)
	s.side.Joined(p)
	return playerOf(p), nil
}

// Senses returns what a bot would know of the frame that was just advanced to. A host lets one play by handing
// its decision to [Client.Present] and to the next [Client.Advance].
func (c *Client[I]) Senses() *Senses {
	state := c.side
	if c.senses.World == nil || c.senses.Player.ID != state.Pilot.ID {
		c.senses = Senses{World: c.World, Rand: physics.NewRand(state.Pilot.Seed, 0)}
	}
	c.senses.Player, c.senses.Self, c.senses.Seconds = c.Player(), c.Self(), state.Elapsed.Seconds()
	c.senses.Eye = c.Eye(c.senses.Self)
	return &c.senses
}
