// Package accuracy measures whether what a player sees is what it hits, in any game.
//
// Shooters aim from their drawn picture alone, a hair inside or outside a target's edge, and click. The client's
// verdict is taken from that picture and the server's from its rewind, and only then are the two compared.
package accuracy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/lab/rig"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/core"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

// Config describes one run. Every zero field has a default.
type Config struct {
	// Shots is 2,000 by default.
	Shots int
	// Link and FrameRate are the shooters'.
	Link      transport.Link
	FrameRate float64
	// Players is 8 by default. Half of them shoot; the rest are only shot at, on bad links of their own.
	Players int
	// BudgetBytes, if not zero, limits each snapshot.
	BudgetBytes int
	// Fight leaves every player to the game's bot, and judges the game's own shots. Otherwise the lab moves walkers itself, through each other, and
	// the bot moves the rest with no button pressed.
	Fight bool
	// MissileSpeed, if not zero, makes the lab's shots Rewound missiles that drop, at so many units a second.
	MissileSpeed float64
	// Pixels also compares the targets' meshes with what a cast meets.
	Pixels bool
	// Target, if set, picks what to shoot at among the shiftable entities. It is asked on clients and on the server.
	Target func(*game.World, game.Entity) bool
	Seed   uint64
	// Progress, if set, is told the number of shots so far.
	Progress func(shots int64)
}

const (
	// warmUp lets clocks and view delays settle.
	warmUp = 3 * time.Second
	// patience is how long a run goes on without a shot.
	patience        = time.Minute
	step            = 100 * time.Millisecond
	targetFrameRate = 60
)

// targetLinks are bad in different ways. Late and bursty commands are what set off skip correction.
var targetLinks = []transport.Link{
	transport.Symmetric(transport.Conditions{Delay: 60 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.10, Burst: 3}, 0),
	transport.Symmetric(transport.Conditions{Delay: 30 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.20, Burst: 5}, 0),
	transport.Symmetric(transport.Conditions{Delay: 125 * time.Millisecond, Jitter: 40 * time.Millisecond, Loss: 0.05, Burst: 2}, 0),
	transport.Symmetric(transport.Conditions{Delay: 15 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.15, Burst: 8}, 0),
}

var errNoTarget = errors.New("no shooter had anything to aim at for a minute: players must control an entity, " +
	"and see another that is shiftable (see MakeShiftable and SpawnWalker)")

// lab is one run. Both sides share it, on one goroutine, but neither's verdict reads the other's part.
type lab struct {
	Config
	server  *game.Server
	state   *server.Server
	now     func() time.Duration
	rand    physics.Rand
	players []*hand
	open    bool // shooting has begun
	fired   uint32
	pending map[uint32]*click
	// missiles holds the lab's own on the server. One that no click is known for has nil.
	missiles map[game.Entity]*bullet
	report   Report
	props    propLog
	tally
	director
}

// Run adds players to a host's match, and plays until enough shots are judged.
func Run[I any](ctx context.Context, g *game.Game[I], host rig.Host[I], config Config) (Report, error) {
	config.Shots, config.Players, config.FrameRate = cmp.Or(config.Shots, 2000), cmp.Or(config.Players, 8), cmp.Or(config.FrameRate, 144)
	if config.Fight && g.NewBot == nil {
		return Report{}, rig.ErrNoBot
	}
	l := &lab{
		Config: config, server: host.Server(), state: (*engine.Handle)(host.Server().World).State().Server, now: host.Now,
		rand: physics.NewRand(config.Seed, 0), pending: map[uint32]*click{}, props: propLog{},
		missiles: map[game.Entity]*bullet{},
	}
	if _, found := aimWords(l.state.World.Def.Input); config.Fight && !found {
		return Report{}, errors.New("a fight needs an input with physics.Angles that are tagged `net:\"aim\"`")
	}
	l.probeServer(&game.Command[I]{World: l.server.World})
	clients, err := join(l, g, host)
	if err == nil {
		err = rig.Await(ctx, host.Run, clients)
	}
	if err != nil {
		return Report{}, err
	}
	host.Run(warmUp)
	l.open = true
	start, lastShotAt := host.Now(), host.Now()
	for l.report.Shots < int64(l.Shots) {
		before := l.report.Shots
		host.Run(step)
		if l.report.Shots > before {
			lastShotAt = host.Now()
		}
		if err := ctx.Err(); err != nil {
			return Report{}, err
		}
		if gone := slices.IndexFunc(clients, func(c *game.Client[I]) bool { return c.Err() != nil }); gone >= 0 {
			return Report{}, fmt.Errorf("a client lost its connection: %w", clients[gone].Err())
		}
		if host.Now()-lastShotAt > patience {
			return Report{}, errNoTarget
		}
		if l.Progress != nil {
			l.Progress(l.report.Shots)
		}
	}
	l.report.Seconds = (host.Now() - start).Seconds()
	l.summarise()
	err = l.summarisePixels()
	return l.report, err
}

func join[I any](l *lab, g *game.Game[I], host rig.Host[I]) (clients []*game.Client[I], err error) {
	for i := range l.Players {
		p := &hand{lab: l, shoots: i%2 == 0, rand: physics.NewRand(l.Seed, uint64(i+1))}
		seat := rig.Seat[I]{Name: fmt.Sprint("Shooter ", i/2+1), Link: l.Link, FrameRate: l.FrameRate}
		if !p.shoots {
			seat = rig.Seat[I]{Name: fmt.Sprint("Target ", i/2+1), Link: targetLinks[i/2%len(targetLinks)], FrameRate: targetFrameRate}
			seat.Link.Seed = l.Link.Seed
		}
		bot := func(*game.Client[I]) (idle I) { return idle }
		if g.NewBot != nil {
			bot = rig.Bot(g)
		}
		seat.Script = func(c *game.Client[I]) (input I) {
			p.frame()
			if p.input.Steers {
				return input
			}
			input = bot(c)
			if l.Fight {
				fightWith(p, c, &input)
			}
			// A walker that is out of play may need a button to get back in.
			if self := c.Self(); !l.Fight && p.client.World.Alive(self) && !p.client.World.Walker.Has(self) {
				releaseButtons(p.client.World.Def.Input, &input)
			}
			return input
		}
		c, err := host.Join(seat)
		if err != nil {
			return nil, err
		}
		p.attach(c.World, c.Eye)
		clients = append(clients, c)
		l.players = append(l.players, p)
	}
	return clients, nil
}

// rewinder is the part of a game.Command that a shot needs.
type rewinder interface {
	Camera() physics.Vec3
	Rewind(func())
}

func (l *lab) probeServer(running rewinder) {
	s := l.state
	format := probed(s.Core)
	s.Roster.Added.Listen(func(p *player.Player) {
		if p.Link == nil {
			return
		}
		p.Inbox = command.NewInbox(format, s.World.Tick())
		if l.BudgetBytes > 0 {
			p.Link.LimitBudget(l.BudgetBytes)
		}
	})
	hook(s.Core, func(q *space.Query, input probe, systems func()) {
		p := l.playerOf(s.Commands.Last().Set.PlayerID())
		if p == nil {
			systems()
			return
		}
		if l.Fight {
			p.actual.began = digest(q)
		}
		if input.Fire.Pressed() && l.MissileSpeed > 0 {
			l.fireMissile(q, p, input)
		} else if input.Fire.Pressed() {
			l.shoot(q, running, p, input)
		}
		p.countsBefore = s.Roster.ByID(s.Commands.Last().Set.PlayerID()).Counts
		if !s.Commands.Last().Neutral {
			p.ran[q.Tick%int64(len(p.ran))] = q.Tick
		}
		systems()
		p.actual.note(q)
	})
	if l.Fight {
		s.Commands.Shots.Listen(l.judgeFight)
	}
	s.SystemEnded.Listen(func(string) { s.Missiles.Claim(l.claimImpact) })
	s.FrameEnded.Listen(func(struct{}) {
		l.props.note(s)
		l.judgeDropped()
		l.direct()
	})
}

func (l *lab) playerOf(id components.ID) *hand {
	if at := slices.IndexFunc(l.players, func(p *hand) bool { return p.client.Predicted.PlayerID() == id }); at >= 0 {
		return l.players[at]
	}
	return nil
}

// isTarget works on either side.
func (l *lab) isTarget(world *game.World, w *core.Core, e game.Entity) bool {
	return w.World.Shiftable.Has(e) && w.Space.IsTarget(e) && (l.Target == nil || l.Target(world, e))
}

// walks reports whether the lab moves an entity itself. One that nothing can hit is left to the game's bot, which
// knows how to get back into play.
func (l *lab) walks(w *core.Core, e game.Entity) bool {
	return !l.Fight && w.World.Alive(e) && w.World.Walker.Has(e) && w.World.Hitbox.Has(e) && w.World.Hitbox.Get(e).Layers != 0
}
