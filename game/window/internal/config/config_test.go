package config

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/render"
)

var defaults = []Binding{
	{Action: "forward", Keys: []render.Key{render.KeyW, render.KeyUp}},
	{Action: "jump", Keys: []render.Key{render.KeySpace}},
	{Action: "demo-pause", Keys: []render.Key{render.KeySpace}, Watching: true},
}

// golden is what testdata/version1.toml holds. Every setting differs from its default.
var golden = Config{
	Name: `Zoë "Z" \o/`, LastServer: "game.example:27960", MapFolder: `C:\Games\maps`,
	Sensitivity: 1.35, InvertMouse: true, Volume: 0.25,
	FOV: 110, Width: 1920, Height: 1080, MaxFPS: 144, Fullscreen: true, VSync: true, Antialias: "8", Quality: "auto",
	Tuning: game.Tuning{
		TimeNudge: 10 * time.Millisecond, ProjectileNudge: 45 * time.Millisecond, SmoothTime: 80 * time.Millisecond, SnapUnits: 32, SnapDegrees: 30,
		GiveUp: 2500 * time.Microsecond, OptOut: 1<<2 | 1<<7, Off: netsync.ErrorSmoothing | netsync.AdaptiveDelay,
	},
	Lagometer: true, Timings: true, Misses: true, Hitboxes: true,
	Bindings: []Binding{
		{Action: "forward", Keys: []render.Key{render.KeyI, render.MouseForward}},
		{Action: "jump"},
		{Action: "demo-pause", Keys: []render.Key{render.KeyP}, Watching: true},
	},
}

func decode(t *testing.T, data []byte) Config {
	t.Helper()
	c := Default(defaults)
	if err := c.Decode(data); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestVersion1OpensHoweverItWasSaved(t *testing.T) {
	data, err := os.ReadFile("testdata/version1.toml")
	if err != nil {
		t.Fatal(err)
	}
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(string(data))) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, data := range map[string][]byte{
		"as it is": data, "written now": golden.Encode(), "UTF-16": wide,
		"CRLF and a byte-order mark": append([]byte("\ufeff"), bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))...),
	} {
		if diff := cmp.Diff(golden, decode(t, data)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestOtherSpellings(t *testing.T) {
	c := decode(t, []byte("video = {FOV = 1e2, max_fps = '60'}\nnet.opt-out = [3, 4]\n[Bindings]\njump = 'W'\n"))
	forward, _ := c.Keys("forward")
	if c.FOV != 100 || c.MaxFPS != 60 || c.Tuning.OptOut != 1<<3|1<<4 || len(forward) != 1 {
		t.Errorf("got %+v", c)
	}
}

func TestErrorsNameTheLineAndWhatIsAllowed(t *testing.T) {
	for text, want := range map[string]string{
		"[video]\n\nfov = 400":                      "line 3: video.fov cannot be \"400\": use a number from 60 to 140",
		"[video]\nfov = nan":                        "line 2: video.fov cannot be",
		"[video]\nmax-fps = 60.5":                   "line 2: video.max-fps cannot be \"60.5\": use a whole number",
		"[mouse]\nspeed = 2":                        "line 2: there is no setting \"mouse.speed\": use one of mouse.sensitivity, mouse.invert",
		"[net]\ntime-nudge = 20":                    "line 2: net.time-nudge cannot be \"20\": use a time from 0ms to 100ms",
		"[net]\noff = 'history'":                    "use any of interpolation, prediction",
		"[bindings]\nfly = ['f']":                   "line 2: there is no action \"fly\": use one of forward, jump, demo-pause",
		"[bindings]\njump = ['spaec']":              "line 2: ",
		"[bindings]\njump = ['escape']":             "line 2: escape always opens the menu",
		"version = 2":                               "line 1: the file has version \"2\"",
		"[player]\nname = Zoe":                      "line 2: ",
		"[player]\nname = 'Zo\xeb'":                 "line 2: this is not UTF-8",
		"[player]\nname = \"\\u001b[2J\"":           "line 2: player.name cannot be \"\\x1b[2J\"",
		"[video]\nfov = 90\nfov = 91":               "line 3: ",
		"[player]\nname = 2020-01-01\n[[x]]\ny = 1": "line 4: there is no setting",
	} {
		c := Default(defaults)
		if err := c.Decode([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAKeyHasOneActionForPlayingAndOneForWatching(t *testing.T) {
	c := Default(defaults)
	if err := c.Bind("forward", render.KeySpace); err != nil {
		t.Fatal(err)
	}
	jump, _ := c.Keys("jump")
	pause, _ := c.Keys("demo-pause")
	if len(jump) != 0 || len(pause) != 1 || len(defaults[1].Keys) != 1 {
		t.Errorf("jump has %v, pause %v and the default for jump %v", jump, pause, defaults[1].Keys)
	}
}

func TestSaveKeepsOtherEditsAndLeavesFlagsOut(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.toml")
	store, err := Open(path, defaults)
	if err != nil {
		t.Fatal(err)
	}
	store.Name = "from a flag"
	store.Settle()
	if err := os.WriteFile(path, []byte("video.fov = 120"), 0o600); err != nil {
		t.Fatal(err)
	}
	store.Volume = 0.1
	if err := store.Save(); err != nil {
		t.Fatal(err)
	}
	if again, err := Open(path, defaults); err != nil || again.Volume != 0.1 || again.FOV != 120 || again.Name != "Player" {
		t.Errorf("got %+v, %v", again.Config, err)
	}
}

func TestABrokenFileIsNeverOverwritten(t *testing.T) {
	const broken = "[video\nfov = 120"
	path := filepath.Join(t.TempDir(), "game.toml")
	store, err := Open(path, defaults)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(broken), 0o600); err != nil {
		t.Fatal(err)
	}
	store.Volume = 0.1
	if err := store.Save(); err == nil || !strings.Contains(err.Error(), "line 1") {
		t.Errorf("saving gave %v", err)
	}
	if data, _ := os.ReadFile(path); string(data) != broken {
		t.Errorf("the file now holds %q", data)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(golden.Encode())
	f.Add([]byte("video = {fov = 1e2}\nbindings.jump = [['w'], {a = 1}]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		c := Default(defaults)
		if err := c.Decode(data); err != nil {
			if strings.ContainsFunc(err.Error(), unicode.IsControl) {
				t.Fatalf("the error %q is not one plain line", err)
			}
			return
		}
		if diff := cmp.Diff(c, decode(t, c.Encode())); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestReturnsEndLinesAndAFalseSpaceIsNamed(t *testing.T) {
	c := Default(defaults, Preference{Name: "gun", Values: []string{"shown", "hidden"}, Value: "shown"})
	if err := c.Decode([]byte("[video]\rfov = 100\r[game]\rgun = \"Hidden\"\r")); err != nil || c.FOV != 100 || c.Preferences[0].Value != "hidden" {
		t.Errorf("%+v, %v", c, err)
	}
	for _, line := range []string{"\u00a0fov = 100", "fov\u00a0= 100", "fov =\u00a0100", "fov = 100\u00a0"} {
		if err := c.Decode([]byte("[video]\n" + line)); err == nil || strings.Contains(err.Error(), "00C2") {
			t.Errorf("%+q gave %v", line, err)
		}
	}
}
