package memory

import (
	"time"

	"github.com/hindsight/hindsight/internal/wire/gamepacket"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/internal/shape"
)

const (
	idleTimeout   = 15 * time.Second
	serverAddress = "10.0.0.0:1"
)

// wire is a connection with both of its ends. The Network keeps no list of
// them: each works out what time has done to it when it is next used.
type wire struct {
	network        *Network
	link           transport.Link
	up, down       pipe
	client, server Conn
	timeoutAt      time.Duration // never, unless the link is out
}

func newWire(network *Network, link transport.Link, clientAddress string) *wire {
	w := &wire{network: network, timeoutAt: never}
	w.client = Conn{wire: w, out: &w.up, in: &w.down, remote: serverAddress}
	w.server = Conn{wire: w, out: &w.down, in: &w.up, remote: clientAddress}
	w.up.datagramShaper.FramingBytes = gamepacket.UpOverheadBytes
	w.down.datagramShaper.FramingBytes = gamepacket.DownOverheadBytes
	w.seed(link.Seed)
	w.setLink(link)
	return w
}

func (w *wire) seed(seed uint64) {
	w.up.seed(seed, 0)
	w.down.seed(seed, 1)
}

// catchUp applies a shutdown, a peer's Close or a timeout whose time has come.
func (w *wire) catchUp() {
	if n := w.network; n.closed && w.server.err == nil {
		w.server.closeIfDue(n.closedAt)
		w.server.close(n.closedAt, transport.ReasonShutdown, "")
	}
	w.client.closeIfDue(w.network.now)
	w.server.closeIfDue(w.network.now)
}

func (w *wire) setLink(link transport.Link) {
	shape.MustBeValid(link)
	if link.Seed != w.link.Seed {
		w.seed(link.Seed)
	}

	w.link = link
	now := w.network.now
	roundTrip := link.Up.Delay + link.Down.Delay
	w.up.set(now, link.Up, roundTrip)
	w.down.set(now, link.Down, roundTrip)

	if link.Up.Loss == 1 || link.Down.Loss == 1 {
		w.timeoutAt = min(w.timeoutAt, now+idleTimeout)
	} else {
		w.timeoutAt = never
	}
}
