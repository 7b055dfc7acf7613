// Package overlay shows what the netcode is doing: a lagometer, timings, prediction misses and rewound hitboxes.
package overlay

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window/internal/ui"
	"github.com/hindsight/hindsight/render"
)

// Width is that of every panel, in a canvas's units.
const Width = 384

const (
	padding    = 12
	lineHeight = 17
	gap        = 8
)

// Column stacks panels from the top left down. When it is full it goes on from the right, clear of the crosshair.
type Column struct {
	ui.Canvas
	X, Y, Top float64
}

// panel makes room for a title and a body, and returns where the body starts.
func (c *Column) panel(title, note string, height float64) (x, y float64) {
	height += 2*padding + 24
	if c.Y > c.Top && c.Y+height > c.Height-90 {
		c.Y = c.Top
		if c.X == c.Top {
			c.X = c.Width - c.Top + gap
		}
		c.X -= Width + gap
	}
	c.Panel(c.X, c.Y, Width, height)
	x, y = c.X+padding, c.Y+padding
	c.Text(title, x, y, render.TextStyle{Font: render.FontBold, Size: 14, Color: ui.Ink})
	c.Text(note, c.X+Width-padding, y+1, render.TextStyle{Size: 13, Color: ui.Dim, Align: render.AlignRight})
	c.Y += height + gap
	return x, y + 24
}

// Misses lists the fields that prediction got wrong most often.
func Misses(c *Column, stats game.Stats) {
	counts := stats.MispredictionsByField
	fields := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	fields = fields[:min(len(fields), 6)]
	x, y := c.panel("Prediction misses", fmt.Sprintf("%d in %d snapshots", stats.Mispredictions, stats.Snapshots), float64(len(fields)+1)*lineHeight)
	c.Text(fmt.Sprintf("%d moves run, %d reused", stats.MovesRun, stats.MovesReused), x, y, ui.Mono(ui.Dim))
	for _, field := range fields {
		y += lineHeight
		c.Fill(x, y+1, (Width-2*padding)*float64(counts[field])/float64(counts[fields[0]]), lineHeight-2, ui.Bad.Fade(0.25))
		c.Text(fmt.Sprintf("%-38.38s %6d", field, counts[field]), x, y, ui.Mono(ui.Ink))
	}
}
