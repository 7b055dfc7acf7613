package main

import (
	"bufio"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/internal/plumbing/xvfb"
)

const (
	asGame   = "ARENA_TEST_RUN_MAIN"
	patience = 40 * time.Second
	// At this size the menu is drawn at half its scale.
	width, height = 480, 360
)

// TestMain lets the test binary stand in for the command.
func TestMain(m *testing.M) {
	if os.Getenv(asGame) != "" {
		main()
	}
	m.Run()
}

func command(t *testing.T, home string, env []string, args ...string) *exec.Cmd {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Dir = home
	cmd.Env = append(env, asGame+"=1", "XDG_CONFIG_HOME="+home)
	return cmd
}

// newHome returns a config folder that asks for a small, cheap window.
func newHome(t *testing.T) string {
	home := t.TempDir()
	settings := fmt.Sprintf("sound.volume = 0\n[video]\nwidth = %d\nheight = %d\nantialias = 'off'\nmax-fps = 30\n", width, height)
	if err := os.Mkdir(filepath.Join(home, "hindsight"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(home, "hindsight", "arena.toml"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	return home
}

// player works a running game with real keys and a real mouse, and reads what its console prints.
type player struct {
	*xvfb.Display
	t            *testing.T
	cmd          *exec.Cmd
	home, window string
	lines        chan string
	stdout       strings.Builder
}

func start(t *testing.T, display *xvfb.Display, home string, args ...string) *player {
	t.Helper()
	p := &player{Display: display, t: t, home: home, cmd: command(t, home, display.Env(), args...), lines: make(chan string, 1000)}
	p.cmd.Stdout = &p.stdout
	stderr, err := p.cmd.StderrPipe()
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(p.lines)
		for scanner := bufio.NewScanner(stderr); scanner.Scan(); {
			p.lines <- scanner.Text()
		}
	}()
	p.expect(" on yard")
	p.window = display.WaitWindow("Hindsight Arena")
	display.MoveTo(p.window, width-20, height/2)
	return p
}

// expect returns the next line that holds some text.
func (p *player) expect(text string) string {
	p.t.Helper()
	var skipped []string
	for timeout := time.After(patience); ; {
		select {
		case line, open := <-p.lines:
			if strings.Contains(line, text) {
				return line
			}
			skipped = append(skipped, line)
			if open {
				continue
			}
		case <-timeout:
		}
		p.t.Fatalf("the game did not print %q, but:\n%s", text, strings.Join(skipped, "\n"))
	}
}

// console runs a command and returns the line of its answer that holds some text.
func (p *player) console(line, answer string) string {
	p.t.Helper()
	p.Key("grave")
	p.Type(line)
	p.keys("Return", "Escape")
	return p.expect(answer)
}

func (p *player) keys(names ...string) { p.Do(append([]string{"key"}, names...)...) }

type place struct{ x, y, z, yaw, pitch float64 }

func (p *player) place() (at place) {
	p.t.Helper()
	_, line, _ := strings.Cut(p.console("status", ", eye "), ", eye ")
	if _, err := fmt.Sscanf(line, "%f %f %f, yaw %f, pitch %f", &at.x, &at.y, &at.z, &at.yaw, &at.pitch); err != nil {
		p.t.Fatalf("%q: %v", line, err)
	}
	return at
}

// until repeats an action until it has had its effect.
func (p *player) until(what string, done func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); !done(); {
		if time.Now().After(deadline) {
			p.t.Fatalf("it never happened that %s", what)
		}
	}
}

func (p *player) hold(key string) {
	p.KeyDown(key)
	time.Sleep(300 * time.Millisecond)
	p.KeyUp(key)
}

func (p *player) picture() image.Image {
	p.t.Helper()
	p.Key("F12")
	name := strings.TrimPrefix(p.expect("saved "), "saved ")
	file, err := os.Open(filepath.Join(p.home, name))
	if err != nil {
		p.t.Fatal(err)
	}
	defer file.Close()
	picture, err := png.Decode(file)
	if err != nil {
		p.t.Fatal(err)
	}
	return picture
}

// exited waits for a clean exit, and returns the standard output.
func (p *player) exited() string {
	p.t.Helper()
	defer time.AfterFunc(patience, func() { _ = p.cmd.Process.Kill() }).Stop()
	var rest []string
	for line := range p.lines {
		rest = append(rest, line)
	}
	if err := p.cmd.Wait(); err != nil {
		p.t.Fatalf("%v:\n%s", err, strings.Join(rest, "\n"))
	}
	return p.stdout.String()
}

// share returns how much of an area has pixels of some kind, given red, green and blue from 0 to 255.
func share(picture image.Image, area image.Rectangle, is func(r, g, b int) bool) float64 {
	count := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if r, g, b, _ := picture.At(x, y).RGBA(); is(int(r>>8), int(g>>8), int(b>>8)) {
				count++
			}
		}
	}
	return float64(count) / float64(area.Dx()*area.Dy())
}
