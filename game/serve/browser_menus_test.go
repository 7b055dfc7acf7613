//go:build browser

package serve

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// staticArena returns the link of the arena's page on a host that has no game server.
func staticArena(t *testing.T) string {
	host := httptest.NewServer(http.FileServer(http.Dir(pageOf(t, arenaClient))))
	t.Cleanup(host.Close)
	return host.URL + "/"
}

// command types a line into the open console.
func (b *tab) command(line string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(line))
	b.tap("Enter")
	b.drawsOn()
}

func TestBrowserDrawsWhatTheGamesFontsLack(t *testing.T) {
	const name = "你好 שלום 😀"
	b := openTab(t, 320, 180)
	b.visit(staticArena(t) + "?autoplay=1&bots=0&name=" + url.QueryEscape(name))
	b.plays()
	eval[bool](b, `{
		const draw = hindsight.text.draw;
		globalThis.drawn = [];
		hindsight.text.draw = (line, ...rest) => {
			const mask = draw(line, ...rest);
			drawn.push({ line, inked: mask.some(cover => cover > 128) });
			return mask;
		};
		true;
	}`)

	b.key("Tab", true)
	b.resize(pictureWidth, pictureHeight, 1)
	b.until(fmt.Sprintf("drawn.some(({ line, inked }) => inked && line.includes(%q))", name))
	b.drawsOn()
	before := eval[int](b, "drawn.length")
	b.drawsOn()
	if after := eval[int](b, "drawn.length"); after != before {
		t.Errorf("the same picture had %d more lines drawn", after-before)
	}
	b.picture("scripts")
}

func TestBrowserPlaysWhateverIsStored(t *testing.T) {
	link := staticArena(t) + "?autoplay=1&bots=0"
	b := openTab(t, 320, 180)
	b.visit(link)
	b.plays()
	stored, err := json.Marshal("[player]\nmap-folder = \"maps\"\n[video]\nfov = 10\n[mouse]\nsensitivity = 7\n")
	must(t, err)
	eval[bool](b, fmt.Sprintf(`hindsight.keep("/hindsight/arena.toml", %s)`, stored))

	b.visit(link)
	b.plays()
	b.tap("Backquote")
	b.drawsOn()
	b.tap("Backspace")
	b.command("set sensitivity")
	mustContain(t, b.console.String(), "mouse.sensitivity = 7")
}

func TestBrowserOnAStaticHostRefusesWhatItCannotDo(t *testing.T) {
	link := staticArena(t)
	b := openTab(t, 320, 180)
	b.visit(link + "?autoplay=1&bots=0")
	b.plays()
	b.tap("Backquote")
	b.drawsOn()
	b.tap("Backspace")
	b.command("connect " + strings.Trim(strings.TrimPrefix(link, "http:"), "/"))
	mustContain(t, b.console.String(), "only the server that it came from")
	b.plays()

	b.visit(link + "?map=nope")
	b.until("document.getElementById('cover').dataset.cause")
	mustContain(t, b.text("detail"), "foundry")
}
