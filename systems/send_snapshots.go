package systems

import (
	"errors"
	"slices"

	"github.com/hindsight/hindsight/internal/netsync/snapshot"
	"github.com/hindsight/hindsight/internal/sim"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

var errOversized = errors.New("an entity's replicated state does not fit in one datagram of 1100 bytes, " +
	"alone or with the rest of its controller's: give its fields ranges and steps, or split it over more entities")

// sendSnapshots copies the world into the store, and then serves each client from that copy.
func sendSnapshots(s *sim.Server) {
	s.Store.Begin(s.Tick())
	s.Everywhere = s.Everywhere[:0]
	for _, slot := range s.Slots {
		if e, alive := s.Entity(slot.ID); alive {
			s.Keep(e, slot.ID)
			survey(s, e, slot.ID)
		}
	}
	postEvents(s)
	listReceivers(s)
	// The game's own code runs on one goroutine.
	if s.Visible != nil || s.LineOfSight && s.Level.Map == nil {
		s.InTurn(s.Receivers, updateInterest)
		s.Share(s.Receivers, send)
	} else {
		s.Share(s.Receivers, func(s *sim.Server, w *sim.Worker, p *sim.Player) {
			updateInterest(s, w, p)
			send(s, w, p)
		})
	}
	for _, w := range s.Workers {
		w.Encoder.Finish()
	}
	if s.Oversized.Load() {
		s.Fault("oversized", errOversized)
	}
	s.Touched, s.Flushed = s.Touched[:0], len(s.Posted)
}

// listReceivers puts neighbours together in a crowd: they need the same entities, and so find them in the cache.
func listReceivers(s *sim.Server) {
	s.Receivers = s.Receivers[:0]
	for _, p := range s.Players {
		if p.Conn != nil && p.Ready {
			s.Receivers = append(s.Receivers, p)
		}
	}
	if len(s.Receivers) < sim.Crowd {
		return
	}
	const placeBits = 20
	s.Ranks = s.Ranks[:0]
	for i, p := range s.Receivers {
		s.Ranks = append(s.Ranks, zOrder(p.Viewpoint)<<placeBits|int64(i))
	}
	slices.Sort(s.Ranks)
	count := len(s.Receivers)
	for _, rank := range s.Ranks {
		s.Receivers = append(s.Receivers, s.Receivers[rank&(1<<placeBits-1)])
	}
	s.Receivers = slices.Delete(s.Receivers, 0, count)
}

// zOrder interleaves the bits of a point's column and row, so that near points mostly get near numbers.
func zOrder(point physics.Vec3) int64 {
	const cellUnits, middle = 128, 0x5555
	spread := func(coordinate float64) int64 {
		n := (int64(coordinate/cellUnits) + middle) & 0xffff
		n = (n | n<<8) & 0x00ff00ff
		n = (n | n<<4) & 0x0f0f0f0f
		n = (n | n<<2) & 0x33333333
		return (n | n<<1) & 0x55555555
	}
	return spread(point.X)<<1 | spread(point.Y)
}

func send(s *sim.Server, w *sim.Worker, p *sim.Player) {
	if queueEvents(s, p); s.Tick()%s.IntervalTicks() != 0 {
		return
	}
	receipt := p.Receipt
	receipt.Command, receipt.Requests = p.Inbox.Last.Number, p.Inbox.RequestsRun()
	receipt.EchoAge, p.Receipt.Echoed = netsync.AtTick(s.Tick())-p.EchoArrival, 0
	first := p.Sender.NextSeq()
	p.Sender.Send(w.Encoder, receipt, snapshot.Budget{Bytes: p.Conn.Budget(s.SnapshotRate), DatagramBytes: transport.MaxDatagramBytes}, p.Conn)
	for seq := first; seq < p.Sender.NextSeq(); seq++ {
		p.SentAt[seq%int64(len(p.SentAt))] = s.Now
		p.SentTick.Note(seq, s.Tick())
	}
	if p.Sender.Stats.Oversized > 0 {
		s.Oversized.Store(true)
	}
}
