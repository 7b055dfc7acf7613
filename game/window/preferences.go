package window

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/game/window/internal/config"
)

// Preference is a choice that each player makes, such as a crosshair. It is in the menu, the console and the config.
type Preference struct {
	// Name and Values are lower-case letters, digits and hyphens. The first value is the default.
	Name, Label, Help string
	Values            []string
}

// Preference returns the value that the player has chosen, or "" in a test's own scene.
func (s *Scene[I]) Preference(name string) string {
	if s.config == nil {
		return ""
	}
	for i := range s.config.Preferences {
		if p := &s.config.Preferences[i]; p.Name == name {
			return p.Value
		}
	}
	panic(fmt.Sprintf("there is no preference %q: add it to View.Preferences", name))
}

func (v *View[I]) preferences() (all []config.Preference, err error) {
	for _, p := range v.Preferences {
		misspelt := func(word string) bool { return !actionName.MatchString(word) }
		taken := func(other config.Preference) bool { return other.Name == p.Name }
		badName := misspelt(p.Name) || slices.ContainsFunc(all, taken)
		badValues := len(p.Values) == 0 || slices.ContainsFunc(p.Values, misspelt)
		if badName || badValues {
			return nil, fmt.Errorf(
				"the preference %q needs a name of its own and some values, all of lower-case letters, digits and hyphens", p.Name)
		}

		all = append(all, config.Preference{
			Name:   p.Name,
			Label:  cmp.Or(p.Label, p.Name),
			Help:   p.Help,
			Values: p.Values,
			Value:  p.Values[0],
		})
	}
	return all, nil
}
