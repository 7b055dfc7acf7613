//go:build unix

package serve

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/serve/internal/config"
	"github.com/hindsight/hindsight/internal/lab/soak/testgame"
	"github.com/hindsight/hindsight/netsync/transport"
)

func TestAReloadTakesAChangedPasswordFromTheConfig(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "server.toml")
	write := func(text string) {
		if err := os.WriteFile(path, []byte("version = 1\n"+text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("")
	open := func(flags ...string) *running {
		g := testgame.New()
		settings := config.New(g.Name(), g.DefaultMap, g.Settings)
		if err := settings.Load(path); err != nil {
			t.Fatal(err)
		}
		return serveWith(t, g, Config{}, settings, flags...)
	}
	reloadsTo := func(s *running, text, want string) {
		t.Helper()
		write(text)
		s.reload()
		if got := look(s, func() string { return s.settings.Password }); got != want {
			t.Errorf("after %.30q the password is %q, want %q", text, got, want)
		}
	}

	s := open()
	playing := play(t, s.join, game.ClientConfig{})
	reloadsTo(s, `password = "sesame"`, "sesame")
	refusal(t, s.join, game.ClientConfig{}, transport.ReasonPassword)
	if err := playing.conn.Err(); err != nil {
		t.Error("a player who was in got", err)
	}

	for _, mistake := range []string{`password = "cut`, `pasword = "typo"`, `password = "` + strings.Repeat("x", 257) + `"`} {
		reloadsTo(s, mistake, "sesame")
	}
	s.admin("set password typed")
	reloadsTo(s, `password = "sesame"`, "typed")
	reloadsTo(s, "", "")
	reloadsTo(open("--password=flag"), `password = "file"`, "flag")
}
