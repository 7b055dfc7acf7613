package lab

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/internal/lab/accuracy"
	"github.com/hindsight/hindsight/internal/plumbing/schedule"
)

const (
	// experimentShots is enough to tell one wrong shot in a thousand.
	experimentShots   = 2000
	experimentPlayers = 8
)

// experiment is the same seeded match in two orders.
type experiment struct {
	Moves      []string `json:"moves"`
	Overridden []string `json:"overridden"`
	Before     result   `json:"before"`
	After      result   `json:"after"`
}

type result struct {
	ecs.Profile
	Mispredictions int64           `json:"mispredictions"`
	Accuracy       accuracy.Report `json:"accuracy"`
}

// runExperiment returns the profile of the new order, with the comparison.
func runExperiment[I any](
	ctx context.Context, g *game.Game[I], config profiling, moves []string, progress *progress,
) (*profileReport, error) {
	// Move builds a new list, so copies of the schedules leave g as it is.
	moved := *g
	moved.Server = new(*g.Server)
	moved.Command = new(*g.Command)
	moved.Client = new(*g.Client)

	e := &experiment{Moves: moves, Overridden: []string{}}
	for _, text := range moves {
		overridden, err := move(&moved, text)
		if err != nil {
			return nil, cli.Usage(fmt.Errorf("--move %q: %w", text, err))
		}
		e.Overridden = append(e.Overridden, overridden...)
	}

	if _, err := measure(ctx, g, config, &e.Before, progress); err != nil {
		return nil, err
	}
	report, err := measure(ctx, &moved, config, &e.After, progress)
	if err != nil {
		return nil, fmt.Errorf("the game does not run in the new order: %w", err)
	}
	report.Experiment = e
	return report, nil
}

func move[I any](g *game.Game[I], text string) (overridden []string, err error) {
	words := strings.Fields(text)
	wellFormed := len(words) == 3 && (words[1] == "before" || words[1] == "after")
	if !wellFormed {
		return nil, fmt.Errorf("write 'A before B' or 'A after B'")
	}

	name := words[0]
	to := schedule.Before(words[2])
	if words[1] == "after" {
		to = schedule.After(words[2])
	}
	switch {
	case has(g.Server, name):
		return inner(g.Server).Move(name, to)
	case has(g.Command, name):
		return inner(g.Command).Move(name, to)
	case has(g.Client, name):
		return inner(g.Client).Move(name, to)
	}
	return nil, fmt.Errorf("no schedule has a system %q: the order command lists them", name)
}

func has[C any](systems *ecs.Schedule[C], name string) bool {
	order, _ := systems.Order() // the first server to start reports a mistake
	return slices.Contains(order, name)
}

func measure[I any](
	ctx context.Context, g *game.Game[I], config profiling, into *result, progress *progress,
) (report *profileReport, err error) {
	defer func() {
		if cause := recover(); cause != nil { // a system may count on what now runs after it
			err = fmt.Errorf("a system panicked: %v", cause)
		}
	}()
	report, err = profileMatch(ctx, g, config, progress)
	if err != nil {
		return nil, err
	}

	shooting := trial{matchFlags: config.matchFlags, shots: experimentShots}
	shooting.players = experimentPlayers
	shooting.server.MaxPlayers = experimentPlayers
	row, err := runTrial(ctx, g, shooting, func(shots int64) { progress.tell("shots", float64(shots), experimentShots) })
	*into = result{report.Profile, report.Mispredictions, row.Report}
	return report, err
}

func (e *experiment) text(out io.Writer) {
	fmt.Fprintln(out, "Experiment:", strings.Join(e.Moves, "; "))
	if len(e.Overridden) == 0 {
		fmt.Fprintln(out, "It overrides no constraint.")
	}
	for _, constraint := range e.Overridden {
		fmt.Fprintln(out, "It overrides:", constraint)
	}

	before, after := &e.Before.Accuracy, &e.After.Accuracy
	t := table{layout: "lrr"}
	t.add("")
	t.add("\tas it is\tmoved")
	t.add("edge shots judged wrongly\t%.2f%%\t%.2f%%", 100*before.Share(before.Disagreements()), 100*after.Share(after.Disagreements()))
	t.add("largest hitbox error, units\t%.4g\t%.4g", before.MaxErrorUnits, after.MaxErrorUnits)
	t.add("mean hitbox error, units\t%.4g\t%.4g", before.MeanErrorUnits, after.MeanErrorUnits)
	t.add("mispredictions in the bots' match\t%d\t%d", e.Before.Mispredictions, e.After.Mispredictions)
	t.add("")
	e.addTimings(&t)
	t.write(out)
}

// addTimings sets each system's time in the old order beside its time in the new one.
func (e *experiment) addTimings(t *table) {
	t.add("p50 µs, in the new order")
	was := slices.Concat(e.Before.Frames, e.Before.Systems)
	for _, frame := range e.After.Frames {
		for _, now := range slices.Concat([]ecs.Timing{frame}, e.After.Systems) {
			at := slices.IndexFunc(was, func(old ecs.Timing) bool {
				return old.Name == now.Name && old.Frame == now.Frame && old.Parent == now.Parent
			})
			if now.Frame == frame.Name && at >= 0 {
				t.add("%s%s\t%.1f\t%.1f", strings.Repeat("  ", now.Depth), now.Name, was[at].P50Micros, now.P50Micros)
			}
		}
	}
}
