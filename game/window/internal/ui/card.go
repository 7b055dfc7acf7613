package ui

import "github.com/hindsight/hindsight/render"

// CardRow is a line of a card: some keys, and what they do.
type CardRow struct{ Keys, Label string }

const (
	// The card's text is cardTextUnits of the canvas, but no less than legiblePixels while there is room for that.
	cardTextUnits = 13
	legiblePixels = 10

	// These are in ems: multiples of the text's size.
	cardLineEms    = 1.35
	cardPaddingEms = 0.8

	// These are shares of the window. The card never covers the middle, where the player aims, and keeps clear of the
	// bottom corner, where games have their ammunition.
	cardWidthShare  = 0.45
	cardHeightShare = 0.82
	cardBottomShare = 0.155
	cardSideShare   = 0.017
)

// cardLayout is in screen units.
type cardLayout struct {
	area          render.Rect
	textSize      float64
	rowsPerColumn int
}

// layOutCard fits rows into a window: in more columns if it is low, and then in smaller text if it is narrow too.
func layOutCard(rows int, columnEms, width, height, unit float64) (layout cardLayout) {
	roomWidth := width * cardWidthShare
	roomHeight := height * cardHeightShare

	// Sizes are whole, because glyphs are cached for each.
	for pixels := max(int(cardTextUnits*unit), legiblePixels); pixels > 0; pixels-- {
		size := float64(pixels)
		mostRows := max(int((roomHeight/size-2*cardPaddingEms)/cardLineEms), 1)
		columns := (rows + mostRows - 1) / mostRows

		layout.textSize = size
		layout.rowsPerColumn = (rows + columns - 1) / columns
		layout.area.Width = size * columnEms * float64(columns)
		layout.area.Height = size * (float64(layout.rowsPerColumn)*cardLineEms + 2*cardPaddingEms)
		if layout.area.Width <= roomWidth && layout.area.Height <= roomHeight {
			break
		}
	}
	layout.area.X = width*(1-cardSideShare) - layout.area.Width
	layout.area.Y = height*(1-cardBottomShare) - layout.area.Height
	return layout
}

// DrawCard lists at least one row by the right edge of the window. opacity must be over 0.
func DrawCard(c Canvas, rows []CardRow, opacity float64) {
	f := c.Frame
	keys := render.TextStyle{Font: render.FontBold, Size: cardTextUnits, Color: Accent.Fade(opacity), Align: render.AlignRight}
	label := render.TextStyle{Size: cardTextUnits, Color: Ink.Fade(opacity)}

	var keysEms, labelEms float64
	for _, row := range rows {
		keysWidth, _ := f.Measure(row.Keys, keys)
		labelWidth, _ := f.Measure(row.Label, label)
		keysEms = max(keysEms, keysWidth/cardTextUnits)
		labelEms = max(labelEms, labelWidth/cardTextUnits)
	}
	columnEms := keysEms + labelEms + 3*cardPaddingEms

	width, height := f.Size()
	layout := layOutCard(len(rows), columnEms, width, height, c.Unit)
	em := layout.textSize
	keys.Size = em
	label.Size = em

	f.RoundRect(layout.area, em/2, Night.Fade(0.72*opacity))
	for i, row := range rows {
		column := float64(i / layout.rowsPerColumn)
		line := float64(i % layout.rowsPerColumn)
		x := layout.area.X + em*(column*columnEms+cardPaddingEms+keysEms)
		y := layout.area.Y + em*(line*cardLineEms+cardPaddingEms)
		f.Text(row.Keys, render.Point{X: x, Y: y}, keys)
		f.Text(row.Label, render.Point{X: x + em*cardPaddingEms, Y: y}, label)
	}
}
