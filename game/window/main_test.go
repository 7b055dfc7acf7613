package window

import (
	"context"
	"encoding/json"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/quic"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

type input struct{ On bool }

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "window")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "HOME", "AppData"} {
		os.Setenv(name, dir)
	}
	m.Run()
}

func newGame() *game.Game[input] {
	g := game.New[input]("test")
	g.OnJoin = func(s *game.Server, p game.Player) { s.Control(p, s.Spawn(physics.Vec3{})) }
	g.NewBot = func() func(*game.Senses) input { return func(*game.Senses) input { return input{true} } }
	return g
}

func newView() View[input] {
	return View[input]{Input: func(*Scene[input]) input { return input{} }, Draw: func(*Scene[input], *render.Frame) {}}
}

func headless(t *testing.T, args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	command := newCommand(newGame(), newView())
	command.SetOut(&out)
	command.SetErr(&errs)
	status = cli.Execute(t.Context(), command, append([]string{"--headless", "--duration=300ms"}, args...))
	return status, out.String(), errs.String()
}

// serve runs a server whose password is "open", and returns its address and fingerprint.
func serve(t *testing.T) (address, fingerprint string) {
	identity, err := quic.NewIdentity()
	if err != nil {
		t.Fatal(err)
	}
	listener, err := quic.Listen("127.0.0.1:0", quic.ListenConfig{Identity: identity})
	if err != nil {
		t.Fatal(err)
	}
	server, err := game.NewServer(newGame(), listener, game.ServerConfig{Admit: func(a game.Applicant) *transport.Closed {
		if a.Password != "open" {
			return &transport.Closed{Reason: transport.ReasonPassword}
		}
		return nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		server.Run(ctx, nil)
		close(stopped)
	}()
	t.Cleanup(func() {
		stop()
		<-stopped
		listener.Close()
	})
	return listener.Addr().String(), identity.Fingerprint()
}

func TestReportAndDemoOfAMatchInThisProcess(t *testing.T) {
	t.Parallel()
	demo := filepath.Join(t.TempDir(), "match.demo")
	status, stdout, stderr := headless(t, "--json", "--bots=2", "--rtt=80ms", "--duration=1500ms", "--record", demo)
	var report map[string]int64
	if err := json.Unmarshal([]byte(stdout), &report); status != cli.Done || err != nil {
		t.Fatalf("status %d: %s%s", status, stdout, stderr)
	}
	want := strings.Fields("bytes_down bytes_up commands frames hits_confirmed hits_late hits_seen hits_unseen mispredictions ping_ms shots snapshots")
	if got := slices.Sorted(maps.Keys(report)); !slices.Equal(got, want) || report["commands"] == 0 || report["snapshots"] == 0 || report["ping_ms"] < 70 {
		t.Errorf("the report is %s", stdout)
	}
	status, _, stderr = headless(t, "--play", demo, "--duration=0", "--exec=seek 1s", "--exec=speed 4", "--exec=watch bot 2")
	if status != cli.Done || stderr != "watching a demo\n" {
		t.Errorf("playing the demo gave status %d: %s", status, stderr)
	}
}

func TestJoiningPinsTheKeyUnlessItIsGiven(t *testing.T) {
	t.Parallel()
	address, fingerprint := serve(t)
	dir, _ := os.UserConfigDir()
	for _, join := range []string{address + "#" + fingerprint, address} {
		status, _, stderr := headless(t, "--connect", join, "--password=open")
		known, _ := os.ReadFile(filepath.Join(dir, "hindsight", "known_servers"))
		if pinned := strings.Contains(string(known), fingerprint); status != cli.Done || pinned != (join == address) {
			t.Errorf("%s: status %d, pinned %v: %s", join, status, pinned, stderr)
		}
	}
}

func TestBadInputGetsOneLineAndAStatus(t *testing.T) {
	t.Parallel()
	address, fingerprint := serve(t)
	mute, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { mute.Close() })
	dir := t.TempDir()
	junk, missing := filepath.Join(dir, "junk"), filepath.Join(dir, "no", "such")
	if err := os.WriteFile(junk, []byte("\n[video]\nfov = 10\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"--connect", mute.LocalAddr().String()}, cli.Failed, "no answer"},
		{[]string{"--connect", address + "#" + fingerprint, "--json"}, cli.Failed, "the password is wrong"},
		{[]string{"--connect", address, "--fingerprint", strings.Repeat("0", 64)}, cli.Failed, "that you gave"},
		{[]string{"--config", junk}, cli.Failed, "line 3: video.fov"},
		{[]string{"--play", junk}, cli.Failed, "demo"},
		{[]string{"--map", missing}, cli.Failed, "neither a file"},
		{[]string{"--map-folder", missing}, cli.Failed, "map folder"},
		{[]string{"--record", missing}, cli.Failed, missing},
		{[]string{"--connect", "nowhere"}, cli.BadUsage, "HOST:PORT"},
		{[]string{"--connect", address, "--bots=3"}, cli.BadUsage, "--bots"},
		{[]string{"--loss=5"}, cli.BadUsage, "loss"},
		{[]string{"--tick-rate=1"}, cli.BadUsage, "tick rate"},
		{[]string{"--name=\x1b[2J"}, cli.BadUsage, "printable"},
		{[]string{"--screenshot=a.png"}, cli.BadUsage, "needs a window"},
	} {
		status, stdout, stderr := headless(t, c.args...)
		if status != c.status || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, c.want) {
			t.Errorf("%q: status %d, want %d with %q: %s%s", c.args, status, c.status, c.want, stdout, stderr)
		}
	}
}

func TestEditLink(t *testing.T) {
	got, err := editLink(transport.Link{Seed: 7}, strings.Fields("loss 0.5 off rtt 150ms jitter 20ms down loss 0.1"))
	want := transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond, Jitter: 20 * time.Millisecond}, 7)
	want.Down.Loss = 0.1
	if err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, line := range []string{"rtt", "rtt 150", "loss lots", "ping 5ms"} {
		if _, err := editLink(want, strings.Fields(line)); err == nil {
			t.Errorf("%q was accepted", line)
		}
	}
}

func TestAViewsMistakesAreNamed(t *testing.T) {
	for _, name := range []string{"console", "forward", "Two words"} {
		view := newView()
		view.Actions = MoveActions(Action{Name: name})
		if _, err := view.bindings(); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("the action %q gave %v", name, err)
		}
	}
}
