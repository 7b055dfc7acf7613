package link

import (
	"fmt"
	"time"

	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/clock"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

const (
	commandTimeout = 15 * time.Second
	// loadTimeout counts from the last piece of the map that the connection took.
	loadTimeout = 5 * time.Minute
	// strayPingSeconds is how far off a round trip must be for the average to suspect a change of route.
	strayPingSeconds = 0.1
)

// Receive reads all that the client has sent: commands go into an inbox, and new preferences replace the old. It
// closes a connection that breaks the protocol, floods, or has been silent too long.
func (l *Link) Receive(inbox *command.Inbox, preferences *control.Preferences) {
	w := l.world
	l.allowed.refill(float64(w.TickRate)*l.clock.inMatch(time.Second).Seconds(), l.clock.Now-l.readAt)
	l.readAt = l.clock.Now
	l.readMessages(preferences)
	l.readDatagrams(inbox)
	l.flush()
	l.sendMap()

	timeout := loadTimeout
	if l.ready {
		timeout = commandTimeout
	}
	if w.Tick()-l.heardTick > w.Ticks(timeout) {
		l.conn.Close(transport.ReasonTimeout, "no commands arrived")
	}
}

// PrefetchReceive asks for what Receive reads.
func (l *Link) PrefetchReceive() {
	prefetch.Value(l.sender)
	prefetch.Value(&l.recent.ackedBy[uint64(l.newestEcho+1)%command.Window])
	prefetch.Value(l.recent.sentAtOf(l.newestAck + 1))
}

func (l *Link) readMessages(preferences *control.Preferences) {
	for {
		message, ok := l.conn.ReceiveMessage()
		if !ok {
			return
		}
		l.traffic.BytesUp += int64(len(message))
		l.allowed.messages--
		if l.allowed.messages < 0 {
			l.conn.Close(transport.ReasonFlood, "too many messages")
			return
		}
		if err := l.takeMessage(message, preferences); err != nil {
			l.conn.Close(transport.ReasonProtocol, err.Error())
			return
		}
	}
}

func (l *Link) takeMessage(message []byte, preferences *control.Preferences) error {
	switch kind := control.KindOf(message); kind {
	case control.KindPreferences:
		wanted, err := control.Decode[control.Preferences](message)
		*preferences = Allowed(l.world, wanted)
		return err
	case control.KindRename:
		return l.takeRename(message)
	case control.KindWantMap, control.KindReady:
		about, err := control.Decode[control.Epoch](message)
		if err != nil || about.Epoch != l.world.LevelEpoch || l.ready {
			return err
		}
		if kind == control.KindReady {
			l.ready = true
			l.mapOffset = notDownloading
			l.heardTick = l.world.Tick()
		} else if l.mapOffset == notDownloading { // once for each level
			l.mapOffset = max(about.Offset, 0)
		}
		return nil
	default:
		return fmt.Errorf("unknown message %q", byte(kind))
	}
}

// Allowed returns a client's preferences within the server's limits.
func Allowed(w *world.World, wanted control.Preferences) control.Preferences {
	wanted.GiveUp = min(max(wanted.GiveUp, 0), w.MaxRewind)
	return wanted
}

func (l *Link) readDatagrams(inbox *command.Inbox) {
	for {
		data, waited, ok := l.conn.ReceiveDatagram()
		if !ok {
			return
		}
		l.traffic.BytesUp += int64(len(data))
		l.allowed.datagrams--
		if l.allowed.datagrams < -datagramBurst {
			l.conn.Close(transport.ReasonFlood, "too many packets")
			return
		}
		if l.allowed.datagrams < 0 {
			l.traffic.ExcessPackets++
			continue
		}
		header, err := inbox.Receive(data, l.sender.NextSeq(), l.world.Tick())
		if err != nil {
			l.conn.Close(transport.ReasonProtocol, err.Error())
			return
		}
		l.takeHeader(header, waited)
	}
}

// takeHeader takes the start of a packet that arrived some time before this tick.
func (l *Link) takeHeader(header command.Header, waited time.Duration) {
	w := l.world
	if l.ready {
		l.heardTick = w.Tick()
	}
	if header.Newest > l.newestEcho {
		l.newestEcho = min(header.Newest, w.Tick()+command.Window)
		l.echoed = header.Newest
		l.echoArrival = netsync.AtTick(w.Tick()) - w.Span(l.clock.inMatch(waited))
	}
	seq := header.Held.Newest
	if !l.sender.WasSent(seq) {
		l.traffic.UnsentAcks++
		return
	}

	l.sender.Acknowledge(header.Held)
	if acked := &l.recent.ackedBy[uint64(header.Newest)%command.Window]; acked.command != header.Newest {
		acked.command = header.Newest
		acked.seq = seq
	}
	remembered := l.sender.NextSeq()-seq < int64(len(l.recent.sentAt))
	if seq > l.newestAck && remembered {
		l.newestAck = seq
		l.measure(l.clock.Now-*l.recent.sentAtOf(seq), waited, header.Waited)
	}
}

// measure takes a whole round trip, and the parts of it that were spent waiting for a tick and for a frame.
func (l *Link) measure(whole, tickWait, frameWait time.Duration) {
	l.ackTrip.Add((whole - tickWait).Seconds(), strayPingSeconds)
	onTheWire := whole - tickWait - frameWait
	if queueEmptied := l.pace.RoundTrip(l.clock.Now, onTheWire); queueEmptied {
		l.ping = clock.Average{}
	}
	ping := onTheWire
	if l.world.Off.Has(netsync.TruePing) {
		ping = whole
	}
	l.ping.Add(max(ping, 0).Seconds(), strayPingSeconds)
}
