package main

import (
	"encoding/json"
	"image"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/internal/plumbing/xvfb"
)

func yard(t *testing.T, more ...string) []string {
	path, err := filepath.Abs("testdata/yard.map")
	if err != nil {
		t.Fatal(err)
	}
	return append([]string{"--countdown=0", "--map", path, "--bots=0"}, more...)
}

var (
	// The sky shows above the wall from the spawn, and not from the foot of the wall.
	aboveWall = image.Rect(width/4, 30, width*3/4, 60)
	aimedAt   = image.Rect(width/2-12, height/2-12, width/2+12, height/2+12)
)

func sky(r, _, b int) bool  { return b > r+40 }
func dark(r, g, b int) bool { return r+g+b < 150 }

func TestThePlayerMovesAndFiresAndADemoShowsIt(t *testing.T) {
	display := xvfb.Start(t, width, height)
	home := newHome(t)
	p := start(t, display, home, yard(t, "--json", "--record=match.demo")...)
	p.Key("h") // the card of keys covers a part of so small a window
	p.until("the sky filled the top at the spawn", func() bool { return share(p.picture(), aboveWall, sky) >= 0.9 })
	p.until("the player reached the wall", func() bool {
		p.hold("w")
		return p.place().x > 235
	})
	before := p.place()
	atWall := p.picture()
	if got := share(atWall, aboveWall, sky); got > 0.05 {
		t.Errorf("the sky still fills %.2f of the top at the wall", got)
	}

	p.MoveBy(200, -100)
	if after := p.place(); math.Abs(after.yaw-before.yaw+11) > 0.11 || math.Abs(after.pitch-before.pitch+5.5) > 0.11 {
		t.Errorf("200 counts right and 100 up turned the view from %+v to %+v", before, after)
	}
	clean := share(p.picture(), aimedAt, dark)
	p.ButtonDown(xvfb.Left)
	time.Sleep(400 * time.Millisecond)
	p.ButtonUp(xvfb.Left)
	p.until("bullets marked the wall", func() bool { return share(p.picture(), aimedAt, dark) > clean+0.3 })

	p.Key("t")
	time.Sleep(500 * time.Millisecond) // the prompt opens with the next frame
	p.Type("hello <b>")
	p.Key("Return")
	p.expect("chat: Player: hello <b>")
	p.keys("Escape", "Up", "Return")
	var report struct{ Shots, Frames int }
	if stdout := p.exited(); json.Unmarshal([]byte(stdout), &report) != nil || report.Shots == 0 || report.Frames == 0 {
		t.Errorf("the report is %s", stdout)
	}

	p = start(t, display, home, "--play=match.demo", "--exec=pause", "--exec=seek 1h")
	if at := p.place(); at.x < 235 || share(p.picture(), aboveWall, sky) > 0.05 {
		t.Errorf("the demo ends at %+v, or under the sky", at)
	}
	p.until("the demo went back to the spawn", func() bool {
		p.keys("Left")
		return p.place().x < 1
	})
	p.keys("Escape", "Up", "Return")
	p.exited()
}

func TestMenuConsoleAndARebindingThatSurvivesARestart(t *testing.T) {
	display := xvfb.Start(t, width, height)
	home := newHome(t)
	p := start(t, display, home, yard(t)...)
	p.keys("Escape", "Up", "Up", "Return", "Return", "Return", "i") // Settings, Keys, Forward
	p.keys("Escape", "Escape", "Escape")
	p.console("bind i", "forward: i")
	p.console("se\tt\tfo\t110", "video.fov = 110")
	p.console("set fov 400", "use a number from 60 to 140")
	p.console("link rtt 100ms", "down delay 50ms")

	p.Key("Escape")
	p.until("the menu showed", func() bool { return share(p.picture(), image.Rect(0, 250, 200, 300), dark) > 0.9 })
	p.MoveTo(p.window, 60, 115) // Play
	p.Click(xvfb.Left)
	p.picture()
	p.MoveTo(p.window, 60, 97) // Start
	p.Click(xvfb.Left)
	p.expect("playing on yard")
	p.Key("grave")
	p.Type("quit")
	p.Key("Return")
	p.exited()

	p = start(t, display, home, yard(t)...)
	p.console("set fov", "video.fov = 110")
	p.hold("w")
	if p.place().x != 0 {
		t.Error("the old key still moves the player")
	}
	p.until("the new key moved the player", func() bool {
		p.hold("i")
		return p.place().x > 20
	})
	p.keys("F1", "F2", "F3", "F4")
	p.until("the overlays showed", func() bool { return share(p.picture(), image.Rect(10, 10, 190, 100), dark) > 0.5 })
	p.keys("Escape", "Up", "Return")
	p.exited()
}

func expectFailure(t *testing.T, env []string, want string) {
	t.Helper()
	cmd := command(t, newHome(t), env, yard(t, "--duration=1s")...)
	output, _ := cmd.CombinedOutput()
	if status := cmd.ProcessState.ExitCode(); status != 1 || strings.Count(string(output), "\n") != 1 || !strings.Contains(string(output), want) {
		t.Errorf("status %d, want 1 and one line with %q:\n%s", status, want, output)
	}
}

func TestNoDisplay(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can be without a display")
	}
	expectFailure(t, append(os.Environ(), "DISPLAY="), "no display")
}

func TestOldOpenGL(t *testing.T) {
	expectFailure(t, append(xvfb.Start(t, width, height).Env(), "MESA_GL_VERSION_OVERRIDE=2.1"), "OpenGL 3.3")
}
