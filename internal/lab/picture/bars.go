package picture

import (
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Bars is a chart of groups of bars, each labelled with its value.
type Bars struct {
	Title, Unit    string
	groups, series []string
	bars           []bar
}

type bar struct {
	group, series int
	value         float64
}

// Add adds a bar. Groups and series keep the order in which they first appear.
func (b *Bars) Add(group, series string, value float64) {
	b.bars = append(b.bars, bar{place(&b.groups, group), place(&b.series, series), value})
}

// Save draws the chart.
func (b *Bars) Save(path string) error {
	p := newPlot(b.Title)
	p.NominalX(b.groups...)
	p.X.Min = -0.5
	p.X.Max = float64(len(b.groups)) - 0.5
	p.Y.Min = 0
	p.Y.Max = 1
	p.Y.Label.Text = b.Unit
	for _, bar := range b.bars {
		p.Y.Max = max(p.Y.Max, (1.1+0.06*float64(len(b.series)))*bar.value) // room for the legend
	}
	p.Legend.Top = true
	p.Legend.Left = true
	p.Legend.XOffs = 8
	for i, name := range b.series {
		p.Legend.Add(name, swatch(palette[i%len(palette)]))
	}
	p.Add(painter(func(c draw.Canvas, p *plot.Plot) {
		x, y := p.Transforms(&c)
		width := 0.84 / float64(len(b.series))
		label := style(9)
		label.XAlign = text.XCenter
		for _, bar := range b.bars {
			left := float64(bar.group) - 0.42 + float64(bar.series)*width
			fill(&c, palette[bar.series%len(palette)], x(left), y(0), x(left+width)-1, y(bar.value)+1)
			c.FillText(label, vg.Point{X: x(left + width/2), Y: y(bar.value) + 3}, strconv.FormatFloat(bar.value, 'g', 2, 64))
		}
	}))
	return save(path, max(700, vg.Length(26*len(b.bars))), 340, p.Draw)
}
