package serve

import (
	"context"
	"crypto/tls"
	"encoding/binary"
	"math/rand/v2"
	"net"
	"strings"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/lab/soak/testgame"
	wire "github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/quic"
)

// rogue is a connection that turns on the server once its client is in.
type rogue struct {
	*quic.Conn
	turned bool
	// send, if set, replaces each datagram.
	send func(conn *quic.Conn, honest []byte)
	deaf bool // to snapshots
}

func (r *rogue) SendDatagram(p []byte) {
	if r.turned && r.send != nil {
		r.send(r.Conn, p)
	} else {
		r.Conn.SendDatagram(p)
	}
}

func (r *rogue) ReceiveDatagram() ([]byte, time.Duration, bool) {
	if r.turned && r.deaf {
		return nil, 0, false
	}
	return r.Conn.ReceiveDatagram()
}

func noise(random *rand.ChaCha8, most int) []byte {
	p := make([]byte, 1+random.Uint64()%uint64(most))
	_, _ = random.Read(p)
	return p
}

func hangUp(conn *quic.Conn) {
	conn.SetLink(transport.Link{})
	conn.Close(transport.ReasonLeft, "")
	<-conn.Done()
}

// attacks each last until the server ends them or the context does.
func attacks(s *running, seed byte) map[string]func(context.Context) {
	join := s.join
	connected := func(attack func(context.Context, *quic.Conn)) func(context.Context) {
		return func(ctx context.Context) {
			if conn, err := dial(ctx, join); err == nil {
				defer hangUp(conn)
				attack(ctx, conn)
			}
		}
	}
	g := testgame.New()
	joined := func(template rogue) func(context.Context) {
		return connected(func(ctx context.Context, conn *quic.Conn) {
			r := template
			r.Conn = conn
			client, _ := game.NewClient(g, &r, game.ClientConfig{})
			for began := time.Now(); ctx.Err() == nil && conn.Err() == nil; time.Sleep(16 * time.Millisecond) {
				client.Advance(time.Since(began), testgame.Input{})
				client.Present(testgame.Input{})
				r.turned = client.Phase() == game.Playing
			}
		})
	}
	random := func(stream byte) *rand.ChaCha8 { return rand.NewChaCha8([32]byte{seed, stream}) }
	packets, hellos, datagrams := random(0), random(1), random(2)
	address, fingerprint, _ := strings.Cut(join, "#")
	return map[string]func(context.Context){
		"garbage packets": func(ctx context.Context) {
			if socket, err := net.Dial("udp", address); err == nil {
				defer socket.Close()
				for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
					for range 20 {
						_, _ = socket.Write(noise(packets, 1400))
					}
				}
			}
		},
		"stalled handshakes": func(ctx context.Context) {
			ctx, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
			defer cancel()
			_, _ = quic.Dial(ctx, address, quic.DialConfig{Fingerprint: fingerprint, Link: transport.Link{Down: transport.Conditions{Loss: 1}}})
		},
		"no hello": connected(func(ctx context.Context, conn *quic.Conn) {
			for ctx.Err() == nil && conn.Err() == nil {
				time.Sleep(20 * time.Millisecond)
			}
		}),
		"garbage hellos": connected(func(ctx context.Context, conn *quic.Conn) {
			for ctx.Err() == nil && conn.Err() == nil {
				_ = conn.SendMessage(noise(hellos, transport.MaxMessageBytes))
				time.Sleep(20 * time.Millisecond)
			}
		}),
		"garbage commands": joined(rogue{send: func(conn *quic.Conn, _ []byte) { conn.SendDatagram(noise(datagrams, 200)) }}),
		"command flood":    bare(s, 100),
		"message flood": joined(rogue{send: func(conn *quic.Conn, _ []byte) {
			for range 100 {
				_ = conn.SendMessage([]byte("P{}"))
			}
		}}),
		"never acknowledges snapshots": joined(rogue{deaf: true}),
		"never acknowledges packets":   joined(rogue{send: func(conn *quic.Conn, _ []byte) { conn.SetLink(transport.Link{Up: transport.Conditions{Loss: 1}}) }}),
		"never reads":                  bare(s, 1),
	}
}

// bare joins over plain QUIC, free of the transport's own pacing and reading. It reads nothing, behind a window of
// 1 KiB, and sends one command over and over.
func bare(s *running, copiesPerFrame int) func(context.Context) {
	var greeting, packet []byte
	look(s, func() bool {
		hello := control.Hello{Protocol: control.Protocol, Game: s.state.World.Def.Name, Types: s.state.World.Def.Hashes()}
		for _, message := range [][]byte{control.Encode(control.KindHello, hello), control.Encode(control.KindReady, control.Epoch{Epoch: s.state.World.LevelEpoch})} {
			greeting = append(binary.BigEndian.AppendUint32(greeting, 1<<24|uint32(len(message))), message...)
		}
		outbox := wire.NewOutbox(s.state.World.CommandFormat())
		outbox.Add(&wire.Command{Number: s.state.World.Tick()})
		packet = outbox.Packet(wire.Header{}, 0, transport.MinBudgetBytes)
		return true
	})
	return func(ctx context.Context) {
		trusting := &tls.Config{InsecureSkipVerify: true, NextProtos: []string{"hindsight/1"}}
		conn, err := quicgo.DialAddr(ctx, s.listener.Addr().String(), trusting, &quicgo.Config{EnableDatagrams: true, InitialStreamReceiveWindow: 1 << 10})
		if err != nil {
			return
		}
		end := func() { _ = conn.CloseWithError(0, "") }
		defer end()
		defer context.AfterFunc(ctx, end)()
		stream, err := conn.OpenUniStream()
		if err == nil {
			_, err = stream.Write(greeting)
		}
		for ; err == nil; time.Sleep(16 * time.Millisecond) {
			for range copiesPerFrame {
				err = conn.SendDatagram(packet)
			}
		}
	}
}
