package window

import (
	"fmt"

	"github.com/hindsight/hindsight/game/window/internal/ui"
)

// Row is one line of a game's own menu: a button if it has Do, and otherwise a value with Get and Set. That is a list
// if it has Choices, and otherwise a text field. An error from Do or Set is shown under the rows.
type Row struct {
	Label, Help string
	Do          func() error
	Get         func() string
	Set         func(string) error
	Choices     []string
}

// OpenMenu shows a page of rows, over any that is open, until Escape or [Scene.CloseMenu]. It is worked with the mouse,
// the keys or a gamepad, none of which reach the game meanwhile.
func (s *Scene[I]) OpenMenu(title string, rows ...Row) {
	var page []ui.Row
	for _, row := range rows {
		if row.Do == nil && (row.Get == nil || row.Set == nil) {
			panic(fmt.Sprintf("the row %q needs Do, or both Get and Set", row.Label))
		}
		page = append(page, ui.Row{Label: row.Label, Help: row.Help, Do: row.Do, Get: row.Get, Set: row.Set, Choices: row.Choices})
	}
	if s.menu != nil && len(page) > 0 {
		s.menu.Push(title, page...)
		s.ownMenu = true
	}
}

// CloseMenu closes the pages of [Scene.OpenMenu], but never the window's own.
func (s *Scene[I]) CloseMenu() {
	if s.ownMenu {
		s.menu.Close()
		s.ownMenu = false
	}
}
