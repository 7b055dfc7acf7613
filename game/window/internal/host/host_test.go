package host

import (
	"archive/zip"
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/demo"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/quic"
	"github.com/hindsight/hindsight/physics"
)

type input struct{ On bool }

var silent = slog.New(slog.DiscardHandler)

func TestRejoinsAsTheSamePlayerAfterATimeout(t *testing.T) {
	g := game.New[input]("test")
	g.OnJoin = func(s *game.Server, p game.Player) { s.Control(p, s.Spawn(physics.Vec3{})) }
	identity, err := quic.NewIdentity()
	if err != nil {
		t.Fatal(err)
	}
	listener, err := quic.Listen("127.0.0.1:0", quic.ListenConfig{Identity: identity, IdleTimeout: time.Second})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	server, err := game.NewServer(g, listener, game.ServerConfig{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	go func() {
		server.Run(ctx, nil)
		close(stopped)
	}()
	defer func() {
		stop()
		<-stopped
	}()

	dir := t.TempDir()
	start := time.Now()
	h := &Host[input]{Game: g, Log: silent, RecordTo: filepath.Join(dir, "match.demo")}
	until := func(done func() bool) {
		t.Helper()
		for ; !done(); time.Sleep(5 * time.Millisecond) {
			if _, err := h.Advance(time.Since(start), 0, input{}); err != nil || time.Since(start) > time.Minute {
				t.Fatalf("stuck at %q: %v", h.Status, err)
			}
		}
	}
	playing := func() bool { return h.Client != nil && h.Client.Stats().Snapshots > 10 }
	h.Join(Target{Address: listener.Addr().String(), Fingerprint: identity.Fingerprint()})
	until(playing)
	first := h.Client
	h.conn.SetLink(transport.Symmetric(transport.Conditions{Loss: 1}, 1))
	until(func() bool { return h.Client != first && playing() })
	second := h.Client
	report, err := h.Close()
	if err != nil || second.Player().ID != first.Player().ID || report.Snapshots != first.Stats().Snapshots+second.Stats().Snapshots {
		t.Errorf("player %d came back as %d, with %+v and %v", first.Player().ID, second.Player().ID, report, err)
	}
	for _, name := range []string{"match.demo", "match-2.demo"} {
		if file, err := demo.Open(filepath.Join(dir, name)); err != nil || file.Truncated {
			t.Errorf("%s is not whole: %v", name, err)
		}
	}
}

func TestParseTarget(t *testing.T) {
	if got, err := ParseTarget(" [::1]:27960#ABCD\n", "abcd", "pw"); err != nil || got != (Target{Address: "[::1]:27960", Fingerprint: "ABCD", Password: "pw"}) {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, join := range []string{"", "host", "host:0", "host:port", "host:70000", "host:1#", "host:1#other"} {
		if got, err := ParseTarget(join, "abcd", ""); err == nil {
			t.Errorf("%q gave %+v", join, got)
		}
	}
}

func TestTheLibraryFindsOnlyWhatItListed(t *testing.T) {
	outside := t.TempDir()
	dir := filepath.Join(outside, "library")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(os.Mkdir(dir, 0o700))
	for _, name := range []string{"secret.map", "library/Loose.map", "library/broken.pk3"} {
		must(os.WriteFile(filepath.Join(outside, name), []byte(name), 0o600))
	}
	file, err := os.Create(filepath.Join(dir, "pack.pk3"))
	must(err)
	archive := zip.NewWriter(file)
	entry, err := archive.Create("maps/packed.bsp")
	must(err)
	_, err = entry.Write([]byte("level"))
	must(err)
	must(archive.Close())
	must(file.Close())

	library, err := OpenLibrary(dir, silent)
	must(err)
	if names := library.Names(); !slices.Equal(names, []string{"loose", "packed"}) || library.Locate("packed") != file.Name()+":packed" {
		t.Errorf("it holds %q, with one at %s", names, library.Locate("packed"))
	}
	if source, found := library.Find("Packed"); !found || string(source.Data) != "level" {
		t.Errorf("got %q", source.Data)
	}
	if _, found := library.Find("../secret"); found {
		t.Error("a name left the folder")
	}
}

func TestASoloMatchRunsOnTheFramesClockAndOutlivesALongStall(t *testing.T) {
	g := game.New[input]("test")
	g.OnJoin = func(s *game.Server, p game.Player) { s.Control(p, s.Spawn(physics.Vec3{})) }
	h := &Host[input]{Game: g, Log: silent}
	if err := h.SetLink(transport.Symmetric(transport.Conditions{Delay: 50 * time.Millisecond}, 1)); err != nil {
		t.Fatal(err)
	}
	var now time.Duration
	play := func() game.Player {
		t.Helper()
		for frames := 0; frames < 100; now += 30 * time.Millisecond {
			if _, err := h.Advance(now, 0, input{}); err != nil {
				t.Fatal(err)
			}
			if h.Client != nil {
				frames++
			} else {
				h.attempt.done <- <-h.attempt.done // time waits for the attempt
			}
		}
		if stats := h.Client.Stats(); stats.Snapshots < 150 || (stats.Ping-100*time.Millisecond).Abs() > 5*time.Millisecond {
			t.Fatalf("3 s gave %d snapshots at a ping of %v", stats.Snapshots, stats.Ping)
		}
		return h.Client.Player()
	}
	h.Play(game.ServerConfig{})
	before := play()
	now += time.Minute
	if after := play(); after.ID != before.ID {
		t.Errorf("player %d came back as %d", before.ID, after.ID)
	}
}

func TestARejoinWaitsForRoom(t *testing.T) {
	h := &Host[input]{Game: game.New[input]("test"), Log: silent}
	refusals := 0
	now := time.Duration(0)
	h.Play(game.ServerConfig{Admit: func(game.Applicant) *transport.Closed {
		if refusals == 0 {
			return nil
		}
		refusals--
		return &transport.Closed{Reason: transport.ReasonFull}
	}})
	defer h.Leave()
	play := func() game.Player {
		for was := h.Client; h.Client == nil || h.Client == was || h.Client.Phase() != game.Playing; time.Sleep(time.Millisecond) {
			now += 10 * time.Millisecond
			if _, err := h.Advance(now, 0, input{}); err != nil {
				t.Fatal(err)
			}
		}
		return h.Client.Player()
	}
	first := play()
	refusals = 2
	h.conn.Close(transport.ReasonTimeout, "")
	if second := play(); second.ID != first.ID || refusals != 0 {
		t.Errorf("player %d came back as %d, with %d refusals to go", first.ID, second.ID, refusals)
	}
}

func TestPauseStopsASoloMatchAndLeavesNoTrace(t *testing.T) {
	h, now := &Host[input]{Game: game.New[input]("test"), Log: silent}, time.Duration(0)
	h.Play(game.ServerConfig{})
	defer h.Leave()
	h.Between(func(*game.Server) {})
	run := func(paused bool, frames int) (ticks int64) {
		before := h.local.server.Tick()
		h.Paused = paused
		for range frames {
			now += 10 * time.Millisecond
			if _, err := h.Advance(now, 0, input{}); err != nil {
				t.Fatal(err)
			}
		}
		return h.local.server.Tick() - before
	}
	run(false, 100)
	client := h.Client
	if paused, resumed := run(true, 6000), run(false, 100); paused != 0 || resumed != 60 || h.Client != client {
		t.Errorf("%d ticks ran in the pause and %d in the second after it", paused, resumed)
	}
	if err := h.CheckMap("oa_dm44"); err == nil || !h.Active() {
		t.Errorf("a typo gave %v", err)
	}
}
