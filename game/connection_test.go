package game_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/netsync/transport"
)

const slab = `{
"classname" "worldspawn"
{
( -64 -64 -16 ) ( -64 -63 -16 ) ( -64 -64 -15 ) floor 0 0 0 1 1
( -64 -64 -16 ) ( -64 -64 -15 ) ( -63 -64 -16 ) floor 0 0 0 1 1
( -64 -64 -16 ) ( -63 -64 -16 ) ( -64 -63 -16 ) floor 0 0 0 1 1
( 64 64 0 ) ( 64 65 0 ) ( 65 64 0 ) floor 0 0 0 1 1
( 64 64 0 ) ( 65 64 0 ) ( 64 64 1 ) floor 0 0 0 1 1
( 64 64 0 ) ( 64 64 1 ) ( 64 65 0 ) floor 0 0 0 1 1
}
}
`

func TestAClientDownloadsAMapThatItLacksOrHasWrong(t *testing.T) {
	withMap := func(text string) *game.Game[input] {
		g := spawning()
		g.Maps = fstest.MapFS{"slab.map": {Data: []byte(text)}}
		g.DefaultMap = "slab"
		return g
	}
	m, err := match.New(withMap(slab), game.ServerConfig{})
	if err != nil {
		t.Fatal(err)
	}
	m.Game = withMap(strings.ReplaceAll(slab, "-16", "-32"))
	c, err := m.Join(match.Joining{Link: far.Link})
	if err != nil {
		t.Fatal(err)
	}
	m.Run(3 * time.Second)
	if c.Phase() != game.Playing || c.Map().Collision.Bounds() != m.Server.Map().Collision.Bounds() {
		t.Fatalf("the client is in phase %v on %v", c.Phase(), c.Map().Collision.Bounds())
	}
	file := filepath.Join(t.TempDir(), "large.map")
	large := []byte(slab)
	for range 40000 { // many chunks, even when packed
		large = fmt.Appendf(large, "// %x\n", m.Server.Rand().Uint64())
	}
	if err := os.WriteFile(file, large, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := m.Server.ChangeMap("missing"); err == nil || !strings.Contains(err.Error(), "slab") {
		t.Errorf("a missing map gives %v", err)
	}
	if err := m.Server.ChangeMap(file); err != nil {
		t.Fatal(err)
	}
	id := c.Player().ID
	m.Run(20 * time.Second)
	if c.Phase() != game.Playing || c.Map().Name != "large" || c.Player().ID != id {
		t.Errorf("after the change the client is in phase %v on %s (%v)", c.Phase(), c.Map().Name, c.Err())
	}
}

func TestAPlayerRejoinsWithWhatWasKeptOnItsEntity(t *testing.T) {
	type tally struct{ Count int32 }
	g := spawning()
	game.Replicate[tally](g)
	m := gametest.New(t, g, game.ServerConfig{})
	lost, witness := m.Join(far), m.Join(far)
	game.Set(m.Server, lost.OnServer(lost.Player().Entity), tally{7})
	lost.SetLink(transport.Symmetric(transport.Conditions{Loss: 1}, 1))
	m.Run(20 * time.Second)
	if lost.Phase() != game.Ended || total[components.Connection](witness) != 1 || total[components.Controlled](m.Server) != 1 {
		t.Fatalf("after the outage the client is in phase %v, and another sees %d players", lost.Phase(), total[components.Connection](witness))
	}
	back := m.Join(gametest.JoinConfig{ClientConfig: game.ClientConfig{RejoinKey: lost.RejoinKey()}})
	stranger := m.Join(gametest.JoinConfig{ClientConfig: game.ClientConfig{RejoinKey: lost.RejoinKey()}})
	m.Run(time.Second)
	if back.Player().ID != lost.Player().ID || game.Get[tally](back, back.Player().Entity).Count != 7 || back.Self().IsZero() || total[tally](witness) != 1 {
		t.Error("the player did not get its entity back")
	}
	if stranger.Player().ID == lost.Player().ID {
		t.Error("a used key worked again")
	}
}

func TestNamesStayText(t *testing.T) {
	m := gametest.New(t, spawning(), game.ServerConfig{})
	c := m.Join(gametest.JoinConfig{ClientConfig: game.ClientConfig{Name: "\x1b[2Ja\nb\u202e" + strings.Repeat("é", 40)}})
	if name := c.PlayerName(c.Player().ID); name != "?[2Ja?b?"+strings.Repeat("é", 12) {
		t.Errorf("the name is %q", name)
	}
}
