//go:build browser

package serve

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/internal/plumbing/xvfb"
	"github.com/hindsight/hindsight/internal/server/player"
)

var withFirefox = flag.Bool("firefox", false, "also play in firefox-esr, under Xvfb")

const firefoxPreferences = `
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("termsofuse.bypassNotification", true);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("browser.download.alwaysOpenPanel", false);
user_pref("browser.download.panel.shown", true);
user_pref("browser.download.folderList", 2);
user_pref("browser.download.dir", %q);
`

func TestBrowserFirefoxPlaysTheArena(t *testing.T) {
	if !*withFirefox {
		t.Skip("needs -firefox")
	}
	d := stageDuel(t)
	x := xvfb.Start(t, pictureWidth, pictureHeight)
	profile := shortDir(t)
	desktop := d.desktopPicture(x)
	must(t, os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, firefoxPreferences, profile), 0o600))
	must(t, os.WriteFile(filepath.Join(profile, "xulstore.json"), fmt.Appendf(nil,
		`{"chrome://browser/content/browser.xhtml": {"main-window": {"width": "%d", "height": "%d"}}}`, pictureWidth, pictureHeight), 0o600))
	background(t, append(x.Env(), "HOME="+profile), "firefox-esr", "--no-remote", "--profile", profile, "--kiosk", d.link+"?name=Guest")
	window := x.WaitWindow("Hindsight Arena")
	x.MoveTo(window, pictureWidth/2, pictureHeight/2)
	patiently(t, "a click to let the visitor in", func() bool {
		x.Click(xvfb.Left)
		time.Sleep(3 * time.Second) // a second click would fire
		return look(d.running, func() bool {
			return slices.ContainsFunc(d.state.Roster.All(), func(p *player.Player) bool { return p.Name == "Guest" && p.Link.Ready() })
		})
	})
	guest := d.playerNamed("Guest")

	alike(t, desktop, func() image.Image {
		x.Do("windowfocus", window)
		x.Key("F12")
		var data []byte
		patiently(t, "the screenshot's download", func() bool {
			files, _ := filepath.Glob(filepath.Join(profile, "arena-*.png"))
			if len(files) > 0 {
				data, _ = os.ReadFile(files[0])
			}
			return bytes.Contains(data, []byte("IEND")) && os.Remove(files[0]) == nil
		})
		return decodePicture(t, "firefox", data)
	})
	d.aim(guest, func(right, down float64) { x.MoveBy(int(right), int(down)) })
	x.ButtonDown(xvfb.Left)
	patiently(t, "hits that hurt", func() bool { return d.nativeHealth() < 70 })
	x.ButtonUp(xvfb.Left)
	from := d.body(guest).Origin
	x.KeyDown("w")
	patiently(t, "the key to move the player", func() bool { return d.body(guest).Origin.Dist(from) > 30 })
}
