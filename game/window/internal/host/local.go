package host

import (
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync/transport/memory"
)

// local is a server in this process. It needs no socket and no goroutine: each frame runs the ticks that fell due
// since the last one, each at its own time on the network's clock.
type local struct {
	server  *game.Server
	network *memory.Network
	next    time.Duration // of the next tick
	started bool
}

// maxLocalCatchUp is how much of a long frame the server makes up tick by tick.
const maxLocalCatchUp = 250 * time.Millisecond

func startLocal[I any](g *game.Game[I], config game.ServerConfig) (*local, error) {
	network := memory.NewNetwork()
	server, err := game.NewServer(g, network, config)
	if err != nil {
		return nil, err
	}
	return &local{server: server, network: network}, nil
}

func (l *local) advance(now time.Duration) {
	if !l.started || now-l.next > maxLocalCatchUp {
		l.started = true
		l.next = now
	}
	for l.next <= now {
		l.network.SetTime(l.next)
		l.next = l.server.Advance(l.next)
	}
	l.network.SetTime(now)
}
