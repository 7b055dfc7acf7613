package ui

import (
	"cmp"

	"github.com/hindsight/hindsight/render"
)

// The layout, in a canvas's units.
const (
	panelWidth  = 560
	margin      = 48
	rowsTop     = 176
	rowHeight   = 36
	visibleRows = 12
	valueLeft   = 280
	valueWidth  = panelWidth - margin - valueLeft
	trackWidth  = valueWidth - 70
	arrowWidth  = 16
	textWidth   = panelWidth - 2*margin
)

// rowAt returns the row under a point, or -1, and how far along a slider's track the point is.
func (m *Menu) rowAt(at render.Point) (index int, along float64) {
	unit := cmp.Or(m.unit, 1)
	p := m.top()
	x, y := at.X/unit, at.Y/unit
	along = (x - valueLeft) / trackWidth
	line := int((y - m.layout.rowsTop()) / rowHeight)
	pastLastRow := line >= m.layout.visibleRows() || p.first+line >= len(p.rows)
	if x > panelWidth || y < m.layout.rowsTop() || pastLastRow {
		return -1, along
	}
	return p.first + line, along
}

// Draw shows the top page under the game's title.
func (m *Menu) Draw(c Canvas, title string) {
	c = m.layOut(c)
	rowsTop := m.layout.rowsTop()
	visibleRows := m.layout.visibleRows()
	m.unit = c.Unit
	p := m.top()
	c.Fill(0, 0, panelWidth, c.Height, Night.Fade(0.9))
	c.Fill(panelWidth, 0, 2, c.Height, Accent.Fade(0.7))
	m.drawTitles(c, title)

	for i := p.first; i < min(p.first+visibleRows, len(p.rows)); i++ {
		m.drawRow(c, &p.rows[i], rowsTop+float64(i-p.first)*rowHeight, i == p.selected)
	}
	if count := float64(len(p.rows)); len(p.rows) > visibleRows { // the scroll bar
		track := float64(visibleRows * rowHeight)
		c.Round(panelWidth-20, rowsTop+track*float64(p.first)/count, 4, track*float64(visibleRows)/count, Dim.Fade(0.6))
	}

	m.drawHelp(c, rowsTop+float64(min(len(p.rows), visibleRows))*rowHeight+20)
}

// drawHelp shows the notice, or else the selected row's help. Text with no room below the rows covers the last of them.
func (m *Menu) drawHelp(c Canvas, y float64) {
	const lineHeight, padding = 20, 8
	text := m.row().Help
	style := render.TextStyle{Size: 15, Color: Dim}
	if m.Notice != "" {
		text = m.Notice
		style.Color = Bad
	}

	lines := c.Wrap(text, textWidth, style)
	if highest := c.Height - padding - lineHeight*float64(len(lines)); y > highest {
		y = max(highest, padding)
		c.Fill(0, y-padding, panelWidth, c.Height, Night)
	}
	for i, line := range lines {
		c.Text(line, margin, y+float64(i)*lineHeight, style)
	}
}

func (m *Menu) drawRow(c Canvas, row *Row, y float64, selected bool) {
	label := render.TextStyle{Size: 19, Color: Ink.Fade(0.8)}
	value := render.TextStyle{Size: 17, Color: Dim}
	if selected {
		c.Round(margin-16, y+1, panelWidth-2*margin+32, rowHeight-2, Ink.Fade(0.1))
		c.Fill(margin-16, y+7, 3, rowHeight-14, Accent)
		label.Color, value.Color = Ink, Accent
	}
	if row.Do != nil {
		label.Font = render.FontBold
	}
	c.Text(c.Fit(row.Label, textWidth, label), margin, y+6, label)

	switch {
	case row.Do != nil && row.Get != nil:
		c.Text(c.Fit(row.Get(), valueWidth-arrowWidth, value)+"  ›", valueLeft, y+7, value)
	case row.Do != nil:
	case row.Bind != nil && selected && m.binding:
		c.Text("Press a key…", valueLeft, y+7, value)
	case row.Bind != nil:
		c.Text(c.Fit(row.Get(), valueWidth, value), valueLeft, y+7, value)
	case row.isText():
		c.Round(valueLeft-6, y+5, valueWidth+12, rowHeight-10, Ink.Fade(0.08))
		row.line.Draw(c, valueLeft, y+9, valueWidth, render.TextStyle{Font: render.FontMono, Size: 15, Color: Ink}, selected, row.Secret)
	case row.Step > 0:
		filled := trackWidth * min(max((row.number()-row.Min)/(row.Max-row.Min), 0), 1)
		c.Round(valueLeft, y+16, trackWidth, 4, Ink.Fade(0.2))
		c.Fill(valueLeft, y+16, filled, 4, value.Color)
		c.Round(valueLeft+filled-6, y+12, 12, 12, Ink)
		value.Align = render.AlignRight
		c.Text(row.Get(), valueLeft+valueWidth, y+7, value)
	default:
		c.Text("‹", valueLeft, y+7, value)
		c.Text("›", valueLeft+valueWidth-6, y+7, value)
		value.Align = render.AlignCenter
		shown := cmp.Or(switchWords[row.Get()], c.Fit(row.Get(), valueWidth-2*arrowWidth, value))
		c.Text(shown, valueLeft+valueWidth/2, y+7, value)
	}
}

var switchWords = map[string]string{"true": "on", "false": "off"}
