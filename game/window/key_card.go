package window

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/game/window/internal/ui"
)

const (
	// The card greets a player for keyCardWelcome of play, and fades in the last keyCardFade of that.
	keyCardWelcome = 20 * time.Second
	keyCardFade    = 2 * time.Second
)

// moveActionNames are in the order that spells WASD.
var moveActionNames = []string{"forward", "left", "back", "right"}

// keyCard is the list of keys that a player sees at first, and on request. The zero value is about to greet.
type keyCard struct {
	shownFor time.Duration
	// Once the player has pressed the card's key, only that key shows or hides it.
	switched, open bool
}

// opacity is from 0 to 1. With no greeting, the card shows only on request.
func (k *keyCard) opacity(greeting bool) float64 {
	switch {
	case k.switched && k.open:
		return 1
	case k.switched || !greeting:
		return 0
	}
	left := keyCardWelcome - k.shownFor
	return min(max(float64(left)/float64(keyCardFade), 0), 1)
}

// greets reports whether a person is at the keys of a match, and so needs to know them.
func (a *app[I]) greets() bool { return a.host.Demo == nil && !a.flags.autoplay && !usesTouch() }

func (a *app[I]) switchKeyCard() {
	a.keyCard.open = a.keyCard.opacity(a.greets()) == 0
	a.keyCard.switched = true
}

// drawKeyCard counts only the time for which the card is on screen, so a visit to a menu uses none of the greeting.
func (a *app[I]) drawKeyCard(c ui.Canvas) {
	opacity := a.keyCard.opacity(a.greets())
	if opacity == 0 || a.menu.IsOpen() {
		return
	}
	a.keyCard.shownFor += a.scene.Elapsed
	ui.DrawCard(c, a.keyRows(a.host.Solo()), opacity)
}

// keyRows lists the game's actions and then the window's, each by its first key. One with no key is left out.
func (a *app[I]) keyRows(solo bool) []ui.CardRow {
	var rows []ui.CardRow
	add := func(label string, actions ...string) {
		var names []string
		for _, action := range actions {
			if keys := a.scene.bound(action); len(keys) > 0 {
				names = append(names, strings.ToUpper(keys[0].String()))
			}
		}
		if len(names) > 0 {
			rows = append(rows, ui.CardRow{Keys: strings.Join(names, " "), Label: label})
		}
	}

	moves := a.view.hasMoveActions()
	if moves {
		add("Move", moveActionNames...)
	}
	for _, action := range a.view.Actions {
		inMoveRow := moves && slices.Contains(moveActionNames, action.Name)
		if !inMoveRow {
			add(action.label(), action.Name)
		}
	}

	add("See the netcode at work", "lagometer", "timings", "misses", "hitboxes")
	if solo {
		add("Try lag, uncompensated", "lag-trial")
	}
	add("Show or hide these keys", "show_keys")
	return append(rows, ui.CardRow{Keys: "ESCAPE", Label: "Menu"})
}

func (a Action) label() string { return capitalise(cmp.Or(a.Label, a.Name)) }

// hasMoveActions reports whether the view has all four of [MoveActions].
func (v *View[I]) hasMoveActions() bool {
	for _, name := range moveActionNames {
		if !slices.ContainsFunc(v.Actions, func(action Action) bool { return action.Name == name }) {
			return false
		}
	}
	return true
}
