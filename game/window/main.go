package window

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window/internal/config"
	"github.com/hindsight/hindsight/game/window/internal/host"
	"github.com/hindsight/hindsight/internal/host/cli"
)

// Main runs the game's client on the process's arguments, and exits. Call it from func main. With no arguments it
// starts a match in this process and joins it; --help lists the rest.
func Main[I any](g *game.Game[I], view View[I]) { cli.Main(newCommand(g, view)) }

type flags struct {
	connect, name, password, fingerprint, config, maps string
	screenshot, record, play, token                    string
	duration                                           time.Duration
	headless, autoplay, json                           bool
	exec                                               []string
	match                                              game.ServerConfig
	link                                               cli.Link
}

const examples = `  GAME                                   play against bots
  GAME --rtt 150ms --loss 0.05           the same, on a bad link
  GAME --connect HOST:PORT#FINGERPRINT   join a server by the string that it prints
  GAME --record match.demo               record, and later: GAME --play match.demo
  GAME --headless --duration 20s --json  let a bot play with no window, and report`

func newCommand[I any](g *game.Game[I], view View[I]) *cobra.Command {
	view.Title = cmp.Or(view.Title, g.Name())
	f := &flags{match: game.ServerConfig{Bots: view.Bots}}
	command := &cobra.Command{
		Use:     g.Name(),
		Args:    cobra.NoArgs,
		Example: strings.ReplaceAll(examples, "GAME", g.Name()),
		Long:    "Play " + view.Title + ". H lists the keys, Escape opens the menu, ` the console, and F1 to F4 show the netcode at work.",
	}

	set := command.Flags()
	set.SortFlags = false
	set.StringVar(&f.connect, "connect", "", "join the server at `HOST:PORT`, or HOST:PORT#FINGERPRINT")
	set.StringVar(&f.name, "name", "", "your name, for this run")
	set.StringVar(&f.password, "password", "", "the server's password")
	set.StringVar(&f.token, "token", "", "a login for the server to verify, as a launcher would give it")
	set.StringVar(&f.fingerprint, "fingerprint", "", "accept only the server key with this `HEX` fingerprint")
	set.StringVar(&f.config, "config", "", "the settings `FILE` (default: hindsight/"+g.Name()+".toml in your config folder)")
	set.StringVar(&f.maps, "map-folder", "", "a `FOLDER` of .glb, .gltf, .pk3, .bsp and .map files, for maps and their textures")
	set.DurationVar(&f.duration, "duration", 0, "play for this long, then report and exit")
	set.StringVar(&f.screenshot, "screenshot", "", "save the last frame to a PNG `FILE`")
	set.StringVar(&f.record, "record", "", "record a demo to a `FILE`")
	set.StringVar(&f.play, "play", "", "watch the demo in a `FILE`")
	set.BoolVar(&f.headless, "headless", false, "open no window; implies --autoplay")
	set.BoolVar(&f.autoplay, "autoplay", false, "let a bot play for you, aiming at what this client draws")
	set.BoolVar(&f.json, "json", false, "print the report as JSON")
	set.StringArrayVar(&f.exec, "exec", nil, "run a console `COMMAND` once play has begun; may be repeated")
	f.link.Flags(set, g.Settings)
	clientFlags := flagNames(set)
	cli.MatchFlags(set, &f.match, g.Settings)

	command.RunE = func(command *cobra.Command, _ []string) error {
		if err := cmp.Or(f.check(), f.checkMatch(set, clientFlags)); err != nil {
			return cli.Usage(err)
		}
		a, err := newApp(g, view, f, command.ErrOrStderr())
		if err != nil {
			return err
		}
		return a.run(command.Context(), command.OutOrStdout())
	}
	return command
}

func newApp[I any](g *game.Game[I], view View[I], f *flags, stderr io.Writer) (*app[I], error) {
	bindings, err := view.bindings()
	if err != nil {
		return nil, err
	}
	preferences, err := view.preferences()
	if err != nil {
		return nil, err
	}

	path := f.config
	if dir, err := os.UserConfigDir(); path == "" && err == nil {
		path = filepath.Join(dir, "hindsight", g.Name()+".toml")
	}
	a := &app[I]{view: view, flags: f}
	a.settings, err = config.Open(path, bindings, preferences...)
	if err != nil {
		return nil, err
	}
	if f.name != "" {
		if err := a.option("player.name").SetAs("the name", f.name); err != nil {
			return nil, cli.Usage(err)
		}
		a.settings.Settle()
	}

	a.console.Echo = stderr
	a.console.Commands = a.commands()
	log := slog.New(slog.NewTextHandler(&a.console, &slog.HandlerOptions{Level: slog.LevelWarn, ReplaceAttr: withoutTime}))

	a.host = host.Host[I]{Game: g, RecordTo: f.record, Token: f.token, Reloads: inPage, Log: log}
	if dir, err := os.UserCacheDir(); err == nil && !inPage {
		a.host.Downloads.Folder = filepath.Join(dir, "hindsight", "maps")
	}
	a.host.Library, err = a.openLibrary(log)
	if err != nil {
		return nil, err
	}
	link, err := f.link.Link()
	if err != nil {
		return nil, err
	}
	f.match.Seed = f.link.Seed

	f.autoplay = f.autoplay || (f.headless && g.NewBot != nil)
	if f.autoplay && g.NewBot == nil {
		return nil, errors.New("--autoplay needs a bot, and this game has none")
	}

	a.scene = Scene[I]{actions: view.Actions, config: &a.settings.Config, console: &a.console, menu: &a.menu}
	return a, a.host.SetLink(link)
}

func withoutTime(_ []string, attr slog.Attr) slog.Attr {
	if attr.Key == slog.TimeKey {
		return slog.Attr{}
	}
	return attr
}

// run plays until the end, and reports if there was any play to report on.
func (a *app[I]) run(ctx context.Context, stdout io.Writer) error {
	err := a.play(ctx)
	report, closeErr := a.host.Close()

	f := a.flags
	switch {
	case err != nil && !a.played: // there is nothing to report
	case f.json:
		closeErr = cmp.Or(closeErr, cli.PrintJSON(stdout, report))
	case f.headless || f.duration > 0:
		fmt.Fprintln(stdout, report)
	}
	return cmp.Or(err, closeErr)
}
