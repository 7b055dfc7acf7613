package quic

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	quicgo "github.com/quic-go/quic-go"
	"go.uber.org/goleak"

	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/internal/frame"
)

func TestAThousandJoinsAndLeavesLeakNothing(t *testing.T) {
	s := listen(t, ListenConfig{})
	running := goleak.IgnoreCurrent()
	files, _ := os.ReadDir("/dev/fd")
	for i := range 1000 {
		client := must(Dial(t.Context(), s.Addr().String(), DialConfig{Fingerprint: s.identity.Fingerprint()}))
		server := s.accept(t)
		if i%2 == 0 {
			server.Close(transport.ReasonKicked, "")
		} else {
			client.Close(transport.ReasonLeft, "")
		}
		<-client.Done()
	}
	eventually(t, "all are gone", func() bool { return s.Stats().Connections == 0 })
	goleak.VerifyNone(t, running)
	if after, _ := os.ReadDir("/dev/fd"); len(after) > len(files) || len(s.admission.byAddress) != 0 || s.Stats().Accepted != 1000 {
		t.Errorf("%d files became %d; addresses %v; %+v", len(files), len(after), s.admission.byAddress, s.Stats())
	}
}

// refusal is why a new client is turned away, during Dial or just after it.
func refusal(t *testing.T, s testServer) transport.Reason {
	client, err := s.dial(t, s.Addr().String(), transport.Link{})
	if closed, ok := errors.AsType[*transport.Closed](err); ok {
		return closed.Reason
	}
	return awaitClosed(t, must(client, err)).Reason
}

func TestARefusalThatComesBeforeTheSessionRunsKeepsItsReason(t *testing.T) {
	t.Parallel()
	s := listen(t, ListenConfig{})
	client, server := s.join(t, transport.Link{})
	must(0, server.(*session).quic.CloseWithError(quicgo.ApplicationErrorCode(transport.ReasonFull), ""))
	<-client.Done()

	late := newSession(client.quic)
	late.run()
	if got := late.closed.Load(); got.Reason != transport.ReasonFull {
		t.Errorf("got %v", got)
	}
}

func TestConnectionLimits(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		config ListenConfig
		want   transport.Reason
	}{
		{ListenConfig{MaxConnections: 2}, transport.ReasonFull},
		{ListenConfig{MaxPerAddress: 2}, transport.ReasonRefused},
		{ListenConfig{MaxPerAddress: 2, MaxHandshakes: 4}, transport.ReasonRefused}, // always a Retry
	} {
		s := listen(t, c.config)
		first, _ := s.join(t, transport.Link{})
		s.join(t, transport.Link{})
		if got, stats := refusal(t, s), s.Stats(); got != c.want || stats.RefusedFull+stats.RefusedPerAddress == 0 {
			t.Errorf("%+v: got %v, %+v", c.config, got, stats)
		}
		leave(first)
		eventually(t, "a place is free", func() bool { return s.Stats().Connections == 1 })
		// A late packet of the refused client may hold that place until its handshake times out.
		eventually(t, "the place is given", func() bool { _, err := s.dial(t, s.Addr().String(), transport.Link{}); return err == nil })
		s.accept(t)
	}
}

func TestAnIPv6SubnetIsOneAddress(t *testing.T) {
	group := func(ip string) string { return addressGroup(&net.UDPAddr{IP: net.ParseIP(ip)}).String() }
	if got := group("2001:db8:1:2:3::4") + " " + group("::ffff:192.0.2.1"); got != "2001:db8:1:2::/64 192.0.2.1/32" {
		t.Error(got)
	}
}

func TestStalledHandshakesAreBounded(t *testing.T) {
	t.Parallel()
	s := listen(t, ListenConfig{MaxHandshakes: 8})
	client, server := s.join(t, transport.Link{})
	release := make(chan struct{})
	var stallers sync.WaitGroup
	defer stallers.Wait()
	defer close(release)
	for range 12 {
		stallers.Go(func() {
			_, _ = dialRawTLS(t, s.Addr().String(), &tls.Config{
				InsecureSkipVerify: true, NextProtos: []string{protocolName},
				VerifyConnection: func(tls.ConnectionState) error { <-release; return io.EOF },
			}, nil)
		})
	}
	eventually(t, "the excess is refused", func() bool { return s.Stats().RefusedBusy >= 4 })
	if stats := s.Stats(); stats.Handshakes > 8 || stats.Retries < 11 {
		t.Errorf("got %+v", stats)
	}
	awaitDatagram(t, server, client, "still playing")
	eventually(t, "they expire", func() bool { return s.Stats().Handshakes == 0 })
	s.join(t, transport.Link{})
}

func TestGarbageDoesNotDisturbAPlayer(t *testing.T) {
	t.Parallel()
	s := listen(t, ListenConfig{})
	client, server := s.join(t, transport.Link{})
	noise := must(net.Dial("udp", s.Addr().String()))
	defer noise.Close()
	random := rand.NewChaCha8([32]byte{1})
	p := make([]byte, 2000)
	for i := range 2000 {
		must(random.Read(p))
		if i%2 == 0 {
			copy(p, "\xc0\x00\x00\x00\x01\x08AAAAAAAA\x00\x00\x44\x00") // looks like a first packet
			p[6], p[7] = byte(i), byte(i>>8)
		}
		must(noise.Write(p[:i]))
		if i%50 == 0 {
			s.ExpectTick(5 * time.Millisecond)
			awaitDatagram(t, client, server, string(p[20:40]))
		}
	}
	s.join(t, transport.Link{})
	if stats := s.Stats(); stats.Connections != 2 || stats.Handshakes > 256/8 {
		t.Errorf("got %+v", stats)
	}
}

func TestAPeerThatNeverReadsIsABacklog(t *testing.T) {
	t.Parallel()
	client, server := listen(t, ListenConfig{}).join(t, transport.Link{})
	sent := 0
	for refusals := 0; refusals < 100; {
		server.SendDatagram(make([]byte, 1000))
		if err := server.SendMessage(bytes.Repeat([]byte{byte(sent)}, 8<<10)); err == nil {
			sent++
		} else if errors.Is(err, transport.ErrBacklog) {
			refusals++
		} else {
			t.Fatal(err)
		}
		time.Sleep(time.Millisecond)
		if sent > 200 {
			t.Fatal("over 1.6 MB was taken for a peer that reads nothing")
		}
	}
	for i := range sent {
		eventually(t, "every message arrives", func() bool {
			p, ok := client.ReceiveMessage()
			if ok && p[0] != byte(i) {
				t.Fatalf("message %d came in place of %d", p[0], i)
			}
			return ok
		})
	}
}

func TestAMisusedStreamEndsTheConnection(t *testing.T) {
	t.Parallel()
	s := listen(t, ListenConfig{})
	for _, data := range []string{"\x01\xff\xff\xff", "\x09\x00\x00\x00", "\x02\x00\x00\x00", "\x01\x00\x00\x05ab", ""} {
		raw := must(dialRaw(t, s.Addr().String(), nil))
		server := s.accept(t)
		server.SendDatagram([]byte("to a peer that takes none"))
		stream := must(raw.OpenUniStream())
		if _, err := raw.OpenUniStream(); err == nil {
			t.Error("a second stream was allowed")
		}
		if _, err := raw.OpenStream(); err == nil {
			t.Error("a two-way stream was allowed")
		}
		must(stream.Write([]byte(data)))
		stream.Close()
		if got := awaitClosed(t, server); got.Reason != transport.ReasonProtocol {
			t.Errorf("%q: got %+v", data, got)
		}
	}
}

func TestARestartedServerTellsItsOldClients(t *testing.T) {
	t.Parallel()
	s := listen(t, ListenConfig{})
	client, server := s.join(t, transport.Link{})
	stream(client, server, 100*time.Millisecond, func() int { return 100 })
	must(0, s.release()) // as if killed
	again := must(Listen(s.Addr().String(), ListenConfig{Identity: s.identity}))
	defer again.Close()
	eventually(t, "the client notices", func() bool { client.SendDatagram(make([]byte, 100)); return client.Err() != nil })
	if got := awaitClosed(t, client); !strings.Contains(got.Text, "restarted") {
		t.Errorf("got %+v", got)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line with %q", err, part)
		}
	}
}

func TestErrorsSayWhatIsWrong(t *testing.T) {
	t.Parallel()
	s := listen(t, ListenConfig{})
	_, err := Listen(s.Addr().String(), ListenConfig{Identity: s.identity})
	wantError(t, err, "already in use", s.Addr().String())
	_, err = Listen("127.0.0.1:0", ListenConfig{})
	wantError(t, err, "LoadIdentity")
	_, err = Listen("127.0.0.1:0", ListenConfig{Identity: s.identity, MaxConnections: -1})
	wantError(t, err, "MaxConnections")
	_, err = s.dial(t, "127.0.0.1", transport.Link{})
	wantError(t, err, "HOST:PORT")
	_, err = s.dial(t, s.Addr().String(), transport.Symmetric(transport.Conditions{Loss: 2}, 0))
	wantError(t, err, "loss is 2")

	_, err = dialRawTLS(t, s.Addr().String(), &tls.Config{InsecureSkipVerify: true, NextProtos: []string{"hindsight/0"}}, &quicgo.Config{})
	wantError(t, explainDial(err), "another version")

	silent := must(net.ListenPacket("udp", "127.0.0.1:0"))
	defer silent.Close()
	_, err = s.dial(t, silent.LocalAddr().String(), transport.Link{})
	wantError(t, err, "no answer", silent.LocalAddr().String())
}

func FuzzFrames(f *testing.F) {
	f.Add([]byte("\x01\x00\x00\x02hi\x01\x00\x00\x00\x02\x00\x00\x04\x07bye"))
	f.Add([]byte("\x01\x01\x00\x01"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var again []byte
		reader := bytes.NewReader(data)
		for kind, body, err := frame.Read(reader, nil); err == nil; kind, body, err = frame.Read(reader, body) {
			if len(body) > transport.MaxMessageBytes || kind == frame.Close && len(body) == 0 {
				t.Fatalf("a frame of kind %d has %d bytes", kind, len(body))
			}
			again = frame.Append(again, kind, body)
		}
		if !bytes.HasPrefix(data, again) {
			t.Errorf("%q was read as %q", data, again)
		}
	})
}
