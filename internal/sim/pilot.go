package sim

import (
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/netsync/control"
	"github.com/hindsight/hindsight/internal/netsync/schema"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Pilot is a player as commands see one, on either side.
type Pilot struct {
	Seat // the player's own entity
	control.Preferences
	Seed  uint64
	Seats []*Seat // what the player controls, in the order given
}

// Seat is one entity whose state follows from a player's commands.
type Seat struct {
	ID     components.ID
	Entity Entity
	// Quantiser, on a client, holds the entity's state after the last command.
	Quantiser
	trail []trailPoint
	// Kept, on a client, is a ring of the states after its last commands.
	Kept []KeptState
}

// trailPoint is where an entity was after one command.
type trailPoint struct {
	number    int64
	transform components.Transform
	eye       physics.Vec3
	attached  components.Attached
	ground    components.ID
}

// NewSeat returns a seat that remembers the given number of commands.
func NewSeat(id components.ID, e Entity, commands int) *Seat {
	return &Seat{ID: id, Entity: e, trail: make([]trailPoint, commands)}
}

// SeatOf returns the seat of an entity that the player controls, or nil.
func (p *Pilot) SeatOf(id components.ID) *Seat {
	for _, seat := range p.Seats {
		if seat.ID == id {
			return seat
		}
	}
	return nil
}

// First returns the first entity that the player controls, or the zero entity.
func (p *Pilot) First() Entity {
	if len(p.Seats) == 0 {
		return Entity{}
	}
	return p.Seats[0].Entity
}

// Mark remembers where a seat's entity is after a command.
func (w *World) Mark(seat *Seat, number int64) {
	seat.trail[uint64(number)%uint64(len(seat.trail))] = w.trailPointOf(seat.Entity, number)
}

func (w *World) trailPointOf(e Entity, number int64) trailPoint {
	point := trailPoint{number: number}
	if !w.Alive(e) {
		return point
	}
	if transform := w.Transform.Get(e); transform != nil {
		point.transform = *transform
	}
	if eye := w.Eye.Get(e); eye != nil {
		point.eye = eye.Offset
	}
	if attached := w.Attached.Get(e); attached != nil {
		point.attached = *attached
	}
	if walker := w.Walker.Get(e); walker != nil {
		point.ground = walker.Ground
	}
	return point
}

// trailAt blends the states after two commands. Where the trail has none, it gives the present.
func (w *World) trailAt(seat *Seat, at netsync.Time) trailPoint {
	size := uint64(len(seat.trail))
	point, next := seat.trail[uint64(at.Tick())%size], &seat.trail[uint64(at.Tick()+1)%size]
	if point.number != at.Tick() {
		return w.trailPointOf(seat.Entity, at.Tick())
	}
	if t := at.Fraction(); next.number == point.number+1 && next.transform.Teleports == point.transform.Teleports {
		point.transform.Origin = point.transform.Origin.Lerp(next.transform.Origin, t)
		point.transform.Angles = point.transform.Angles.Lerp(next.transform.Angles, t)
		point.eye = point.eye.Lerp(next.eye, t)
	}
	return point
}

// KeptState is an entity's predicted state after one command.
type KeptState struct {
	Number int64
	schema.Record
}

// SortSeats puts a client's seats in the server's order.
func (w *World) SortSeats(p *Pilot) {
	order := func(seat *Seat) int {
		if controlled := w.Controlled.Get(seat.Entity); controlled != nil {
			return int(controlled.Order)
		}
		return 0
	}
	slices.SortStableFunc(p.Seats, func(a, b *Seat) int { return order(a) - order(b) })
}

// EyeWithinLimit returns the nearest eye time that a command may name.
func (w *World) EyeWithinLimit(eye netsync.Time, number int64) netsync.Time {
	now := netsync.AtTick(number)
	return min(max(eye, now-max(w.Span(MaxEyeAge), 3*netsync.OneTick)), now-netsync.OneTick)
}

// SeqTicks remembers the ticks of recent datagrams.
type SeqTicks [512]struct{ seq, tick int64 }

// Note records a datagram's tick.
func (t *SeqTicks) Note(seq, tick int64) {
	entry := &t[uint64(seq)%uint64(len(t))]
	entry.seq, entry.tick = seq, tick
}

// RoundTripTicks returns how far a command is ahead of the newest snapshot that its stamp holds, within the rewind
// limit. Both sides find the same, so prediction can use it.
func (w *World) RoundTripTicks(sent *SeqTicks, number, newestSeq int64) int64 {
	entry := sent[uint64(newestSeq)%uint64(len(sent))]
	if entry.seq != newestSeq || w.Off.Has(netsync.MissileLead) {
		return 0
	}
	return min(max(number-entry.tick, 0), w.Ticks(w.MaxRewind))
}
