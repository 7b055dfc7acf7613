package lab

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/internal/host/demo"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

const oddName = "<b>$x_1$&\x1b[31m"

// recordShots has one player fire at the middle of the other in every 20th command, and 30 units over it in between.
func recordShots(t *testing.T, config game.ServerConfig) string {
	g := pucks()
	g.Command.Add("Point", func(c *game.Command[push]) {
		if c.Tick()%10 != 0 || c.PlayerName(c.Player.ID) == "prey" {
			return
		}
		c.Rewind(func() {
			for e := range game.Each[components.Hitbox](c) {
				if pose, seen := c.Pose(e); seen && e != c.Self {
					pose.Origin.Z += float64(c.Tick() % 20 * 3)
					c.Cast(game.Cast{Ray: physics.Ray{From: c.Eye(), Dir: pose.Origin.Sub(c.Eye()).Normalize(), Length: 4000}})
				}
			}
		})
	})
	m := gametest.New(t, g, config)
	m.Join(gametest.JoinConfig{ClientConfig: game.ClientConfig{Name: oddName}, Link: transport.Symmetric(transport.Conditions{Delay: 150 * time.Millisecond}, 1)})
	m.Join(gametest.JoinConfig{ClientConfig: game.ClientConfig{Name: "prey"}}).Autoplay()
	m.Run(2 * time.Second)
	path := filepath.Join(t.TempDir(), "match.demo")
	recorder, err := demo.Record(path, m.Server.World)
	if err != nil {
		t.Fatal(err)
	}
	m.Run(3 * time.Second)
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestVerdicts(t *testing.T) {
	for want, config := range map[string]game.ServerConfig{
		"It hit, as it did on screen. prey had since moved":                 {},
		"It missed, as it did on screen. The ray passed 1":                  {},
		"but hit on the server. With lag compensation set to off":           {Mode: netsync.ModeOff},
		"ms old, but the server would go back only 100 ms: it tested a box": {MaxRewind: 100 * time.Millisecond},
	} {
		r := report[demoReport](t, pucks(), "version ticks shots truncated", "demo", recordShots(t, config), "--list")
		if r.Shots != 18 || r.Truncated || (r.Disagreements == 0) != (config.Mode == netsync.ModeExact && config.MaxRewind == 0) ||
			!slices.ContainsFunc(r.List, func(s shotReport) bool { return strings.Contains(s.Verdict, want) }) {
			t.Errorf("no shot says %q: %+v", want, r)
		}
	}
}

func TestANameStaysText(t *testing.T) {
	path := recordShots(t, game.ServerConfig{})
	picture := filepath.Join(t.TempDir(), "shot.svg")
	out := text(t, pucks(), "demo", path, "--shot", "0", "--plot", picture) + text(t, pucks(), "demo", path, "--list")
	expect(t, out, "<b>$x_1$&", "the shooter saw", "the server tested", "it really was")
	if strings.Contains(out, "\x1b") {
		t.Errorf("an escape got through: %q", out)
	}
	data, _ := os.ReadFile(picture)
	var svg struct {
		Text []string `xml:"g>text"`
	}
	if err := xml.Unmarshal(data, &svg); err != nil {
		t.Fatal(err)
	}
	expect(t, strings.Join(svg.Text, "\n"), "Shot 0: <b>$x_1$&")
}

func TestACutDemoSaysSo(t *testing.T) {
	path := recordShots(t, game.ServerConfig{})
	data, _ := os.ReadFile(path)
	if err := os.WriteFile(path, data[:len(data)-20], 0o600); err != nil {
		t.Fatal(err)
	}
	expect(t, text(t, pucks(), "demo", path), "cut off")
	r := report[demoReport](t, pucks(), "", "demo", path)
	if _, errs, status := execute(t, pucks(), "demo", path, "--shot", strconv.Itoa(r.Shots)); !r.Truncated || r.Ticks == 0 || status != cli.BadUsage {
		t.Errorf("got %+v, and past its last shot %d: %s", r, status, errs)
	}
}
