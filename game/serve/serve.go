// Package serve gives any game a dedicated server in one call: an identity, a password and bans, flags and a config
// file, logs, an admin console, metrics, demos, a page for browsers and a graceful stop. It builds without cgo.
//
// docs/server.md is the operator's manual.
package serve

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime/pprof"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/serve/internal/config"
	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/netsync/transport"
)

// Config is what a game adds to its server. Every field may be left out.
type Config struct {
	// Admit is a check of the game's own, such as of a signed token. It is asked after the ban list and the password,
	// and nil admits. A refusal with transport.ReasonPassword counts as a wrong guess. It runs between ticks, so it
	// must not block.
	Admit func(game.Applicant) *transport.Closed
	// Verify is game.ServerConfig.Verify: a check that may wait for a backend, for up to 5 s.
	Verify func(context.Context, game.Applicant) *transport.Closed
	// BetweenMatches tells a draining server that it may now stop without cutting a match short.
	BetweenMatches func(*game.Server) bool
}

// rules is what a server needs of a game, whatever its input.
type rules struct {
	Config
	newServer func(transport.Listener, game.ServerConfig) (*game.Server, error)
	maps      []string
}

// Main runs a game's server as the process's arguments say, and exits: with 0 when done, 1 on a failure and 2 on
// bad usage.
func Main[I any](g *game.Game[I], config Config) {
	cli.CollectSooner()
	cli.Main(newCommand(g, config))
}

func rulesOf[I any](g *game.Game[I], own Config) rules {
	newServer := func(listener transport.Listener, config game.ServerConfig) (*game.Server, error) {
		return game.NewServer(g, listener, config)
	}
	return rules{Config: own, maps: g.MapNames(), newServer: newServer}
}

func newCommand[I any](g *game.Game[I], own Config) *cobra.Command {
	settings := config.New(g.Name(), g.DefaultMap, g.Settings)
	var file string
	var checkOnly bool
	root := &cobra.Command{
		Use:   programName(),
		Short: "A dedicated server for " + g.Name(),
		Long: "A dedicated server for " + g.Name() + ". It prints the string that players join with, and takes admin\n" +
			"commands on standard input: type help. Every flag from --name on is also a key of the config file.",
		Example: examples(
			"--bots 4",
			"--listen :27960 --password hunter2 --metrics 127.0.0.1:27961",
			"--web :443 --web-domain play.example.org",
			"--config server.toml --check",
		),
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if file != "" {
				if err := settings.Load(file); err != nil {
					return err
				}
			}
			if err := settings.Validate(); err != nil {
				return err
			}
			if checkOnly {
				return check(rulesOf(g, own), settings, command.OutOrStdout(), command.ErrOrStderr())
			}
			return run(command.Context(), command, rulesOf(g, own), settings)
		},
	}

	root.Flags().SortFlags = false
	root.Flags().StringVar(&file, "config", "", "a TOML `file` of settings, which flags override")
	root.Flags().BoolVar(&checkOnly, "check", false, "check the settings and the map, print the settings and exit")
	root.Flags().AddFlagSet(settings.Flags)
	root.AddCommand(adminCommand(settings), queryCommand())
	return root
}

func run(ctx context.Context, command *cobra.Command, r rules, settings *config.Config) error {
	h, err := start(r, settings, command.ErrOrStderr())
	if err != nil {
		return err
	}
	defer h.close()
	stopWatching := h.watchSignals()
	defer stopWatching()

	waysToJoin := strings.TrimSpace(h.join + "\n" + h.link)
	if _, err := fmt.Fprintln(command.OutOrStdout(), waysToJoin); err != nil {
		h.log.Warn("cannot print the join string", "error", err)
	}

	go h.readConsole(command.InOrStdin(), command.OutOrStdout())
	go h.exitIfHung(ctx)
	h.run(ctx)
	return h.failure
}

// exitIfHung ends the process if the tick stops, so that a supervisor can start it again.
func (h *host) exitIfHung(ctx context.Context) {
	if !h.hangs(ctx, hangLimit) {
		return
	}
	var stacks strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&stacks, 1) // a Builder cannot fail
	h.log.Error("the server has hung, and exits without telling its players", "stacks", stacks.String())
	h.logs.close()
	os.Exit(cli.Failed)
}

func programName() string { return strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") }

// examples puts the program's name before each line of arguments.
func examples(arguments ...string) string {
	prefix := "  " + programName() + " "
	return prefix + strings.Join(arguments, "\n"+prefix)
}
