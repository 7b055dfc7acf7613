package lab

import (
	"cmp"
	"encoding/json"
	"fmt"
	"image/png"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/netsync"
)

func isPicture(t *testing.T, path string) {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if size, err := png.DecodeConfig(file); err != nil || size.Width < 600 {
		t.Errorf("%s is %+v: %v", path, size, err)
	}
}

func TestAccuracyOfAGameWithNoAim(t *testing.T) {
	plot := filepath.Join(t.TempDir(), "accuracy.png")
	const keys = "shots seen_hits seen_misses false_misses false_hits max_error_units causes clamped_shots view_delay_ms frozen_frame_share commands moves_run mispredictions"
	r := report[comparison](t, pucks(), keys, "accuracy", "--table", "--shots", "400", "--rtt", "150ms", "--jitter", "20ms", "--loss", "0.1", "--plot", plot)
	if exact, timestamp, off := r.Rows[0], r.Rows[1], r.Rows[2]; exact.Mode != netsync.ModeExact || r.Shots != 400 || r.Disagreements() != 0 ||
		timestamp.Disagreements() == 0 || off.Disagreements() <= timestamp.Disagreements() {
		t.Errorf("got %+v", r)
	}
	isPicture(t, plot)
	single := []string{"accuracy", "--shots", "100", "--rtt", "80ms", "--loss", "0.1"}
	if first := text(t, pucks(), single...); first != text(t, pucks(), single...) || first == text(t, pucks(), append(single, "--seed", "2")...) {
		t.Errorf("the seed does not decide the run:\n%s", first)
	}
}

func TestAccuracyFailsWhenExactIsNot(t *testing.T) {
	g := pucks()
	if _, err := move(g, "StoreHistory before SmoothClients"); err != nil {
		t.Fatal(err)
	}
	out, errs, status := execute(t, g, "accuracy", "--shots", "100")
	expect(t, out+errs, "UNEXPLAINED", "the rewind is not exact")
	if status != cli.Failed {
		t.Errorf("the status is %d", status)
	}
}

func TestOrder(t *testing.T) {
	r := report[orderReport](t, pucks(), "server command client", "order")
	if r.Server[0] != "ReceiveCommands" || !slices.Equal(r.Command, []string{"Slide"}) || r.Client[0] != "ReceiveSnapshots" {
		t.Errorf("got %+v", r)
	}
	expect(t, text(t, pucks(), "order"), "MissileThink", "shifts  after MoveMovers", "(history must hold what is published)")
}

// The clock of a synctest bubble moves only in sleeps, so these times are exact.
func TestASlowSystemTopsTheProfile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := pucks()
		g.Server.Add("Dawdle", func(*game.Server) { time.Sleep(900 * time.Microsecond) })
		g.Command.Add("Ponder", func(c *game.Command[push]) {
			if _, onServer := c.Server(); onServer {
				c.Rewind(func() { time.Sleep(25 * time.Microsecond) })
			}
		})
		folder := t.TempDir()
		r := report[profileReport](t, g, "systems", "profile", "--players", "4", "--duration", "1s", "--plot", folder+"/tick.png", "--trace", folder+"/trace.json")
		top := slices.MaxFunc(r.Systems, func(a, b ecs.Timing) int { return cmp.Compare(a.Share, b.Share) })
		if top.Name != "Dawdle" || top.Calls != 60 || math.Abs(top.Share-0.9) > 0.01 || math.Abs(r.systemsMicros()/r.TickMicros-1) > 0.01 {
			t.Errorf("%+v is on top, and the systems take %g of %g µs", top, r.systemsMicros(), r.TickMicros)
		}
		shift := r.Systems[slices.IndexFunc(r.Systems, func(s ecs.Timing) bool { return s.Name == "shift" })]
		if shift.Parent != "Ponder" || shift.Frame != "server" || shift.Calls != 240 || shift.MaxMicros != 25 || len(r.Frames) != 2 {
			t.Errorf("the shift is %+v, in the frames %+v", shift, r.Frames)
		}
		isPicture(t, folder+"/tick.png")
		trace, _ := os.ReadFile(folder + "/trace.json")
		expect(t, string(trace), `"name":"Dawdle","ph":"X"`, `"name":"Interpolate"`)
	})
}

func TestBandwidthFindsAnExpensiveField(t *testing.T) {
	type noise struct {
		Still bool
		Hiss  [8]uint16
	}
	g := pucks()
	game.ReplicateSingle[noise](g)
	g.Server.Add("Hiss", func(s *game.Server) {
		for i := range 8 {
			game.Single[noise](s).Hiss[i] = uint16(s.Rand().Uint64())
		}
	})
	r := report[profileReport](t, g, "bandwidth", "profile", "--players", "3", "--duration", "1s").Bandwidth
	// Random bits cannot be coded in fewer, and every client is sent them 60 times a second.
	const least = 8 * 16 * 60
	if top := r.Components[0]; top.Name != "noise" || top.Bits < least || top.Bits > 2.5*least || !strings.HasPrefix(top.Fields[0].Name, "Hiss") || r.Framing <= 0 {
		t.Errorf("got %+v", r)
	}
}

func TestExperiment(t *testing.T) {
	g := pucks()
	e := report[profileReport](t, g, "systems experiment", "profile", "--players", "2", "--duration", "200ms", "--move", "StoreHistory before SmoothClients").Experiment
	if len(e.Overridden) != 1 || e.Before.Accuracy.Disagreements() != 0 || e.After.Accuracy.Disagreements() < 200 {
		t.Errorf("it overrode %q, and accuracy went from %+v to %+v", e.Overridden, e.Before.Accuracy, e.After.Accuracy)
	}
	var out strings.Builder
	e.text(&out)
	expect(t, out.String(), "It overrides: StoreHistory after SmoothClients", "mispredictions", "Slide")
	expect(t, text(t, g, "order"), "after SmoothClients (history")
}

func TestProfileFromAServer(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/profile":
			_ = json.NewEncoder(w).Encode(ecs.Profile{
				Frames: []ecs.Timing{{Name: "server", Frame: "server", Calls: 7}}, Systems: []ecs.Timing{{Name: "Odd\x1b[2J", Frame: "server", Depth: 1 << 40}},
			})
		case "/metrics":
			fmt.Fprintln(w, "# HELP")
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	expect(t, text(t, pucks(), "profile", "--from", server.URL), "Odd<U+001B>[2J")
	for path, want := range map[string]string{"/metrics": "does not answer with a profile", "/other": "404"} {
		_, errs, _ := execute(t, pucks(), "profile", "--from", server.URL+path)
		expect(t, errs, want)
	}
}

var litter *[64]byte

func TestLoadCountsOnlyTheServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := pucks()
		g.Server.Add("Work", func(*game.Server) {
			for range 20 {
				litter = new([64]byte)
			}
			time.Sleep(300 * time.Microsecond)
		})
		g.Client.Add("Waste", func(*game.Client[push]) {
			for range 100 {
				litter = new([64]byte)
			}
			time.Sleep(time.Millisecond)
		})
		r := report[map[string]float64](t, g, "players disconnects", "load", "--players", "5", "--duration", "2s")
		if r["ticks"] != 120 || r["tick_p50_us"] != 300 || r["tick_p99_us"] != 300 || r["allocs_per_tick"] < 20 || r["allocs_per_tick"] > 30 ||
			r["players_seen"] != 4 || r["frags"] != 2 || r["down_bytes_per_client_s"] < 600 || r["up_bytes_per_client_s"] < 300 {
			t.Errorf("got %v", r)
		}
	})
}

func TestBadInput(t *testing.T) {
	junk := filepath.Join(t.TempDir(), "junk.map")
	if err := os.WriteFile(junk, []byte("{ { ( 1"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args, want string
		status     int
	}{
		{"nonsense", "unknown command", cli.BadUsage},
		{"accuracy --shots 0", "--shots is 0", cli.BadUsage},
		{"accuracy --fps NaN", "--fps is NaN", cli.BadUsage},
		{"accuracy --loss 2", "loss", cli.BadUsage},
		{"accuracy --snapshot-rate 7", "snapshot rate", cli.BadUsage},
		{"accuracy --budget 3", "64 or more", cli.BadUsage},
		{"accuracy --sweep --rtt 1s", "--rtt does not apply", cli.BadUsage},
		{"accuracy --sweep --table", "--table", cli.BadUsage},
		{"accuracy --plot a.gif", ".png", cli.BadUsage},
		{"accuracy --map nowhere", "nowhere", cli.Failed},
		{"profile --trace no/such/t.json", "no folder", cli.BadUsage},
		{"profile --move Slide", "A before B", cli.BadUsage},
		{"profile --duration 0s", "--duration", cli.BadUsage},
		{"profile --from nowhere", "URL", cli.BadUsage},
		{"load --players -1", "--players is -1", cli.BadUsage},
		{"load --transport pigeon", "memory or quic", cli.BadUsage},
		{"load --connect 127.0.0.1:0 --bots 2", "--bots does not apply", cli.BadUsage},
		{"map", "1 arg", cli.BadUsage},
		{"map " + junk, "junk", cli.Failed},
		{"demo " + junk, "not a Hindsight demo", cli.Failed},
		{"demo " + junk + " --plot a.png", "--shot", cli.BadUsage},
	} {
		if out, errs, status := execute(t, pucks(), strings.Fields(c.args)...); status != c.status || out != "" || !strings.Contains(errs, c.want) {
			t.Errorf("%s ended with %d, want %d and %q: %s%s", c.args, status, c.status, c.want, out, errs)
		}
	}
	botless := pucks()
	botless.NewBot = nil
	_, errs, _ := execute(t, botless, "load")
	expect(t, errs, "set Game.NewBot")
}
