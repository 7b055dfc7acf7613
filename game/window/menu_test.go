package window

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window/internal/ui"
	"github.com/hindsight/hindsight/render"
)

// menuApp has the actions Jump, on Space, and Use, on E. It has no window and no match.
func menuApp(t *testing.T, g *game.Game[input], f flags) *app[input] {
	t.Helper()
	view := newView()
	view.Actions = []Action{{"jump", "Jump", []render.Key{render.KeySpace}}, {"use", "Use", []render.Key{render.KeyE}}}
	f.config = filepath.Join(t.TempDir(), "settings.toml")
	a, err := newApp(g, view, &f, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func (a *app[I]) pressInMenu(keys ...render.Key) {
	for _, key := range keys {
		a.menu.Take(render.Event{Key: key}, ui.Keyboard{})
	}
}

func (a *app[I]) typeInMenu(text string) {
	a.menu.Take(render.Event{Key: render.KeyU}, ui.Keyboard{Control: true})
	for _, r := range text {
		a.menu.Take(render.Event{Rune: r}, ui.Keyboard{})
	}
}

func TestALongNameIsShortenedWithASign(t *testing.T) {
	a := menuApp(t, newGame(), flags{name: "Александра Иванова"})
	if got := a.settings.Name; got != "Александра Иван…" {
		t.Errorf("the name is %q", got)
	}
}

func TestAStoredMapFolderThatHasGoneStopsNothing(t *testing.T) {
	file := filepath.Join(t.TempDir(), "settings.toml")
	if err := os.WriteFile(file, []byte("[player]\nmap-folder = \"no such folder\"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if status, _, stderr := headless(t, "--config", file); status != 0 || !strings.Contains(stderr, "map folder") {
		t.Errorf("status %d: %s", status, stderr)
	}
}

func TestAKeyIsTakenOnlyAfterAWarningAndCanBeReset(t *testing.T) {
	a := menuApp(t, newGame(), flags{})
	want := func(when, jump, use string) {
		t.Helper()
		if a.keyNames("jump") != jump || a.keyNames("use") != use {
			t.Errorf("%s, jump has %s and use has %s", when, a.keyNames("jump"), a.keyNames("use"))
		}
	}

	a.keysPage()
	a.pressInMenu(render.KeyEnter, render.KeyE)
	want("after one press", "space", "e")
	if !strings.Contains(a.menu.Notice, "Use") {
		t.Errorf("the warning is %q", a.menu.Notice)
	}
	a.pressInMenu(render.KeyEscape, render.KeyEnter, render.KeyE)
	want("after Escape and one more", "space", "e")
	a.pressInMenu(render.KeyE)
	want("after two in a row", "e", "none")

	a.pressInMenu(render.KeyUp, render.KeyUp, render.KeyEnter, render.KeyDown, render.KeyEnter)
	want("after the reset", "space", "e")
}

func TestARefusedStartChangesNoRule(t *testing.T) {
	var rules flag.FlagSet
	frags := rules.Int("frag-limit", 10, "")
	lives := rules.Int("max-lives", 3, "")
	g := newGame()
	g.NewBot = nil
	rules.VisitAll(func(f *flag.Flag) { g.Settings = append(g.Settings, game.Setting{Name: f.Name, Value: f.Value}) })

	a := menuApp(t, g, flags{})
	err := a.setRules([]string{"20", "many"})
	if err == nil || !strings.HasPrefix(err.Error(), "Max lives") || *frags != 10 || *lives != 3 {
		t.Errorf("the rules are %d and %d, after: %v", *frags, *lives, err)
	}
}

func TestTheMenuCallsASettingByItsLabel(t *testing.T) {
	a := menuApp(t, newGame(), flags{})
	a.page("Netcode", a.optionRows([]string{"net.off"})...)
	a.typeInMenu("all of them")
	a.pressInMenu(render.KeyEnter)
	if !strings.HasPrefix(a.menu.Notice, "Techniques off cannot be") {
		t.Errorf("the notice is %q", a.menu.Notice)
	}
}

func TestTheTrialKeepsBothCountsAndLeavesOutTheDead(t *testing.T) {
	var trial lagTrial
	trial.switchCompensation(game.Stats{})
	trial.switchCompensation(game.Stats{HitsSeen: 1})
	off, on := trial.hits(game.Stats{HitsSeen: 32, HitsConfirmed: 28, HitsLate: 3})
	if off.String() != "1 hit on your screen, 0 counted" || on.String() != "28 hits on your screen, 28 counted" {
		t.Errorf("off: %v; on: %v", off, on)
	}
}
