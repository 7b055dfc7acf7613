package lab

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/lab/rig/quicrig"
	"github.com/hindsight/hindsight/internal/server"
)

// wireLoad is what a real transport adds. Bytes and packets are a second's, for the mean client.
type wireLoad struct {
	OverheadDown float64 `json:"quic_down_bytes_per_client_s"`
	OverheadUp   float64 `json:"quic_up_bytes_per_client_s"`
	PacketsDown  float64 `json:"down_packets_per_client_s"`
	PacketsUp    float64 `json:"up_packets_per_client_s"`
	// These two are the whole server process's, and zero where the system does not tell.
	CPUShare  float64 `json:"server_cpu_share"`
	PeakBytes int64   `json:"server_peak_bytes"`
}

// loadQUIC serves in this process, and runs the clients in another so that they count for nothing here.
func loadQUIC[I any](command *cobra.Command, g *game.Game[I], config Config, match *matchFlags, duration time.Duration) (r loadReport, err error) {
	ctx, cancel := context.WithCancel(command.Context())
	defer cancel()
	host, err := quicrig.Listen(ctx, g, match.server)
	if err != nil {
		return r, err
	}
	defer host.Close()
	program, err := os.Executable()
	if err != nil {
		return r, err
	}
	var answer bytes.Buffer
	clients := exec.CommandContext(ctx, program, clientArguments(command, g.Settings, host.Remote)...)
	clients.Stdout, clients.Stderr = &answer, command.ErrOrStderr()
	ended := make(chan error, 1)
	go func() { ended <- clients.Run() }()

	meter := &tickMeter{server: host.Server()}
	state := (*engine.Handle)(host.Server().World).State().Server
	serveUntil := func(done func() bool) {
		for len(ended) == 0 && !done() {
			wait := meter.advance(host.Now()) - host.Now()
			host.Listener.ExpectTick(wait)
			time.Sleep(wait)
		}
	}
	serveFor := func(span time.Duration) {
		end := host.Now() + span
		serveUntil(func() bool { return host.Now() >= end })
	}
	// A client is ready here before it plays there, so this measurement ends before the clients leave.
	serveUntil(func() bool { return readyPlayers(state) >= match.players })
	serveFor(warmUp)
	finishServer := watchServer(config, meter)
	finishWire := watchWire(host, meter, match.players)
	serveFor(duration)
	r.wireLoad = finishWire()
	r.serverLoad = finishServer()
	serveUntil(func() bool { return false })

	err = <-ended
	if json.Unmarshal(answer.Bytes(), &r.played) != nil { // after a lost connection they fail, but still report
		return r, fmt.Errorf("the clients' process failed: %w", errors.Join(ctx.Err(), err))
	}
	return r, nil
}

func readyPlayers(s *server.Server) (count int) {
	for _, p := range s.Roster.All() {
		if p.Link != nil && p.Link.Ready() {
			count++
		}
	}
	return count
}

// clientArguments passes on the flags that concern clients, and the game's settings, which its bots may read.
func clientArguments(command *cobra.Command, settings []game.Setting, remote quicrig.Remote) []string {
	arguments := []string{"load", "--json", "--connect", remote.Address, "--fingerprint", remote.Fingerprint}
	passed := slices.Concat(linkFlagNames, []string{"seed", "players", "fps", "duration"})
	for _, setting := range settings {
		passed = append(passed, setting.Name)
	}
	command.Flags().Visit(func(flag *pflag.Flag) {
		if slices.Contains(passed, flag.Name) {
			arguments = append(arguments, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	return arguments
}

// watchWire starts measuring, and returns the function that ends it. That gives the meter the process's allocations.
func watchWire[I any](host *quicrig.Host[I], meter *tickMeter, players int) (finish func() *wireLoad) {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	start := host.Now()
	mallocs := memory.Mallocs
	wire := host.Listener.Stats()
	own := meter.server.Counts(game.Player{})
	cpu, _ := processUsage()
	return func() *wireLoad {
		runtime.ReadMemStats(&memory)
		meter.allocs = memory.Mallocs - mallocs
		seconds := (host.Now() - start).Seconds()
		wireNow := host.Listener.Stats()
		ownNow := meter.server.Counts(game.Player{})
		rate := func(count int64) float64 { return float64(count) / seconds / float64(players) }
		cpuNow, peakBytes := processUsage()
		return &wireLoad{
			OverheadDown: rate(int64(wireNow.BytesSent-wire.BytesSent) - (ownNow.BytesDown - own.BytesDown)),
			OverheadUp:   rate(int64(wireNow.BytesReceived-wire.BytesReceived) - (ownNow.BytesUp - own.BytesUp)),
			PacketsDown:  rate(int64(wireNow.PacketsSent - wire.PacketsSent)), PacketsUp: rate(int64(wireNow.PacketsReceived - wire.PacketsReceived)),
			CPUShare: (cpuNow - cpu).Seconds() / seconds, PeakBytes: peakBytes,
		}
	}
}
