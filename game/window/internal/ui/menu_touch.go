package ui

import (
	"math"
	"strings"

	"github.com/hindsight/hindsight/render"
)

// layout is where a menu's rows are. The zero value is the usual one.
type layout struct {
	// enlarged rows are large enough for a finger. The game's title makes room for them.
	enlarged  bool
	fewerRows int
}

const (
	enlargedUnit    = 0.875 // which makes a row 31 screen units tall
	enlargedRowsTop = 48
	enlargedHelp    = 60 // the room under the rows
)

func (l layout) rowsTop() float64 {
	if l.enlarged {
		return enlargedRowsTop
	}
	return rowsTop
}

func (l layout) visibleRows() int { return visibleRows - l.fewerRows }

// layOut returns the canvas to draw on, which on a small touch screen has a larger unit.
func (m *Menu) layOut(c Canvas) Canvas {
	width, height := c.Width*c.Unit, c.Height*c.Unit
	unit := min(enlargedUnit, math.Floor(8*width/panelWidth)/8)
	m.layout = layout{}
	if m.Touched && unit > c.Unit {
		c = Canvas{Frame: c.Frame, Width: width / unit, Height: height / unit, Unit: unit}
		fitting := max(int((c.Height-enlargedRowsTop-enlargedHelp)/rowHeight), 1)
		m.layout = layout{enlarged: true, fewerRows: max(visibleRows-fitting, 0)}
	}
	p := m.top()
	p.first = max(min(p.first, len(p.rows)-m.layout.visibleRows()), p.selected-m.layout.visibleRows()+1, 0)
	return c
}

func (m *Menu) drawTitles(c Canvas, gameTitle string) {
	pageTitleY := 16.0
	if !m.layout.enlarged {
		c.Text(strings.ToUpper(gameTitle), margin, 52, render.TextStyle{Font: render.FontBold, Size: 44, Color: Ink})
		pageTitleY = 116
	}
	c.Text(strings.ToUpper(m.top().title), margin+2, pageTitleY, render.TextStyle{Font: render.FontBold, Size: 16, Color: Accent})
}
