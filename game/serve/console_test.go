package serve

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/internal/lab/soak/testgame"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync/transport"
)

func TestConsoleOverTheSocket(t *testing.T) {
	t.Parallel()
	s := serve(t, "--bots=1", "--log-format=json")
	admin := func(args ...string) string {
		t.Helper()
		status, out, errs := command(t, "", append([]string{"admin", "--state-dir", s.dir}, args...)...)
		if status != cli.Done {
			t.Fatalf("%v: status %d: %s", args, status, errs)
		}
		return out
	}
	if info, err := os.Stat(filepath.Join(s.dir, "admin.sock")); runtime.GOOS != "windows" && (err != nil || info.Mode().Perm() != 0o600) {
		t.Error("the socket is not private:", info, err)
	}
	ann := play(t, s.join, game.ClientConfig{Name: "Ann B"})
	vandal := play(t, s.join, game.ClientConfig{Name: "\x1b[2J\nlevel=ERROR"})
	mustContain(t, admin("status"), "2 of 64 players, 1 bot,", `"Ann B"`, `"?[2J?level=ERROR"`, s.join)

	admin("map", "field")
	eventually(t, "the new map", func() bool {
		return see(ann, func(c *game.Client[testgame.Input]) bool {
			return c.Phase() == game.Playing && (*engine.Handle)(c.World).State().World.Level.Name == "field"
		})
	})
	admin("bots", "3")
	admin("kick", "bot 2")
	admin("set", "bots", "4")
	admin("set", "name", "Late\u00a0night\u200d")
	admin("set", "max-players", "2")
	refusal(t, s.join, game.ClientConfig{}, transport.ReasonFull)
	_, answer, _ := command(t, "", "query", "--json", s.join)
	mustContain(t, answer, `"name":"Late night"`, `"map":"field"`, `"players":2,"max_players":2,"bots":4`)
	mustContain(t, admin("profile", "100ms"), "SendSnapshots", "Play")

	admin("kick", "Ann B", "too", "good")
	mustContain(t, ann.ending(t, transport.ReasonKicked), "too good")
	admin("ban", fmt.Sprint(see(vandal, (*game.Client[testgame.Input]).Player).ID))
	vandal.ending(t, transport.ReasonBanned)
	mustContain(t, admin("bans"), "127.0.0.1/32", "1 banned")
	admin("quit")
	<-s.ended
	for line := range strings.Lines(s.logged.String()) {
		if !json.Valid([]byte(line)) {
			t.Errorf("a log line is not JSON: %q", line)
		}
	}
	if status, _, errs := command(t, "", "admin", "--state-dir", s.dir, "status"); status != cli.Failed || !strings.Contains(errs, "no server answers") {
		t.Error(status, errs)
	}
}

func TestConsoleMistakesChangeNothing(t *testing.T) {
	t.Parallel()
	s := serve(t, "--bots=1")
	before := s.admin("set")
	for line, want := range map[string]string{
		"stats":                "help lists them",
		"kick":                 "usage: kick PLAYER",
		"kick nobody":          `0 players are called "nobody"`,
		`kick "open`:           "not closed",
		`ban "Bot 1"`:          "is a bot",
		"ban 192.0.2.300":      "or an address",
		"ban 192.0.2.1 7d":     "such as 30m",
		"unban 192.0.2.1":      "no ban of exactly",
		"map atlantis":         "field, yard",
		"bots -1":              "0 to 4096",
		"set max-players lots": "1 to 4096",
		"set max-player 3":     "did you mean max-players",
		"set tick-rate 30":     "only with a restart",
		"set over perhaps":     `over is "perhaps"`,
		"profile 1h":           "100ms to 1m",
		strings.Repeat(" ", maxLineBytes) + "quit": "at most 4096 bytes",
	} {
		status, out, _ := command(t, line+"\n", "admin", "--state-dir", s.dir)
		mustContain(t, out, "error: ", want)
		if status != cli.Failed {
			t.Errorf("%.30s gave status %d", line, status)
		}
	}
	if after := s.admin("set"); after != before || s.admin("bans") != "0 banned\n" {
		t.Errorf("the settings went from\n%s\nto\n%s", before, after)
	}
}

func TestASecondServerLeavesTheSocketAlone(t *testing.T) {
	t.Parallel()
	first := serve(t, "--name=first")
	if _, err := listenLocally(socketPath(first.settings)); err == nil {
		t.Error("a socket in use was replaced")
	}
	_, out, _ := command(t, "", "admin", "--state-dir", first.dir, "status")
	mustContain(t, out, "first on yard")
}

func (s *running) get(path string) (int, string) {
	s.t.Helper()
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get("http://" + s.monitorAddr.String() + path)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(body)
}

func TestMetricsHealthAndProfiles(t *testing.T) {
	t.Parallel()
	if serve(t).monitorAddr != nil {
		t.Error("metrics are on by default")
	}
	s := serve(t, "--metrics=127.0.0.1:0", "--password=friend")
	play(t, s.join, game.ClientConfig{Password: "friend"})
	refusal(t, s.join, game.ClientConfig{}, transport.ReasonPassword)
	_, text := s.get("/metrics")
	mustContain(t, text, "\nhindsight_players 1\n", `hindsight_disconnects_total{reason="password"} 1`, "hindsight_tick_seconds_bucket", "go_goroutines")
	for _, path := range []string{"/profile", "/profile?seconds=0.2"} {
		var profile ecs.Profile
		if _, text := s.get(path); json.Unmarshal([]byte(text), &profile) != nil || len(profile.Systems) < 8 {
			t.Errorf("%s is %.200s", path, text)
		}
	}
	s.admin("drain")
	for path, want := range map[string]int{"/health": 200, "/ready": 503, "/debug/pprof/heap": 200, "/debug/pprof/cmdline": 404, "/profile?seconds=999": 400} {
		if status, _ := s.get(path); status != want {
			t.Errorf("%s answers %d, want %d", path, status, want)
		}
	}
	stuck := make(chan struct{})
	release := make(chan struct{})
	defer close(release)
	s.work <- func() { close(stuck); <-release }
	<-stuck
	eventually(t, "a stalled server to say so", func() bool { status, _ := s.get("/health"); return status == 503 })
	if !s.hangs(t.Context(), tickWait) {
		t.Error("a drain would wait for ever on a server that has hung")
	}
}

func FuzzConsoleLine(f *testing.F) {
	f.Add(`ban "Ann B" 1h no \ "more"`)
	f.Fuzz(func(t *testing.T, line string) {
		words, err := splitWords(line)
		if err != nil {
			return
		}
		quoted := ""
		for _, word := range words {
			quoted += strconv.Quote(word) + " "
		}
		if again, err := splitWords(quoted); err != nil || !slices.Equal(words, again) {
			t.Errorf("%q became %q: %v", words, again, err)
		}
	})
}

func FuzzQueryAnswer(f *testing.F) {
	f.Add(control.Encode(control.KindInfo, control.Info{Name: "\x1b[2J", Map: "a\nb"}))
	f.Fuzz(func(t *testing.T, message []byte) {
		r, _ := decodeReport(message)
		if text := r.Name + r.Game + r.Version + r.Map + r.LagComp; strings.ContainsFunc(text, unicode.IsControl) || len(text) > 1000 {
			t.Errorf("%q is not fit for a terminal", text)
		}
	})
}
