// Package config holds a player's settings and key bindings, and the TOML file that keeps them.
package config

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/render"
)

// MaxKeys is the most keys that one action can have.
const MaxKeys = 4

// Config is everything that a player can set.
type Config struct {
	Name, LastServer, MapFolder string

	Sensitivity float64
	InvertMouse bool
	Volume      float64

	FOV, Brightness       float64
	Width, Height, MaxFPS int
	Fullscreen, VSync     bool
	Antialias, Quality    string

	Tuning game.Tuning

	Lagometer, Timings, Misses, Hitboxes, Collision, Navigation bool

	Bindings    []Binding
	Preferences []Preference
}

// Preference is a game's own setting, which has one of a few values.
type Preference struct {
	Name, Label, Help string
	Values            []string
	Value             string
}

// Binding is an action and its keys.
type Binding struct {
	Action, Label string
	Keys          []render.Key
	// Watching marks an action of spectators and demos, which may share a key with one for playing.
	Watching bool
}

// Default returns the settings of a new player.
func Default(bindings []Binding, preferences ...Preference) Config {
	return Config{
		Name:        "Player",
		Sensitivity: 2.5,
		Volume:      0.7,
		FOV:         95,
		Width:       1280,
		Height:      720,
		MaxFPS:      250,
		Antialias:   "auto",
		Quality:     "auto",
		Tuning:      game.Tuning{SmoothTime: 100 * time.Millisecond, SnapUnits: 64, SnapDegrees: 45},
		Bindings:    slices.Clone(bindings),
		Preferences: slices.Clone(preferences),
	}
}

// Keys returns an action's keys, and false if there is no such action.
func (c *Config) Keys(action string) ([]render.Key, bool) {
	for i := range c.Bindings {
		if c.Bindings[i].Action == action {
			return c.Bindings[i].Keys, true
		}
	}
	return nil, false
}

// indexOf returns the place of an action in Bindings, or -1.
func (c *Config) indexOf(action string) int {
	return slices.IndexFunc(c.Bindings, func(b Binding) bool { return strings.EqualFold(b.Action, action) })
}

// Actions lists the names of the actions.
func (c *Config) Actions() (names []string) {
	for _, b := range c.Bindings {
		names = append(names, b.Action)
	}
	return names
}

// Bind gives an action exactly these keys, and takes them from the actions that would clash with it.
func (c *Config) Bind(action string, keys ...render.Key) error {
	at := c.indexOf(action)
	switch {
	case at < 0:
		return fmt.Errorf("there is no action %.40q: use one of %s", action, strings.Join(c.Actions(), ", "))
	case len(keys) > MaxKeys:
		return fmt.Errorf("%s has %d keys: use at most %d", c.Bindings[at].Action, len(keys), MaxKeys)
	case slices.Contains(keys, render.KeyEscape):
		return fmt.Errorf("escape always opens the menu: give %s another key", c.Bindings[at].Action)
	}
	for i := range c.Bindings {
		if c.Bindings[i].Watching == c.Bindings[at].Watching {
			c.Bindings[i].Keys = without(c.Bindings[i].Keys, keys)
		}
	}
	c.Bindings[at].Keys = without(keys, []render.Key{render.KeyNone})
	return nil
}

// Owner returns the other action that would lose a key if this one were given it.
func (c *Config) Owner(action string, key render.Key) (owner Binding, found bool) {
	at := c.indexOf(action)
	if at < 0 {
		return Binding{}, false
	}
	for i, other := range c.Bindings {
		clashes := i != at && other.Watching == c.Bindings[at].Watching
		if clashes && slices.Contains(other.Keys, key) {
			return other, true
		}
	}
	return Binding{}, false
}

// Unbind takes a key from every action.
func (c *Config) Unbind(key render.Key) {
	for i := range c.Bindings {
		c.Bindings[i].Keys = without(c.Bindings[i].Keys, []render.Key{key})
	}
}

// without copies, because configs share the slices of their defaults.
func without(keys, removed []render.Key) (kept []render.Key) {
	for _, key := range keys {
		if !slices.Contains(removed, key) && !slices.Contains(kept, key) {
			kept = append(kept, key)
		}
	}
	return kept
}
