//go:build browser

package serve

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/hindsight/hindsight/game/arena"
)

// compose types as an input method does: it shows each draft in turn, and then commits a text.
func (b *tab) compose(text string, drafts ...string) {
	b.t.Helper()
	for _, draft := range drafts {
		end := int64(len([]rune(draft)))
		_, err := chromedp.Call(b.ctx, input.ImeSetComposition, input.ImeSetCompositionParams{Text: draft, SelectionStart: end, SelectionEnd: end})
		must(b.t, err)
	}
	_, err := chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: text})
	must(b.t, err)
}

func (b *tab) focuses(id string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.activeElement.id === %q", id))
}

func (b *tab) prints(text string) {
	b.t.Helper()
	patiently(b.t, "the console to show "+text, func() bool { return strings.Contains(b.console.String(), text) })
}

// middleOf returns where on the screen a script's element is.
func (b *tab) middleOf(element string) (x, y float64) {
	b.t.Helper()
	b.until(element + "?.offsetWidth")
	at := eval[[2]float64](b, "(r => [r.x + r.width/2, r.y + r.height/2])("+element+".getBoundingClientRect())")
	return at[0], at[1]
}

func (b *tab) clickOn(id string) {
	b.t.Helper()
	b.x, b.y = b.middleOf(fmt.Sprintf("document.getElementById(%q)", id))
	b.click()
}

// draftRatio leaves a software renderer few pixels to fill.
const draftRatio = 0.25

// sharpPicture leaves the draft's ratio for one picture, if pictures are kept.
func (b *tab) sharpPicture(name string, width, height int) {
	b.t.Helper()
	if *picturesDir == "" {
		return
	}
	b.resize(width, height, 1)
	b.drawsOn()
	b.picture(name)
	b.resize(width, height, draftRatio)
}

func (b *tab) reload() {
	b.t.Helper()
	b.do(chromedp.Reload())
}

func TestBrowserVisitorGivesANameAndChatsInAnyScript(t *testing.T) {
	s := serveGame(t, arena.New(), Config{}, webFlags(t, arenaClient)...)
	b := openFreshTab(t, pictureWidth, pictureHeight)
	b.resize(pictureWidth, pictureHeight, draftRatio)
	b.visit(s.link)
	b.focuses("name")
	b.compose("\u202eAda")
	b.do(chromedp.KeyEvent("\r"))
	b.until("document.getElementById('detail').textContent.includes('cannot be shown')")
	eval[bool](b, "!document.getElementById('name').select()")
	b.compose("李小龙", "l", "li", "li xiao long")
	b.picture("name")
	b.do(chromedp.KeyEvent("\r"))
	b.plays()
	visitor := s.playerNamed("李小龙")

	b.tap("KeyT")
	b.focuses("typing")
	b.compose("مرحبا", "m", "marhaba")
	b.compose(" بالجميع")
	b.tap("Enter")
	b.prints("李小龙: مرحبا بالجميع\n")
	b.sharpPicture("chat", pictureWidth, pictureHeight)

	b.tap("Backquote")
	b.focuses("typing")
	b.do(chromedp.KeyEvent("set player.name "))
	b.compose("한글", "ㅎ", "하", "한", "한그")
	b.tap("Enter")
	if renamed := s.playerNamed("한글"); renamed.ID != visitor.ID {
		t.Errorf("player %d became %d", visitor.ID, renamed.ID)
	}

	b.reload()
	b.plays()
	s.playerNamed("한글")
}

func TestBrowserVisitorEntersAtTheClickAndRejoinsOnAReload(t *testing.T) {
	onBothTransports(t, func(t *testing.T, via func(string) string) {
		s := serveGallery(t)
		b := openTab(t, 320, 180)
		b.visit(via(s.link) + "?name=Guest")
		b.until("!document.getElementById('hint').hidden")
		time.Sleep(time.Second)
		if look(s, func() bool { return s.state.Roster.All()[0].Link.Ready() }) {
			t.Error("the visitor is in the level before the click")
		}
		b.plays()
		guest := s.playerNamed("Guest")

		b.reload()
		b.plays()
		if back := s.playerNamed("Guest"); back.ID != guest.ID {
			t.Errorf("player %d came back as %d", guest.ID, back.ID)
		}
	})
}

func TestBrowserForgetsAPasswordAtALockout(t *testing.T) {
	s := serveGallery(t, "--password=sesame")
	b := openTab(t, 480, 270)
	b.visit(s.link)
	b.fails("needsPassword")
	if detail := b.text("detail"); detail != "" {
		t.Errorf("the page adds %q", detail)
	}
	const freeGuesses = 5 // of which opening the link uses none
	for range freeGuesses {
		b.do(chromedp.KeyEvent("guess\r"))
		b.fails("password")
	}
	b.do(chromedp.KeyEvent("guess\r"))
	mustContain(t, b.fails("refused"), "too many wrong passwords")

	patiently(t, "the lockout to end", func() bool {
		time.Sleep(3 * time.Second)
		b.clickOn("again")
		b.until("document.getElementById('cover').dataset.cause")
		return eval[bool](b, "document.getElementById('cover').dataset.cause !== 'refused'")
	})
	b.do(chromedp.KeyEvent("sesame\r"))
	b.plays()
}

func TestBrowserOutlivesItsServer(t *testing.T) {
	s := serveGallery(t)
	b := openTab(t, 480, 270)
	b.visit(s.link + "?name=Guest")
	b.plays()

	link, err := url.Parse(s.link)
	must(t, err)
	s.shutDown()
	b.prints("the server shut down: rejoining")
	s = serveGallery(t, "--web="+link.Host)
	s.playerNamed("Guest")
	b.plays()

	s.admin("kick Guest")
	b.fails("kicked")
	b.until("!document.pointerLockElement")
	s.shutDown()
	b.clickOn("again")
	mustContain(t, b.fails("unreachable"), "does not answer")
	b.clickOn("solo")
	b.prints("in this process")

	b.takeMouse()
	b.tap("Backquote")
	b.do(chromedp.KeyEvent("quit\r"))
	b.fails("quit")
	b.clickOn("again")
	b.until("document.getElementById('detail').textContent.includes('does not answer yet')")
	if text := b.console.String(); strings.Contains(text, "already exited") {
		t.Error("the page calls a program that has ended")
	}
}

func TestBrowserUsesUDPAtLocalhost(t *testing.T) {
	b := openTab(t, 96, 54)
	b.visit(strings.Replace(serveGallery(t).link, "127.0.0.1", "localhost", 1) + "?autoplay=1")
	b.plays()
	b.mustBeOnItsTransport()
}

func TestBrowserWaitsOutTheServersIdleTimeout(t *testing.T) {
	r := newRelay(t, 0, 0)
	s := serveGallery(t, r.flag(), "--idle-timeout=1m")
	b := openTab(t, 96, 54)
	b.visit(insecure(r.front(s)) + "?autoplay=1")
	b.plays()
	r.muted.Store(true)
	time.Sleep(12 * time.Second)
	if strings.Contains(b.console.String(), "rejoining") {
		t.Error("the page gave up before the server would")
	}
}

// staticHost serves a folder, with one more header.
func staticHost(t *testing.T, dir, header, value string) string {
	files := http.FileServer(http.Dir(dir))
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(header, value)
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(host.Close)
	return host.URL
}

func TestBrowserPlaysWithoutPointerLockOrGamepads(t *testing.T) {
	s := serveGallery(t)
	b := openTab(t, 320, 180)
	b.beforeEachPage("delete Element.prototype.requestPointerLock")
	b.visit(s.link + "?name=Guest")
	b.until("!document.getElementById('hint').hidden")
	b.moveBy(50, 50)
	b.click()
	b.until("hindsight.report().snapshots")
	b.plays()

	b.visit(staticHost(t, pageOf(t, galleryClient), "Permissions-Policy", "gamepad=()") + "?autoplay=1")
	b.plays()
}

func TestBrowserInASandboxSaysSo(t *testing.T) {
	b := openTab(t, 480, 270)
	// This header gives a page the restrictions of a frame with that attribute.
	b.visit(staticHost(t, pageOf(t, galleryClient), "Content-Security-Policy", "sandbox allow-scripts"))
	mustContain(t, b.fails("sandbox"), "a tab of its own")
}

func TestBrowserLoadsNewScriptsFromAStaticHost(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(pageOf(t, galleryClient))))
	link := staticHost(t, dir, "Cache-Control", "max-age=3600") + "?autoplay=1"
	b := openTab(t, 96, 54)
	b.visit(link)
	b.plays()

	file := filepath.Join(dir, "memory.js")
	script, err := os.ReadFile(file)
	must(t, err)
	must(t, os.WriteFile(file, append(script, "globalThis.rebuilt = true;"...), 0o600))
	later := time.Now().Add(time.Minute)
	must(t, os.Chtimes(file, later, later))
	b.visit(link)
	b.plays()
	if !eval[bool](b, "!!globalThis.rebuilt") {
		t.Error("the page runs an old script")
	}
}
