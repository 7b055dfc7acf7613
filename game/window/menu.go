package window

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window/internal/config"
	"github.com/hindsight/hindsight/game/window/internal/host"
	"github.com/hindsight/hindsight/game/window/internal/ui"
	"github.com/hindsight/hindsight/render"
)

func button(label, help string, do func()) ui.Row {
	return ui.Row{Label: label, Help: help, Do: func() error {
		do()
		return nil
	}}
}

func textRow(label, help string, text *string) ui.Row {
	return ui.Row{
		Label: label,
		Help:  help,
		Get:   func() string { return *text },
		Set: func(typed string) error {
			*text = typed
			return nil
		},
	}
}

func (a *app[I]) openMenu() {
	a.scene.ownMenu = false
	a.menu.Close()

	title := "Menu"
	var rows []ui.Row
	if a.host.Solo() || a.host.Demo != nil {
		title = "Paused"
		rows = append(rows, button("Resume", "", a.menu.Close))
	} else if a.host.Active() && !a.inPlay() {
		rows = append(rows, button("Keep waiting", "", a.menu.Close))
	} else if a.host.Active() {
		rows = append(rows, button("Resume", "The match does not wait for you.", a.menu.Close))
	}
	if a.trial.running {
		rows = append(rows, button("End the lag trial", "", func() {
			a.endTrial()
			a.menu.Close()
		}))
	}

	rows = append(rows, button("Play", "Start a match on this computer.", a.playPage))
	if !inPage || pageServer() != "" {
		rows = append(rows, button("Join", "Join a server.", a.joinPage))
	}
	if !inPage {
		rows = append(rows, button("Demos", "Record this match, or watch one.", a.demosPage))
	}
	a.menu.Push(title, append(rows,
		button("Link simulator", "Add lag, jitter and loss to your connection.", a.linkPage),
		button("Settings", "Mouse, keys, video, sound and netcode.", a.settingsPage),
		button("Quit", "", func() { a.quit = true }),
	)...)
}

func (a *app[I]) page(title string, rows ...ui.Row) {
	a.menu.Push(title, append(rows, button("Back", "", a.menu.Back))...)
}

// join leaves the match only for a server that may be reached from here.
func (a *app[I]) join(server, password string) error {
	if inPage && (server == "" || server != pageServer()) {
		return errors.New("a page can join only the server that it came from: open the other server's link")
	}
	target, err := host.ParseTarget(server, "", password)
	if err != nil {
		return err
	}

	a.chosen = true
	a.console.Open = false
	a.menu.Close()
	a.host.Join(target)
	return a.changed(a.option("player.server").Set(server))
}

func choicesOf(setting game.Setting) []string {
	if value, ok := setting.Value.(interface{ Choices() []string }); ok {
		return value.Choices()
	}
	return nil
}

func (a *app[I]) joinPage() {
	server := a.settings.LastServer
	password := ""
	if inPage {
		server = pageServer()
		password = a.flags.password
	}

	secret := textRow("Password", "If the server has one.", &password)
	secret.Secret = true
	a.page("Join",
		textRow("Server", "HOST:PORT, or the server's join string. Ctrl+V pastes.", &server),
		secret,
		ui.Row{Label: "Connect", Do: func() error { return a.join(server, password) }})
}

func (a *app[I]) settingsPage() {
	section := func(title, help string, prefixes ...string) ui.Row {
		return button(title, help, func() { a.page(title, a.optionRows(prefixes)...) })
	}
	a.page("Settings",
		button("Keys", "Choose an action, then press its new key.", a.keysPage),
		section("Player", "Name, mouse and sound.", "player.name", "mouse.", "sound.", "player.map-folder"),
		section("Video", "How the game looks, the window and the frame rate.", "game.", "video."),
		section("Netcode", "How this client predicts and draws.", "net."),
		section("Overlays", "See the netcode at work.", "overlay."))
}

// desktopOnly are the settings and actions that a page has no use for.
var desktopOnly = []string{
	"player.map-folder", "video.width", "video.height", "video.vsync",
	"demo-pause", "demo-back", "demo-forward", "demo-slower", "demo-faster",
}

func offered(name string) bool { return !inPage || !slices.Contains(desktopOnly, name) }

func (a *app[I]) optionRows(prefixes []string) (rows []ui.Row) {
	for _, prefix := range prefixes {
		for _, o := range a.settings.Options() {
			if strings.HasPrefix(o.Key, prefix) && offered(o.Key) {
				rows = append(rows, ui.Row{
					Label: o.Label, Help: o.Help, Get: o.Get, Set: func(value string) error { return a.changed(o.SetAs(o.Label, value)) },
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
	a.menu.Clock = func() time.Duration { return a.now }
	var rows []ui.Row
	for _, binding := range a.settings.Bindings {
		if offered(binding.Action) {
			rows = append(rows, a.keyRow(binding))
		}
	}
	a.page("Keys", append(rows, button("Reset all keys", "Give every action its default keys.", a.resetKeysPage))...)
}

func (a *app[I]) keyRow(binding config.Binding) ui.Row {
	return ui.Row{
		Label: binding.Label,
		Help:  "Enter or a click, then the new key. Delete clears it.",
		Get:   func() string { return a.keyNames(binding.Action) },
		Bind:  func(key render.Key) error { return a.changed(a.settings.Bind(binding.Action, key)) },
		Owner: func(key render.Key) string {
			if owner, found := a.settings.Owner(binding.Action, key); found && offered(owner.Action) {
				return owner.Label
			}
			return ""
		},
	}
}

func (a *app[I]) resetKeysPage() {
	reset := func() error {
		a.settings.ResetKeys()
		a.menu.Back()
		return a.changed(nil)
	}
	a.menu.Push("Reset all keys?",
		button("Keep my keys", "", a.menu.Back),
		ui.Row{Label: "Reset", Help: "The keys that you have chosen are lost.", Do: reset})
}
