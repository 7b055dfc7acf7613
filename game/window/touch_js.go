package window

import "slices"

// touchLayout is what the page builds its touch controls from. Each control presses a key, which is given by name.
type touchLayout struct {
	// Stick has the key of each of [MoveActions], or is nil in a game without them.
	Stick   map[string]string `json:"stick"`
	Buttons []touchButton     `json:"buttons"`
}

type touchButton struct {
	Label string `json:"label"`
	Key   string `json:"key"`
}

// touchLayout lists the game's actions in their order, each by its first key. One with no key is left out.
func (a *app[I]) touchLayout() (layout touchLayout) {
	if a.view.hasMoveActions() {
		layout.Stick = map[string]string{}
	}
	for _, action := range a.view.Actions {
		keys := a.scene.bound(action.Name)
		switch {
		case len(keys) == 0:
		case layout.Stick != nil && slices.Contains(moveActionNames, action.Name):
			layout.Stick[action.Name] = keys[0].String()
		default:
			layout.Buttons = append(layout.Buttons, touchButton{Label: action.label(), Key: keys[0].String()})
		}
	}
	return layout
}

// touchMode is what a finger on the screen does.
type touchMode string

const (
	touchWaits  touchMode = "wait"
	touchMenu   touchMode = "menu"
	touchCursor touchMode = "cursor"
	touchLooks  touchMode = "look"
)

func (a *app[I]) touchMode() touchMode {
	switch {
	case a.menu.IsOpen() || a.takesText():
		return touchMenu
	case !a.inPlay():
		return touchWaits
	case a.view.FreeCursor || a.scene.FreeCursor:
		return touchCursor
	}
	return touchLooks
}

// takesText reports whether a character would go into a line of text.
func (a *app[I]) takesText() bool {
	return a.console.Open || a.scene.prompt != nil || a.menu.Busy()
}
