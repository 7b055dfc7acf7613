//go:build linux

package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"text/tabwriter"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/lab/bench/callgrind"
)

// The counted span is fixed, so that counts from any run can be compared. It is long enough for each periodic job.
const (
	countedPlayers = 1000
	countedTicks   = 60
	countedSeed    = 1
)

// tapeVariable names the tape that a child process is to play under Callgrind.
const tapeVariable = "HINDSIGHT_BENCH_TAPE"

func (b *bench) instructions() error {
	folder, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	program, err := os.Executable()
	if err != nil {
		return err
	}
	t, _, err := tapeCrowd(countedPlayers, countedSeed, countedTicks*time.Second/60)
	if err != nil {
		return err
	}
	tapePath := filepath.Join(folder, "tape")
	if err := t.save(tapePath); err != nil {
		return err
	}
	counts, err := callgrind.Run(program, []string{tapeVariable + "=" + tapePath}, cmp.Or(b.profile, filepath.Join(folder, "profile")))
	if err != nil {
		return err
	}

	fmt.Fprintf(b.out, "Millions of instructions a tick, on one core, in %d ticks of the scale part's match of %d players.\n", countedTicks, countedPlayers)
	table := tabwriter.NewWriter(b.out, 0, 0, 2, ' ', 0)
	var total float64
	for _, count := range counts {
		millions := float64(count.Instructions) / countedTicks / 1e6
		total += millions
		fmt.Fprintf(table, "%s\t%.2f\n", count.Name, millions)
	}
	fmt.Fprintf(table, "the whole tick\t%.2f\n", total)
	fmt.Fprintln(table, t.fingerprint())
	return table.Flush()
}

// playCounted is the child: it plays a tape, and ends a span after each system of the measured ticks.
func playCounted(tapePath string) error {
	t, err := loadTape(tapePath)
	if err != nil {
		return err
	}
	g := t.newGame()
	order, err := g.Server.Order()
	if err != nil {
		return err
	}
	counting := false
	for _, name := range order {
		label := callgrind.NewLabel(name)
		g.Server.Wrap(name, func(s *game.Server, run func(*game.Server)) {
			run(s)
			if counting {
				label.End()
			}
		})
	}
	rest := callgrind.NewLabel("after the last system")
	_, err = t.play(g, func(s *game.Server, now time.Duration) time.Duration {
		counting = true
		callgrind.Start()
		defer rest.End()
		return s.Advance(now)
	})
	return err
}
