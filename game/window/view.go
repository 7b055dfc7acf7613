// Package window is the client of any game: a window, a menu, a console, saved settings and key bindings, a match
// with bots in the same process, joining and rejoining servers, demos, and overlays that show the netcode at work.
//
// A game supplies a [View], which reads input and draws a frame, and calls [Main]. Its settings become flags,
// console settings and rows of the menu, which offers a list if the value has a method Choices() []string.
package window

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/hindsight/hindsight/game/window/internal/config"
	"github.com/hindsight/hindsight/render"
)

// View is a game's part of its client. In each frame of a match the window calls Input, advances the client, then
// calls Update, Camera and Draw. Keep what lasts between frames in a game.Local: it starts afresh with every
// connection and every seek in a demo.
type View[I any] struct {
	// Title names the window and the menu. It is the game's name by default.
	Title string
	// Actions are what players can bind keys to. The window lists them on a card, for a player's first moments and on H.
	Actions []Action
	// Commands are added to the console.
	Commands []Command[I]
	// Preferences are the game's own rows of the player's settings.
	Preferences []Preference
	// MainSettings names those of the game's settings that the Play menu shows first. The rest are a page further.
	MainSettings []string
	// Bots is how many join a match in this process, unless --bots says otherwise.
	Bots int
	// FreeCursor keeps the cursor for [Scene.Cursor]. Otherwise the mouse turns Scene.Look.
	FreeCursor bool

	// Input returns what the player holds. It runs again, with no presses, if Update has changed Scene.Look.
	Input func(*Scene[I]) I
	// Update, if set, is the place for events, sounds and animation. It never runs twice for one frame's events.
	Update func(*Scene[I])
	// Camera, if nil, is the [Scene.FirstPerson] view along Scene.Look.
	Camera func(*Scene[I]) render.Camera
	// Draw draws all but the map and its movers, which are already there.
	Draw func(*Scene[I], *render.Frame)
}

// Action is something that a player does with a key or a button.
type Action struct {
	// Name is for the config file and the console: lower-case letters, digits and hyphens.
	Name string
	// Label is for the menu and the card of keys. It is the name by default.
	Label string
	// Keys are the defaults, at most four.
	Keys []render.Key
}

// MoveActions returns the actions that [Scene.Move] reads, on WASD and the arrows, followed by more.
func MoveActions(more ...Action) []Action {
	return append([]Action{
		{"forward", "Forward", []render.Key{render.KeyW, render.KeyUp}},
		{"back", "Back", []render.Key{render.KeyS, render.KeyDown}},
		{"left", "Left", []render.Key{render.KeyA, render.KeyLeft}},
		{"right", "Right", []render.Key{render.KeyD, render.KeyRight}},
	}, more...)
}

// Command is a console command. It can be run only during a match.
type Command[I any] struct {
	Name, Help string
	// Run gets the rest of the line. An error is shown in the console.
	Run func(s *Scene[I], args string) error
}

func own(action, label string, watching bool, key render.Key) config.Binding {
	return config.Binding{Action: action, Label: label, Keys: []render.Key{key}, Watching: watching}
}

// ownBindings are the window's actions. A new one has an underscore in its name, which no game's can have.
var ownBindings = []config.Binding{
	own("show_keys", "Card of keys", false, render.KeyH),
	own("console", "Console", false, render.KeyGrave),
	own("lagometer", "Lagometer", false, render.KeyF1),
	own("timings", "System timings", false, render.KeyF2),
	own("misses", "Prediction misses", false, render.KeyF3),
	own("hitboxes", "Shot hitboxes", false, render.KeyF4),
	own("show_collision", "Collision", false, render.KeyF7),
	own("show_navigation", "Navigation", false, render.KeyF8),
	own("lag-trial", "Lag trial (solo)", false, render.KeyL),
	own("fullscreen", "Full screen", false, render.KeyF11),
	own("screenshot", "Screenshot", false, render.KeyF12),
	own("watch-next", "Watch: next player", true, render.MouseLeft),
	own("watch-previous", "Watch: previous player", true, render.MouseRight),
	own("demo-pause", "Demo: pause", true, render.KeySpace),
	own("demo-back", "Demo: back 5 s", true, render.KeyLeft),
	own("demo-forward", "Demo: forward 5 s", true, render.KeyRight),
	own("demo-slower", "Demo: slower", true, render.KeyDown),
	own("demo-faster", "Demo: faster", true, render.KeyUp),
}

var actionName = regexp.MustCompile(`^[a-z0-9-]+$`)

// bindings checks the view, and returns its actions and the window's own with their default keys.
func (v *View[I]) bindings() ([]config.Binding, error) {
	if v.Input == nil || v.Draw == nil {
		return nil, errors.New("the window.View needs both Input and Draw")
	}
	var all config.Config
	for _, action := range v.Actions {
		taken := func(b config.Binding) bool { return b.Action == action.Name }
		inUse := slices.ContainsFunc(all.Bindings, taken) || slices.ContainsFunc(ownBindings, taken)
		if inUse || !actionName.MatchString(action.Name) {
			return nil, fmt.Errorf(
				"the action %q needs another name: one of lower-case letters, digits and hyphens that is not in use", action.Name)
		}
		all.Bindings = append(all.Bindings, config.Binding{Action: action.Name, Label: action.label()})
	}

	// The game's keys are bound last, so that they take a key from the window's own actions.
	all.Bindings = append(all.Bindings, ownBindings...)
	for _, action := range v.Actions {
		if err := all.Bind(action.Name, action.Keys...); err != nil {
			return nil, err
		}
	}
	return all.Bindings, nil
}
