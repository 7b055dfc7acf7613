package window

import (
	"io"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/game/window/internal/ui"
	"github.com/hindsight/hindsight/render"
)

func appWithActions(t *testing.T, actions []Action) *app[input] {
	t.Helper()
	view := newView()
	view.Actions = actions
	a, err := newApp(newGame(), view, &flags{config: filepath.Join(t.TempDir(), "test.toml")}, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestTheKeyCardListsActionsAsTheyAreBoundNow(t *testing.T) {
	a := appWithActions(t, MoveActions(
		Action{Name: "fire", Keys: []render.Key{render.MouseLeft}},
		Action{Name: "wave", Label: "Wave a hand"},
		Action{Name: "map", Label: "Open the map", Keys: []render.Key{render.KeyF2}},
	))
	if err := a.settings.Bind("forward", render.KeyI); err != nil {
		t.Fatal(err)
	}

	want := []ui.CardRow{
		{Keys: "I A S D", Label: "Move"},
		{Keys: "MOUSE1", Label: "Fire"},
		{Keys: "F2", Label: "Open the map"},
		{Keys: "F1 F3 F4", Label: "See the netcode at work"},
		{Keys: "L", Label: "Try lag, uncompensated"},
		{Keys: "H", Label: "Show or hide these keys"},
		{Keys: "ESCAPE", Label: "Menu"},
	}
	if got := a.keyRows(true); !slices.Equal(got, want) {
		t.Errorf("in a solo match the card has %v", got)
	}
	wantOnline := slices.DeleteFunc(want, func(row ui.CardRow) bool { return row.Keys == "L" })
	if got := a.keyRows(false); !slices.Equal(got, wantOnline) {
		t.Errorf("online the card has %v", got)
	}
}

func TestTheKeyCardKeepsALoneMoveActionApart(t *testing.T) {
	a := appWithActions(t, []Action{{Name: "left", Label: "Left flipper", Keys: []render.Key{render.KeyZ}}})
	if got := a.keyRows(true)[0]; got != (ui.CardRow{Keys: "Z", Label: "Left flipper"}) {
		t.Errorf("the first row is %v", got)
	}
}

func TestTheKeyCardGreetsAndThenAnswersItsKey(t *testing.T) {
	a := appWithActions(t, nil)
	expect := func(when string, want float64) {
		t.Helper()
		if got := a.keyCard.opacity(a.greets()); got != want {
			t.Errorf("%s, the card's opacity is %g", when, got)
		}
	}
	press := func() { a.route(render.Event{Key: render.KeyH}, ui.Keyboard{}) }

	expect("at first", 1)
	a.keyCard.shownFor = keyCardWelcome
	expect("after the greeting", 0)
	press()
	expect("after its key", 1)
	press()
	expect("after its key again", 0)

	a.keyCard = keyCard{}
	press()
	expect("after its key during the greeting", 0)
	a.scene.Prompt("Say", func(string) {})
	press()
	expect("after its letter in a chat line", 0)
}
