package quic

import (
	"crypto/tls"
	"errors"
	"flag"
	"net"
	"testing"
	"time"

	quicgo "github.com/quic-go/quic-go"
	"go.uber.org/goleak"

	"github.com/hindsight/hindsight/netsync/transport"
)

func TestMain(m *testing.M) {
	// The slow tests only sleep, so the number of cores should not limit them.
	must(0, flag.Set("test.parallel", "16"))
	goleak.VerifyTestMain(m)
}

// patience is far more than anything needs, so a busy machine fails no test.
const patience = 20 * time.Second

type testServer struct {
	*Listener
	identity *Identity
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func listen(t testing.TB, config ListenConfig) testServer {
	t.Helper()
	if config.Identity == nil {
		config.Identity = must(NewIdentity())
	}
	listener := must(Listen("127.0.0.1:0", config))
	t.Cleanup(func() {
		if err := listener.Close(); err != nil {
			t.Error(err)
		}
	})
	return testServer{listener, config.Identity}
}

func (s testServer) dial(t testing.TB, address string, link transport.Link) (*Conn, error) {
	client, err := Dial(t.Context(), address, DialConfig{Fingerprint: s.identity.Fingerprint(), Link: link})
	if err == nil {
		t.Cleanup(func() { leave(client) })
	}
	return client, err
}

func leave(client *Conn) {
	client.Close(transport.ReasonLeft, "")
	<-client.Done()
}

func (s testServer) accept(t testing.TB) (conn transport.Conn) {
	t.Helper()
	eventually(t, "a connection is accepted", func() (ok bool) { conn, ok = s.Accept(); return ok })
	return conn
}

func (s testServer) join(t testing.TB, link transport.Link) (client *Conn, server transport.Conn) {
	t.Helper()
	client = must(s.dial(t, s.Addr().String(), link))
	return client, s.accept(t)
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func awaitClosed(t testing.TB, conn transport.Conn) transport.Closed {
	t.Helper()
	eventually(t, "the connection ends", func() bool { return conn.Err() != nil })
	closed, _ := errors.AsType[*transport.Closed](conn.Err())
	return *closed
}

// awaitDatagram sends text until it gets through.
func awaitDatagram(t testing.TB, from, to transport.Conn, text string) {
	t.Helper()
	eventually(t, "the datagram "+text+" arrives", func() bool {
		from.SendDatagram([]byte(text))
		for p, _, ok := to.ReceiveDatagram(); ok; p, _, ok = to.ReceiveDatagram() {
			if string(p) == text {
				return true
			}
		}
		return false
	})
}

// dialRaw connects with quic-go alone, to be a peer that keeps no rules.
func dialRaw(t testing.TB, address string, config *quicgo.Config) (*quicgo.Conn, error) {
	return dialRawTLS(t, address, &tls.Config{InsecureSkipVerify: true, NextProtos: []string{protocolName}}, config)
}

func dialRawTLS(t testing.TB, address string, tlsConfig *tls.Config, config *quicgo.Config) (*quicgo.Conn, error) {
	socket := must(net.ListenPacket("udp", "127.0.0.1:0"))
	endpoint := &quicgo.Transport{Conn: socket}
	conn, err := endpoint.Dial(t.Context(), must(net.ResolveUDPAddr("udp", address)), tlsConfig, config)
	t.Cleanup(func() {
		if err == nil {
			_ = conn.CloseWithError(0, "")
		}
		endpoint.Close()
		socket.Close()
	})
	return conn, err
}
