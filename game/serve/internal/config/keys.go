package config

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

const (
	// maxTypos is how far a name may be from the one that is suggested for it.
	maxTypos = 3
	// maxComparedBytes bounds the work of comparing a name. No setting's is as long.
	maxComparedBytes = 64
)

// Keys lists the settings.
func (c *Config) Keys() (keys []string) {
	c.Flags.VisitAll(func(flag *pflag.Flag) { keys = append(keys, flag.Name) })
	return keys
}

// Find returns a setting by a name in either case, with - or _ between its words.
func (c *Config) Find(key string) (*pflag.Flag, error) {
	keys := c.Keys()
	wanted := normal(key)
	compared := wanted[:min(len(wanted), maxComparedBytes)]

	hint := ""
	nearest := maxTypos + 1
	for _, known := range keys {
		typos := distance(normal(known), compared)
		if typos == 0 {
			return c.Flags.Lookup(known), nil
		}
		if typos < nearest && typos < len(wanted) {
			hint = " (did you mean " + known + "?)"
			nearest = typos
		}
	}
	return nil, fmt.Errorf("there is no setting %.60q%s: use %s", key, hint, strings.Join(keys, ", "))
}

func normal(key string) string { return strings.ReplaceAll(strings.ToLower(key), "_", "-") }

// distance counts the bytes to add, drop or change to turn a into b. It is Levenshtein's, kept to one row of the table.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			changed := diagonal
			if a[i] != b[j] {
				changed++
			}
			added := row[j] + 1
			dropped := row[j+1] + 1

			diagonal = row[j+1]
			row[j+1] = min(changed, added, dropped)
		}
	}
	return row[len(b)]
}
