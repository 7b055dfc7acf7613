package quic

import (
	"testing"
	"time"
)

func TestAFailedSocketIsReported(t *testing.T) {
	identity, err := NewIdentity()
	if err != nil {
		t.Fatal(err)
	}
	l, err := Listen("127.0.0.1:0", ListenConfig{Identity: identity})
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	_ = l.socket.Close()
	select {
	case <-l.Failed():
	case <-time.After(30 * time.Second):
		t.Error("nothing was reported")
	}
}
