package ui

import (
	"slices"
	"strings"

	"github.com/hindsight/hindsight/render"
)

// PushList opens a page of names under a search field. Typing narrows it, and Enter in the field picks the first.
func (m *Menu) PushList(title string, names []string, pick func(name string) error) {
	query := ""
	m.Push(title, Row{
		Label: "Search",
		Help:  "Type a part of the name.",
		Get:   func() string { return query },
		Set: func(typed string) error {
			query = typed
			return nil
		},
	})
	back := func() error {
		m.Back()
		return nil
	}

	p := m.top()
	p.narrow = func() {
		p.rows = p.rows[:1]
		p.selected = 0
		p.first = 0
		wanted := strings.ToLower(strings.TrimSpace(p.rows[0].line.String()))
		for _, name := range names {
			if strings.Contains(strings.ToLower(name), wanted) {
				p.rows = append(p.rows, Row{Label: name, Do: func() error { return pick(name) }})
			}
		}
		p.rows = append(p.rows, Row{Label: "Back", Do: back})
	}
	p.narrow()
}

// searchKeys belong to a list's search field wherever the selection is. KeyNone is a typed character, and V may paste.
var searchKeys = []render.Key{render.KeyNone, render.KeyBackspace, render.KeyDelete, render.KeyLeft, render.KeyRight, render.KeyV}

// search gives an event to a list's search field, and reports whether the rows should not get it too.
func (m *Menu) search(e render.Event, keys Keyboard) bool {
	p := m.top()
	if p.narrow == nil {
		return false
	}

	hasMatches := len(p.rows) > 2 // besides the field and Back
	if e.Key == render.KeyEnter && p.selected == 0 && hasMatches {
		m.moveTo(1)
	}

	field := &p.rows[0].line
	before := field.String()
	field.Edit(e, keys)
	if field.String() != before {
		p.narrow()
	}
	return slices.Contains(searchKeys, e.Key)
}
