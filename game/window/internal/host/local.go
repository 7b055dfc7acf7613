package host

import (
	"context"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync/transport/quic"
)

// local is a server in this process, on a loopback port.
type local struct {
	target Target
	calls  chan func(*game.Server)
	stop   func()
}

func startLocal[I any](g *game.Game[I], config game.ServerConfig) (*local, error) {
	identity, err := quic.NewIdentity()
	if err != nil {
		return nil, err
	}
	listener, err := quic.Listen("127.0.0.1:0", quic.ListenConfig{Identity: identity})
	if err != nil {
		return nil, err
	}
	server, err := game.NewServer(g, listener, config)
	if err != nil {
		listener.Close()
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	l := &local{
		target: Target{Address: listener.Addr().String(), Fingerprint: identity.Fingerprint()},
		calls:  make(chan func(*game.Server), 1),
		stop:   func() { cancel(); <-done; listener.Close() },
	}
	go func() {
		defer close(done)
		server.Run(ctx, func() {
			for len(l.calls) > 0 {
				(<-l.calls)(server)
			}
		})
	}()
	return l, nil
}
