package snapshot

import (
	"sync"

	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/schema"
)

// Encoder is the working memory of Sender.Send. Senders may run in parallel, each on an encoder of its own, as
// they only read the store: what they would change in it waits here for Finish.
type Encoder struct {
	store *Store
	coder schema.Coder
	// Each entity's change is coded once for each baseline, and shared by the senders that need it.
	deltas bitio.Writer
	newest []int32 // by slot: one more than an index into coded
	coded  []codedDelta

	retained, released []*Version
	spareRuns          *run

	due      []dueEntry
	order    []int32
	ranks    []uint64
	datagram bitio.Writer
	bytes    []byte
	// unpruned lists the tracks that are due a pruning.
	unpruned []*track
	// Scratch for prefetching.
	uncoded []*stored
	runs    []*run
}

type codedDelta struct {
	baseTick int64
	bits     bitio.Span
	ticks    int32
	older    int32 // like Encoder.newest
	slot     uint16
	class    schema.Class
}

// NewEncoder returns an encoder for the senders of a store.
func NewEncoder(store *Store) *Encoder {
	const room = 1024 // from the start, so that play seldom allocates
	return &Encoder{
		store: store, coder: schema.Coder{Schema: store.Schema}, due: make([]dueEntry, 0, room), order: make([]int32, 0, room), ranks: make([]uint64, 0, room),
		retained: make([]*Version, 0, 4*room), released: make([]*Version, 0, 4*room), coded: make([]codedDelta, 0, 4*room),
		deltas: bitio.NewWriter(make([]uint64, 16*room)), datagram: bitio.NewWriter(make([]uint64, room/4)), bytes: make([]byte, 0, 2*room),
	}
}

// Finish must follow the sends of a tick, once no sender is running and before the store changes.
func (c *Encoder) Finish() {
	for i := range c.coded {
		c.newest[c.coded[i].slot] = 0
	}
	for _, version := range c.retained {
		version.refs++
	}
	for _, version := range c.released {
		prefetch.Value(&version.refs)
	}
	for _, version := range c.released {
		c.store.pool.release(version)
	}
	for c.spareRuns != nil {
		c.spareRuns = c.store.runs.put(c.spareRuns)
	}
	c.coded = c.coded[:0]
	c.retained = c.retained[:0]
	c.released = c.released[:0]
	c.deltas.Truncate(0)
}

// delta codes an entity's state against the one at baseTick, which is some ticks old, or against none if that is
// zero. It is false if the baseline is no longer kept.
func (c *Encoder) delta(v *viewed, t *track, baseTick, ticks int64) (bitio.Span, bool) {
	slot := Slot(v.id)
	if ticks > int64(c.store.TickRate) {
		ticks = 0 // see elapsedSeconds
	}
	var pinned *Version
	if baseTick != 0 && baseTick < c.store.heads[slot].oldestTick {
		pinned = t.pinnedAt(baseTick)
		if pinned == nil {
			return bitio.Span{}, false
		}
	}
	// The search is bounded, as a thousand clients may each have a baseline of their own.
	for at, tries := c.newest[slot], 32; at != 0 && tries > 0; at, tries = c.coded[at-1].older, tries-1 {
		if d := &c.coded[at-1]; d.baseTick == baseTick && d.ticks == int32(ticks) && d.class == v.class {
			return d.bits, true
		}
	}
	e := &c.store.entities[slot]
	base := &schema.Record{}
	same := uint64(0)
	if at := e.indexAt(baseTick); at >= 0 {
		base, same = &e.past[at].version.Record, e.sameSince(at)
	} else if pinned != nil {
		base = &pinned.Record
	}
	start := c.deltas.Len()
	c.writeDelta(base, &e.past[len(e.past)-1].version.Record, v.class, ticks, same)
	written := c.deltas.Since(start)
	c.coded = append(c.coded, codedDelta{baseTick, written, int32(ticks), c.newest[slot], uint16(slot), v.class})
	c.newest[slot] = int32(len(c.coded))
	return written, true
}

func (c *Encoder) retain(v *Version) *Version {
	if v != nil {
		c.retained = append(c.retained, v)
	}
	return v
}

func (c *Encoder) release(v *Version) {
	if v != nil {
		c.released = append(c.released, v)
	}
}

func (c *Encoder) newRun(value run) *run {
	r := c.spareRuns
	if r == nil {
		r = c.store.runs.take()
	}
	c.spareRuns = r.earlier
	*r = value
	return r
}

// dropRun returns the run behind the one that it frees.
func (c *Encoder) dropRun(r *run) (earlier *run) {
	c.release(r.pinned)
	earlier, r.earlier, c.spareRuns = r.earlier, c.spareRuns, r
	return earlier
}

// runPool holds the runs that no track uses.
type runPool struct {
	mutex sync.Mutex
	free  *run
	fresh slab[run]
}

// take returns a list of runs. Encoders may call it at the same time.
func (p *runPool) take() (list *run) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for range 16 {
		r := p.free
		if r == nil {
			r = p.fresh.one()
		}
		p.free = r.earlier
		r.earlier = list
		list = r
	}
	return list
}

// put frees a run, while no encoder is working, and returns the one behind it.
func (p *runPool) put(r *run) (earlier *run) {
	earlier, r.earlier, p.free = r.earlier, p.free, r
	return earlier
}
