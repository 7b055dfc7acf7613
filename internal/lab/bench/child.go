//go:build linux

package main

import (
	"bufio"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/netsync/transport/quic"
)

// A server whose CPU is measured runs in a process of its own. It prints a report at the start, and one for each
// line that it reads.
const childVariable = "HINDSIGHT_BENCH_SERVER"

type role struct {
	Map           string
	Bots          int
	Runners       bool
	Seed          uint64
	FieldPlayers  int // not zero: the scale part's field for so many, in slow motion
	BareSendBytes int // not zero: a bare quic-go server that sends this much at 60 Hz
}

type report struct {
	Address, Fingerprint string
	Certificate          []byte
	At                   time.Time
	CPU                  time.Duration
	PeakMiB              float64
	Deaths               int64
	Counts               game.Counts
	Wire                 quic.Stats
	Ticks                []time.Duration // since the last report
}

func (r report) coresSince(before report) float64 {
	return float64(r.CPU-before.CPU) / float64(r.At.Sub(before.At))
}

func (r report) print() {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	r.At, r.CPU = time.Now(), time.Duration(usage.Utime.Nano()+usage.Stime.Nano())
	status, err := os.ReadFile("/proc/self/status") // unlike Maxrss, it leaves out the parent's memory before the exec
	check(err)
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(peak, &r.PeakMiB)
	check(err)
	r.PeakMiB /= 1024
	check(json.NewEncoder(os.Stdout).Encode(r))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func serveAsChild(text string) {
	var r role
	check(json.Unmarshal([]byte(text), &r))
	ctx, stop := context.WithCancel(context.Background())
	asked := make(chan struct{})
	go func() {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			asked <- struct{}{}
		}
		stop()
	}()
	if r.BareSendBytes > 0 {
		serveBare(ctx, r.BareSendBytes, asked)
		return
	}
	cli.CollectSooner() // as serve.Main does
	if r.FieldPlayers > 0 {
		serveField(ctx, r, asked)
		return
	}
	g := arena.New()
	if r.Runners {
		g = peersLoad()
	}
	listener, fingerprint, err := listen()
	check(err)
	server, err := game.NewServer(g, listener, game.ServerConfig{Map: r.Map, Bots: r.Bots, Seed: r.Seed})
	check(err)
	report{Address: listener.Addr().String(), Fingerprint: fingerprint}.print()
	server.Run(ctx, func() {
		select {
		case <-asked:
			report{Deaths: arena.Frags(server), Counts: server.Counts(game.Player{}), Wire: listener.Stats()}.print()
		default:
		}
	})
}

func listen() (listener *quic.Listener, fingerprint string, err error) {
	identity, err := quic.NewIdentity()
	if err != nil {
		return nil, "", err
	}
	listener, err = quic.Listen("127.0.0.1:0", quic.ListenConfig{Identity: identity, MaxPerAddress: 1024, MaxConnections: 1024})
	return listener, identity.Fingerprint(), err
}

const bareName = "bare"

// serveBare is the floor: quic-go used the plain way, with a reader for each connection and one loop that sends.
func serveBare(ctx context.Context, sendBytes int, asked <-chan struct{}) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	check(err)
	template := &x509.Certificate{DNSNames: []string{bareName}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	check(err)
	listener, err := quicgo.ListenAddr("127.0.0.1:0", &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}}, NextProtos: []string{bareName},
	}, &quicgo.Config{EnableDatagrams: true})
	check(err)
	report{Address: listener.Addr().String(), Certificate: certificate}.print()
	accepted := make(chan *quicgo.Conn)
	go func() {
		for conn, err := listener.Accept(ctx); err == nil; conn, err = listener.Accept(ctx) {
			go drain(ctx, conn)
			accepted <- conn
		}
	}()
	var conns []*quicgo.Conn
	for ticker, payload := time.NewTicker(time.Second/60), make([]byte, sendBytes); ; {
		select {
		case <-ctx.Done():
			return
		case <-asked:
			report{}.print()
		case conn := <-accepted:
			conns = append(conns, conn)
		case <-ticker.C:
			for _, conn := range conns {
				_ = conn.SendDatagram(payload) // clients leave only after the last report
			}
		}
	}
}

func drain(ctx context.Context, conn *quicgo.Conn) {
	for _, err := conn.ReceiveDatagram(ctx); err == nil; {
		_, err = conn.ReceiveDatagram(ctx)
	}
}

type child struct {
	command *exec.Cmd
	ask     io.WriteCloser
	answers *json.Decoder
	first   report
}

func startChild(r role) (*child, error) {
	text, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	c := &child{command: exec.Command("/proc/self/exe")}
	c.command.Env = append(os.Environ(), childVariable+"="+string(text))
	c.command.Stderr = os.Stderr
	c.ask, err = c.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := c.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := c.command.Start(); err != nil {
		return nil, err
	}
	c.answers = json.NewDecoder(out)
	return c, c.answers.Decode(&c.first)
}

// measure returns the reports around a span that follows a warm-up.
func (c *child) measure(warmUp, span time.Duration) (reports [2]report, err error) {
	for i, wait := range []time.Duration{warmUp, span} {
		time.Sleep(wait)
		reports[i], err = c.report()
		if err != nil {
			return reports, err
		}
	}
	return reports, nil
}

func (c *child) report() (r report, err error) {
	if _, err := fmt.Fprintln(c.ask); err != nil {
		return r, err
	}
	err = c.answers.Decode(&r)
	return r, err
}

func (c *child) stop() {
	_ = c.ask.Close()
	_ = c.command.Wait() // a child that failed has already failed a report
}
