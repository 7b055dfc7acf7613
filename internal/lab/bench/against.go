//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// buildAt builds the bench of an earlier commit of this repository in a folder, and returns the program.
func buildAt(commit, folder string) (program string, err error) {
	run := func(dir, name string, args ...string) {
		if err == nil {
			command := exec.Command(name, args...)
			command.Dir = dir
			if output, failure := command.CombinedOutput(); failure != nil {
				err = fmt.Errorf("building %s: %s: %w: %s", commit, name, failure, bytes.TrimSpace(output))
			}
		}
	}
	archive, program := filepath.Join(folder, "source.tar"), filepath.Join(folder, "bench")
	run("", "git", "archive", "--output", archive, "--end-of-options", commit)
	run(folder, "tar", "-xf", archive)
	source := "./internal/lab/bench"
	if _, missing := os.Stat(filepath.Join(folder, source)); missing != nil {
		source = "./internal/bench" // as in the first release
	}
	run(folder, "go", "build", "-o", program, source)
	return program, err
}

// against runs some parts with the bench of an earlier commit and with this one, turn about, so that both meet the
// same moods of the machine.
func (b *bench) against(commit string, names []string) error {
	folder, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	earlier, err := buildAt(commit, folder)
	if err != nil {
		return err
	}
	for _, name := range names {
		var outputs [2][]string
		for turn := range 2 * b.runs {
			side := (turn + turn/2) % 2 // each goes first in every other run
			fmt.Fprintf(os.Stderr, "%s: run %d of %d\n", name, turn+1, 2*b.runs)
			output, err := exec.Command([]string{earlier, "/proc/self/exe"}[side], name, "--runs=1", "--duration="+b.span.String(), "--peer="+b.peer).Output()
			if failed, ok := errors.AsType[*exec.ExitError](err); ok {
				return fmt.Errorf("%s: %w: %s", name, err, failed.Stderr)
			} else if err != nil {
				return err
			}
			outputs[side] = append(outputs[side], string(output))
		}
		compare(b.out, medianLines(outputs[0]), medianLines(outputs[1]))
	}
	return nil
}

// line is one line of a report, with its figures taken out.
type line struct {
	shape   string
	figures []float64
}

const figureMark = "\x00"

var figurePattern = regexp.MustCompile(`\b\d+(\.\d+)?\b`)

func parseLines(report string) (lines []line) {
	for text := range strings.Lines(report) {
		var l line
		l.shape = figurePattern.ReplaceAllStringFunc(strings.Join(strings.Fields(text), " "), func(figure string) string {
			value, _ := strconv.ParseFloat(figure, 64) // the pattern admits only numbers
			l.figures = append(l.figures, value)
			return figureMark
		})
		lines = append(lines, l)
	}
	return lines
}

// medianLines returns the first of some reports, with each figure replaced by its median over all.
func medianLines(reports []string) []line {
	var runs [][]line
	for _, report := range reports {
		runs = append(runs, parseLines(report))
	}
	lines := parseLines(reports[0])
	for i, l := range lines {
		alike := slices.DeleteFunc(slices.Clone(runs), func(run []line) bool { return i >= len(run) || run[i].shape != l.shape })
		for j := range l.figures {
			l.figures[j] = median(alike, func(run []line) float64 { return run[i].figures[j] })
		}
	}
	return lines
}

// compare prints this commit's report. A figure that the earlier one has otherwise reads "earlier>now (change)".
func compare(out io.Writer, earlier, now []line) {
	for _, l := range now {
		before := l.figures
		if at := slices.IndexFunc(earlier, func(e line) bool { return e.shape == l.shape }); at >= 0 {
			before = earlier[at].figures
			earlier = earlier[at+1:]
		} else if len(l.figures) > 0 {
			l.shape += " (only in this commit)"
		}
		for i, figure := range l.figures {
			text := fmt.Sprint(figure)
			if figure != before[i] {
				text = fmt.Sprintf("%v>%v (%+.0f%%)", before[i], figure, 100*(figure/before[i]-1))
			}
			l.shape = strings.Replace(l.shape, figureMark, text, 1)
		}
		fmt.Fprintln(out, l.shape)
	}
}
