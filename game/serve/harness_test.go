package serve

import (
	"bytes"
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/serve/internal/config"
	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/internal/lab/soak/testgame"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/quic"
)

// patience is how long a test waits for what takes milliseconds on an idle machine.
const patience = 30 * time.Second

// beServer in the environment turns the test binary into a server, for tests that need a process.
const beServer = "SERVE_TEST_BE_SERVER"

// afterAll removes what tests share.
var afterAll []func()

func TestMain(m *testing.M) {
	if os.Getenv(beServer) != "" {
		Main(testgame.New(), Config{})
	}
	m.Run()
	for _, cleanUp := range afterAll {
		cleanUp()
	}
}

type syncBuffer struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.Write(p)
}

func (b *syncBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.String()
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for end := time.Now().Add(patience); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func mustContain(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// shortDir is short enough to hold a socket.
func shortDir(t testing.TB) string {
	dir, err := os.MkdirTemp("", "serve")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

// command runs the server's command line to its end.
func command(t *testing.T, input string, args ...string) (status int, stdout, stderr string) {
	var out, errs syncBuffer
	root := newCommand(testgame.New(), Config{})
	root.SetIn(strings.NewReader(input))
	root.SetOut(&out)
	root.SetErr(&errs)
	status = cli.Execute(t.Context(), root, args)
	return status, out.String(), errs.String()
}

// running is a server on loopback, in this process.
type running struct {
	*host
	t      testing.TB
	dir    string
	logged syncBuffer
	ended  chan struct{}
	cancel func()
}

func serve(t *testing.T, flags ...string) *running {
	g := testgame.New()
	return serveGame(t, g, Config{BetweenMatches: func(*game.Server) bool { return g.Settings[0].Value.String() == "true" }}, flags...)
}

func serveGame[I any](t testing.TB, g *game.Game[I], own Config, flags ...string) *running {
	t.Helper()
	return serveWith(t, g, own, config.New(g.Name(), g.DefaultMap, g.Settings), flags...)
}

func serveWith[I any](t testing.TB, g *game.Game[I], own Config, settings *config.Config, flags ...string) *running {
	t.Helper()
	s := &running{t: t, dir: shortDir(t), ended: make(chan struct{})}
	if err := errors.Join(settings.Flags.Parse(append([]string{"--listen=127.0.0.1:0", "--state-dir", s.dir}, flags...)), settings.Validate()); err != nil {
		t.Fatal(err)
	}
	var err error
	s.host, err = start(rulesOf(g, own), settings, &s.logged)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		defer close(s.ended)
		defer s.close()
		s.run(ctx)
	}()
	s.cancel = cancel
	t.Cleanup(s.shutDown)
	return s
}

func (s *running) shutDown() {
	s.cancel()
	<-s.ended
}

func (s *running) hasEnded() bool {
	select {
	case <-s.ended:
		return true
	default:
		return false
	}
}

// admin runs a command that must succeed.
func (s *running) admin(line string) string {
	s.t.Helper()
	answer, err := s.execute(line)
	if err != nil {
		s.t.Fatalf("%s: %v", line, err)
	}
	return answer
}

// look reads the server between two ticks.
func look[T any](s *running, read func() T) (value T) {
	s.t.Helper()
	eventually(s.t, "a tick", func() bool {
		return s.do(func() error {
			value = read()
			return nil
		}) == nil
	})
	return value
}

func dial(ctx context.Context, join string) (*quic.Conn, error) {
	address, fingerprint, _ := strings.Cut(join, "#")
	return quic.Dial(ctx, address, quic.DialConfig{Fingerprint: fingerprint})
}

// guest is an honest client that the game's bot drives, on a goroutine of its own.
type guest struct {
	conn   *quic.Conn
	mutex  sync.Mutex
	client *game.Client[testgame.Input]
	done   chan struct{}
}

func connect(ctx context.Context, g *game.Game[testgame.Input], join string, config game.ClientConfig) (*guest, error) {
	conn, err := dial(ctx, join)
	if err != nil {
		return nil, err
	}
	p := &guest{conn: conn, done: make(chan struct{})}
	p.client, err = game.NewClient(g, conn, config)
	if err != nil {
		return nil, err
	}
	go func() {
		defer close(p.done)
		var input testgame.Input
		think := g.NewBot()
		for began, phase := time.Now(), game.Connecting; phase != game.Ended; time.Sleep(5 * time.Millisecond) {
			p.mutex.Lock()
			p.client.Advance(time.Since(began), input)
			phase = p.client.Phase()
			if phase == game.Playing {
				input = think(p.client.Senses())
			}
			p.client.Present(input)
			p.mutex.Unlock()
		}
	}()
	return p, nil
}

func see[T any](p *guest, read func(*game.Client[testgame.Input]) T) T {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return read(p.client)
}

func (p *guest) phase() game.Phase { return see(p, (*game.Client[testgame.Input]).Phase) }
func (p *guest) stats() game.Stats { return see(p, (*game.Client[testgame.Input]).Stats) }

func (p *guest) leave() {
	p.mutex.Lock()
	p.client.Close()
	p.mutex.Unlock()
	<-p.done
	<-p.conn.Done()
}

// try returns a client that is playing or has been refused.
func try(t *testing.T, g *game.Game[testgame.Input], join string, config game.ClientConfig) *guest {
	t.Helper()
	p, err := connect(t.Context(), g, join, config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.leave)
	eventually(t, "an answer", func() bool { return p.phase() >= game.Playing })
	return p
}

func play(t *testing.T, join string, config game.ClientConfig) *guest {
	t.Helper()
	p := try(t, testgame.New(), join, config)
	if err := p.conn.Err(); err != nil {
		t.Fatal(err)
	}
	return p
}

// ending waits for the connection to end for a reason, and returns what the player is told.
func (p *guest) ending(t *testing.T, want transport.Reason) string {
	t.Helper()
	eventually(t, "the connection to end", func() bool { return p.conn.Err() != nil })
	closed, _ := errors.AsType[*transport.Closed](p.conn.Err())
	if closed.Reason != want {
		t.Errorf("the connection ended with %q, want the reason %v", closed, want)
	}
	return closed.Error()
}

func refusal(t *testing.T, join string, config game.ClientConfig, want transport.Reason) string {
	t.Helper()
	return try(t, testgame.New(), join, config).ending(t, want)
}
