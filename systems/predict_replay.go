package systems

import (
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/netsync/command"
	"github.com/hindsight/hindsight/internal/netsync/snapshot"
	"github.com/hindsight/hindsight/internal/sim"
	"github.com/hindsight/hindsight/netsync"
)

// clientTrailCommands lets the oldest replayed command still find its eye.
const clientTrailCommands = sim.MaxPredicted + 32

// predictReplay keeps the world at the newest server state plus the unacknowledged commands. A snapshot that
// agrees with what was predicted for its command replays nothing.
func predictReplay(c *sim.Client) {
	if c.Phase != sim.Playing {
		return
	}
	var before [sim.MaxControlled]priorPose
	head := c.Predicted
	if c.Fresh {
		c.Fresh = false
		if reseat(c) || !agrees(c) {
			notePoses(c, before[:])
			rollBack(c)
		} else {
			c.Stats.MovesReused += c.Predicted - c.Acked
		}
	}
	if !c.Off.Has(netsync.Prediction) && c.Alive(c.Pilot.Entity) {
		predictUpTo(c, head)
		correct(c, before[:])
		predictUpTo(c, c.Outbox.Newest())
	}
	if holding := c.Outbox.Newest()-c.Acked > sim.MaxPredicted; holding != c.Holding {
		if c.Holding = holding; holding {
			c.Log.Warn("too many commands are unacknowledged: prediction holds until the server answers")
		}
	}
	c.Events.Withdraw(c.Acked, c.TickRate)
	withdrawSpawns(c)
	returnBorrowed(c, false)
	c.Tick, c.Self = max(c.Predicted, c.Acked), c.Pilot.First()
}

// reseat follows the server's word on what the player controls, and reports whether that changed.
func reseat(c *sim.Client) (changed bool) {
	pilot := &c.Pilot
	if e, alive := c.Entity(pilot.ID); alive && e != pilot.Entity {
		pilot.Seat, changed = *newSeat(pilot.ID, e), true
	}
	pilot.Seats = slices.DeleteFunc(pilot.Seats, func(seat *sim.Seat) bool {
		lost := !slices.Contains(c.Own, seat.ID) || !c.Alive(seat.Entity)
		changed = changed || lost
		return lost
	})
	for _, id := range c.Own {
		if e, alive := c.Entity(id); alive && id != pilot.ID && pilot.SeatOf(id) == nil && len(pilot.Seats) < sim.MaxControlled {
			pilot.Seats, changed = append(pilot.Seats, newSeat(id, e)), true
		}
	}
	return changed
}

func newSeat(id components.ID, e sim.Entity) *sim.Seat {
	seat := sim.NewSeat(id, e, clientTrailCommands)
	seat.Kept = make([]sim.KeptState, sim.MaxPredicted+1)
	return seat
}

// eachSeat visits the player's own entity and those it controls, each with its newest sample.
func eachSeat(c *sim.Client, visit func(*sim.Seat, *snapshot.Sample)) {
	one := func(seat *sim.Seat) {
		if sample := c.Receiver.Newest(snapshot.Slot(uint32(seat.ID))); sample.Shows(uint32(seat.ID)) && c.Alive(seat.Entity) {
			visit(seat, &sample)
		}
	}
	one(&c.Pilot.Seat)
	for _, seat := range c.Pilot.Seats {
		one(seat)
	}
}

func keptAt(seat *sim.Seat, number int64) *sim.KeptState {
	return &seat.Kept[number%int64(len(seat.Kept))]
}

// agrees compares the server's state with the one kept for its command, bit for bit. If they agree, it copies in
// the fields that are outside prediction.
func agrees(c *sim.Client) bool {
	agreed := c.Acked <= c.Predicted && !c.Off.Has(netsync.Prediction)
	eachSeat(c, func(seat *sim.Seat, sample *snapshot.Sample) {
		kept := keptAt(seat, c.Acked)
		if agreed = agreed && kept.Number == c.Acked; !agreed {
			return
		}
		compared := ^uint64(0)
		if c.Attached.Has(seat.Entity) { // its place is its parent's, which is not the player's to predict
			compared &^= 1 << sim.TransformIndex
		}
		if component, field, found := c.Def.Schema.Mispredicted(&kept.Record, &sample.Version.Record, compared); found {
			c.Stats.Mispredictions++
			c.Stats.MispredictionsByField[component+"."+field]++
			agreed = false
		}
	})
	if !agreed || c.Off.Has(netsync.ReplayReuse) {
		return false
	}
	eachSeat(c, func(seat *sim.Seat, sample *snapshot.Sample) { c.Apply(seat.Entity, &sample.Version.Record, true) })
	return true
}

// rollBack returns the world to the server's state after the acknowledged command.
func rollBack(c *sim.Client) {
	returnBorrowed(c, true)
	eachSeat(c, func(seat *sim.Seat, sample *snapshot.Sample) {
		restore(c, seat.Entity, seat.ID, sample)
		c.Mark(seat, c.Acked)
		kept := keptAt(seat, c.Acked)
		kept.Number = c.Acked
		kept.CopyFrom(&sample.Version.Record)
	})
	c.SortSeats(&c.Pilot)
	for i := range c.Spawns {
		c.Spawns[i].Orphan = true
	}
	c.Events.Undo(c.Acked)
	c.Predicted = c.Acked
}

func predictUpTo(c *sim.Client, last int64) {
	for last = min(last, c.Acked+sim.MaxPredicted); c.Predicted < last; {
		c.Predicted++
		next := c.Outbox.Find(c.Predicted)
		run := sim.Run{Pilot: &c.Pilot, Command: next, Replay: c.Predicted <= c.FirstRun, Neutral: next == nil}
		if run.Neutral { // a number that was skipped: do what the server will
			if previous := c.Outbox.Find(c.Predicted - 1); previous != nil {
				c.Neutral.CopyFrom(previous)
			}
			c.Outbox.Neutral(&c.Neutral, c.Predicted)
			run.Command = &c.Neutral
		}
		run.Trusted = run.Command.Stamp
		run.Trusted.Eye = c.EyeWithinLimit(run.Trusted.Eye, c.Predicted)
		run.RoundTripTicks = c.RoundTripTicks(&c.SeqTicks, c.Predicted, run.Trusted.Held.Newest)
		c.RequestCursor = 0
		c.RunCommand(run, (*predictedRequests)(c))
		c.FirstRun = max(c.FirstRun, c.Predicted)
		c.Stats.MovesRun++
		keep(c, &c.Pilot.Seat)
		for _, seat := range c.Pilot.Seats {
			keep(c, seat)
		}
	}
}

func keep(c *sim.Client, seat *sim.Seat) {
	kept := keptAt(seat, c.Predicted)
	kept.Number = c.Predicted
	kept.CopyFrom(&seat.Record)
}

// predictedRequests hands out the requests of the command being predicted. One that the server has not run with
// its own command is expected with the next.
type predictedRequests sim.Client

func (c *predictedRequests) NextRequest() *command.Request {
	requests := c.Outbox.Requests()
	for ; c.RequestCursor < len(requests); c.RequestCursor++ {
		if request := &requests[c.RequestCursor]; request.Command != 0 && max(request.Command, c.Acked+1) == c.Predicted {
			c.RequestCursor++
			return request
		}
	}
	return nil
}

// withdrawSpawns removes the predicted entities that a replay did not make again, and those whose command has run
// without the server's copy arriving beside its result.
func withdrawSpawns(c *sim.Client) {
	c.Spawns = slices.DeleteFunc(c.Spawns, func(spawn sim.PredictedSpawn) bool {
		wrong := spawn.Orphan || spawn.Command <= c.Acked
		if wrong {
			c.Despawn(spawn.Entity)
		}
		return wrong
	})
	c.RemoveDoomed()
}

// returnBorrowed gives entities back to the server once its states include the command that changed them, or
// plainly will not. Before a replay it also returns those whose command will run again.
func returnBorrowed(c *sim.Client, replaying bool) {
	c.Borrowed = slices.DeleteFunc(c.Borrowed, func(b sim.Borrowed) bool {
		e, alive := c.Entity(b.ID)
		sample := c.Receiver.Newest(snapshot.Slot(uint32(b.ID)))
		if !alive || !sample.Shows(uint32(b.ID)) {
			return true
		}
		answered := b.AckTick != 0 && (sample.Tick >= b.AckTick || c.KnownTick-b.AckTick > int64(c.TickRate)/2)
		if answered || replaying && b.AckTick == 0 {
			restore(c, e, b.ID, &sample)
			return true
		}
		return false
	})
}
