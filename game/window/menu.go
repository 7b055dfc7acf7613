package window

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window/internal/host"
	"github.com/hindsight/hindsight/game/window/internal/ui"
	"github.com/hindsight/hindsight/render"
)

func button(label, help string, do func()) ui.Row {
	return ui.Row{Label: label, Help: help, Do: func() error { do(); return nil }}
}

func textRow(label, help string, text *string) ui.Row {
	return ui.Row{Label: label, Help: help, Get: func() string { return *text }, Set: func(s string) error { *text = s; return nil }}
}

func (a *app[I]) openMenu() {
	var rows []ui.Row
	a.scene.ownMenu = false
	if a.menu.Close(); a.host.Active() {
		rows = append(rows, button("Resume", "The match does not wait for you.", a.menu.Close))
	}
	a.menu.Push("Menu", append(rows,
		button("Play", "Start a match on this computer.", a.playPage),
		button("Join", "Join a server.", a.joinPage),
		button("Settings", "Mouse, keys, video, sound and netcode.", a.settingsPage),
		button("Quit", "", func() { a.quit = true }),
	)...)
}

func (a *app[I]) page(title string, rows ...ui.Row) {
	a.menu.Push(title, append(rows, button("Back", "", a.menu.Back))...)
}

func (a *app[I]) mapNames() []string {
	return slices.Concat(a.host.Game.MapNames(), a.host.Library.Names())
}

// startMatch plays in this process, as the flags and the menu have set it up.
func (a *app[I]) startMatch() {
	a.chosen, a.console.Open = true, false
	a.menu.Close()
	a.host.Play(a.flags.match)
}

func (a *app[I]) join(server, password string) error {
	target, err := host.ParseTarget(server, "", password)
	if err != nil {
		return err
	}
	a.chosen, a.console.Open = true, false
	a.menu.Close()
	a.host.Join(target)
	return a.changed(a.option("player.server").Set(server))
}

func (a *app[I]) playPage() {
	g, match := a.host.Game, &a.flags.match
	values := make([]string, len(g.Settings))
	rows := []ui.Row{{Label: "Start", Help: "Leave this match and start the one below.", Do: func() (err error) {
		for i, setting := range g.Settings {
			a.host.Between(func(*game.Server) {
				if values[i] != setting.Value.String() {
					err = setting.Value.Set(values[i])
				}
			})
			if err != nil {
				return fmt.Errorf("%s: %w", setting.Name, err)
			}
		}
		a.startMatch()
		return nil
	}}}
	if names := a.mapNames(); len(names) > 0 {
		match.Map = cmp.Or(match.Map, g.DefaultMap)
		row := textRow("Map", "For more, set a map folder in the settings.", &match.Map)
		row.Choices = names
		rows = append(rows, row)
	}
	if g.NewBot != nil {
		rows = append(rows, ui.Row{
			Label: "Bots", Max: 31, Step: 1, Get: func() string { return strconv.Itoa(match.Bots) },
			Set: func(s string) (err error) { match.Bots, err = strconv.Atoi(s); return err },
		})
	}
	for i, setting := range g.Settings {
		a.host.Between(func(*game.Server) { values[i] = setting.Value.String() })
		label := strings.ReplaceAll(setting.Name, "-", " ")
		row := textRow(strings.ToUpper(label[:1])+label[1:], strings.ReplaceAll(setting.Help, "`", ""), &values[i])
		row.Choices = choicesOf(setting)
		rows = append(rows, row)
	}
	a.page("Play", rows...)
}

func choicesOf(setting game.Setting) []string {
	if value, ok := setting.Value.(interface{ Choices() []string }); ok {
		return value.Choices()
	}
	return nil
}

func (a *app[I]) joinPage() {
	server, password := a.settings.LastServer, ""
	if inPage {
		server, password = pageServer(), a.flags.password
	}
	secret := textRow("Password", "If the server has one.", &password)
	secret.Secret = true
	a.page("Join",
		textRow("Server", "HOST:PORT, or the server's join string. Ctrl+V pastes.", &server), secret,
		ui.Row{Label: "Connect", Do: func() error { return a.join(server, password) }})
}

func (a *app[I]) settingsPage() {
	section := func(title, help string, prefixes ...string) ui.Row {
		return button(title, help, func() { a.page(title, a.optionRows(prefixes)...) })
	}
	a.page("Settings",
		button("Keys", "Choose an action, then press its new key.", a.keysPage),
		section("Player", "Name, mouse and sound.", "player.name", "mouse.", "sound.", "player.map-folder"),
		section("Video", "Field of view, window and frame rate.", "video."),
		section("Netcode", "How this client predicts and draws.", "net."),
		section("Overlays", "See the netcode at work.", "overlay."))
}

func (a *app[I]) optionRows(prefixes []string) (rows []ui.Row) {
	for _, prefix := range prefixes {
		for _, o := range a.settings.Options() {
			if strings.HasPrefix(o.Key, prefix) {
				rows = append(rows, ui.Row{
					Label: o.Label, Help: o.Help, Get: o.Get, Set: func(value string) error { return a.changed(o.Set(value)) },
					Choices: o.Choices, Min: o.Min, Max: o.Max, Step: o.Step, Unit: o.Unit,
				})
			}
		}
	}
	return rows
}

func (a *app[I]) keyNames(action string) string {
	var names []string
	for _, key := range a.scene.bound(action) {
		names = append(names, key.String())
	}
	return cmp.Or(strings.Join(names, ", "), render.KeyNone.String())
}

func (a *app[I]) keysPage() {
	var rows []ui.Row
	for _, binding := range a.settings.Bindings {
		rows = append(rows, ui.Row{
			Label: binding.Label, Help: "Enter or a click, then the new key. Delete clears it.",
			Get:  func() string { return a.keyNames(binding.Action) },
			Bind: func(key render.Key) error { return a.changed(a.settings.Bind(binding.Action, key)) },
		})
	}
	a.page("Keys", rows...)
}
