package tick

import (
	"fmt"
	"time"

	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/wire/clock"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

// What one client may send. Datagrams over the rate are dropped, and a second burst of them ends the connection.
const (
	datagramsPerSecond = 256
	datagramBurst      = 256
	messagesPerSecond  = 10
	messageBurst       = 40
	requestsPerSecond  = 20
	requestBurst       = command.MaxRequests

	commandTimeout = 15 * time.Second
	shortestStall  = 250 * time.Millisecond
	// loadTimeout counts from the last piece of the map that the link took.
	loadTimeout   = 5 * time.Minute
	chunksPerTick = 4
)

// ReceiveCommands admits and drops players, and reads their packets.
func ReceiveCommands(s *server.Server) func() {
	return func() {
		dropLeavers(s)
		admit(s)
		s.Share(s.Players, server.PrefetchPackets, receive)
	}
}

func receive(s *server.Server, _ *server.Worker, p *server.Player) {
	if p.Conn == nil {
		return
	}
	var stall time.Duration
	if gap := s.Now - p.ReadAt; gap > shortestStall {
		stall = min(gap, commandTimeout)
	}
	p.ReadAt = s.Now
	refill(s, &p.DatagramAllowance, datagramsPerSecond, datagramBurst, stall)
	refill(s, &p.MessageAllowance, messagesPerSecond, messageBurst, stall)
	refill(s, &p.RequestAllowance, requestsPerSecond, requestBurst, 0)
	readMessages(s, p)
	readDatagrams(s, p)
	p.Flush()
	sendMap(s, p)
	if silent := s.Tick() - p.HeardTick; p.Ready && silent > s.Ticks(commandTimeout) || silent > s.Ticks(loadTimeout) {
		p.Conn.Close(transport.ReasonTimeout, "no commands arrived")
	}
}

// refill moves an allowance a tick towards its burst, and adds what an honest client sent while the server stalled.
func refill(s *server.Server, allowance *float64, perSecond, burst float64, stall time.Duration) {
	step := perSecond / float64(s.TickRate)
	*allowance += min(max(burst-*allowance, -step), step) + float64(perSecond*stall.Seconds())
}

func readMessages(s *server.Server, p *server.Player) {
	for message, ok := p.Conn.ReceiveMessage(); ok; message, ok = p.Conn.ReceiveMessage() {
		p.Counts.BytesUp += int64(len(message))
		p.MessageAllowance--
		if p.MessageAllowance < 0 {
			p.Conn.Close(transport.ReasonFlood, "too many messages")
			return
		}
		if err := takeMessage(s, p, message); err != nil {
			p.Conn.Close(transport.ReasonProtocol, err.Error())
			return
		}
	}
}

func takeMessage(s *server.Server, p *server.Player, message []byte) error {
	switch kind := control.KindOf(message); kind {
	case control.KindPreferences:
		preferences, err := control.Decode[control.Preferences](message)
		prefer(s, p, preferences)
		return err
	case control.KindWantMap, control.KindReady:
		about, err := control.Decode[control.Epoch](message)
		if err != nil || about.Epoch != s.Epoch || p.Ready {
			return err
		}
		if kind == control.KindReady {
			p.Ready, p.Refresh, p.MapOffset, p.HeardTick = true, true, -1, s.Tick()
		} else if p.MapOffset < 0 {
			p.MapOffset = max(about.Offset, 0) // once for each level
		}
		return nil
	default:
		return fmt.Errorf("unknown message %q", byte(kind))
	}
}

func sendMap(s *server.Server, p *server.Player) {
	for range chunksPerTick {
		if p.MapOffset < 0 || p.MapOffset >= len(s.Level.Packed()) || len(p.Backlog) > 0 {
			return
		}
		chunk := s.Level.Packed()[p.MapOffset:min(p.MapOffset+control.ChunkBytes, len(s.Level.Packed()))]
		p.MapOffset += len(chunk)
		p.HeardTick = s.Tick()
		p.SendMessage(append([]byte{byte(control.KindChunk)}, chunk...))
	}
}

func readDatagrams(s *server.Server, p *server.Player) {
	for data, waited, ok := p.Conn.ReceiveDatagram(); ok; data, waited, ok = p.Conn.ReceiveDatagram() {
		p.Counts.BytesUp += int64(len(data))
		p.DatagramAllowance--
		if p.DatagramAllowance < -datagramBurst {
			p.Conn.Close(transport.ReasonFlood, "too many packets")
			return
		} else if p.DatagramAllowance < 0 {
			p.Counts.ExcessPackets++
			continue
		}
		header, err := p.Inbox.Receive(data, p.Sender.NextSeq(), s.Tick())
		if err != nil {
			p.Conn.Close(transport.ReasonProtocol, err.Error())
			return
		}
		if p.Ready {
			p.HeardTick = s.Tick()
		}
		if header.Newest > p.NewestEcho {
			p.NewestEcho = min(header.Newest, s.Tick()+command.Window)
			p.Receipt.Echoed, p.EchoArrival = header.Newest, netsync.AtTick(s.Tick())-s.Span(waited)
		}
		if p.Sender.WasSent(header.Held.Newest) {
			acknowledge(s, p, header, waited)
		} else {
			p.Counts.UnsentStamps++
		}
	}
}

// strayPingSeconds is how far off a round trip must be for the average to suspect a change of route.
const strayPingSeconds = 0.1

func acknowledge(s *server.Server, p *server.Player, header command.Header, waited time.Duration) {
	p.Sender.Acknowledge(header.Held)
	seq := header.Held.Newest
	by := &p.AckedBy[uint64(header.Newest)%command.Window]
	if by.Command != header.Newest {
		by.Command = header.Newest
		by.Seq = seq
	}
	if seq <= p.NewestAck || p.Sender.NextSeq()-seq >= int64(len(p.SentAt)) {
		return
	}
	p.NewestAck = seq
	whole := s.Now - p.SentAt[seq%int64(len(p.SentAt))]
	p.AckTrip.Add((whole - waited).Seconds(), strayPingSeconds)
	if emptied := p.Pace.RoundTrip(s.Now, whole-waited-header.Waited); emptied {
		p.Ping = clock.Average{}
	}
	if !s.Off.Has(netsync.TruePing) {
		whole -= waited + header.Waited
	}
	p.Ping.Add(max(whole, 0).Seconds(), strayPingSeconds)
}
