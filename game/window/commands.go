package window

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window/internal/console"
	"github.com/hindsight/hindsight/game/window/internal/host"
	"github.com/hindsight/hindsight/render"
)

var (
	errNoMatch = errors.New("that needs a match")
	errNoDemo  = errors.New("that needs a demo: use play FILE")
)

var demoCommands = []string{"play", "pause", "seek", "speed"}

// byPlace completes the first argument from the first list, the second from the second, and so on.
func byPlace(lists ...func() []string) func([]string) []string {
	return func(args []string) []string {
		if len(args) >= len(lists) {
			return nil
		}
		return lists[len(args)]()
	}
}

func allKeyNames() (names []string) {
	for _, key := range render.Keys() {
		names = append(names, key.String())
	}
	return names
}

func (a *app[I]) commands() []console.Command {
	commands := []console.Command{
		{Name: "help", Help: "list the commands", Run: a.help},
		{Name: "set", Usage: "[NAME [VALUE]]", Help: "show or change settings", Run: a.set, Complete: a.completeSet},
		{
			Name: "bind", Usage: "[KEY [ACTION]]", Help: "show bindings, or add a key to an action",
			Run: a.bind, Complete: byPlace(allKeyNames, a.settings.Actions),
		},
		{Name: "unbind", Usage: "KEY", Help: "take a key from its action", Run: a.unbind, Complete: byPlace(allKeyNames)},
		{
			Name: "link", Usage: "[NAME VALUE]... | off", Help: "show or change the simulated link: link rtt 150ms loss 0.05",
			Run: a.link, Complete: completeLink,
		},
		{Name: "map", Usage: "[NAME]", Help: "start a match on this computer", Run: a.playMap, Complete: byPlace(a.host.MapNames)},
		{Name: "connect", Usage: "HOST:PORT [PASSWORD]", Help: "join a server", Run: a.connect},
		{Name: "disconnect", Help: "leave the match", Run: a.disconnect},
		{Name: "status", Help: "show the server, the ping and where you are", Run: a.inMatch(a.status)},
		{
			Name: "watch", Usage: "[PLAYER]", Help: "as a spectator or in a demo, take a player's view",
			Run: a.inMatch(a.watch), Complete: byPlace(a.playerNames),
		},
		{Name: "play", Usage: "FILE", Help: "watch a demo", Run: a.playDemo},
		{Name: "pause", Help: "stop or resume the demo", Run: a.inDemo(a.togglePause)},
		{Name: "seek", Usage: "TIME", Help: "go to a time in the demo: 1m30s, +5s or -100ms", Run: a.inDemo(a.seekTo)},
		{Name: "speed", Usage: "FACTOR", Help: "set the demo's speed", Run: a.inDemo(a.speed)},
		{Name: "screenshot", Usage: "[FILE.png]", Help: "save the picture, without the console", Run: a.screenshot},
		{Name: "quit", Help: "exit", Run: a.exit},
	}

	if inPage {
		commands = slices.DeleteFunc(commands, func(c console.Command) bool { return slices.Contains(demoCommands, c.Name) })
	}

	for _, command := range a.view.Commands {
		if slices.ContainsFunc(commands, func(c console.Command) bool { return c.Name == command.Name }) {
			panic(fmt.Sprintf("the console already has a command %q: give the view's another name", command.Name))
		}
		run := a.inMatch(func(args string) error { return command.Run(&a.scene, args) })
		commands = append(commands, console.Command{Name: command.Name, Help: command.Help, Run: run})
	}
	return commands
}

func (a *app[I]) inMatch(run func(string) error) func(string) error {
	return func(args string) error {
		connected := a.host.Client != nil && a.host.Client == a.scene.Client
		if !connected || a.scene.Phase() != game.Playing {
			return errNoMatch
		}
		return run(args)
	}
}

func (a *app[I]) inDemo(run func(string) error) func(string) error {
	return func(args string) error {
		if a.host.Demo == nil {
			return errNoDemo
		}
		return run(args)
	}
}

func (a *app[I]) help(string) error {
	for _, command := range a.console.Commands {
		a.console.Printf("%-30s %s", command.Name+" "+command.Usage, command.Help)
	}
	return nil
}

func (a *app[I]) playMap(name string) error { return a.startMatch(cmp.Or(name, a.flags.match.Map)) }

func (a *app[I]) connect(args string) error {
	server, password, _ := strings.Cut(args, " ")
	return a.join(cmp.Or(server, pageServer(), a.settings.LastServer), strings.TrimSpace(password))
}

func (a *app[I]) disconnect(string) error {
	a.host.Leave()
	return nil
}

func (a *app[I]) togglePause(string) error {
	a.host.Demo.Paused = !a.host.Demo.Paused
	return nil
}

func (a *app[I]) exit(string) error {
	a.quit = true
	return nil
}

// set lists every setting, or shows or changes one. A game's setting wins over a player's of the same name.
func (a *app[I]) set(args string) error {
	name, value, given := strings.Cut(args, " ")
	value = unquote(strings.TrimSpace(value))

	for _, setting := range a.host.Game.Settings {
		if name == "" {
			_ = a.setGameSetting(setting, "", false) // only shows it
		} else if strings.EqualFold(name, setting.Name) {
			return a.setGameSetting(setting, value, given)
		}
	}
	if name == "" {
		for _, option := range a.settings.Options() {
			a.console.Printf("%s = %s", option.Key, option.Get())
		}
		return nil
	}

	option, err := a.settings.Option(name)
	if err != nil {
		return err
	}
	if given {
		if err := a.changed(option.Set(value)); err != nil {
			return err
		}
	}
	a.console.Printf("%s = %s", option.Key, option.Get())
	return nil
}

// setGameSetting changes one of the game's settings if a value is given, and prints it in any case.
func (a *app[I]) setGameSetting(setting game.Setting, value string, given bool) (err error) {
	a.host.Between(func(*game.Server) {
		if given {
			err = setting.Value.Set(value)
		}
		a.console.Printf("%s = %s (for matches on this computer)", setting.Name, setting.Value)
	})
	return err
}

func unquote(text string) string {
	quoted := len(text) >= 2 && text[0] == '"' && text[len(text)-1] == '"'
	if quoted {
		return text[1 : len(text)-1]
	}
	return text
}

func (a *app[I]) completeSet(args []string) (names []string) {
	if len(args) > 0 {
		for _, setting := range a.host.Game.Settings {
			if setting.Name == args[0] {
				return choicesOf(setting)
			}
		}
		option, _ := a.settings.Option(args[0])
		return option.Choices
	}
	for _, option := range a.settings.Options() {
		names = append(names, option.Key)
	}
	for _, setting := range a.host.Game.Settings {
		names = append(names, setting.Name)
	}
	return names
}

func (a *app[I]) bind(args string) error {
	name, action, given := strings.Cut(strings.ToLower(args), " ")
	key, err := render.ParseKey(cmp.Or(name, render.KeyNone.String()))
	if err != nil {
		return err
	}

	if given {
		action = strings.TrimSpace(action)
		keys, _ := a.settings.Keys(action)
		keys = append(slices.Clone(keys), key)
		owner, taken := a.settings.Owner(action, key)
		if err := a.changed(a.settings.Bind(action, keys...)); err != nil {
			return err
		}
		if taken {
			a.console.Printf("%s was a key of %s, which now has: %s", key, owner.Action, a.keyNames(owner.Action))
		}
	}

	for _, binding := range a.settings.Bindings {
		if name == "" || slices.Contains(binding.Keys, key) {
			a.console.Printf("%s: %s", binding.Action, a.keyNames(binding.Action))
		}
	}
	return nil
}

func (a *app[I]) unbind(name string) error {
	key, err := render.ParseKey(name)
	if err == nil {
		a.settings.Unbind(key)
	}
	return a.changed(err)
}

func (a *app[I]) status(string) error {
	s := &a.scene
	eye := s.Eye(s.Watched())
	a.console.Printf("%s, ping %d ms, eye %.1f %.1f %.1f, yaw %.1f, pitch %.1f",
		a.whereabouts(), s.Stats().Ping.Milliseconds(), eye.X, eye.Y, eye.Z, s.Look.Yaw, s.Look.Pitch)
	return nil
}

func (a *app[I]) playerNames() (names []string) {
	if a.scene.Client != nil {
		for e := range game.Each[components.Connection](a.scene) {
			names = append(names, a.scene.PlayerName(a.scene.ID(e)))
		}
	}
	return names
}

func (a *app[I]) watch(name string) error {
	s := &a.scene
	if !s.Self().IsZero() {
		return errors.New("only a spectator, or someone who watches a demo, can take another's view")
	}
	if name == "" {
		s.watchNext(1)
		return nil
	}
	for e := range game.Each[components.Connection](s) {
		if strings.EqualFold(s.PlayerName(s.ID(e)), name) {
			s.watch = s.ID(e)
			return nil
		}
	}
	return fmt.Errorf("there is no player %.40q: use one of %s", name, strings.Join(a.playerNames(), ", "))
}

func (a *app[I]) seekTo(text string) error {
	to, err := time.ParseDuration(text)
	if err != nil {
		return fmt.Errorf("%.40q is not a time: write it as 1m30s, +5s or -100ms", text)
	}
	if text[0] == '+' || text[0] == '-' {
		to += a.host.Demo.Position()
	}
	return a.host.Demo.Seek(to)
}

func (a *app[I]) speed(text string) error {
	speed, err := strconv.ParseFloat(text, 64)
	inRange := speed >= host.MinSpeed && speed <= host.MaxSpeed
	if err != nil || !inRange {
		return fmt.Errorf("the speed cannot be %.40q: use a number from %g to %d", text, host.MinSpeed, host.MaxSpeed)
	}
	a.host.Demo.Speed = speed
	return nil
}

func (a *app[I]) screenshot(path string) error {
	if a.window == nil {
		return errors.New("a screenshot needs a window")
	}
	if path != "" && !strings.HasSuffix(strings.ToLower(path), ".png") {
		path += ".png"
	}
	a.screenshotTo = cmp.Or(path, a.host.Game.Name()+time.Now().Format("-20060102-150405.000")+".png")
	return nil
}
