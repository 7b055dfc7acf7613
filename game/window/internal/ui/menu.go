package ui

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/render"
)

// Row is one line of a page: a button if it has Do, a key to choose if it has Bind, and otherwise a value.
type Row struct {
	Label, Help string
	Do          func() error
	Bind        func(render.Key) error
	// Owner, if set, names the other action that Bind would take a key from, or returns "".
	Owner func(render.Key) string
	Get   func() string
	Set   func(string) error
	// A value is one of Choices, or with a Step a number with Unit after it, or else text.
	Choices        []string
	Min, Max, Step float64
	Unit           string
	Secret         bool

	line Line
}

func (r *Row) isText() bool { return r.Set != nil && r.Choices == nil && r.Step == 0 }

func (r *Row) number() float64 {
	value, _ := strconv.ParseFloat(strings.TrimSuffix(r.Get(), r.Unit), 64)
	return value
}

func (r *Row) setNumber(value float64) error {
	value = min(max(math.Round(value/r.Step)*r.Step, r.Min), r.Max)
	return r.Set(strconv.FormatFloat(value, 'g', 6, 64) + r.Unit)
}

// turn moves a value by so many choices or steps.
func (r *Row) turn(by int) error {
	if count := len(r.Choices); count > 0 {
		current := max(slices.Index(r.Choices, r.Get()), 0)
		return r.Set(r.Choices[(current+by+count)%count])
	}
	if r.Step > 0 {
		return r.setNumber(r.number() + float64(by)*r.Step)
	}
	return nil
}

type page struct {
	title           string
	rows            []Row
	selected, first int
	narrow          func() // set for a list that can be searched
}

// Menu is a stack of pages, worked by keys or the mouse. The zero value is closed.
type Menu struct {
	// Touched enlarges the rows on a small screen, and has the wheel, which is then a finger, scroll the page.
	Touched bool
	layout  layout

	// Notice is shown under the rows until the next choice.
	Notice string
	// Clock, if set, tells a double click on a row from the choice of the left button as its key.
	Clock func() time.Duration

	pages             []*page
	binding, dragging bool
	// contested is a key of another action, which the player must press again to take.
	contested render.Key
	clickedAt time.Duration
	cursor    render.Point
	unit      float64
}

// IsOpen reports whether a page is showing.
func (m *Menu) IsOpen() bool { return len(m.pages) > 0 }

// Busy reports whether the menu is waiting for a key to bind, or taking text.
func (m *Menu) Busy() bool {
	return m.IsOpen() && (m.binding || m.row().isText() || m.top().narrow != nil)
}

// Close removes every page.
func (m *Menu) Close() { *m = Menu{Touched: m.Touched, Clock: m.Clock, unit: m.unit} }

// Push opens a page over the present one.
func (m *Menu) Push(title string, rows ...Row) {
	for i := range rows {
		if rows[i].isText() {
			rows[i].line.Set(rows[i].Get())
		}
	}
	opened := &page{title: title, rows: rows}
	if m.Touched { // a selected text row would raise the keyboard over the page
		opened.selected = max(slices.IndexFunc(rows, func(r Row) bool { return !r.isText() }), 0)
	}
	m.pages = append(m.pages, opened)
}

// Back returns to the page before.
func (m *Menu) Back() { m.pages = m.pages[:len(m.pages)-1] }

func (m *Menu) top() *page { return m.pages[len(m.pages)-1] }
func (m *Menu) row() *Row  { return &m.top().rows[m.top().selected] }

func (m *Menu) report(err error) bool {
	m.Notice = ""
	if err != nil {
		m.Notice = err.Error()
	}
	return err == nil
}

// commit hands over the text of the selected row. Text that is refused goes back to what it was.
func (m *Menu) commit() bool {
	row := m.row()
	if !row.isText() || row.line.String() == row.Get() {
		return true
	}
	ok := m.report(row.Set(row.line.String()))
	row.line.Set(row.Get())
	return ok
}

func (m *Menu) moveTo(index int) {
	if p := m.top(); index != p.selected && m.commit() {
		p.selected = (index + len(p.rows)) % len(p.rows)
		p.first = min(max(p.first, p.selected-m.layout.visibleRows()+1), p.selected)
	}
}

// scroll moves the page under a finger, and stops at either end. The selection stays in view.
func (m *Menu) scroll(rows int) {
	p := m.top()
	visible := m.layout.visibleRows()
	first := max(min(p.first+rows, len(p.rows)-visible), 0)
	if m.commit() {
		p.first = first
		p.selected = min(max(p.selected, first), first+visible-1)
	}
}

// Point takes the cursor, in screen units, and whether the left button is down.
func (m *Menu) Point(cursor render.Point, held bool) {
	hovered, along := m.rowAt(cursor)
	m.dragging = m.dragging && held && m.row().Step > 0

	moved := m.cursor != cursor && m.cursor != (render.Point{})
	mayLeaveRow := !m.Busy() || m.top().narrow != nil
	if m.dragging {
		m.slide(along)
	} else if moved && hovered >= 0 && mayLeaveRow {
		m.moveTo(hovered)
	}
	m.cursor = cursor
}

// Take takes a key, a click or a character.
func (m *Menu) Take(e render.Event, keys Keyboard) {
	switch {
	case m.binding && m.Touched && isGesture(e.Key):
		m.bind(render.KeyEscape)
	case m.binding && e.Key != render.KeyNone && !e.Repeat:
		m.bind(e.Key)
	case m.binding: // it waits for a fresh key
	case m.search(e, keys): // the search field has taken it
	case e.Key == render.MouseLeft:
		m.click(m.rowAt(m.cursor))
		if m.Clock != nil {
			m.clickedAt = m.Clock()
		}
	default:
		m.key(e, keys)
	}
}

// isGesture reports whether a key is one that a finger on a menu stands for. No one means to bind a tap or a drag.
func isGesture(key render.Key) bool {
	return key == render.MouseLeft || key == render.WheelUp || key == render.WheelDown
}

// doubleClickTime is the default of Windows, which is the longest of the usual systems.
const doubleClickTime = 500 * time.Millisecond

// bind takes the key that the selected row waits for.
func (m *Menu) bind(key render.Key) {
	if key == render.MouseLeft && m.Clock != nil {
		sinceLastClick := m.Clock() - m.clickedAt
		m.clickedAt = m.Clock()
		if sinceLastClick < doubleClickTime && m.contested != key {
			return
		}
	}

	row := m.row()
	owner := ""
	if row.Owner != nil {
		owner = row.Owner(key)
	}
	if owner != "" && key != m.contested {
		m.contested = key
		m.Notice = fmt.Sprintf("%s is in use for “%s”. Press it again to take it, or choose another key. Escape cancels.",
			strings.ToUpper(key.String()), owner)
		return
	}

	m.binding = false
	m.contested = render.KeyNone
	m.Notice = ""
	if key != render.KeyEscape {
		m.report(row.Bind(key))
	}
}

func (m *Menu) slide(along float64) {
	row := m.row()
	m.report(row.setNumber(row.Min + along*(row.Max-row.Min)))
}

func (m *Menu) click(index int, along float64) {
	if index < 0 {
		return
	}
	m.moveTo(index)

	// These are shares of a slider's track: how far before it a click still grabs it, and the width of the "‹" button.
	const grabShare, previousShare = 0.05, 0.2
	row := m.row()
	switch {
	case index != m.top().selected: // the text in the row before was refused
	case row.isText():
	case row.Step > 0:
		m.dragging = along > -grabShare
		if m.dragging {
			m.slide(along)
		}
	case row.Choices != nil && along >= 0 && along < previousShare:
		m.report(row.turn(-1))
	default:
		m.choose()
	}
}

func (m *Menu) choose() {
	switch row := m.row(); {
	case row.Do != nil:
		m.report(row.Do())
	case row.Bind != nil:
		m.binding = true
	case row.isText():
		m.moveTo(m.top().selected + 1)
	default:
		m.report(row.turn(1))
	}
}

func (m *Menu) key(e render.Event, keys Keyboard) {
	switch row := m.row(); {
	case e.Key == render.KeyEscape && !e.Repeat:
		m.commit()
		m.Back()
	case m.Touched && e.Key == render.WheelUp:
		m.scroll(-1)
	case m.Touched && e.Key == render.WheelDown:
		m.scroll(1)
	case e.Key == render.KeyUp || e.Key == render.WheelUp:
		m.moveTo(m.top().selected - 1)
	case e.Key == render.KeyDown || e.Key == render.WheelDown || e.Key == render.KeyTab:
		m.moveTo(m.top().selected + 1)
	case (e.Key == render.KeyEnter || e.Key == render.KeyPadEnter) && !e.Repeat:
		m.choose()
	case row.isText():
		row.line.Edit(e, keys)
	case e.Key == render.KeyLeft:
		m.report(row.turn(-1))
	case e.Key == render.KeyRight:
		m.report(row.turn(1))
	case row.Bind != nil && (e.Key == render.KeyDelete || e.Key == render.KeyBackspace):
		m.report(row.Bind(render.KeyNone))
	}
}
