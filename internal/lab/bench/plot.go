//go:build linux

package main

import (
	"errors"
	"fmt"
	"image/color"
	"os"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

var (
	blue   = color.RGBA{R: 20, G: 100, B: 200, A: 255}
	orange = color.RGBA{R: 225, G: 120, B: 20, A: 255}
)

func addSeries(p *plot.Plot, name string, ink color.Color, dashed bool, xys plotter.XYs) error {
	line, points, err := plotter.NewLinePoints(xys)
	if err != nil {
		return err
	}
	line.Color, line.Width, points.Color, points.Shape = ink, vg.Points(1.5), ink, draw.CircleGlyph{}
	if dashed {
		line.Dashes = []vg.Length{vg.Points(5), vg.Points(3)}
	}
	p.Add(line, points)
	p.Legend.Add(name, line)
	p.Legend.Top, p.Legend.Left, p.X.Min, p.Y.Min = true, true, 0, 0
	return nil
}

func (b *bench) drawPlot() (err error) {
	if b.plot == "" {
		return nil
	}
	bytes, ticks := plot.New(), plot.New()
	bytes.Title.Text = "Bytes to each client at 60 Hz"
	bytes.X.Label.Text = "clients"
	bytes.Y.Label.Text = "kB a second"
	ticks.Title.Text, ticks.X.Label.Text, ticks.Y.Label.Text = "Server tick, in memory", "players", "ms"
	for i, name := range []string{"wrackdm17", "oa_dm4"} {
		var peer, ours plotter.XYs
		for _, row := range b.bandwidth {
			if row.mapName == name && row.rate == 60 {
				peer = append(peer, plotter.XY{X: float64(row.clients), Y: row.peer / 1e3})
				ours = append(ours, plotter.XY{X: float64(row.clients), Y: row.ours / 1e3})
			}
		}
		err = errors.Join(err, addSeries(bytes, "OpenArena, "+name, orange, i == 1, peer), addSeries(bytes, "Hindsight, "+name, blue, i == 1, ours))
	}
	var p50, p99 plotter.XYs
	for _, row := range b.scaling {
		p50 = append(p50, plotter.XY{X: float64(row.players), Y: row.p50Millis})
		p99 = append(p99, plotter.XY{X: float64(row.players), Y: row.p99Millis})
	}
	err = errors.Join(err, addSeries(ticks, "p99", blue, true, p99), addSeries(ticks, "p50", blue, false, p50),
		addSeries(ticks, "one tick at 60 Hz", orange, false, plotter.XYs{{Y: 1e3 / 60.0}, {X: 1000, Y: 1e3 / 60.0}}))
	if err != nil {
		return fmt.Errorf("plot: %w", err)
	}
	ticks.Y.Max *= 1.3 // room for the legend
	image := vgimg.New(10*vg.Inch, 4*vg.Inch)
	canvases := plot.Align([][]*plot.Plot{{bytes, ticks}}, draw.Tiles{Rows: 1, Cols: 2, PadX: vg.Inch / 3, PadRight: vg.Inch / 5}, draw.New(image))
	bytes.Draw(canvases[0][0])
	ticks.Draw(canvases[0][1])
	file, err := os.Create(b.plot)
	if err != nil {
		return err
	}
	_, err = vgimg.PngCanvas{Canvas: image}.WriteTo(file)
	return errors.Join(err, file.Close())
}
