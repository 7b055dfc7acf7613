package systems

import (
	"errors"
	"time"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/netsync/command"
	"github.com/hindsight/hindsight/internal/netsync/schema"
	"github.com/hindsight/hindsight/internal/netsync/snapshot"
	"github.com/hindsight/hindsight/internal/sim"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

const maxDatagramsPerFrame = 1024

func receiveSnapshots(c *sim.Client) {
	c.Events.Fired = c.Events.Fired[:0]
	if c.Phase == sim.Ended {
		return
	}
	converse(c)
	if c.Conn.Err() != nil {
		c.Phase = sim.Ended
	}
	if c.Phase == sim.Ended || c.KnownTick == 0 {
		return
	}
	c.Off = c.Welcome.Off | c.OwnOff
	c.Sync.NudgeTicks, c.Sync.FixedDelay = c.LocalTicks(c.TimeNudge), c.Off.Has(netsync.AdaptiveDelay)
	c.Sync.Frozen = c.Off.Has(netsync.ClockSlew)
	before := c.Stats.Datagrams
	for range maxDatagramsPerFrame {
		data, waited, ok := c.Conn.ReceiveDatagram()
		if !ok {
			break
		}
		c.Stats.BytesDown += int64(len(data))
		datagram, err := c.Receiver.Receive(data, c.KnownTick+int64(c.LocalTicks(c.Now-c.KnownAt)))
		if errors.Is(err, snapshot.ErrStale) {
			continue
		} else if err != nil {
			c.Fail(transport.ReasonProtocol, err)
			return
		}
		takeDatagram(c, &datagram, c.Now-waited)
		if c.OnDatagram != nil {
			c.OnDatagram(datagram, len(data))
		}
	}
	if c.Stats.Datagrams != before {
		placeCarried(c)
	}
	c.Sync.Advance(c.LocalTicks(c.Now))
}

func takeDatagram(c *sim.Client, d *snapshot.Datagram, arrival time.Duration) {
	c.Stats.Datagrams++
	c.SeqTicks.Note(d.Seq, d.Tick)
	if d.Newest {
		c.KnownTick, c.KnownAt = d.Tick, arrival
	}
	if d.HasReceipt {
		takeReceipt(c, d, arrival)
	}
	for i := range d.Updates {
		update(c, &d.Updates[i])
	}
	for _, event := range d.Events {
		if event.Type != sim.VerdictEvent {
			c.Events.Arrive(&c.World, event)
			continue
		}
		var verdict sim.Verdict
		c.Def.Events[sim.VerdictEvent].Apply(unsafe.Pointer(&verdict), event.Words)
		c.Shots.Judge(event.Command, verdict)
	}
}

func takeReceipt(c *sim.Client, d *snapshot.Datagram, arrival time.Duration) {
	c.Stats.Snapshots++
	c.Sync.Snapshot(float64(d.Tick), c.LocalTicks(arrival))
	if echoed := d.Receipt.Echoed; echoed > 0 && c.Outbox.Find(echoed) != nil {
		c.Sync.Echo(c.LocalTicks(c.SentAt[echoed%command.Kept]), float64(d.Tick)-float64(d.Receipt.EchoAge)/float64(netsync.OneTick))
	}
	if d.Seq < c.ReceiptSeq {
		return
	}
	if c.Entered && d.Tick > c.Offer.Tick {
		c.Phase = sim.Playing
	}
	c.ReceiptSeq, c.Acked, c.Fresh, c.Own = d.Seq, max(d.Receipt.Command, 0), true, c.Own[:0]
	c.Outbox.RequestsRun(d.Receipt.Requests)
	for _, u := range d.Updates {
		if u.Essential && u.Version != nil && u.Class == schema.Owner && len(c.Own) <= sim.MaxControlled {
			c.Own = append(c.Own, components.ID(u.Version.ID))
		}
	}
	for i := range c.Borrowed {
		if b := &c.Borrowed[i]; b.AckTick == 0 && b.Command <= c.Acked {
			b.AckTick = d.Tick
		}
	}
}

// update brings one entity to its newest state. PredictReplay does that for the player's own.
func update(c *sim.Client, u *snapshot.Update) {
	var tenant components.ID
	if u.Slot < len(c.Slots) {
		tenant = c.Slots[u.Slot].ID
	}
	if u.Version == nil {
		if tenant != 0 {
			c.Replica(tenant).Departed = true
			c.Unindex(tenant)
		}
		return
	}
	id := components.ID(u.Version.ID)
	e, known := c.Entity(id)
	if !known {
		if tenant != 0 {
			c.Unbind(tenant)
		}
		e = adopt(c, &u.Version.Record)
		c.Bind(e, id)
	}
	c.Replica(id).Departed = false
	if !known || u.Class != schema.Owner && !c.Borrows(id) {
		restore(c, e, id, &u.Sample)
	}
}

// adopt returns the predicted entity that a record confirms, or else a new one.
func adopt(c *sim.Client, record *schema.Record) sim.Entity {
	if words := c.Def.Schema.Part(record, sim.SpawnedIndex); words != nil {
		var key components.Spawned
		c.Def.Schema.Types[sim.SpawnedIndex].Apply(unsafe.Pointer(&key), words)
		for i, spawn := range c.Spawns {
			if spawn.Key == key && c.Alive(spawn.Entity) {
				c.Spawns = append(c.Spawns[:i], c.Spawns[i+1:]...)
				return spawn.Entity
			}
		}
	}
	return c.Arche.NewEntity(c.Identity.ID)
}

// restore makes an entity what a sample says.
func restore(c *sim.Client, e sim.Entity, id components.ID, sample *snapshot.Sample) {
	record := &sample.Version.Record
	mask := record.Mask
	if record.Has(sim.PublishedIndex) {
		mask |= 1 << sim.TransformIndex
	}
	c.Reshape(e, mask)
	if mask>>sim.TransformIndex&1 != 0 {
		c.Drawn.Ensure(e)
	}
	if record.Has(sim.ShiftableIndex) && mask>>sim.TransformIndex&1 != 0 {
		c.SavedState.Ensure(e)
	} else {
		c.SavedState.Remove(e)
	}
	c.Apply(e, record, false)
	place(c, e, id, sample.Tick)
}

// placeCarried follows the entities that move while their own state stays the same.
func placeCarried(c *sim.Client) {
	for _, slot := range c.Slots {
		if e, alive := c.Entity(slot.ID); alive && !c.Replica(slot.ID).Departed && !c.Borrows(slot.ID) {
			if published := c.Published.Get(e); published != nil && (published.Parent != 0 || c.Trajectory.Has(e)) {
				place(c, e, slot.ID, c.KnownTick)
			}
		}
	}
}

// place gives someone else's entity the Transform that it had at a tick.
func place(c *sim.Client, e sim.Entity, id components.ID, tick int64) {
	if published := c.Published.Get(e); published != nil && c.Transform.Has(e) {
		transform := c.Transform.Get(e)
		*transform = components.Transform{
			Velocity: published.Velocity, Origin: published.Origin, Angles: published.Angles, Life: published.Life, Teleports: published.Teleports,
		}
		if trajectory := c.Trajectory.Get(e); trajectory != nil && trajectory.Kind != physics.PathInterpolated {
			transform.Origin, transform.Velocity = c.Along(trajectory, netsync.AtTick(tick))
		} else if mover, riding := c.MoverEntity(published.Parent); riding && !c.Attached.Has(e) {
			transform.Origin = transform.Origin.Add(c.MoverOrigin(mover, tick))
		}
		c.Follow(e)
	}
	c.Index(e, id)
}
