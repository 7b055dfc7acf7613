package tick

import (
	"errors"
	"slices"

	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
	"github.com/hindsight/hindsight/internal/plumbing/workers"
	"github.com/hindsight/hindsight/internal/server/events"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/server/relevancy"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/physics"
)

var errOversized = errors.New("an entity's replicated state does not fit in one datagram of 1100 bytes, " +
	"alone or with the rest of its controller's: give its fields ranges and steps, or split it over more entities")

// SendSnapshots decides what each client is sent, and serves it from the store.
func SendSnapshots(w *world.World, store *snapshot.Store, roster *player.Roster, rules *relevancy.Rules, outbox *events.Outbox,
	pool *workers.Pool) func() {
	s := &sending{world: w, store: store, rules: rules, outbox: outbox, encoders: make([]*snapshot.Encoder, pool.Size())}
	update, send, both := s.job(s.rules.Update), s.job(s.send), s.job(s.updateAndSend)
	return func() {
		s.listReceivers(roster.All())
		outbox.Prepare(len(s.receivers) > 0)
		if rules.AsksGame() {
			pool.Share(len(s.receivers), player.InTurn, update)
			pool.Share(len(s.receivers), player.Split, send)
		} else {
			pool.Share(len(s.receivers), player.Split, both)
		}

		for _, encoder := range s.encoders {
			if encoder != nil {
				encoder.Finish()
			}
		}
		outbox.Finish(roster.All())
		if slices.ContainsFunc(s.receivers, func(p *player.Player) bool { return p.Link.Sender().Stats.Oversized > 0 }) {
			w.Fault("oversized", errOversized)
		}
	}
}

type sending struct {
	world    *world.World
	store    *snapshot.Store
	rules    *relevancy.Rules
	outbox   *events.Outbox
	encoders []*snapshot.Encoder // by worker

	receivers []*player.Player
	ranks     []int64
}

func (s *sending) updateAndSend(worker int, p *player.Player) {
	s.rules.Update(worker, p)
	s.send(worker, p)
}

func (s *sending) send(worker int, p *player.Player) {
	if s.encoders[worker] == nil {
		s.encoders[worker] = snapshot.NewEncoder(s.store)
	}
	sender := p.Link.Sender()
	sender.Retire(s.encoders[worker])
	s.outbox.Queue(worker, p)
	if s.world.Tick()%s.world.IntervalTicks() == 0 {
		p.Link.SendSnapshot(s.encoders[worker], p.Inbox)
	}
}

// job returns one that serves each receiver of a batch, once it has asked for their state.
func (s *sending) job(serve func(worker int, p *player.Player)) workers.Job {
	return func(worker, from, to int) {
		batch := s.receivers[from:to]
		for _, p := range batch {
			prefetch.Value(p)
		}
		for _, p := range batch {
			prefetch.Value(p.Link)
			prefetch.Value(&p.Inbox.Last)
			prefetch.Slice(p.Predicted.Controlled)
			s.rules.Prefetch(p)
		}
		for _, p := range batch {
			prefetch.Value(p.Link.Sender())
		}
		for _, p := range batch {
			p.Link.PrefetchSend()
		}
		for _, p := range batch {
			serve(worker, p)
		}
	}
}

// listReceivers lists the clients who are playing. In a crowd it puts neighbours together: they need the same entities,
// and so find them in the cache.
func (s *sending) listReceivers(players []*player.Player) {
	s.receivers = s.receivers[:0]
	for _, p := range players {
		switch {
		case p.Link == nil:
		case p.Link.Ready():
			s.receivers = append(s.receivers, p)
		default:
			s.rules.Wait(p)
		}
	}
	count := len(s.receivers)
	if count < 2*player.Split.PerWorker {
		return
	}

	const placeBits = 20
	s.ranks = s.ranks[:0]
	for place, p := range s.receivers {
		s.ranks = append(s.ranks, zOrder(s.rules.Viewpoint(p))<<placeBits|int64(place))
	}
	slices.Sort(s.ranks)
	for _, rank := range s.ranks {
		s.receivers = append(s.receivers, s.receivers[rank&(1<<placeBits-1)])
	}
	s.receivers = slices.Delete(s.receivers, 0, count)
}

// zOrder interleaves the bits of a point's column and row, so that near points mostly get near numbers.
func zOrder(point physics.Vec3) int64 {
	const cellUnits, middleCell = 128, 0x5555
	spread := func(coordinate float64) int64 {
		n := (int64(coordinate/cellUnits) + middleCell) & 0xffff
		n = (n | n<<8) & 0x00ff00ff
		n = (n | n<<4) & 0x0f0f0f0f
		n = (n | n<<2) & 0x33333333
		return (n | n<<1) & 0x55555555
	}
	return spread(point.X)<<1 | spread(point.Y)
}
