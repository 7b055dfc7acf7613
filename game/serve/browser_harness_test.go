//go:build browser

package serve

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/page"
)

// These tests drive Debian's chromium: go test -tags browser -run Browser ./game/serve

var picturesDir = flag.String("pictures", "", "a folder to keep the browser tests' screenshots in")

// browserPatience is how long a test waits for what takes seconds on an idle machine.
const browserPatience = 3 * time.Minute

const (
	projectRoot   = "../../"
	arenaClient   = projectRoot + "cmd/arena"
	galleryClient = "./testdata/gallery/client"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var built = map[string]string{}

// once builds something into a folder that every test shares.
func once(t testing.TB, name string, build func(dir string) error) string {
	t.Helper()
	if built[name] == "" {
		dir, err := os.MkdirTemp("", "built")
		must(t, err)
		afterAll = append(afterAll, func() { os.RemoveAll(dir) })
		must(t, build(dir))
		built[name] = dir
	}
	return built[name]
}

func pageOf(t testing.TB, client string) string {
	return once(t, "page "+client, func(dir string) error { return page.Build(t.Context(), client, dir) })
}

func program(t testing.TB, pkg string) string {
	return filepath.Join(once(t, pkg, func(dir string) error {
		build := exec.Command("go", "build", "-o", dir, pkg)
		build.Stderr = os.Stderr
		return build.Run()
	}), filepath.Base(pkg))
}

func webFlags(t testing.TB, client string, more ...string) []string {
	return append([]string{"--web=127.0.0.1:0", "--web-dir", pageOf(t, client)}, more...)
}

// insecure names loopback so that a browser takes it for another machine, and so has no WebTransport on plain http.
func insecure(link string) string { return strings.Replace(link, "127.0.0.1", "game.test", 1) }

// tab is a page in a Chromium of its own.
type tab struct {
	t       testing.TB
	ctx     context.Context
	console syncBuffer
	x, y    float64 // the mouse
}

// openTab is the tab of a visitor who has been asked for a name before.
func openTab(t testing.TB, width, height int, more ...chromedp.ExecAllocatorOption) *tab {
	t.Helper()
	b := openFreshTab(t, width, height, more...)
	b.beforeEachPage(`try { localStorage.setItem("hindsight asked for a name " + location.pathname, "yes") } catch {}`)
	return b
}

func (b *tab) beforeEachPage(script string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	must(b.t, err)
}

func openFreshTab(t testing.TB, width, height int, more ...chromedp.ExecAllocatorOption) *tab {
	t.Helper()
	path, err := exec.LookPath("chromium")
	must(t, err)
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.StartTimeout(browserPatience), chromedp.Flag("no-sandbox", os.Getuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP game.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
	}
	for name := range strings.FieldsSeq(`headless no-first-run disable-background-networking disable-component-update disable-sync
		no-proxy-server disable-popup-blocking disable-dev-shm-usage enable-unsafe-swiftshader`) {
		options = append(options, chromedp.Flag(name, true))
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(options, more...)...)
	ctx, closeTab := chromedp.NewContext(allocator)
	b := &tab{t: t, ctx: ctx}
	t.Cleanup(func() {
		closeTab()
		stop()
		if text := b.console.String(); t.Failed() || strings.Contains(text, "WebGL:") || strings.Contains(text, "GL_INVALID") {
			t.Errorf("the browser's console:\n%s", text)
		}
	})
	b.do()
	messages := chromedp.Console(ctx)
	go func() {
		for message := range messages {
			fmt.Fprintln(&b.console, message.Text)
		}
	}()
	b.resize(width, height, 1)
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

func (b *tab) resize(width, height int, ratio float64) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: int64(width), Height: int64(height), DeviceScaleFactor: ratio,
	})
	must(b.t, err)
}

func (b *tab) visit(link string) {
	b.t.Helper()
	b.do(chromedp.Navigate(link))
}

func eval[T any](b *tab, script string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	must(b.t, err)
	return value
}

func patiently(t testing.TB, what string, done func() bool) {
	t.Helper()
	for end := time.Now().Add(browserPatience); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// until waits for a script to be true, across reloads.
func (b *tab) until(script string) {
	b.t.Helper()
	patiently(b.t, script, func() bool {
		holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("!!("+script+")"))
		return holds
	})
}

func (b *tab) text(id string) string {
	b.t.Helper()
	return eval[string](b, fmt.Sprintf("document.getElementById(%q).textContent", id))
}

func (b *tab) count(name string) int64 {
	b.t.Helper()
	return eval[int64](b, "hindsight.report()."+name)
}

// plays waits for the match to be on screen, and for a second's worth of new snapshots. It gives the click without
// which a visitor does not enter a server's match.
func (b *tab) plays() {
	b.t.Helper()
	const asksForClick = "!document.getElementById('hint').hidden"
	b.until("hindsight.report?.().snapshots || document.getElementById('cover').dataset.cause || " + asksForClick)
	if eval[bool](b, "!!document.getElementById('cover').dataset.cause") {
		b.t.Fatalf("the page says: %s %s", b.text("sentence"), b.text("detail"))
	}
	if b.count("snapshots") == 0 {
		b.takeMouse()
	}
	patiently(b.t, "the level", func() bool { return strings.Contains(b.console.String(), "playing ") })
	b.until(fmt.Sprint("hindsight.report().snapshots > ", b.count("snapshots")+60))
}

// drawsOn waits for some more frames.
func (b *tab) drawsOn() {
	b.t.Helper()
	b.until(fmt.Sprint("hindsight.report().frames > ", b.count("frames")+3))
}

// fails waits for a cause, and returns all that the page says of it.
func (b *tab) fails(cause string) string {
	b.t.Helper()
	b.until(fmt.Sprintf("document.getElementById('cover').dataset.cause === %q", cause))
	return eval[string](b, "document.getElementById('cover').innerText")
}

func (b *tab) mouse(kind input.DispatchMouseEventType, options ...chromedp.MouseOption) {
	b.t.Helper()
	b.do(chromedp.MouseEvent(kind, b.x, b.y, options...))
}

func (b *tab) moveBy(x, y float64) {
	b.t.Helper()
	b.x, b.y = b.x+x, b.y+y
	b.mouse(chromedp.MouseMoved)
}

func (b *tab) click() {
	b.t.Helper()
	b.mouse(chromedp.MousePressed, chromedp.ButtonLeft, chromedp.ClickCount(1))
	b.mouse(chromedp.MouseReleased, chromedp.ButtonLeft, chromedp.ClickCount(1))
}

// takeMouse clicks when the page asks for it, unless the page has the mouse.
func (b *tab) takeMouse() {
	b.t.Helper()
	b.until("document.pointerLockElement || !document.getElementById('hint').hidden")
	if eval[bool](b, "!!document.pointerLockElement") {
		return
	}
	b.moveBy(50-b.x, 50-b.y)
	b.click()
	b.until("document.pointerLockElement && document.getElementById('hint').hidden")
}

func (b *tab) key(code string, down bool) {
	b.t.Helper()
	kind := map[bool]input.DispatchKeyEventType{true: "rawKeyDown", false: "keyUp"}[down]
	_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code, Key: code})
	must(b.t, err)
}

func (b *tab) tap(code string) {
	b.t.Helper()
	b.key(code, true)
	b.key(code, false)
}

func (b *tab) picture(name string) image.Image {
	b.t.Helper()
	data, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	must(b.t, err)
	return decodePicture(b.t, name, data)
}

func decodePicture(t testing.TB, name string, data []byte) image.Image {
	t.Helper()
	if *picturesDir != "" {
		must(t, os.WriteFile(filepath.Join(*picturesDir, name+".png"), data, 0o644))
	}
	picture, err := png.Decode(bytes.NewReader(data))
	must(t, err)
	return picture
}

// difference is the mean gap between two pictures' channels within an area, from 0 to 255.
func difference(a, b image.Image, area image.Rectangle) float64 {
	var sum float64
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			r1, g1, b1, _ := a.At(x, y).RGBA()
			r2, g2, b2, _ := b.At(x, y).RGBA()
			sum += math.Abs(float64(r1)-float64(r2)) + math.Abs(float64(g1)-float64(g2)) + math.Abs(float64(b1)-float64(b2))
		}
	}
	return sum / 257 / 3 / float64(area.Dx()*area.Dy())
}

// joinIdle adds a native client that touches nothing.
func joinIdle[I any](t testing.TB, g *game.Game[I], join, name string) {
	t.Helper()
	conn, err := dial(t.Context(), join)
	must(t, err)
	client, err := game.NewClient(g, conn, game.ClientConfig{Name: name})
	must(t, err)
	go func() {
		var idle I
		for began := time.Now(); t.Context().Err() == nil; time.Sleep(16 * time.Millisecond) {
			client.Advance(time.Since(began), idle)
			client.Present(idle)
		}
		client.Close()
	}()
	t.Cleanup(func() { <-conn.Done() })
}

// playerNamed waits for a player to be in the match.
func (s *running) playerNamed(name string) (found game.Player) {
	s.t.Helper()
	patiently(s.t, name+" to join", func() bool {
		return look(s, func() bool {
			for found = range s.server.Players() {
				if _, has := s.server.Self(found); has && s.server.PlayerName(found.ID) == name {
					return true
				}
			}
			return false
		})
	})
	return found
}

// withBody reads or changes where a player is.
func (s *running) withBody(p game.Player, change func(*components.Transform)) components.Transform {
	s.t.Helper()
	return look(s, func() components.Transform {
		self, _ := s.server.Self(p)
		at := game.Get[components.Transform](s.server, self)
		if change != nil {
			change(at)
		}
		return *at
	})
}

func (s *running) body(p game.Player) components.Transform {
	s.t.Helper()
	return s.withBody(p, nil)
}
