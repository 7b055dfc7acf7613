package systems

import (
	"cmp"
	"errors"
	"runtime"
	"slices"

	"github.com/hindsight/hindsight/internal/netsync/snapshot"
	"github.com/hindsight/hindsight/internal/sim"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

const (
	// Waking another core pays only for this many clients.
	clientsPerWorker = 48
	// Workers take clients in batches, so that one that starts late leaves no other idle.
	clientsPerBatch = 16
)

var errOversized = errors.New("an entity's replicated state does not fit in one datagram of 1100 bytes, " +
	"alone or with the rest of its controller's: give its fields ranges and steps, or split it over more entities")

// encode queues each receiver's events and sends its snapshot, on several cores if there are many. Workers read the
// store's copy of the world, never Arche's, and the bytes do not depend on who codes them.
func encode(s *sim.Server) {
	workers := max(min(len(s.Receivers)/clientsPerWorker, runtime.GOMAXPROCS(0)), 1)
	for len(s.Workers) < workers {
		encoder := snapshot.NewEncoder(s.Store)
		s.Workers = append(s.Workers, sim.Worker{Encoder: encoder, Run: func() {
			defer s.Working.Done()
			encodeBatches(s, encoder)
		}})
	}
	if workers > 1 { // neighbours need the same deltas, and find them in the same cache
		slices.SortFunc(s.Receivers, func(a, b *sim.Player) int { return cmp.Compare(a.Viewpoint.X, b.Viewpoint.X) })
	}
	s.NextBatch.Store(0)
	s.Working.Add(workers)
	for _, worker := range s.Workers[1:workers] {
		go worker.Run()
	}
	s.Workers[0].Run()
	s.Working.Wait()
	for _, worker := range s.Workers[:workers] {
		worker.Encoder.Finish()
	}
	if s.Oversized.Load() {
		s.Fault("oversized", errOversized)
	}
}

// encodeBatches takes the first worker's batches from the front and the others' from the back, so that they share
// few entities.
func encodeBatches(s *sim.Server, encoder *snapshot.Encoder) {
	const oneFromBack = 1 << 32
	step, batches := int64(oneFromBack), (len(s.Receivers)+clientsPerBatch-1)/clientsPerBatch
	if encoder == s.Workers[0].Encoder {
		step = 1
	}
	for {
		taken := s.NextBatch.Add(step)
		front, back := int(taken%oneFromBack), int(taken/oneFromBack)
		if front+back > batches {
			return
		}
		batch := front - 1
		if step == oneFromBack {
			batch = batches - back
		}
		for _, p := range s.Receivers[batch*clientsPerBatch : min((batch+1)*clientsPerBatch, len(s.Receivers))] {
			if queueEvents(s, p); s.Tick()%s.IntervalTicks() == 0 {
				send(s, encoder, p)
			}
		}
	}
}

func send(s *sim.Server, encoder *snapshot.Encoder, p *sim.Player) {
	receipt := p.Receipt
	receipt.Command, receipt.Requests = p.Inbox.Last.Number, p.Inbox.RequestsRun()
	receipt.EchoAge, p.Receipt.Echoed = netsync.AtTick(s.Tick())-p.EchoArrival, 0
	first := p.Sender.NextSeq()
	p.Sender.Send(encoder, receipt, snapshot.Budget{Bytes: p.Conn.Budget(s.SnapshotRate), DatagramBytes: transport.MaxDatagramBytes}, p.Conn)
	for seq := first; seq < p.Sender.NextSeq(); seq++ {
		p.SentAt[seq%int64(len(p.SentAt))] = s.Now
		p.SentTick.Note(seq, s.Tick())
	}
	if p.Sender.Stats.Oversized > 0 {
		s.Oversized.Store(true)
	}
}
