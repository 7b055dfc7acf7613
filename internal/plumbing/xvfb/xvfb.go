// Package xvfb gives tests a private X display and sends it real key and
// mouse events. It needs the programs Xvfb and xdotool, and skips the test
// where either is missing.
package xvfb

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience bounds each wait for the server, a window or xdotool.
const patience = 30 * time.Second

// Display is a running X server with no window manager.
type Display struct {
	// Name is the value for DISPLAY, such as ":1".
	Name string

	t testing.TB
}

// Start runs a server with a screen of the given size until the test ends. It
// does not change this process's environment: pass Env to a child, or call
// t.Setenv("DISPLAY", d.Name) to open a window in the test itself.
func Start(t testing.TB, width, height int) *Display {
	t.Helper()
	for _, program := range []string{"Xvfb", "xdotool"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not installed (Debian and Ubuntu: apt-get install xvfb xdotool)", program)
		}
	}

	numbers, announce, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer numbers.Close()

	var complaints bytes.Buffer
	server := exec.Command("Xvfb", "-displayfd", "3", "-nolisten", "tcp", "-noreset",
		"-screen", "0", fmt.Sprintf("%dx%dx24", width, height))
	server.ExtraFiles = []*os.File{announce}
	server.Stderr = &complaints
	err = server.Start()
	announce.Close()
	if err != nil {
		t.Fatalf("start Xvfb: %v", err)
	}
	stop := func() {
		// SIGTERM, unlike a kill, lets the server remove its socket.
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	}

	_ = numbers.SetReadDeadline(time.Now().Add(patience))
	number, err := bufio.NewReader(numbers).ReadString('\n')
	if err != nil {
		stop()
		t.Fatalf("Xvfb did not announce a display: %v\n%s", err, &complaints)
	}
	t.Cleanup(stop)
	return &Display{Name: ":" + strings.TrimSpace(number), t: t}
}

// Env returns this process's environment with DISPLAY naming this server.
func (d *Display) Env() []string { return append(os.Environ(), "DISPLAY="+d.Name) }

// Do runs xdotool with the arguments and returns what it printed.
func (d *Display) Do(args ...string) string {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, "xdotool", args...)
	cmd.Env = append(d.Env(), "LC_ALL=C.UTF-8")
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		d.t.Fatalf("xdotool %q: %v\n%s", args, err, &complaints)
	}
	return strings.TrimSpace(string(out))
}

// WaitWindow waits for a visible window whose title contains the text, and
// returns its id for use with Do.
func (d *Display) WaitWindow(title string) string {
	d.t.Helper()
	id, _, _ := strings.Cut(d.Do("search", "--sync", "--onlyvisible", "--name", regexp.QuoteMeta(title)), "\n")
	return id
}

// Key presses and releases a key, named as X does: "w", "space", "Return".
func (d *Display) Key(name string) {
	d.t.Helper()
	d.Do("key", name)
}

// KeyDown presses a key and holds it.
func (d *Display) KeyDown(name string) {
	d.t.Helper()
	d.Do("keydown", name)
}

// KeyUp releases a key.
func (d *Display) KeyUp(name string) {
	d.t.Helper()
	d.Do("keyup", name)
}

// Type types the text.
func (d *Display) Type(text string) {
	d.t.Helper()
	d.Do("type", "--", text)
}

// Button is a mouse button, numbered as X does.
type Button int

// The buttons. X reports a notch of the wheel as a click.
const (
	Left Button = iota + 1
	Middle
	Right
	WheelUp
	WheelDown
)

// Click presses and releases a button.
func (d *Display) Click(b Button) {
	d.t.Helper()
	d.Do("click", strconv.Itoa(int(b)))
}

// ButtonDown presses a button and holds it.
func (d *Display) ButtonDown(b Button) {
	d.t.Helper()
	d.Do("mousedown", strconv.Itoa(int(b)))
}

// ButtonUp releases a button.
func (d *Display) ButtonUp(b Button) {
	d.t.Helper()
	d.Do("mouseup", strconv.Itoa(int(b)))
}

// MoveBy moves the mouse right and down by so many counts.
func (d *Display) MoveBy(dx, dy int) {
	d.t.Helper()
	d.Do("mousemove_relative", "--", strconv.Itoa(dx), strconv.Itoa(dy))
}

// MoveTo puts the cursor at a pixel of the window with the given id.
func (d *Display) MoveTo(window string, x, y int) {
	d.t.Helper()
	d.Do("mousemove", "--window", window, strconv.Itoa(x), strconv.Itoa(y))
}
