package tick

import (
	"errors"
	"slices"

	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/sight"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

var errOversized = errors.New("an entity's replicated state does not fit in one datagram of 1100 bytes, " +
	"alone or with the rest of its controller's: give its fields ranges and steps, or split it over more entities")

// SendSnapshots decides what each client is sent, and serves it from the store.
func SendSnapshots(s *server.Server) func() {
	var list receivers
	var volumes []sight.Volume
	return func() {
		list.fill(s)
		volumes = codeEvents(s, len(list.players) > 0, volumes)
		// The game's own code runs on one goroutine.
		if s.Visible != nil || s.ThroughWalls != nil {
			s.InTurn(list.players, server.PrefetchSnapshots, updateInterest)
			s.Share(list.players, server.PrefetchSnapshots, send)
		} else {
			s.Share(list.players, server.PrefetchSnapshots, func(s *server.Server, w *server.Worker, p *server.Player) {
				updateInterest(s, w, p)
				send(s, w, p)
			})
		}
		for _, w := range s.Workers {
			w.Encoder.Finish()
		}
		for i := range s.Posted {
			if s.Posted[i].Coded == nil {
				sendReliably(s, &s.Posted[i])
			}
		}
		if slices.ContainsFunc(list.players, func(p *server.Player) bool { return p.Sender.Stats.Oversized > 0 }) {
			s.Fault("oversized", errOversized)
		}
		s.Changed = s.Changed[:0]
		s.Sent = len(s.Posted)
	}
}

// receivers lists the players who are sent this tick.
type receivers struct {
	players []*server.Player
	ranks   []int64
}

// fill puts neighbours together in a crowd: they need the same entities, and so find them in the cache.
func (r *receivers) fill(s *server.Server) {
	r.players = r.players[:0]
	for _, p := range s.Players {
		if p.Conn != nil && p.Ready {
			r.players = append(r.players, p)
		} else if p.Conn != nil { // it is still sent reliable events
			findViewpoint(s, p)
		}
	}
	if len(r.players) < server.Crowd {
		return
	}
	const placeBits = 20
	r.ranks = r.ranks[:0]
	for i, p := range r.players {
		r.ranks = append(r.ranks, zOrder(p.Viewpoint)<<placeBits|int64(i))
	}
	slices.Sort(r.ranks)
	count := len(r.players)
	for _, rank := range r.ranks {
		r.players = append(r.players, r.players[rank&(1<<placeBits-1)])
	}
	r.players = slices.Delete(r.players, 0, count)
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

func send(s *server.Server, w *server.Worker, p *server.Player) {
	queueEvents(s, p)
	if s.Tick()%s.IntervalTicks() != 0 || !p.Pace.Admit(s.Now, s.SnapshotRate, transport.MinBudgetBytes) {
		return
	}
	receipt := p.Receipt
	receipt.Command, receipt.Requests = p.Inbox.Last.Number, p.Inbox.RequestsRun()
	receipt.EchoAge = netsync.AtTick(s.Tick()) - p.EchoArrival
	p.Receipt.Echoed = 0
	first := p.Sender.NextSeq()
	p.Sender.Send(w.Encoder, receipt, snapshot.Budget{Bytes: p.Budget(s.SnapshotRate), DatagramBytes: transport.MaxDatagramBytes}, p.Conn)
	for seq := first; seq < p.Sender.NextSeq(); seq++ {
		p.SentAt[seq%int64(len(p.SentAt))] = s.Now
		p.SentTick.Note(seq, s.Tick())
	}
}
