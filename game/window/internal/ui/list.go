package ui

import (
	"slices"
	"strings"

	"github.com/hindsight/hindsight/render"
)

// PushList opens a page of names under a search field. Typing narrows it, and Enter in the field picks the first.
func (m *Menu) PushList(title string, names []string, pick func(name string) error) {
	query := ""
	m.Push(title, Row{Label: "Search", Help: "Type a part of the name.", Get: func() string { return query }, Set: func(s string) error { query = s; return nil }})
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
		p.rows = append(p.rows, Row{Label: "Back", Do: func() error { m.Back(); return nil }})
	}
	p.narrow()
}

// search reports whether an event was for a list's search field.
func (m *Menu) search(e render.Event, keys Keyboard) bool {
	p := m.top()
	if p.narrow == nil {
		return false
	}
	if e.Key == render.KeyEnter && p.selected == 0 && len(p.rows) > 2 {
		m.moveTo(1)
	}
	field := &p.rows[0].line
	before := field.String()
	field.Edit(e, keys)
	if field.String() != before {
		p.narrow()
	}
	return slices.Contains([]render.Key{render.KeyNone, render.KeyBackspace, render.KeyDelete, render.KeyLeft, render.KeyRight, render.KeyV}, e.Key)
}
