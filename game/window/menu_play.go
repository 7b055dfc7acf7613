package window

import (
	"cmp"
	"errors"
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
	a.startCheckedMatch(name)
	return nil
}

func (a *app[I]) startCheckedMatch(name string) {
	a.chosen = true
	a.console.Open = false
	a.flags.match.Map = name
	a.menu.Close()
	a.host.Play(a.flags.match)
}

const maxMenuBots = 31

// playPage sets up a match. The map and the rules that it shows take effect only at Start.
func (a *app[I]) playPage() {
	g := a.host.Game
	chosenMap := cmp.Or(a.flags.match.Map, g.DefaultMap)
	values := make([]string, len(g.Settings))
	start := func() error {
		if err := a.host.CheckMap(chosenMap); err != nil {
			return err
		}
		if err := a.setRules(values); err != nil {
			return err
		}
		a.startCheckedMatch(chosenMap)
		return nil
	}

	rows := []ui.Row{{Label: "Start", Help: "Leave this match and start the one below.", Do: start}}
	if names := a.host.MapNames(); len(names) > 0 {
		rows = append(rows, a.mapRow(names, &chosenMap))
	}
	if g.NewBot != nil {
		rows = append(rows, botsRow(&a.flags.match.Bots))
	}

	var more []ui.Row
	for i, setting := range g.Settings {
		a.host.Between(func(*game.Server) { values[i] = setting.Value.String() })
		isMain := a.view.MainSettings == nil || slices.Contains(a.view.MainSettings, setting.Name)
		if isMain {
			rows = append(rows, ruleRow(setting, &values[i]))
		} else {
			more = append(more, ruleRow(setting, &values[i]))
		}
	}
	if len(more) > 0 {
		rows = append(rows, button("More rules", "", func() { a.page("Rules", more...) }))
	}
	a.page("Play", rows...)
}

func (a *app[I]) mapRow(names []string, chosen *string) ui.Row {
	pick := func(name string) error {
		*chosen = name
		a.menu.Back()
		return nil
	}
	help := "For more, set a map folder in the settings."
	if inPage {
		help = ""
	}
	row := button("Map", help, func() { a.menu.PushList("Map", names, pick) })
	row.Get = func() string { return filepath.Base(*chosen) }
	return row
}

func botsRow(bots *int) ui.Row {
	return ui.Row{
		Label: "Bots",
		Max:   maxMenuBots,
		Step:  1,
		Get:   func() string { return strconv.Itoa(*bots) },
		Set: func(text string) (err error) {
			*bots, err = strconv.Atoi(text)
			return err
		},
	}
}

func ruleLabel(setting game.Setting) string {
	return capitalise(strings.ReplaceAll(setting.Name, "-", " "))
}

func ruleRow(setting game.Setting, value *string) ui.Row {
	help := capitalise(strings.ReplaceAll(setting.Help, "`", ""))
	row := textRow(ruleLabel(setting), help, value)
	row.Choices = choicesOf(setting)
	return row
}

func capitalise(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// setRules gives each of the game's settings its value or, if one is refused, leaves them all as they were.
func (a *app[I]) setRules(values []string) (err error) {
	a.host.Between(func(*game.Server) { err = setAll(a.host.Game.Settings, values) })
	return err
}

// setAll has to undo its work after an error, as the only way to check a value is to set it.
func setAll(settings []game.Setting, values []string) error {
	before := make([]string, len(settings))
	for i, setting := range settings {
		before[i] = setting.Value.String()
	}

	for i, setting := range settings {
		if err := setIfChanged(setting, values[i]); err != nil {
			for j := i; j >= 0; j-- {
				err = errors.Join(err, setIfChanged(settings[j], before[j]))
			}
			return fmt.Errorf("%s: %w", ruleLabel(setting), err)
		}
	}
	return nil
}

func setIfChanged(setting game.Setting, value string) error {
	if value == setting.Value.String() {
		return nil
	}
	return setting.Value.Set(value)
}
