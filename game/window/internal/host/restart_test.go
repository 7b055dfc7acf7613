package host

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync/transport/quic"
)

func TestRejoinsAfterACleanRestart(t *testing.T) {
	g := game.New[input]("test")
	identity, err := quic.NewIdentity()
	if err != nil {
		t.Fatal(err)
	}
	h := &Host[input]{Game: g, Log: silent}
	defer h.Leave()

	start := time.Now()
	address := "127.0.0.1:0"
	for range 2 {
		listener, err := quic.Listen(address, quic.ListenConfig{Identity: identity})
		if err != nil {
			t.Fatal(err)
		}
		address = listener.Addr().String()
		server, err := game.NewServer(g, listener, game.ServerConfig{})
		if err != nil {
			t.Fatal(err)
		}
		if !h.Active() {
			h.Join(Target{Address: address, Fingerprint: identity.Fingerprint()})
		}

		opened := time.Now()
		before := h.Client
		for h.Client == nil || h.Client == before || h.Client.Phase() != game.Playing {
			server.Advance(time.Since(opened))
			if _, err := h.Advance(time.Since(start), 0, input{}); err != nil || time.Since(start) > time.Minute {
				t.Fatalf("stuck at %q: %v", h.Status, err)
			}
			time.Sleep(5 * time.Millisecond)
		}
		listener.Close()
	}
}
