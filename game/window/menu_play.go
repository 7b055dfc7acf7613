package window

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window/internal/ui"
)

// startMatch plays in this process, as the flags and the menu have set it up. After an error the match goes on.
func (a *app[I]) startMatch(name string) error {
	if err := a.host.CheckMap(name); err != nil {
		return err
	}
	a.chosen = true
	a.console.Open = false
	a.flags.match.Map = name
	a.menu.Close()
	a.host.Play(a.flags.match)
	return nil
}

func (a *app[I]) playPage() {
	g := a.host.Game
	match := &a.flags.match
	chosenMap := cmp.Or(match.Map, g.DefaultMap)
	values := make([]string, len(g.Settings))
	rows := []ui.Row{{Label: "Start", Help: "Leave this match and start the one below.", Do: func() error {
		if err := a.setRules(values); err != nil {
			return err
		}
		return a.startMatch(chosenMap)
	}}}
	if names := a.host.MapNames(); len(names) > 0 {
		row := button("Map", "For more, set a map folder in the settings.", func() {
			a.menu.PushList("Map", names, func(name string) error { chosenMap = name; a.menu.Back(); return nil })
		})
		row.Get = func() string { return filepath.Base(chosenMap) }
		rows = append(rows, row)
	}
	if g.NewBot != nil {
		rows = append(rows, ui.Row{
			Label: "Bots", Max: 31, Step: 1, Get: func() string { return strconv.Itoa(match.Bots) },
			Set: func(s string) (err error) { match.Bots, err = strconv.Atoi(s); return err },
		})
	}
	var more []ui.Row
	for i, setting := range g.Settings {
		a.host.Between(func(*game.Server) { values[i] = setting.Value.String() })
		row := textRow(sentence(strings.ReplaceAll(setting.Name, "-", " ")), sentence(strings.ReplaceAll(setting.Help, "`", "")), &values[i])
		row.Choices = choicesOf(setting)
		if a.view.MainSettings == nil || slices.Contains(a.view.MainSettings, setting.Name) {
			rows = append(rows, row)
		} else {
			more = append(more, row)
		}
	}
	if len(more) > 0 {
		rows = append(rows, button("More rules", "", func() { a.page("Rules", more...) }))
	}
	a.page("Play", rows...)
}

func sentence(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// setRules gives each of the game's settings its value.
func (a *app[I]) setRules(values []string) (err error) {
	for i, setting := range a.host.Game.Settings {
		a.host.Between(func(*game.Server) {
			if values[i] != setting.Value.String() {
				err = setting.Value.Set(values[i])
			}
		})
		if err != nil {
			return fmt.Errorf("%s: %w", setting.Name, err)
		}
	}
	return nil
}
