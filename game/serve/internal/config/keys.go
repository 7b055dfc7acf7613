package config

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

// maxTypos is how far a name may be from the one that is suggested for it.
const maxTypos = 3

// Keys lists the settings.
func (c *Config) Keys() (keys []string) {
	c.Flags.VisitAll(func(flag *pflag.Flag) { keys = append(keys, flag.Name) })
	return keys
}

// Find returns a setting by a name in either case, with - or _ between its words.
func (c *Config) Find(key string) (*pflag.Flag, error) {
	keys := c.Keys()
	wanted := normal(key)
	hint := ""
	nearest := maxTypos + 1
	for _, known := range keys {
		if typos := distance(normal(known), wanted[:min(len(wanted), 64)]); typos == 0 {
			return c.Flags.Lookup(known), nil
		} else if typos < min(nearest, len(wanted)) {
			hint = " (did you mean " + known + "?)"
			nearest = typos
		}
	}
	return nil, fmt.Errorf("there is no setting %.60q%s: use %s", key, hint, strings.Join(keys, ", "))
}

func normal(key string) string { return strings.ReplaceAll(strings.ToLower(key), "_", "-") }

// distance counts the bytes to add, drop or change to turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
