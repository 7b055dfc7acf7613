package host

import (
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/netsync/transport/memory"
)

// local is a server in this process. It needs no socket and no goroutine: each frame runs the ticks that fell due
// since the last one, each at its own time on the network's clock.
type local struct {
	server  *game.Server
	state   *engine.State
	network *memory.Network
}

// tickShare is how much of the time ticks may take before the match slows down. The rest is for drawing.
const tickShare = 2.0 / 3

func startLocal[I any](g *game.Game[I], config game.ServerConfig) (*local, error) {
	network := memory.NewNetwork()
	server, err := game.NewServer(g, network, config)
	if err != nil {
		return nil, err
	}
	state := (*engine.Handle)(server.World).State()
	state.Server.Pacer.Share = tickShare
	return &local{server: server, state: state, network: network}, nil
}

func (l *local) advance(now time.Duration) {
	pacer := l.state.Server.Pacer
	for pacer.Skip(now); pacer.Due() <= now; pacer.Skip(now) {
		began := time.Now()
		l.network.SetTime(pacer.Due())
		l.state.RunTick(pacer.Due())
		pacer.Ran(time.Since(began))
	}
	l.network.SetTime(now)
}
