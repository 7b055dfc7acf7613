package render

import (
	"errors"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/internal/plumbing/xvfb"
)

func TestRealInput(t *testing.T) {
	s := openScreen(t)
	id := s.x.WaitWindow("render test")
	s.x.MoveTo(id, 100, 60)
	s.until("the cursor", func(in *Input) bool { return in.Cursor() == Point{100, 60} })

	s.x.KeyDown("w")
	s.until("w pressed", func(in *Input) bool { return in.Pressed(KeyW) })
	s.until("w repeating", func(in *Input) bool { return slices.Contains(in.Events(), Event{Key: KeyW, Repeat: true}) })
	if in := s.Input(); !in.Down(KeyW) || in.Pressed(KeyW) {
		t.Error("a held key must be down, and not pressed again")
	}
	s.x.KeyUp("w")
	s.until("w released", func(in *Input) bool { return !in.Down(KeyW) })

	for button, key := range map[xvfb.Button]Key{
		xvfb.Left: MouseLeft, xvfb.Right: MouseRight, xvfb.Middle: MouseMiddle, xvfb.WheelUp: WheelUp, xvfb.WheelDown: WheelDown,
	} {
		s.x.Click(button)
		s.until(key.String()+" down", func(in *Input) bool { return in.Down(key) && in.Pressed(key) })
		s.until(key.String()+" up", func(in *Input) bool { return !in.Down(key) })
	}

	s.x.Type("Hi, 5!")
	typed := ""
	s.until("the text", func(in *Input) bool {
		for _, e := range in.Events() {
			if e.Rune != 0 {
				typed += string(e.Rune)
			}
		}
		return len(typed) >= 6
	})
	if typed != "Hi, 5!" {
		t.Errorf("typed %q", typed)
	}

	s.Capture(true)
	s.Poll()
	if s.Input().Motion() != (Point{}) {
		t.Errorf("capturing moved the mouse by %v", s.Input().Motion())
	}
	var moved Point
	gather := func(in *Input) { moved = Point{moved.X + in.Motion().X, moved.Y + in.Motion().Y} }
	for i := 1.0; i <= 4; i++ { // farther than the window is wide
		s.x.MoveBy(100, -7)
		s.until("the exact motion", func(in *Input) bool { gather(in); return moved == Point{100 * i, -7 * i} })
	}
	s.Capture(false)
	s.x.MoveTo(id, 5, 5)
	s.until("the free cursor", func(in *Input) bool { gather(in); return in.Cursor() == Point{5, 5} })
	if moved.X != 400 {
		t.Errorf("a free cursor made motion: %v", moved)
	}
}

func TestTapInsideAFrameIsDownForOneFrame(t *testing.T) {
	var in Input
	in.act(KeySpace, press)
	in.act(KeySpace, release)
	in.scroll(0.6)
	if !in.Down(KeySpace) || !in.Pressed(KeySpace) || in.Down(WheelUp) {
		t.Error("first frame")
	}
	in.nextFrame()
	in.scroll(0.6)
	if in.Down(KeySpace) || !in.Down(WheelUp) {
		t.Error("second frame")
	}
}

func TestKeyNames(t *testing.T) {
	for _, k := range Keys() {
		if got, err := ParseKey(strings.ToUpper(k.String())); got != k || err != nil {
			t.Errorf("%v came back as %v, %v", k, got, err)
		}
	}
	// Players' bindings are saved under these names, so each must stay readable.
	golden, err := os.ReadFile("testdata/keys.txt")
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(string(golden)) {
		if k, err := ParseKey(name); err != nil || k.String() != name {
			t.Errorf("%s: %v, %v", name, k, err)
		}
	}
	if _, err := ParseKey("\x1b[2J"); err == nil || strings.Contains(err.Error(), "\x1b") {
		t.Errorf("got %q", err)
	}
}

func TestResizeFullscreenAndScreenshotFile(t *testing.T) {
	s := openScreen(t)
	sized := func(width, height int) {
		t.Helper()
		s.until("the new size", func(*Input) bool { s.Present(); return s.pixels == image.Pt(width, height) })
		s.Present()
		picture := s.shoot(Camera{}, func(f *Frame) {
			w, h := f.Size()
			f.Rect(Rect{w - 4, h - 4, 4, 4}, red)
		})
		if _, got := inked(picture); got != image.Rect(width-4, height-4, width, height) {
			t.Errorf("the corner is at %v", got)
		}
	}
	s.x.Do("windowsize", s.x.WaitWindow("render test"), "400", "200")
	sized(400, 200)
	s.SetFullscreen(true)
	sized(640, 480)
	s.SetFullscreen(false)
	sized(400, 200)

	path := filepath.Join(t.TempDir(), "shot.png")
	if err := s.SaveScreenshot(path); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if config, err := png.DecodeConfig(file); err != nil || config.Width != 400 {
		t.Errorf("saved %+v, %v", config, err)
	}
	if s.SaveScreenshot(filepath.Join(path, "no", "folder.png")) == nil {
		t.Error("saving into a missing folder gave no error")
	}
	if _, err := Open(WindowConfig{}); err == nil {
		t.Error("a second window opened")
	}
}

func TestFrameCapWaits(t *testing.T) {
	s := openScreen(t)
	s.SetMaxFPS(50)
	s.Present()
	start := time.Now()
	for range 6 {
		s.Present()
	}
	if took := time.Since(start); took < 100*time.Millisecond { // a slow machine only takes longer
		t.Errorf("six frames at 50 a second took %v", took)
	}
}

func TestOpenFailsInOneLine(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs X11")
	}
	fails := func(config WindowConfig, want error) {
		t.Helper()
		w, err := Open(config)
		if err == nil {
			w.Close()
		}
		if err == nil || want != nil && !errors.Is(err, want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	t.Setenv("DISPLAY", "")
	fails(WindowConfig{}, ErrNoDisplay)

	t.Setenv("DISPLAY", xvfb.Start(t, 64, 64).Name)
	fails(WindowConfig{Width: -1, Height: 5}, nil)
	fails(WindowConfig{Samples: 99}, nil)

	// Mesa reads its override once in a process.
	child := exec.Command(os.Args[0], "-test.run=^TestOldOpenGL$", "-test.v")
	child.Env = append(os.Environ(), "MESA_GL_VERSION_OVERRIDE=2.1")
	if out, err := child.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS") {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestOldOpenGL(t *testing.T) {
	if os.Getenv("MESA_GL_VERSION_OVERRIDE") != "2.1" {
		t.Skip("runs as a child of TestOpenFailsInOneLine")
	}
	if _, err := Open(WindowConfig{}); !errors.Is(err, ErrOldOpenGL) {
		t.Errorf("got %v", err)
	}
}
