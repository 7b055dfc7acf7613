package tick

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
	"github.com/hindsight/hindsight/internal/server/entities"
	"github.com/hindsight/hindsight/internal/server/lagcomp"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/server/trust"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync"
)

const (
	// A command runs no sooner than the tick of its number, which stops speed hacks. A burst of late ones
	// catches up at this rate.
	maxCommandsPerTick = 16
	// A player this far behind gives up numbers, so that the inbox always has room for the present.
	maxLagCommands = command.Window * 3 / 4
)

// RunCommands runs the command schedule for every command that is due.
func RunCommands(w *world.World, roster *player.Roster, judge *trust.Judge, views *lagcomp.Views, runner *predict.Runner,
	table *entities.Table) func() {
	c := &commands{world: w, judge: judge, views: views, runner: runner, entities: table}
	return func() { c.runAll(roster.All()) }
}

type commands struct {
	world    *world.World
	judge    *trust.Judge
	views    *lagcomp.Views
	patience command.Patience
	runner   *predict.Runner
	entities *entities.Table
	clients  []*player.Player // scratch
}

func (c *commands) runAll(players []*player.Player) {
	w := c.world
	c.patience = command.Patience{GapTicks: max(w.Ticks(world.MaxGapWait), 1), SilenceTicks: w.SilenceTicks()}
	if w.Off.Has(netsync.NeutralCommands) {
		c.patience.SilenceTicks = math.MaxInt64
	}
	for batch := range slices.Chunk(players, player.Split.PerBatch) {
		c.prefetch(batch)
		for _, p := range batch {
			if p.Bot != nil {
				c.runBot(p)
			} else {
				c.runClient(p)
			}
		}
	}
}

func (c *commands) runBot(p *player.Player) {
	last := &p.Inbox.Last
	if thought := last.Number == c.world.Tick(); thought {
		p.Counts.Commands++
		c.runner.RunCommand(predict.Run{Set: &p.Predicted, Command: last, Trusted: last.Stamp, Tick: last.Number, Seed: c.seedOf(p), Bot: true}, p)
	}
}

func (c *commands) runClient(p *player.Player) {
	w := c.world
	p.Inbox.SkipTo(w.Tick() - maxLagCommands)

	for range maxCommandsPerTick {
		due, neutral := p.Inbox.Next(w.Tick(), c.patience)
		if !due {
			return
		}
		if neutral {
			p.Counts.NeutralCommands++
		} else {
			p.Counts.Commands++
		}
		ruling := c.judge.Rule(p, neutral)
		c.runner.RunCommand(predict.Run{
			Set: &p.Predicted, Command: &p.Inbox.Last, Tick: w.Tick(), Seed: c.seedOf(p), Neutral: neutral,
			Trusted: ruling.Stamp, Clamped: ruling.Clamped, RoundTripTicks: ruling.RoundTripTicks, HeardTick: ruling.HeardTick,
		}, p)
		if w.HasRewoundMissiles {
			c.views.NoteCommand(p)
		}
	}
}

func (c *commands) seedOf(p *player.Player) uint64 {
	if c.world.Off.Has(netsync.SharedSeed) {
		return p.Predicted.Seed + 1
	}
	return p.Predicted.Seed
}

// prefetch asks for what it takes to run some players' commands, one link of the way to it at a time. A bot's have just
// been made, and leave nothing quantised.
func (c *commands) prefetch(batch []*player.Player) {
	for _, p := range batch {
		prefetch.Value(p)
	}
	c.clients = c.clients[:0]
	for _, p := range batch {
		if p.Link != nil {
			c.clients = append(c.clients, p)
			prefetch.Value(p.Link)
			prefetch.Value(p.Inbox)
			prefetch.Slice(p.Predicted.Controlled)
			c.judge.Prefetch(p)
			c.entities.PrefetchRow(p.ID)
		}
	}
	for _, p := range c.clients {
		prefetch.Value(p.Link.Sender())
		p.Inbox.Prefetch()
		c.entities.PrefetchState(p.ID)
		for _, m := range p.Predicted.Controlled {
			prefetch.Value(&m.Trail)
		}
	}
	for _, p := range c.clients {
		for _, m := range p.Predicted.Controlled {
			m.Prefetch(p.LastCommand() + 1)
			c.entities.PrefetchRow(m.ID)
		}
	}
	for _, p := range c.clients {
		for _, m := range p.Predicted.Controlled {
			c.entities.PrefetchState(m.ID)
		}
	}
}
