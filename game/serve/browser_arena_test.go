//go:build browser

package serve

import (
	"fmt"
	"image"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/examples/carball"
	"github.com/hindsight/hindsight/examples/tag"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/internal/plumbing/xvfb"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

const pictureWidth, pictureHeight = 640, 360

// duel is an arena in which everyone starts at one spot, and a native player stands before it.
type duel struct {
	*running
	native game.Player
	spot   physics.Vec3 // the native player's
}

func stageDuel(t *testing.T) duel {
	d := duel{running: serveGame(t, arena.New(), Config{}, webFlags(t, arenaClient)...)}
	start := look(d.running, func() maps.Spawn {
		level := d.server.Map()
		level.Spawns = level.Spawns[:1]
		return level.Spawns[0]
	})
	joinIdle(t, arena.New(), d.join, "Native")
	d.native = d.playerNamed("Native")
	d.spot = d.body(d.native).Origin.AddScaled(physics.Angles{Yaw: start.Yaw + 20}.Forward(), 110)
	d.withBody(d.native, func(at *components.Transform) { at.Teleport(d.spot) })
	return d
}

func (d duel) desktopPicture(x *xvfb.Display) image.Image {
	dir := d.t.TempDir()
	settings, file := filepath.Join(dir, "arena.toml"), filepath.Join(dir, "desktop.png")
	must(d.t, os.WriteFile(settings, fmt.Appendf(nil, "version = 1\n[video]\nwidth = %d\nheight = %d\n", pictureWidth, pictureHeight), 0o600))
	client := exec.Command(program(d.t, arenaClient), "--connect", d.join, "--name=Guest", "--config", settings, "--duration=4s", "--screenshot", file)
	client.Env = x.Env()
	if out, err := client.CombinedOutput(); err != nil {
		d.t.Fatalf("%v\n%s", err, out)
	}
	patiently(d.t, "the desktop's player to go", func() bool { return look(d.running, func() int { return len(d.state.Roster.All()) }) == 1 })
	data, err := os.ReadFile(file)
	must(d.t, err)
	return decodePicture(d.t, "desktop", data)
}

// Parts of the duel's picture.
var (
	wholeArea  = image.Rect(0, 0, pictureWidth, pictureHeight)
	figureArea = image.Rect(125, 170, 220, 300)
	hudArea    = image.Rect(0, 315, 200, 360)
)

// alike waits for a picture that is close to the desktop's in every part, as the first ones have effects of joining.
func alike(t *testing.T, desktop image.Image, take func() image.Image) (picture image.Image) {
	t.Helper()
	var whole, figure, hud float64
	defer func() {
		t.Logf("from the desktop's picture, of 255: %.1f in all, %.1f at the figure, %.1f at the HUD", whole, figure, hud)
	}()
	patiently(t, "a picture like the desktop's", func() bool {
		picture = take()
		whole = difference(desktop, picture, wholeArea)
		figure = difference(desktop, picture, figureArea)
		hud = difference(desktop, picture, hudArea)
		return max(whole, figure, hud) < 7
	})
	return picture
}

// aim turns a player towards the native one, by counts of the mouse.
func (d duel) aim(guest game.Player, moveBy func(x, y float64)) {
	const degreesPerCount = 0.022 * 2.5
	patiently(d.t, "the mouse to turn the player", func() bool {
		at := d.body(guest)
		wrong := math.Remainder(at.Angles.Yaw-physics.AnglesOf(d.body(d.native).Origin.Sub(at.Origin)).Yaw, 360)
		if math.Abs(wrong) < 2 {
			return true
		}
		moveBy(math.Round(max(-40, min(wrong/degreesPerCount/2, 40))), 0)
		patiently(d.t, "the server to see the turn", func() bool { return d.body(guest).Angles != at.Angles })
		return false
	})
}

func (d duel) nativeHealth() int16 {
	return look(d.running, func() int16 {
		self, _ := d.server.Self(d.native)
		return game.Get[arena.Vitals](d.server, self).Health
	})
}

func TestBrowserPlaysTheArenaBesideANativeClient(t *testing.T) {
	d := stageDuel(t)
	desktop := d.desktopPicture(xvfb.Start(t, pictureWidth, pictureHeight))

	b := openTab(t, pictureWidth, pictureHeight)
	b.visit(d.link + "?name=Guest")
	b.plays()
	b.takeMouse()
	guest := d.playerNamed("Guest")
	if notice := b.text("notice"); notice != "" {
		t.Errorf("it is not on WebTransport: %s", notice)
	}
	picture := alike(t, desktop, func() image.Image { return b.picture("chromium") })
	patiently(t, "the figure to leave its part of the picture", func() bool {
		d.withBody(d.native, func(at *components.Transform) { at.Teleport(d.spot.Add(physics.Vec3{Z: 100})) })
		return difference(picture, b.picture("chromium-no-figure"), figureArea) > 14
	})
	d.withBody(d.native, func(at *components.Transform) { at.Teleport(d.spot) })

	b.resize(320, 180, 1) // which a software renderer draws sooner
	eval[bool](b, `{
		const post = MessagePort.prototype.postMessage; // by which samples go to the speakers
		MessagePort.prototype.postMessage = function (samples, options) {
			globalThis.heard ||= samples.some(sample => sample !== 0);
			post.call(this, samples, options);
		};
		true;
	}`)
	d.aim(guest, b.moveBy)
	patiently(t, "three confirmed hits that hurt", func() bool {
		b.click()
		b.plays()
		return b.count("hits_confirmed") >= 3 && d.nativeHealth() < 100
	})
	t.Logf("%d hits on screen, %d confirmed", b.count("hits_seen"), b.count("hits_confirmed"))
	b.until("globalThis.heard")
	from := d.body(guest).Origin
	b.key("KeyW", true)
	patiently(t, "the key to move the player", func() bool { return d.body(guest).Origin.Dist(from) > 30 })
	b.key("KeyW", false)
	if title := eval[string](b, "document.title"); title != "Hindsight Arena" {
		t.Errorf("the title is %q", title)
	}
}

func TestBrowserDownloadIsSmall(t *testing.T) {
	s := serveGame(t, arena.New(), Config{}, webFlags(t, arenaClient)...)
	download := func(link string) int {
		b := openTab(t, 96, 54)
		b.visit(link)
		b.until("hindsight.report")
		return eval[int](b, "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)")
	}
	secure := download(s.link)
	t.Logf("%d bytes, or on plain http %d", secure, download(insecure(s.link)))
	if secure < 1e6 || secure > 4.5e6 {
		t.Error("the page must take at most 4.5 MB")
	}
}

func TestBrowserPlaysBotsFromAStaticHost(t *testing.T) {
	host := httptest.NewServer(http.StripPrefix("/demo", http.FileServer(http.Dir(pageOf(t, arenaClient)))))
	defer host.Close()
	b := openTab(t, 320, 180)
	b.visit(host.URL + "/demo/?autoplay=1&bots=7")
	b.plays()
	b.until("hindsight.report().hits_confirmed > 0")
	b.resize(pictureWidth, pictureHeight, 1)
	b.drawsOn()
	b.picture("solo")
}

func TestBrowserHoldsASoloMatchUntilTheClick(t *testing.T) {
	host := httptest.NewServer(http.FileServer(http.Dir(pageOf(t, arenaClient))))
	defer host.Close()
	b := openTab(t, 320, 180)
	b.visit(host.URL)
	b.until("hindsight.report && hindsight.report().snapshots > 0 && !document.getElementById('hint').hidden")
	time.Sleep(2 * time.Second)
	held := b.count("snapshots")
	time.Sleep(time.Second)
	if b.count("snapshots") != held {
		t.Error("the match runs behind the request for a click")
	}
	b.takeMouse()
	b.plays()
}

// playsExample joins an example's own server with its own client, and drives forward.
func playsExample[I any](t *testing.T, g *game.Game[I], client string) {
	s := serveGame(t, g, Config{}, webFlags(t, projectRoot+client, "--bots=3")...)
	b := openTab(t, pictureWidth, pictureHeight)
	b.visit(s.link + "?name=Guest")
	b.plays()
	guest := s.playerNamed("Guest")
	from := s.body(guest).Origin
	b.key("KeyW", true)
	patiently(t, "the key to move the player", func() bool { return s.body(guest).Origin.Dist(from) > 100 })
	b.picture(g.Name())
}

func TestBrowserPlaysTag(t *testing.T) { playsExample(t, tag.New(), "examples/tag/cmd/tag") }

func TestBrowserPlaysCarball(t *testing.T) {
	playsExample(t, carball.New(), "examples/carball/cmd/carball")
}

// BenchmarkBrowserFrame reports the CPU time of the page's thread for each frame of a fight of 16: all of Go and
// JavaScript, with the network, the sound and the browser's own work there. A software renderer cannot keep up
// with the display, so every WebGL call is made, but meshes are cut to one triangle and no pixel is filled.
func BenchmarkBrowserFrame(b *testing.B) {
	s := serveGame(b, arena.New(), Config{}, webFlags(b, arenaClient, "--bots=15", "--frag-limit=0")...)
	tab := openTab(b, 160, 90)
	tab.visit(s.link + "?autoplay=1")
	_, err := chromedp.Call(tab.ctx, performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"})
	must(b, err)
	read := func() (metrics map[string]float64) {
		all, err := chromedp.Call(tab.ctx, performance.GetMetrics, struct{}{})
		must(b, err)
		metrics = map[string]float64{"frames": float64(tab.count("frames"))}
		for _, m := range all.Metrics {
			metrics[m.Name] = m.Value
		}
		return metrics
	}
	tab.plays()
	loaded := read()
	eval[bool](tab, `{
		const gl = document.querySelector("canvas").getContext("webgl2"), draw = gl.drawElementsInstanced;
		gl.enable(gl.RASTERIZER_DISCARD);
		gl.drawElementsInstanced = function (mode, _, type, offset, instances) { draw.call(this, mode, 3, type, offset, instances); };
		true;
	}`)
	tab.click() // which starts the sound
	tab.until("hindsight.report().shots > 30")
	before := read()
	for b.Loop() {
		time.Sleep(time.Second)
	}
	after := read()
	frames := after["frames"] - before["frames"]
	b.ReportMetric(loaded["ThreadTime"], "thread-s/load")
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(frames/b.Elapsed().Seconds(), "frames/s")
	b.ReportMetric(1000*(after["ScriptDuration"]-before["ScriptDuration"])/frames, "script-ms/frame")
	b.ReportMetric(1000*(after["ThreadTime"]-before["ThreadTime"])/frames, "thread-ms/frame")
}
