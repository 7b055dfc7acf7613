package link

import (
	"errors"
	"slices"

	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

// chunksPerTick bounds the pieces of the map that one client is sent in a tick.
const chunksPerTick = 4

// SendMessage sends a reliable message, now or as soon as the connection takes it, and keeps the bytes.
func (l *Link) SendMessage(message []byte) {
	if len(l.backlog) == maxBacklog {
		l.conn.Close(transport.ReasonTimeout, "the client does not read its messages")
		return
	}
	l.traffic.MessageBytesDown += int64(len(message))
	l.backlog = append(l.backlog, message)
	l.flush()
}

func (l *Link) flush() {
	for len(l.backlog) > 0 {
		if errors.Is(l.conn.SendMessage(l.backlog[0]), transport.ErrBacklog) {
			return
		}
		l.backlog = slices.Delete(l.backlog, 0, 1)
	}
}

// OfferLevel stops the snapshots until the client has the world's level.
func (l *Link) OfferLevel() {
	w := l.world
	l.ready = false
	l.mapOffset = notDownloading
	l.heardTick = w.Tick()
	l.SendMessage(control.Encode(control.KindLevel, control.Level{
		Epoch: w.LevelEpoch, Tick: w.Tick(), Name: w.Level.Name, SHA256: w.Level.SHA256, Bytes: w.Level.Bytes,
		PackedBytes: len(w.Level.Packed()),
	}))
}

func (l *Link) sendMap() {
	if l.mapOffset == notDownloading {
		return
	}
	packed := l.world.Level.Packed()
	for range chunksPerTick {
		if l.mapOffset >= len(packed) || len(l.backlog) > 0 {
			return
		}
		chunk := packed[l.mapOffset:min(l.mapOffset+control.ChunkBytes, len(packed))]
		l.mapOffset += len(chunk)
		l.heardTick = l.world.Tick()
		l.SendMessage(append([]byte{byte(control.KindChunk)}, chunk...))
	}
}

// SendSnapshot sends this tick's datagrams, unless the link is to rest. They say how far the inbox has got.
func (l *Link) SendSnapshot(encoder *snapshot.Encoder, inbox *command.Inbox) {
	w := l.world
	if !l.pace.Admit(l.clock.Now, w.SnapshotRate, transport.MinBudgetBytes) {
		return
	}
	receipt := snapshot.Receipt{
		Command: inbox.Last.Number, Requests: inbox.RequestsRun(),
		Echoed: l.echoed, EchoAge: netsync.AtTick(w.Tick()) - l.echoArrival,
		SlowdownPercent: l.clock.SlowdownPercent,
	}
	l.echoed = 0
	// The budget is what the transport allows, and less while the delay is high.
	budget := snapshot.Budget{
		Bytes:         l.pace.Budget(w.SnapshotRate, transport.MinBudgetBytes, l.conn.Budget(w.SnapshotRate)),
		DatagramBytes: transport.MaxDatagramBytes,
	}

	first := l.sender.NextSeq()
	l.sender.Send(encoder, receipt, budget, l.conn)
	for seq := first; seq < l.sender.NextSeq(); seq++ {
		*l.recent.sentAtOf(seq) = l.clock.Now
		l.recent.sentTick.Note(seq, w.Tick())
	}
}

// PrefetchSend asks for what SendSnapshot reads first.
func (l *Link) PrefetchSend() {
	l.sender.Prefetch()
	prefetch.Value(l.recent.sentAtOf(l.sender.NextSeq()))
}

// LimitBudget gives each snapshot at most so many bytes, whatever the connection allows. Labs starve a link with it.
func (l *Link) LimitBudget(bytes int) { l.conn = rationed{l.conn, bytes} }

type rationed struct {
	transport.Conn
	bytes int
}

func (r rationed) Budget(sendsPerSecond int) int { return min(r.Conn.Budget(sendsPerSecond), r.bytes) }
