package picture

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/hindsight/hindsight/ecs"
)

const maxTickRows = 200

// SaveTick draws one frame of a timeline: a row for each system, in order, with a bar for each of its calls.
func SaveTick(spans []ecs.Span, path string) error {
	if len(spans) < 2 {
		return errors.New("the profile holds no whole tick to draw")
	}
	tick := spans[0]
	calls := spans[1:]
	var rows, parents []string
	paths := make([]string, len(calls))
	for i, call := range calls {
		parents = append(parents[:min(max(call.Depth-1, 0), len(parents))], call.Name)
		paths[i] = strings.Join(parents, " › ")
		if slices.Contains(rows, paths[i]) {
			continue
		}
		// A new row goes after its parent's other rows.
		at := len(rows)
		parent := strings.Join(parents[:len(parents)-1], " › ")
		for at > 0 && !strings.HasPrefix(rows[at-1], parent) {
			at--
		}
		rows = slices.Insert(rows, at, paths[i])
		if len(rows) > maxTickRows {
			return fmt.Errorf("a tick of over %d systems is too large to draw", maxTickRows)
		}
	}
	slices.Reverse(rows)
	p := newPlot(fmt.Sprintf("One server tick: %.0f µs", tick.Micros))
	p.NominalY(rows...)
	p.X.Min = 0
	p.X.Max = 1.18 * tick.Micros
	p.Y.Min = -0.6
	p.Y.Max = float64(len(rows)) - 0.4
	p.X.Label.Text = "µs since the start of the tick"
	p.Legend.Top = true
	p.Legend.Add("once a tick", swatch(blue))
	p.Legend.Add("for each command", swatch(green))
	p.Legend.Add("under a shift", swatch(orange))
	p.Add(painter(func(c draw.Canvas, p *plot.Plot) {
		x, y := p.Transforms(&c)
		totals := make([]float64, len(rows))
		ends := make([]float64, len(rows))
		counts := make([]int, len(rows))
		for i, call := range calls {
			row := slices.Index(rows, paths[i])
			start := call.StartMicros - tick.StartMicros
			colour := blue
			if call.Name == "shift" {
				colour = orange
			} else if call.Depth > 1 {
				colour = green
			}
			fill(&c, colour, x(start), y(float64(row)-0.38), max(x(start+call.Micros), x(start)+0.6), y(float64(row)+0.38))
			totals[row] = totals[row] + call.Micros
			ends[row] = start + call.Micros
			counts[row] = counts[row] + 1
		}
		label := style(9)
		label.YAlign = text.YCenter
		for row := range rows {
			words := fmt.Sprintf("%.1f µs", totals[row])
			if counts[row] > 1 {
				words += fmt.Sprintf(" in %d calls", counts[row])
			}
			c.FillText(label, vg.Point{X: x(ends[row]) + 5, Y: y(float64(row))}, words)
		}
	}))
	return save(path, 700, vg.Length(90+17*len(rows)), p.Draw)
}
