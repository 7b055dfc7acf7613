package lab

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// table aligns columns. layout has a letter for each: l for left, r for right.
type table struct {
	layout string
	rows   [][]string
}

// add takes a format whose cells are separated by tabs.
func (t *table) add(format string, values ...any) {
	t.rows = append(t.rows, strings.Split(fmt.Sprintf(format, values...), "\t"))
}

func (t *table) write(out io.Writer) {
	widths := make([]int, len(t.layout))
	for _, row := range t.rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, row := range t.rows {
		var line strings.Builder
		for i, cell := range row {
			width := widths[i]
			if t.layout[i] == 'l' {
				width = -width
			}
			fmt.Fprintf(&line, "%*s  ", width, cell)
		}
		fmt.Fprintln(out, strings.TrimRight(line.String(), " "))
	}
}
