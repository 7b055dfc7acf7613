//go:build unix

package quic

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/hindsight/hindsight/netsync/transport"
)

const (
	loadClients       = 64
	loadDatagramBytes = 200
	loadTick          = time.Second / 60
	loadWarmUpTicks   = 30
	loadTicks         = 180
	serverKindEnv     = "HINDSIGHT_BENCH_SERVER"
)

type serverReport struct {
	CPU, Elapsed       time.Duration
	Datagrams, Slipped int64
	Packets            uint64
}

// BenchmarkServerCPU measures a server, in a process of its own, that exchanges
// 200 bytes with each of 64 clients 60 times a second. Clients send at phases
// spread over the tick. "bare" is quic-go at its defaults, at both ends; "ticked"
// is a Listener that is told of its ticks. A datagram has slipped if it arrived over
// 1 ms before a tick that did not see it.
func BenchmarkServerCPU(b *testing.B) {
	kinds := []string{"bare", "listener", "ticked"}
	totals := make([]serverReport, len(kinds))
	for b.Loop() {
		for i, kind := range kinds {
			report := measureServer(b, kind)
			total := &totals[i]
			total.CPU += report.CPU
			total.Elapsed += report.Elapsed
			total.Datagrams += report.Datagrams
			total.Slipped += report.Slipped
			total.Packets += report.Packets
		}
	}
	b.ReportMetric(0, "ns/op")
	for i, total := range totals {
		b.ReportMetric(100*total.CPU.Seconds()/total.Elapsed.Seconds(), kinds[i]+"-%core")
		b.ReportMetric(float64(total.Packets)/total.Elapsed.Seconds()/loadClients, kinds[i]+"-packets/client/s")
		if i > 0 {
			b.ReportMetric(total.CPU.Seconds()/totals[0].CPU.Seconds(), kinds[i]+"/bare")
		}
		if kinds[i] == "ticked" {
			b.ReportMetric(100*float64(total.Slipped)/float64(total.Datagrams), "ticked-%slipped")
		}
	}
}

func measureServer(b *testing.B, kind string) (report serverReport) {
	server := exec.CommandContext(b.Context(), must(os.Executable()), "-test.run=^$", "-test.bench=^BenchmarkServerProcess$", "-test.benchtime=1x")
	server.Env = append(os.Environ(), serverKindEnv+"="+kind)
	output := bufio.NewReader(must(server.StderrPipe()))
	if err := server.Start(); err != nil {
		b.Fatal(err)
	}
	defer func() { _ = server.Wait() }()
	var address, fingerprint string
	must(fmt.Fscanln(output, &address, &fingerprint))

	var exchanges []func()
	payload := make([]byte, loadDatagramBytes)
	for range loadClients {
		if kind == "bare" {
			conn := must(dialRaw(b, address, &quicgo.Config{EnableDatagrams: true}))
			go countDatagrams(conn, new(atomic.Int64))
			exchanges = append(exchanges, func() { _ = conn.SendDatagram(payload) })
			defer func() { _ = conn.CloseWithError(0, "") }()
			continue
		}
		conn := must(Dial(b.Context(), address, DialConfig{Fingerprint: fingerprint}))
		exchanges = append(exchanges, func() { conn.SendDatagram(payload); conn.ReceiveDatagram() })
		defer leave(conn)
	}
	var stop atomic.Bool
	var sender sync.WaitGroup
	sender.Go(func() {
		for i, start := 0, time.Now(); !stop.Load(); i++ {
			time.Sleep(time.Until(start.Add(time.Duration(i) * loadTick / loadClients)))
			exchanges[i%loadClients]()
		}
	})
	err := json.NewDecoder(output).Decode(&report)
	stop.Store(true)
	sender.Wait()
	if err != nil || report.Datagrams < loadClients*loadTicks*95/100 {
		b.Fatalf("the %s server did not carry the load: %+v, %v", kind, report, err)
	}
	return report
}

func countDatagrams(conn *quicgo.Conn, count *atomic.Int64) {
	for {
		if _, err := conn.ReceiveDatagram(context.Background()); err != nil {
			return
		}
		count.Add(1)
	}
}

// BenchmarkServerProcess is the other half of BenchmarkServerCPU.
func BenchmarkServerProcess(b *testing.B) {
	switch kind := os.Getenv(serverKindEnv); kind {
	case "":
		b.Skip("started by BenchmarkServerCPU")
	case "bare":
		serveBare(b)
	default:
		serveListener(b, kind == "ticked")
	}
}

func serveBare(b *testing.B) {
	silenceBufferWarning()
	identity := must(NewIdentity())
	socket := must(net.ListenPacket("udp", "127.0.0.1:0"))
	defer socket.Close()
	endpoint := &quicgo.Transport{Conn: socket}
	defer endpoint.Close()
	listener := must(endpoint.Listen(&tls.Config{Certificates: []tls.Certificate{identity.certificate}, NextProtos: []string{protocolName}}, &quicgo.Config{EnableDatagrams: true}))
	fmt.Fprintln(os.Stderr, listener.Addr(), identity.Fingerprint())
	var conns []*quicgo.Conn
	var datagrams atomic.Int64
	for range loadClients {
		conn := must(listener.Accept(b.Context()))
		conns = append(conns, conn)
		go countDatagrams(conn, &datagrams)
	}
	payload := make([]byte, loadDatagramBytes)
	runTicks(func(time.Time) {
		for _, conn := range conns {
			_ = conn.SendDatagram(payload)
		}
	}, func() (total serverReport) {
		for _, conn := range conns {
			total.Packets += conn.ConnectionStats().PacketsSent + conn.ConnectionStats().PacketsReceived
		}
		total.Datagrams = datagrams.Load()
		return total
	})
}

func serveListener(b *testing.B, expectTicks bool) {
	s := listen(b, ListenConfig{MaxPerAddress: loadClients})
	fmt.Fprintln(os.Stderr, s.Addr(), s.identity.Fingerprint())
	var conns []transport.Conn
	for range loadClients {
		conns = append(conns, s.accept(b))
	}
	payload := make([]byte, loadDatagramBytes)
	var total serverReport
	lastTick := time.Now()
	runTicks(func(next time.Time) {
		start := time.Now()
		slip := start.Sub(lastTick) + time.Millisecond
		lastTick = start
		if expectTicks {
			s.BeginTick()
		}
		for _, conn := range conns {
			for _, waited, ok := conn.ReceiveDatagram(); ok; _, waited, ok = conn.ReceiveDatagram() {
				total.Datagrams++
				if waited > slip {
					total.Slipped++
				}
			}
		}
		for _, conn := range conns {
			conn.SendDatagram(payload[:min(len(payload), conn.Budget(60))])
		}
		if expectTicks {
			s.EndTick()
			s.ExpectTick(time.Until(next))
		}
	}, func() serverReport {
		total.Packets = s.Stats().PacketsSent + s.Stats().PacketsReceived
		return total
	})
}

func runTicks(tick func(next time.Time), totals func() serverReport) {
	start := time.Now()
	sample := func() serverReport {
		var usage syscall.Rusage
		must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		report := totals()
		report.CPU = time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		report.Elapsed = time.Since(start)
		return report
	}
	var before serverReport
	for i := range loadWarmUpTicks + loadTicks {
		if i == loadWarmUpTicks {
			before = sample()
		}
		next := start.Add(time.Duration(i+1) * loadTick)
		tick(next)
		time.Sleep(time.Until(next))
	}
	after := sample()
	must(0, json.NewEncoder(os.Stderr).Encode(serverReport{
		after.CPU - before.CPU, after.Elapsed - before.Elapsed,
		after.Datagrams - before.Datagrams, after.Slipped - before.Slipped, after.Packets - before.Packets,
	}))
}
