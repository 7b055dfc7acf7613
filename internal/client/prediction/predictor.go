// Package prediction keeps a client's world at the newest server state plus the commands that the server has yet to
// answer. It decides which of the server's states to apply, compares them with what it predicted, and rolls back.
package prediction

import (
	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/internal/client/input"
	"github.com/hindsight/hindsight/internal/client/replica"
	"github.com/hindsight/hindsight/internal/client/timeline"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/proppredict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync"
)

// Parts are what a predictor works with.
type Parts struct {
	Space    *space.Space
	Set      *predict.Set
	Members  *predict.Members
	Commands *predict.Runner
	Events   *predict.Events
	Props    *proppredict.Simulator
	Replica  *replica.Replica
	Controls *input.Controls
	Timeline *timeline.Timeline
}

// Counts are since the start of the connection.
type Counts struct {
	// MovesRun counts each run of a command; MovesReused, each that a snapshot spared from a replay.
	MovesRun, MovesReused int64
	Mispredictions        predict.Mispredictions
}

// Predictor runs a client's commands ahead of the server.
type Predictor struct {
	world    *world.World
	space    *space.Space
	set      *predict.Set
	members  *predict.Members
	commands *predict.Runner
	events   *predict.Events
	props    *proppredict.Simulator
	replica  *replica.Replica
	controls *input.Controls
	times    *timeline.Timeline
	others   *arche.CachedFilter

	// predicted is the command that the world follows, and newestRun the newest that has run at least once.
	predicted, newestRun int64
	// news is set while the server has said something of the predicted set that has yet to be looked at.
	news    bool
	holding bool
	counts  Counts

	// Scratch for the command being predicted.
	neutral       command.Command
	requestCursor int
}

// New returns a predictor that has run nothing.
func New(parts Parts) *Predictor {
	w := parts.Space.World
	return &Predictor{
		world: w, space: parts.Space, set: parts.Set, members: parts.Members, commands: parts.Commands, events: parts.Events,
		props: parts.Props, replica: parts.Replica, controls: parts.Controls, times: parts.Timeline,
		others: w.With(w.Identity.ID, w.Published.ID),
		counts: Counts{Mispredictions: predict.Mispredictions{ByField: map[string]int64{}}},
	}
}

// Predicted returns the command that the world follows.
func (p *Predictor) Predicted() int64 { return p.predicted }

// Holding reports whether too many commands are unacknowledged to predict more.
func (p *Predictor) Holding() bool { return p.holding }

// Counts returns the predictor's.
func (p *Predictor) Counts() Counts { return p.counts }

func (p *Predictor) acked() int64 { return p.replica.Receipt().Acked }

// CanRun reports whether there is a player to predict, and prediction is switched on.
func (p *Predictor) CanRun() bool {
	return !p.world.Off.Has(netsync.Prediction) && p.world.Alive(p.set.Player.Entity)
}

// RunUpTo runs the commands after the one that the world follows, as far as prediction may get ahead.
func (p *Predictor) RunUpTo(last int64) {
	last = min(last, p.acked()+world.MaxPredicted)
	for p.predicted < last {
		p.predicted++
		p.requestCursor = 0
		p.commands.RunCommand(p.nextRun(), p)
		p.props.Step(p.predicted)
		p.newestRun = max(p.newestRun, p.predicted)
		p.counts.MovesRun++

		p.set.Player.Keep(p.predicted, &p.set.Player.State.Record)
		for _, m := range p.set.Controlled {
			m.Keep(p.predicted, &m.State.Record)
		}
	}
}

// nextRun believes of a command what the server will of an honest one.
func (p *Predictor) nextRun() predict.Run {
	w := p.world
	number := p.predicted
	run := predict.Run{Set: p.set, Command: p.controls.Outbox().Find(number), Tick: number, Seed: p.set.Seed, Replay: number <= p.newestRun}
	if run.Command == nil {
		run.Neutral = true
		run.Command = p.neutralCommand(number)
	}
	run.Trusted = run.Command.Stamp
	run.Trusted.Eye = rewind.EyeWithinLimit(w, run.Trusted.Eye, number)
	run.RoundTripTicks = p.times.SeqTicks().RoundTripTicks(w, number, run.Trusted.Held.Newest)
	run.HeardTick = p.times.SeqTicks().Of(run.Trusted.Held.Newest)
	return run
}

// neutralCommand returns what the server will run for a number that has no command.
func (p *Predictor) neutralCommand(number int64) *command.Command {
	outbox := p.controls.Outbox()
	if p.neutral.Input == nil {
		p.neutral.Input = make([]int32, len(p.controls.Held()))
	}
	if previous := outbox.Find(number - 1); previous != nil {
		p.neutral.CopyFrom(previous)
	}
	outbox.Neutral(&p.neutral, number)
	return &p.neutral
}

// NextRequest hands out the requests of the command being predicted. One that the server has not run with its own
// command is expected with the next.
func (p *Predictor) NextRequest() *command.Request {
	requests := p.controls.Outbox().Requests()
	for p.requestCursor < len(requests) {
		request := &requests[p.requestCursor]
		p.requestCursor++
		if request.Command != 0 && max(request.Command, p.acked()+1) == p.predicted {
			return request
		}
	}
	return nil
}

// Finish ends a frame's prediction: it withdraws what has proved wrong, and makes the world's tick the newest predicted.
func (p *Predictor) Finish() {
	holding := p.controls.Outbox().Newest()-p.acked() > world.MaxPredicted
	if holding && !p.holding {
		p.world.Log.Warn("too many commands are unacknowledged: prediction holds until the server answers")
	}
	p.holding = holding
	p.events.Withdraw(p.acked())
	p.releaseTouched()
	p.world.SetTick(max(p.predicted, p.acked()))
}

// releaseTouched lets go of what prediction is done with. It withdraws the entities that a replay did not make again,
// and those whose command has run without the server's copy arriving beside its result.
func (p *Predictor) releaseTouched() {
	w := p.world
	p.set.Touched = p.members.Without(p.set.Touched, func(m *predict.Member) bool {
		if m.ID != 0 {
			return m.Ahead == 0 && (!w.Alive(m.Entity) || p.set.Spent(w, m, p.predicted))
		}
		neverMade := m.Orphan || m.FirstCommand <= p.acked()
		if neverMade {
			w.Despawn(m.Entity)
		}
		return neverMade
	})
}
