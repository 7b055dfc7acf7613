//go:build browser

package serve

import (
	"encoding/json"
	"flag"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/hindsight/hindsight/examples/tag"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/serve/internal/config"
	"github.com/hindsight/hindsight/game/serve/testdata/gallery"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/netsync/transport"
)

var (
	browserShots  = flag.Int("shots", 300, "shots that a browser fires through the lossy relay, on each transport")
	browserRewind = flag.String("max-rewind", "1s", "the server's limit for those shots: a long one leaves few of them clamped")
)

func serveGallery(t *testing.T, flags ...string) *running {
	return serveGame(t, gallery.New(nil), Config{}, webFlags(t, galleryClient, flags...)...)
}

// onBothTransports runs a test with a way to turn a link into one of that transport.
func onBothTransports(t *testing.T, test func(t *testing.T, via func(link string) string)) {
	pageOf(t, galleryClient)
	t.Run("WebTransport", func(t *testing.T) { t.Parallel(); test(t, func(link string) string { return link }) })
	t.Run("WebSocket", func(t *testing.T) { t.Parallel(); test(t, insecure) })
}

func (b *tab) mustBeOnItsTransport() {
	b.t.Helper()
	if notice := b.text("notice"); strings.Contains(notice, "On TCP, as this link is plain http") != strings.HasSuffix(b.t.Name(), "WebSocket") ||
		strings.Contains(notice, "UDP") {
		b.t.Fatalf("the notice is %q", notice)
	}
}

func TestBrowserHitsWhatItSeesThroughALossyRelay(t *testing.T) {
	onBothTransports(t, func(t *testing.T, via func(string) string) {
		type tally struct{ shots, seenHits, clamped, clampedWrong, unexplained, newest int }
		var counts tally
		var wrong bool
		g := gallery.New(func(c *game.Command[gallery.Input], met uint32) {
			counts.shots = counts.shots + 1
			counts.newest = int(c.Input.Shot)
			if c.Input.Seen != 0 {
				counts.seenHits++
			}
			wrong = met != c.Input.Seen
		})
		r := newRelay(t, 150*time.Millisecond, 0.05)
		s := serveGame(t, g, Config{}, webFlags(t, galleryClient, r.flag(), "--max-rewind", *browserRewind)...)
		look(s, func() func() {
			return s.state.Commands.Shots.Listen(func(shot predict.Fired) {
				switch {
				case shot.Clamped && wrong:
					counts.clampedWrong++
					fallthrough
				case shot.Clamped:
					counts.clamped++
				case wrong:
					counts.unexplained++
					t.Logf("shot %d: %+v", counts.newest, shot.Shot)
				}
			})
		})
		b := openTab(t, 96, 54)
		b.visit(via(r.front(s)) + "?autoplay=1")
		b.plays()
		b.mustBeOnItsTransport()
		var got tally
		for got.shots < *browserShots {
			before := got.shots
			patiently(t, "another shot", func() bool { got = look(s, func() tally { return counts }); return got.shots > before })
		}
		t.Logf("%+v; %d clicks never ran; ping %d ms", got, got.newest-got.shots, b.count("ping_ms"))
		if got.unexplained > 0 || got.seenHits < got.shots/3 || got.seenHits > 2*got.shots/3 || got.clamped == got.shots {
			t.Fail()
		}
	})
}

func TestBrowserStaysHiddenAndRejoinsAfterAnOutage(t *testing.T) {
	onBothTransports(t, func(t *testing.T, via func(string) string) {
		r := newRelay(t, 0, 0)
		s := serveGallery(t, r.flag(), "--idle-timeout=5s")
		b := openTab(t, 96, 54)
		b.visit(via(r.front(s)) + "?name=Guest")
		b.plays()
		b.mustBeOnItsTransport()
		guest := s.playerNamed("Guest")

		eval[bool](b, "!!window.open()")
		b.until("document.hidden")
		commands := func() int64 { return look(s, func() int64 { return s.server.Counts(guest).Commands }) }
		before := commands()
		patiently(t, "commands from the hidden tab", func() bool { return commands() > before+180 })

		r.cut.Store(true)
		patiently(t, "the server to miss the player", func() bool { return look(s, func() int { return len(s.state.Roster.Away()) }) == 1 })
		r.cut.Store(false)
		if back := s.playerNamed("Guest"); back.ID != guest.ID {
			t.Errorf("player %d came back as %d", guest.ID, back.ID)
		}
		b.plays()

		b.visit("about:blank")
		patiently(t, "the player to go with the page", func() bool {
			return look(s, func() int64 { return s.state.Roster.Disconnects()[transport.ReasonLeft] }) == 1
		})
		if present := look(s, func() int { return len(s.state.Roster.All()) }); present != 0 {
			t.Errorf("%d players are still in the match", present)
		}
	})
}

func TestBrowserFallsBackWhereUDPIsBlocked(t *testing.T) {
	s := serveGallery(t, newRelay(t, 0, 0).flag()) // which never starts to relay
	b := openTab(t, 480, 270)
	b.visit(s.link)
	b.plays()
	mustContain(t, b.text("notice"), "On TCP, as UDP does not get through")
	b.picture("fallback")
}

func TestBrowserPlaysOnWhileCertificatesRotate(t *testing.T) {
	g := gallery.New(nil)
	settings := config.New("gallery", "", nil)
	settings.Browsers.Rotation = 8 * time.Second
	s := serveWith(t, g, Config{}, settings, webFlags(t, galleryClient)...)
	shown := func() string {
		var offer struct{ Hashes []string }
		_, body := get(t, s.link+"join")
		must(t, json.Unmarshal([]byte(body), &offer))
		return offer.Hashes[0]
	}
	b := openTab(t, 96, 54)
	b.visit(s.link)
	b.plays()
	b.mustBeOnItsTransport()
	for range 2 {
		was := shown()
		patiently(t, "a new certificate", func() bool { return shown() != was })
	}
	b.plays()
	if stats := s.listener.Stats(); stats.Accepted != 1 || stats.Connections != 1 {
		t.Errorf("the connection did not last: %+v", stats)
	}
	b.visit(s.link)
	b.plays()
	b.mustBeOnItsTransport()
}

func TestBrowserSaysWhatToDo(t *testing.T) {
	onBothTransports(t, func(t *testing.T, via func(string) string) {
		s := serveGallery(t, "--password=sesame", "--max-players=1")
		b := openTab(t, 480, 270)
		b.visit(via(s.link) + "?name=Guest")
		mustContain(t, b.fails("needsPassword"), "Ask the host")
		b.do(chromedp.KeyEvent("guess\r"))
		mustContain(t, b.fails("password"), "type it again")
		b.picture("password")
		b.do(chromedp.KeyEvent("sesame\r"))
		s.playerNamed("Guest")
		b.plays()
		b.mustBeOnItsTransport()

		const markup = "<img src=x onerror=document.title=1>"
		s.admin("ban Guest 1h " + markup)
		mustContain(t, b.fails("banned"), "You are banned", "until ", markup)
		b.picture("banned")
		b.visit(via(s.link))
		b.fails("banned")

		s.admin("unban 127.0.0.1")
		s.admin(`set password ""`)
		joinIdle(t, gallery.New(nil), s.join, "Native")
		s.playerNamed("Native")
		b.visit(via(s.link))
		mustContain(t, b.fails("full"), "Wait for someone to leave")

		b.visit(via(s.link) + "?loss=lots")
		mustContain(t, b.fails("link"), "a mistake", "lots")

		newer := serveGame(t, tag.New(), Config{}, webFlags(t, galleryClient)...)
		b.visit(via(newer.link))
		mustContain(t, b.fails("version"), "Reload")
	})
}

func TestBrowserWithoutWebGL2SaysSo(t *testing.T) {
	b := openTab(t, 480, 270, chromedp.Flag("disable-3d-apis", true))
	b.visit(serveGallery(t).link)
	mustContain(t, b.fails("webgl"), "needs WebGL2", "hardware acceleration")
}

func TestBrowserKeepsSettingsAndFollowsTheScreen(t *testing.T) {
	s := serveGallery(t)
	b := openTab(t, 320, 180)
	b.visit(s.link)
	b.plays()
	b.takeMouse()
	b.tap("Backquote")
	b.until("!document.pointerLockElement")
	b.do(chromedp.KeyEvent("set player.name Zo"))
	b.tap("ë")
	b.tap("Enter")
	b.until("localStorage.getItem('/hindsight/gallery.toml')?.includes('Zoë')")

	b.resize(480, 270, 2)
	b.until("document.querySelector('canvas').width === 960")
	b.drawsOn()
	b.picture("sharp")
	b.resize(320, 180, 1)
	b.tap("Backquote")
	b.tap("F11")
	b.until("document.fullscreenElement")
	eval[bool](b, "document.exitFullscreen().then(() => true)")
	b.until("localStorage.getItem('/hindsight/gallery.toml').includes('fullscreen = false')")

	b.visit(s.link)
	b.plays()
	guest := s.playerNamed("Zoë")
	// No driver can plug in a gamepad, so the browser's list of them is replaced.
	eval[bool](b, `!!(navigator.getGamepads = () => [null, {mapping: "standard", axes: [0, 1, 0, 0], buttons: []}])`)
	patiently(t, "the stick to move the player", func() bool { return s.body(guest).Origin.X < -10 })
}
