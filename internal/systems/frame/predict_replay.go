package frame

import (
	"math"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync"
)

type predictor struct {
	*client.Client
	// firstRun is the newest command that has run at least once.
	firstRun int64
	// Scratch for the command being predicted.
	neutral       command.Command
	requestCursor int
	foresight
}

// PredictReplay keeps the world at the newest server state plus the unacknowledged commands. A snapshot that
// agrees with what was predicted for its command replays nothing.
func PredictReplay(c *client.Client) func() {
	p := &predictor{Client: c}
	return func() {
		if c.Phase == client.Playing {
			p.run()
		}
	}
}

func (p *predictor) run() {
	var before [world.MaxControlled]priorPose
	head := p.Predicted
	if p.Fresh {
		p.Fresh = false
		p.noteDrawn()
		p.returnTouched()
		if regrouped, relisted := p.followControl(), p.followForesight(); regrouped || relisted || !p.agrees() || !p.propsAgree() || p.touchedHaveNews() {
			p.notePoses(before[:])
			p.rollBack()
			p.rollBackProps()
		} else {
			p.shown = p.shown[:0]
			p.Stats.MovesReused += p.Predicted - p.Acked
		}
	}
	if !p.Off.Has(netsync.Prediction) && p.Alive(p.Pilot.Entity) {
		p.predictUpTo(head)
		p.correct(before[:])
		p.easeDrawn()
		p.predictUpTo(p.Outbox.Newest())
	}
	if holding := p.Outbox.Newest()-p.Acked > world.MaxPredicted; holding != p.Holding {
		p.Holding = holding
		if holding {
			p.Log.Warn("too many commands are unacknowledged: prediction holds until the server answers")
		}
	}
	p.Events.Withdraw(p.World, p.Acked)
	p.releaseTouched()
	p.Tick, p.Space.Self = max(p.Predicted, p.Acked), p.Pilot.First()
}

func (p *predictor) predictUpTo(last int64) {
	for last = min(last, p.Acked+world.MaxPredicted); p.Predicted < last; {
		p.Predicted++
		next := p.Outbox.Find(p.Predicted)
		run := predict.Run{Pilot: &p.Pilot, Command: next, Tick: p.Predicted, Seed: p.Pilot.Seed, Replay: p.Predicted <= p.firstRun, Neutral: next == nil}
		if run.Neutral {
			run.Command = p.skipped()
		}
		run.Trusted = run.Command.Stamp
		run.Trusted.Eye = rewind.EyeWithinLimit(p.World, run.Trusted.Eye, p.Predicted)
		run.RoundTripTicks = p.SeqTicks.RoundTripTicks(p.World, p.Predicted, run.Trusted.Held.Newest)
		run.HeardTick = p.SeqTicks.Of(run.Trusted.Held.Newest)
		p.requestCursor = 0
		p.Commands.RunCommand(run, p)
		p.stepProps()
		p.firstRun = max(p.firstRun, p.Predicted)
		p.Stats.MovesRun++
		keep(&p.Pilot.Member, p.Predicted, &p.Pilot.Record)
		for _, m := range p.Pilot.Driven {
			keep(m, p.Predicted, &m.Record)
		}
	}
}

// skipped returns what the server will run for a number that has no command.
func (p *predictor) skipped() *command.Command {
	if p.neutral.Input == nil {
		p.neutral.Input = make([]int32, len(p.Input))
	}
	if previous := p.Outbox.Find(p.Predicted - 1); previous != nil {
		p.neutral.CopyFrom(previous)
	}
	p.Outbox.Neutral(&p.neutral, p.Predicted)
	return &p.neutral
}

// NextRequest hands out the requests of the command being predicted. One that the server has not run with its own
// command is expected with the next.
func (p *predictor) NextRequest() *command.Request {
	requests := p.Outbox.Requests()
	for ; p.requestCursor < len(requests); p.requestCursor++ {
		if request := &requests[p.requestCursor]; request.Command != 0 && max(request.Command, p.Acked+1) == p.Predicted {
			p.requestCursor++
			return request
		}
	}
	return nil
}

// priorPose is where prediction had one of the player's entities before a replay.
type priorPose struct {
	entity    world.Entity
	transform components.Transform
}

func (p *predictor) notePoses(poses []priorPose) {
	for i, m := range p.Pilot.Driven {
		if t := p.Transform.Get(m.Entity); t != nil && p.Space.ParentOf(m.Entity).IsZero() && p.Predicted >= p.Acked && !p.eases(m.ID) {
			poses[i] = priorPose{m.Entity, *t}
		}
	}
}

// correct turns what a replay changed into corrections that fade.
func (p *predictor) correct(before []priorPose) {
	for _, prior := range before {
		if !p.Alive(prior.entity) || !p.Transform.Has(prior.entity) || !p.Correction.Has(prior.entity) {
			continue
		}
		now := p.Transform.Get(prior.entity)
		if now.Teleports != prior.transform.Teleports || !p.Space.ParentOf(prior.entity).IsZero() {
			*p.Correction.Get(prior.entity) = client.Correction{}
		} else {
			p.Correct(prior.entity, prior.transform.Origin.Sub(now.Origin), math.Remainder(prior.transform.Angles.Yaw-now.Angles.Yaw, 360))
		}
	}
}
