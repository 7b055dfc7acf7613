package quic

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/netsync/transport"
)

func TestMessagesArriveInOrderBeforeTheClose(t *testing.T) {
	t.Parallel()
	client, server := listen(t, ListenConfig{}).join(t, transport.Symmetric(transport.Conditions{Delay: 5 * time.Millisecond, Jitter: 2 * time.Millisecond, Loss: 0.02}, 1))
	awaitDatagram(t, client, server, "up")
	awaitDatagram(t, server, client, strings.Repeat("d", transport.MaxDatagramBytes))
	sizes := []int{0, 1, transport.MaxMessageBytes, 1200, 7}
	for i, size := range sizes {
		if err := server.SendMessage(bytes.Repeat([]byte{byte(i)}, size)); err != nil {
			t.Fatal(err)
		}
	}
	if err := server.SendMessage(make([]byte, transport.MaxMessageBytes+1)); !errors.Is(err, transport.ErrTooLarge) {
		t.Errorf("an oversized message gave %v", err)
	}
	server.Close(transport.ReasonKicked, "idle")
	if got, want := awaitClosed(t, client), (transport.Closed{Reason: transport.ReasonKicked, Text: "idle", Remote: true}); got != want {
		t.Errorf("the client saw %+v, want %+v", got, want)
	}
	for i, size := range sizes {
		if p, ok := client.ReceiveMessage(); !ok || !bytes.Equal(p, bytes.Repeat([]byte{byte(i)}, size)) {
			t.Fatalf("message %d: %d bytes, %v", i, len(p), ok)
		}
	}
	if awaitClosed(t, server).Remote || server.SendMessage(nil) == nil {
		t.Error("the end that closed does not say so")
	}
}

func TestShutdownReachesClients(t *testing.T) {
	t.Parallel()
	s := listen(t, ListenConfig{})
	client, _ := s.join(t, transport.Link{})
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	if got := awaitClosed(t, client); got.Reason != transport.ReasonShutdown || !got.Remote {
		t.Errorf("got %+v", got)
	}
	if stats := s.Stats(); stats.Accepted != 1 || min(stats.PacketsSent, stats.PacketsReceived) < 2 || min(stats.BytesSent, stats.BytesReceived) < packetBytes {
		t.Errorf("got %+v", stats)
	}
}
