package window

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/game/window/internal/ui"
	"github.com/hindsight/hindsight/netsync/transport"
)

// demoFolder is beside the settings file.
func (a *app[I]) demoFolder() string {
	return filepath.Join(filepath.Dir(a.settings.Path), a.host.Game.Name()+"-demos")
}

func (a *app[I]) demosPage() {
	var rows []ui.Row
	if a.host.Recording() {
		rows = append(rows, button("Stop recording", "", func() {
			a.host.StopRecording()
			a.menu.Back()
			a.demosPage() // again, with the row that now applies
		}))
	} else if a.inPlay() && a.host.Demo == nil {
		rows = append(rows, ui.Row{Label: "Record", Help: "From now until you stop it or leave, into " + a.demoFolder(), Do: a.record})
	}
	a.page("Demos", append(rows, ui.Row{Label: "Watch", Help: "Leave this match, and play a demo.", Do: a.demoList})...)
}

func (a *app[I]) record() error {
	if err := os.MkdirAll(a.demoFolder(), 0o700); err != nil {
		return err
	}
	err := a.host.Record(filepath.Join(a.demoFolder(), time.Now().Format("2006-01-02_15.04.05")+".demo"))
	if err == nil {
		a.menu.Close()
	}
	return err
}

func (a *app[I]) demoList() error {
	names, _ := fs.Glob(os.DirFS(a.demoFolder()), "*.demo") // the pattern is well formed
	if len(names) == 0 {
		return fmt.Errorf("there are no demos yet in %s", a.demoFolder())
	}
	slices.Reverse(names)
	a.menu.PushList("Watch", names, func(name string) error { return a.playDemo(filepath.Join(a.demoFolder(), name)) })
	return nil
}

func (a *app[I]) playDemo(path string) error {
	err := a.host.Watch(path)
	if err == nil {
		a.chosen = true
		a.announced = false
		a.console.Open = false
		a.menu.Close()
	}
	return err
}

// linkSlider is a row of the link simulator's page, for one condition of the link.
type linkSlider struct {
	label, help, unit string
	most, step        float64
	get               func(transport.Conditions) float64
	set               func(*transport.Conditions, float64)
}

const millisecond = float64(time.Millisecond)

var linkSliders = []linkSlider{
	{
		label: "Round trip", help: "Added to your real ping, until you quit.", unit: "ms", most: 500, step: 10,
		get: func(c transport.Conditions) float64 { return 2 * float64(c.Delay) / millisecond },
		set: func(c *transport.Conditions, value float64) { c.Delay = time.Duration(value * millisecond / 2) },
	},
	{
		label: "Jitter", help: "Each packet is up to this much early or late.", unit: "ms", most: 100, step: 5,
		get: func(c transport.Conditions) float64 { return float64(c.Jitter) / millisecond },
		set: func(c *transport.Conditions, value float64) { c.Jitter = time.Duration(value * millisecond) },
	},
	{
		label: "Loss", help: "The share of packets that is lost, each way.", unit: "%", most: 50, step: 1,
		get: func(c transport.Conditions) float64 { return 100 * c.Loss },
		set: func(c *transport.Conditions, value float64) { c.Loss = value / 100 },
	},
}

func (a *app[I]) linkPage() {
	var rows []ui.Row
	for _, slider := range linkSliders {
		rows = append(rows, a.linkRow(slider))
	}
	a.page("Link simulator", rows...)
}

// linkRow shows the link's upward condition, and sets both directions.
func (a *app[I]) linkRow(slider linkSlider) ui.Row {
	get := func() string {
		return strconv.FormatFloat(slider.get(a.host.Link().Up), 'g', 4, 64) + slider.unit
	}
	set := func(text string) error {
		value, err := strconv.ParseFloat(strings.TrimSuffix(text, slider.unit), 64)
		if err != nil {
			return err
		}
		link := a.host.Link()
		slider.set(&link.Up, value)
		slider.set(&link.Down, value)
		return a.host.SetLink(link)
	}
	return ui.Row{Label: slider.label, Help: slider.help, Unit: slider.unit, Max: slider.most, Step: slider.step, Get: get, Set: set}
}
