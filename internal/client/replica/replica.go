// Package replica keeps the states that a client has been sent, and writes them into its world.
package replica

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client/smoothing"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/walk"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
)

// Arrival is a datagram and its size.
type Arrival struct {
	snapshot.Datagram
	Bytes int
}

// Receipt is the server's newest word on the player's own state.
type Receipt struct {
	// The state is of Tick, and follows the command Acked. The two differ while commands are late.
	Tick, Acked int64
	// Own lists the player's own entity and those that it controls.
	Own []components.ID

	seq int64
}

// Counts are of the datagrams that have been applied, and of those that began a snapshot.
type Counts struct{ Datagrams, Snapshots int64 }

// Replica is a client's copy of the server's entities.
type Replica struct {
	// Arrivals hears of every datagram, once it has been applied.
	Arrivals world.Signal[Arrival]

	world    *world.World
	space    *space.Space
	footing  world.Column[walk.Footing]
	smoother *smoothing.Smoother
	receiver *snapshot.Receiver
	receipt  Receipt
	counts   Counts
}

// New returns a replica that has yet to be started.
func New(s *space.Space, walkers *walk.Walkers, smoother *smoothing.Smoother) *Replica {
	return &Replica{world: s.World, space: s, footing: walkers.Footing, smoother: smoother}
}

// Start follows the server's welcome.
func (r *Replica) Start(firstSeq int64) {
	r.receiver = snapshot.NewReceiver(r.world.Format(), firstSeq)
}

// Receiver returns the samples, or nil before Start.
func (r *Replica) Receiver() *snapshot.Receiver { return r.receiver }

// Receipt returns the newest.
func (r *Replica) Receipt() *Receipt { return &r.receipt }

// Counts returns those since the start.
func (r *Replica) Counts() Counts { return r.counts }

// Take counts a datagram, and reports whether it has brought a newer receipt.
func (r *Replica) Take(d *snapshot.Datagram) (newer bool) {
	r.counts.Datagrams++
	if !d.HasReceipt {
		return false
	}
	r.counts.Snapshots++
	if d.Seq < r.receipt.seq {
		return false
	}
	r.receipt = Receipt{Tick: d.Tick, Acked: max(d.Receipt.Command, 0), Own: r.receipt.Own[:0], seq: d.Seq}
	for _, u := range d.Updates {
		own := u.Essential && u.Version != nil && u.Class == schema.Owner
		if own && len(r.receipt.Own) <= world.MaxControlled {
			r.receipt.Own = append(r.receipt.Own, components.ID(u.Version.ID))
		}
	}
	return true
}

// Newest returns the newest sample of an entity's slot, and whether that shows the entity.
func (r *Replica) Newest(id components.ID) (snapshot.Sample, bool) {
	sample := r.receiver.Newest(world.SlotOf(id))
	return sample, sample.Shows(uint32(id))
}

// At returns the newest sample of an entity's slot up to a tick.
func (r *Replica) At(id components.ID, tick int64) snapshot.Sample {
	return r.receiver.Around(uint32(id), tick, r.receiver.Held()).Older
}
