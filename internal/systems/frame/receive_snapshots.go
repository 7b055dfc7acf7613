package frame

import (
	"errors"
	"math"
	"time"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

const maxDatagramsPerFrame = 1024

// ReceiveSnapshots brings the world to the newest server state.
func ReceiveSnapshots(c *client.Client) func() {
	others := c.With(c.Identity.ID, c.Published.ID)
	return func() {
		c.Events.Fired = append(c.Events.Fired[:0], c.Events.Carried...)
		c.Events.Carried = nil
		before := c.Stats.Datagrams
		receive(c)
		if c.Stats.Datagrams != before {
			placeCarried(c, others)
		}
		switch c.Phase {
		case client.Ended:
			c.Events.ReleaseReliable(math.MaxInt64)
		case client.Playing:
			c.Events.ReleaseReliable(c.Receiver.NewestTick())
		}
	}
}

func receive(c *client.Client) {
	if c.Phase == client.Ended {
		return
	}
	converse(c)
	if c.Conn.Err() != nil {
		c.Phase = client.Ended
	}
	if c.Phase == client.Ended || c.KnownTick == 0 {
		return
	}
	c.Off = c.Welcome.Off | c.OwnOff
	c.Sync.NudgeTicks, c.Sync.FixedDelay = c.LocalTicks(c.TimeNudge), c.Off.Has(netsync.AdaptiveDelay)
	c.Sync.Frozen = c.Off.Has(netsync.ClockSlew)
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
		c.Datagrams.Raise(client.Arrival{Datagram: datagram, Bytes: len(data)})
	}
	c.Sync.Advance(c.LocalTicks(c.Now))
}

func takeDatagram(c *client.Client, d *snapshot.Datagram, arrival time.Duration) {
	c.Stats.Datagrams++
	c.SeqTicks.Note(d.Seq, d.Tick)
	if d.Newest {
		c.KnownTick = d.Tick
		c.KnownAt = arrival
	}
	if d.HasReceipt {
		takeReceipt(c, d, arrival)
	}
	for i := range d.Updates {
		update(c, &d.Updates[i])
	}
	for _, event := range d.Events {
		if event.Type != world.VerdictEvent {
			c.Events.Arrive(c.World, event)
			continue
		}
		var verdict world.Verdict
		c.Def.Events[world.VerdictEvent].Apply(unsafe.Pointer(&verdict), event.Words)
		c.Shots.Judge(event.Command, verdict)
	}
}

func takeReceipt(c *client.Client, d *snapshot.Datagram, arrival time.Duration) {
	c.Stats.Snapshots++
	c.Sync.Snapshot(float64(d.Tick), c.LocalTicks(arrival))
	if echoed := d.Receipt.Echoed; echoed > 0 && c.Outbox.Find(echoed) != nil {
		c.Echoed = max(c.Echoed, echoed)
		held := time.Duration(d.Receipt.EchoAge.Seconds(c.TickRate) * float64(time.Second))
		c.Pace.RoundTrip(c.Now, arrival-c.SentAt[echoed%command.Kept]-held)
		c.Sync.Echo(c.LocalTicks(c.SentAt[echoed%command.Kept]), float64(d.Tick)-float64(d.Receipt.EchoAge)/float64(netsync.OneTick))
	}
	if d.Seq < c.ReceiptSeq {
		return
	}
	if c.Entered && d.Tick > c.Offer.Tick {
		c.Phase = client.Playing
	}
	c.ReceiptSeq = d.Seq
	c.Acked = max(d.Receipt.Command, 0)
	c.Fresh = true
	c.Own = c.Own[:0]
	c.ReceiptTick = d.Tick
	c.Outbox.RequestsRun(d.Receipt.Requests)
	for _, u := range d.Updates {
		if u.Essential && u.Version != nil && u.Class == schema.Owner && len(c.Own) <= world.MaxControlled {
			c.Own = append(c.Own, components.ID(u.Version.ID))
		}
	}
}

// update brings one entity to its newest state. PredictReplay does that for those that prediction is ahead of.
func update(c *client.Client, u *snapshot.Update) {
	if u.Version == nil {
		if u.Slot < len(c.Slots) && c.Slots[u.Slot].ID != 0 {
			c.Slots[u.Slot].Departed = true
			c.Changes.Note(c.Slots[u.Slot].Entity)
		}
		return
	}
	id := components.ID(u.Version.ID)
	_, known := c.Entity(id)
	if !known {
		confirmSpawn(c, id, &u.Version.Record)
	}
	touched := c.Pilot.Touching(id)
	ahead := touched != nil && touched.Ahead != 0
	if ahead && !c.Alive(touched.Entity) { // prediction has despawned it
		return
	}
	e := c.Materialise(id)
	if c.Slots[u.Slot].Departed {
		c.Slots[u.Slot].Departed = false
		c.Changes.Note(e)
	}
	if known && u.Class != schema.Owner && c.Pilot.Steps(c.World, e) {
		c.Fresh = c.Fresh || u.Tick == c.ReceiptTick // it did not fit beside the player's own state
	} else if !ahead && (!known || u.Class != schema.Owner) {
		c.Restore(e, &u.Sample)
	}
}

// confirmSpawn gives a predicted entity its id, if a record is the server's copy of it.
func confirmSpawn(c *client.Client, id components.ID, record *schema.Record) {
	var key components.Spawned
	if !c.Decode(record, world.SpawnedIndex, unsafe.Pointer(&key)) {
		return
	}
	if m := c.Unconfirmed(key); m != nil {
		m.ID = id
		if m.ChangedCommand == m.FirstCommand && c.Alive(m.Entity) { // no later command needs a replay
			m.Ahead = 0
		}
		if c.Alive(m.Entity) {
			c.Install(m.Entity, id)
		}
	}
}

// placeCarried follows the entities that move while their own state stays the same.
func placeCarried(c *client.Client, others *arche.CachedFilter) {
	for query := c.Arche.Query(others); query.Next(); {
		id := c.Identity.In(&query).ID
		if c.Published.In(&query).Parent == 0 && !query.Has(c.Trajectory.ID) || c.Slots[world.SlotOf(id)].Departed {
			continue
		}
		if touched := c.Pilot.Touching(id); (touched == nil || touched.Ahead == 0) && !c.Pilot.Steps(c.World, query.Entity()) {
			c.Place(query.Entity(), c.KnownTick)
		}
	}
}
