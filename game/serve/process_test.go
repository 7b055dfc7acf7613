//go:build unix

package serve

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/serve/internal/access"
	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/internal/host/demo"
	"github.com/hindsight/hindsight/netsync/transport"
)

var kills = flag.Int("kills", 8, "how many times to kill a server at a random moment")

type process struct {
	*exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	logged syncBuffer
}

func launch(t *testing.T, dir string, flags ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.Command(os.Args[0], append([]string{"--listen=127.0.0.1:0", "--state-dir", dir}, flags...)...)}
	p.Env = append(os.Environ(), beServer+"=1", "GORACE=atexit_sleep_ms=0")
	p.Stderr = &p.logged
	p.in, _ = p.StdinPipe()
	out, _ := p.StdoutPipe()
	p.out = bufio.NewReader(out)
	if p.Start() != nil {
		t.Fatal("cannot start", p.Path)
	}
	t.Cleanup(func() { _ = p.Process.Kill() })
	return p
}

func (p *process) line() string {
	line, _ := p.out.ReadString('\n')
	return strings.TrimSpace(line)
}

func TestSIGTERMTellsThePlayersAndClosesTheDemo(t *testing.T) {
	t.Parallel()
	dir := shortDir(t)
	path := filepath.Join(dir, "match.demo")
	server := launch(t, dir, "--record", path)
	join := server.line()
	fmt.Fprintln(server.in, "bots 2")
	mustContain(t, server.line(), "bots = 2")
	server.in.Close() // which must not stop it
	p := play(t, join, game.ClientConfig{})
	eventually(t, "some play", func() bool { return p.stats().Snapshots > 10 })
	if err := errors.Join(server.Process.Signal(syscall.SIGTERM), server.Wait()); err != nil {
		t.Fatal(err, server.logged.String())
	}
	mustContain(t, p.ending(t, transport.ReasonShutdown), "the server shut down")
	if file, err := demo.Open(path); err != nil || file.Truncated || file.Ticks() < 10 {
		t.Errorf("the demo is not whole: %v", err)
	}
}

func TestSignalsDrainAndReloadBans(t *testing.T) {
	t.Parallel()
	dir := shortDir(t)
	server := launch(t, dir)
	p := play(t, server.line(), game.ClientConfig{})
	_ = server.Process.Signal(syscall.SIGUSR1)
	eventually(t, "the drain", func() bool { return strings.Contains(server.logged.String(), "draining") })
	if err := os.WriteFile(filepath.Join(dir, "bans.toml"), []byte("version = 1\n[[ban]]\naddress = '127.0.0.1'\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	_ = server.Process.Signal(syscall.SIGHUP)
	p.ending(t, transport.ReasonBanned)
	if err := server.Wait(); err != nil {
		t.Error(err, server.logged.String())
	}
}

// Half of the kills fall while the server starts and makes its key, and half while it writes bans and a demo.
func TestKillAtAnyMomentLeavesEveryFileReadable(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	startTime := time.Duration(0)
	const settings = "version = 1\nbots = 4\n"
	var keys, demos, bans int
	for round := range *kills {
		dir := shortDir(t)
		file, recording := filepath.Join(dir, "server.toml"), filepath.Join(dir, "match.demo")
		if err := os.WriteFile(file, []byte(settings), 0o600); err != nil {
			t.Fatal(err)
		}
		server := launch(t, dir, "--config", file, "--record", recording)
		began := time.Now()
		join := ""
		confirmed := 0
		if round%2 == 0 {
			join = server.line()
			startTime = time.Since(began)
			time.AfterFunc(time.Duration(random.Int64N(int64(1500*time.Millisecond))), func() { _ = server.Process.Kill() })
			fmt.Fprintln(server.in, "ban 192.0.2.0")
			for strings.HasPrefix(server.line(), "banned") {
				confirmed++
				fmt.Fprintf(server.in, "ban 192.0.2.%d\n", confirmed)
			}
		} else {
			time.Sleep(time.Duration(random.Int64N(int64(startTime * 5 / 4))))
			_ = server.Process.Kill()
		}
		_ = server.Wait()

		if _, err := os.Stat(filepath.Join(dir, "identity.pem")); err == nil {
			keys++
		}
		if list, err := access.OpenBans(dir); err != nil || len(list.List(time.Now())) < confirmed {
			t.Fatalf("round %d: %d bans were confirmed, and are not all there: %v", round, confirmed, err)
		}
		bans += confirmed
		if recorded, err := demo.Open(recording); err == nil && recorded.Truncated {
			demos++
		} else if !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("round %d: the demo: %v", round, err)
		}
		status, again, errs := command(t, "", "--config", file, "--state-dir", dir, "--listen=127.0.0.1:0", "--duration=1ms")
		if _, fingerprint, _ := strings.Cut(join, "#"); status != cli.Done || !strings.Contains(again, fingerprint) || strings.Contains(errs, "WARN") {
			t.Errorf("round %d: it was %s, and came back as %s with status %d: %s", round, join, again, status, errs)
		}
	}
	t.Logf("%d kills left %d keys, %d demos and %d confirmed bans", *kills, keys, demos, bans)
}
