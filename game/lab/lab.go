// Package lab gives any game the commands of netlab: hit accuracy, system order and timings, bandwidth, load and
// soak tests, and inspectors for maps, models and demos. It needs no cgo.
//
// A game hands itself over in a main package of its own, and needs only Game.NewBot to play it.
package lab

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/internal/lab/soak"
	"github.com/hindsight/hindsight/netsync/transport"
)

// Config is what a game adds to its lab. Every field may be left out.
type Config struct {
	// Frags counts the eliminations so far, which shows in a load test that the players really fight.
	Frags func(*game.Server) int64
}

// Main runs the command that the process's arguments name, and exits: with 0 when done, 1 after a failure and 2 for
// bad usage.
func Main[I any](g *game.Game[I], config Config) {
	cli.Main(root(g, config, strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")))
}

func root[I any](g *game.Game[I], config Config, name string) *cobra.Command {
	command := &cobra.Command{
		Use:   name,
		Short: "Measure the netcode of " + g.Name(),
		Long: "Measure the netcode of " + g.Name() + ". Every figure comes from a real server and real clients, in that run.\n" +
			"With --json a command prints one JSON object; progress goes to standard error.",
		Example: "  netlab accuracy\n  netlab profile --players 32\n  netlab demo match.demo --shot 12 --plot shot.png",
	}
	command.AddCommand(
		accuracyCommand(g), duelCommand(), orderCommand(g), profileCommand(g), loadCommand(g, config),
		soak.Command(g), mapCommand(g), modelCommand(), demoCommand(),
	)

	for _, c := range append(command.Commands(), command) {
		c.Example = strings.ReplaceAll(c.Example, "  netlab ", "  "+name+" ")
	}
	return command
}

// output is where a command's report goes.
type output struct{ json bool }

func (o *output) flags(command *cobra.Command) {
	command.Flags().BoolVar(&o.json, "json", false, "print one JSON object")
}

// textual is a report that people can read too.
type textual interface{ text(out io.Writer) }

func (o *output) print(command *cobra.Command, report textual) error {
	if o.json {
		return cli.PrintJSON(command.OutOrStdout(), report)
	}
	var text strings.Builder
	report.text(&text)
	_, err := io.WriteString(command.OutOrStdout(), text.String())
	return err
}

// The limits of the flags that every match shares.
const (
	maxPlayers                 = 4096
	minFrameRate, maxFrameRate = 10, 1000
)

// matchFlags describes the match of a command that plays one.
type matchFlags struct {
	server    game.ServerConfig
	linkFlags cli.Link
	link      transport.Link // once checked
	players   int
	frameRate float64
}

func (m *matchFlags) flags(command *cobra.Command, settings []game.Setting, players int, frameRate float64) {
	flags := command.Flags()
	flags.IntVar(&m.players, "players", players, "clients that join")
	flags.Float64Var(&m.frameRate, "fps", frameRate, "the clients' frames a second")
	m.linkFlags.Seed = 1
	m.linkFlags.Flags(flags, settings)
	cli.MatchFlags(flags, &m.server, settings)
}

// check completes the config, or returns a usage error. A mistake that the game survives goes to standard error.
func (m *matchFlags) check(command *cobra.Command) (err error) {
	if m.players < 1 || m.players > maxPlayers {
		return usage("--players is %d: use 1 to %d", m.players, maxPlayers)
	}
	frameRateInRange := m.frameRate >= minFrameRate && m.frameRate <= maxFrameRate // and so not NaN
	if !frameRateInRange {
		return usage("--fps is %g: use %d to %d", m.frameRate, minFrameRate, maxFrameRate)
	}

	m.link, err = m.linkFlags.Link()
	if err != nil {
		return err
	}
	m.server.Seed = m.linkFlags.Seed
	m.server.MaxPlayers = m.players
	m.server.Logger = slog.New(slog.NewTextHandler(command.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelError}))
	return cli.Usage(m.server.Validate())
}

func usage(format string, values ...any) error { return cli.Usage(fmt.Errorf(format, values...)) }

func checkDuration(d time.Duration) error {
	if d < 100*time.Millisecond || d > 24*time.Hour {
		return usage("--duration is %v: use 100ms to 24h", d)
	}
	return nil
}

func checkTransport(name string) error {
	if name != "memory" && name != "quic" {
		return usage("--transport is %q: use memory or quic", name)
	}
	return nil
}

// firstChanged returns the first of some flags that was given, or "".
func firstChanged(command *cobra.Command, names ...string) string {
	for _, name := range names {
		if command.Flags().Changed(name) {
			return name
		}
	}
	return ""
}

const progressPeriod = 3 * time.Second

// progress reports on a long run once in progressPeriod, and on a short one not at all. Any goroutine may use it.
type progress struct {
	out    io.Writer
	mutex  sync.Mutex
	toldAt time.Time
}

func newProgress(command *cobra.Command) *progress {
	return &progress{out: command.ErrOrStderr(), toldAt: time.Now()}
}

func (p *progress) tell(what string, done, of float64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if time.Since(p.toldAt) >= progressPeriod {
		p.toldAt = time.Now()
		fmt.Fprintf(p.out, "%s: %.0f of %.0f\n", what, done, of)
	}
}
