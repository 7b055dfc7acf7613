package sim

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/netsync/command"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Run is a command in progress, on the server or in prediction.
type Run struct {
	Active  bool
	Pilot   *Pilot
	Seat    *Seat // nil for a request of a player who controls nothing
	Command *command.Command
	// Trusted is the command's stamp within the server's limits. Clamped says whether that changed it.
	Trusted        command.Stamp
	Clamped        bool
	RoundTripTicks int64
	// Instant is set for a bot, which has no latency and shifts nothing.
	Instant bool
	Neutral bool
	Replay  bool
	Rand    physics.Rand

	spawns, shots uint8
	view          View
	shot          Shot
}

// Requests hands out the requests that run with a command.
type Requests interface{ NextRequest() *command.Request }

// RunCommand runs a command's requests, then the game's per-command systems for each entity that the player
// controls. It leaves their state quantised, so that a replay from a snapshot repeats the server exactly.
func (w *World) RunCommand(run Run, requests Requests) {
	tick, self, pilot := w.Tick, w.Self, run.Pilot
	w.Run, w.Tick = run, run.Command.Number
	w.Run.Active = true
	seed := pilot.Seed
	if w.Server != nil && w.Off.Has(netsync.SharedSeed) {
		seed++
	}
	w.Run.Rand = physics.NewRand(seed, uint64(w.Tick))

	// A handler or a system may change the seats.
	var seats [MaxControlled]*Seat
	count := copy(seats[:], pilot.Seats)
	for requests != nil {
		request := requests.NextRequest()
		if request == nil {
			break
		}
		w.Run.Seat, w.Self = seats[0], pilot.First()
		w.RunRequest(request.Type, request.Words)
	}
	for _, seat := range seats[:count] {
		if w.Alive(seat.Entity) && pilot.SeatOf(seat.ID) == seat {
			w.Run.Seat, w.Self = seat, seat.Entity
			w.RunSystems()
		}
	}
	predicted := !run.Instant // a bot's state can wait for the end of the tick
	if predicted {
		w.Quantise(&pilot.Seat)
	}
	for _, seat := range pilot.Seats {
		if w.Alive(seat.Entity) {
			if w.Follow(seat.Entity); predicted {
				w.Quantise(seat)
			}
			w.Mark(seat, w.Tick)
			w.Index(seat.Entity, seat.ID)
		}
	}
	w.Run.Active, w.Run.RoundTripTicks, w.Tick, w.Self = false, 0, tick, self
	w.RemoveDoomed()
}

// Spawn makes an entity. One made for the running command is predicted, and merges with the server's.
func (w *World) Spawn(origin physics.Vec3, forCommand bool) Entity {
	if w.shift.view != nil {
		panic(changedDuringShift)
	}
	forCommand = forCommand && w.Run.Active
	var e Entity
	var key components.Spawned
	if forCommand {
		key = components.Spawned{Player: w.Run.Pilot.ID, Command: uint16(w.Tick), Index: w.Run.spawns}
		w.Run.spawns++
	}
	switch {
	case w.Server != nil:
		e = w.Server.NewEntity(w.Transform.ID, w.Published.ID)
	case forCommand:
		e = w.Client.predictSpawn(key)
	default:
		e = w.Arche.NewEntity(w.Transform.ID)
	}
	if forCommand {
		*w.Spawned.Ensure(e) = key
	}
	*w.Transform.Ensure(e) = components.Transform{Origin: origin}
	return e
}
