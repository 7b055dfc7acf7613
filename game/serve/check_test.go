package serve

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/internal/host/cli"
)

func TestCheck(t *testing.T) {
	for _, test := range []struct {
		file, flag string
		status     int
		want       string
	}{
		{"bots = 3\nover = true", "--name=x", cli.Done, "bots = 3\n"},
		{"bots = 3", "--bots=5", cli.Done, "bots = 5\n"},
		{"\nmap = 'atlantis'", "--name=x", cli.Failed, `line 2: the map "atlantis" is neither`},
		{"bots = -3", "--name=x", cli.Failed, "line 1: bots is -3: use 0 to 4096"},
		{"certificate = 'none.pem'", "--certificate-key=none.pem", cli.Failed, "cannot load the certificate"},
		{"", "--max-players=0", cli.BadUsage, "max-players is 0: use 1 to 4096"},
		{"", "--lagcomp=best", cli.BadUsage, "exact, timestamp or off"},
		{"", "--config=none.toml", cli.Failed, "cannot read the config"},
	} {
		file, state := filepath.Join(t.TempDir(), "server.toml"), filepath.Join(t.TempDir(), "state")
		if err := os.WriteFile(file, []byte(test.file), 0o600); err != nil {
			t.Fatal(err)
		}
		status, out, errs := command(t, "", "--check", "--config", file, "--state-dir", state, test.flag)
		mustContain(t, out+errs, test.want)
		if status != test.status {
			t.Errorf("%+v gave status %d", test, status)
		}
		if _, err := os.Stat(state); err == nil {
			t.Error("--check made the state folder")
		}
	}
}

func TestDamagedStateStopsTheServerAndIsKept(t *testing.T) {
	for _, name := range []string{"identity.pem", "bans.toml"} {
		dir := t.TempDir()
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte("damaged"), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, mode := range []string{"--check", "--duration=1ms"} {
			status, _, errs := command(t, "", "--state-dir", dir, "--listen=127.0.0.1:0", mode)
			if kept, _ := os.ReadFile(path); status != cli.Failed || !strings.Contains(errs, path) || string(kept) != "damaged" {
				t.Errorf("%s %s: status %d, %s", name, mode, status, errs)
			}
		}
	}
}

func TestTheSampleConfigPassesAndTheManualHasEverySetting(t *testing.T) {
	var out strings.Builder
	root := newCommand(arena.New(), Config{})
	root.SetOut(&out)
	if status := cli.Execute(t.Context(), root, []string{"--check", "--config=../../deploy/server.toml", "--state-dir", t.TempDir()}); status != cli.Done {
		t.Fatal("status", status)
	}
	manual, err := os.ReadFile("../../docs/server.md")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(out.String()) {
		if key := strings.Fields(line)[0]; key != "version" && !strings.Contains(string(manual), "`"+key+"`") {
			t.Errorf("docs/server.md does not mention %s", key)
		}
	}
}
