package lab

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/internal/lab/accuracy"
	"github.com/hindsight/hindsight/internal/lab/picture"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func linkOf(roundTripMillis, jitterMillis int, loss, burst float64) cli.Link {
	return cli.Link{
		RoundTrip: time.Duration(roundTripMillis) * time.Millisecond,
		Jitter:    time.Duration(jitterMillis) * time.Millisecond,
		Loss:      loss,
		Burst:     burst,
	}
}

var (
	tableLinks = []cli.Link{
		linkOf(0, 0, 0, 0),
		linkOf(50, 5, 0.01, 0),
		linkOf(100, 10, 0.02, 0),
		linkOf(150, 20, 0.05, 0),
		linkOf(200, 30, 0.1, 3),
		linkOf(300, 40, 0.2, 3),
	}
	sweepLinks = slices.Concat(tableLinks, []cli.Link{linkOf(20, 40, 0.2, 0), linkOf(300, 0, 0, 0)})
	sweepRates = []struct{ ticks, snapshots, budgetBytes int }{
		{ticks: 20, snapshots: 20},
		{ticks: 30, snapshots: 15},
		{ticks: 60, snapshots: 60},
		{ticks: 60, snapshots: 20},
		{ticks: 128, snapshots: 128},
		{ticks: 128, snapshots: 32},
		{ticks: 60, snapshots: 60, budgetBytes: transport.MinBudgetBytes},
	}
	sweepFrameRates = []float64{30, 60, 144, 240}
)

func tableTrials(base trial, links []cli.Link) (trials []trial) {
	for _, link := range links {
		for _, mode := range []netsync.Mode{netsync.ModeExact, netsync.ModeTimestamp, netsync.ModeOff} {
			t := base
			t.linkFlags = link
			t.linkFlags.Seed = base.linkFlags.Seed
			t.server.Mode = mode
			trials = append(trials, t)
		}
	}
	return trials
}

// sweepTrials crosses every link with every rate, and gives each link and each rate every frame rate.
func sweepTrials(base trial) (trials []trial) {
	for i, link := range sweepLinks {
		for j, rate := range sweepRates {
			t := base
			t.linkFlags = link
			t.linkFlags.Seed = base.linkFlags.Seed + uint64(len(trials))
			t.server.Seed = t.linkFlags.Seed
			t.server.MaxRewind = time.Second
			t.server.TickRate = rate.ticks
			t.server.SnapshotRate = rate.snapshots
			t.budgetBytes = rate.budgetBytes
			t.frameRate = sweepFrameRates[(i+j)%len(sweepFrameRates)]
			trials = append(trials, t)
		}
	}
	return trials
}

// comparison is several runs. Its own Report adds up those that have the same mode as the first.
type comparison struct {
	accuracy.Report
	Rows []accuracyRow `json:"rows"`
}

func newComparison(rows []accuracyRow) *comparison {
	var reports []accuracy.Report
	for _, row := range rows {
		if row.Mode == rows[0].Mode {
			reports = append(reports, row.Report)
		}
	}
	return &comparison{accuracy.Sum(reports), rows}
}

func (c *comparison) text(out io.Writer) {
	t := table{layout: "lllrrrrrrrrrl"}
	t.add("link\ttick/snapshot\tmode\tshots\tseen\twrong\tmax error\tclamped\tdelay\tfrozen\tdeferred\tcover\tcauses")
	for _, r := range c.Rows {
		t.add("%s\t%s\t%s\t%d\t%.0f%%\t%.2f%%\t%.4g\t%.2f%%\t%.0f ms\t%.2f%%\t%.0f%%\t%.0f ms\t%s", r.link(), r.rates(), r.Mode, r.Shots,
			100*r.Share(r.SeenHits), 100*r.Share(r.Disagreements()), r.MaxErrorUnits, 100*r.Share(r.ClampedShots), r.ViewDelayMillis,
			100*r.FrozenFrameShare, 100*r.DeferredShare, r.Cover.MaxMillis, r.Causes)
	}
	t.write(out)
	fmt.Fprintf(out, `
In %s mode: %d shots, %d wrong (causes: %s), hitboxes at most %.4g units off.
Targets: %s.

link       round trip, jitter and loss each way, and ×N for losses in bursts of N
seen       shots that hit on screen; all pass within 0.1 unit of an edge
wrong      shots that the server judged otherwise
max error  units between a drawn and a rewound hitbox, over the shots not clamped
delay      how far drawing stays behind arriving snapshots
frozen     moving entities held in a frame for want of a newer sample
cover      the longest that a target had been hidden when it was hit
`, c.Rows[0].Mode, c.Shots, c.Disagreements(), c.Causes, c.MaxErrorUnits, targetsText(c.Targets))
}

// plotAccuracy draws a group of bars for each link: one for each mode, or in a sweep for each rate.
func plotAccuracy(rows []accuracyRow, sweep bool, path string) error {
	chart := picture.Bars{Title: "Shots within 0.1 unit of an edge that the server judged otherwise than the screen", Unit: "% of shots"}
	for _, row := range rows {
		group := strings.Replace(row.link(), ", ", "\n", 1)
		series := row.Mode.String()
		if sweep {
			series = strings.Replace(row.rates(), fmt.Sprintf(", %g fps", row.FrameRate), "", 1)
		}
		chart.Add(group, series, 100*row.Share(row.Disagreements()))
	}
	return chart.Save(path)
}
