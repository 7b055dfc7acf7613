//go:build browser

package serve

import (
	"testing"
	"time"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/hindsight/hindsight/game"
)

// isObeyed waits until the server runs the commands of a player that has the given name, two seconds' worth of them.
func (s *running) isObeyed(t *testing.T, name string) game.Player {
	t.Helper()
	player := s.playerNamed(name)
	obeyed := func() int64 { return look(s, func() int64 { return s.server.Counts(player).Commands }) }
	before := obeyed()
	patiently(t, "commands to run", func() bool { return obeyed() > before+120 })
	return player
}

func TestBrowserRecoversFromOneFrameASecond(t *testing.T) {
	s := serveGallery(t)
	b := openTab(t, 96, 54)
	b.visit(s.link + "?name=Guest")
	b.plays()
	guest := s.isObeyed(t, "Guest")

	eval[bool](b, `{
		const freeAt = performance.now() + 45_000;
		const hog = () => {
			for (const end = performance.now() + 900; performance.now() < end;);
			globalThis.freed = performance.now() > freeAt;
			if (!freed) requestAnimationFrame(hog);
		};
		!!requestAnimationFrame(hog);
	}`)
	b.until("globalThis.freed")

	b.plays()
	if back := s.isObeyed(t, "Guest"); back.ID != guest.ID {
		t.Errorf("player %d came back as %d", guest.ID, back.ID)
	}
	// A clock that runs ahead while the page is starved leaves the server dropping commands for long afterwards.
	if early := look(s, func() int64 { return s.server.Counts(guest).EarlyCommands }); early > 0 {
		t.Errorf("%d commands were too far ahead of the server", early)
	}
}

func TestBrowserAsksNotToBeFrozenAndRejoinsIfItIs(t *testing.T) {
	const holdsLock = "navigator.locks.query().then(({ held }) => held.length > 0)"
	s := serveGallery(t, "--idle-timeout=5s")
	b := openTab(t, 96, 54)
	b.visit(s.link + "?name=Guest")
	b.plays()
	guest := s.playerNamed("Guest")
	if !eval[bool](b, holdsLock) {
		t.Error("the page holds no lock during a match")
	}

	setLifecycle := func(state cdppage.SetWebLifecycleStateState) {
		_, err := chromedp.Call(b.ctx, cdppage.SetWebLifecycleState, cdppage.SetWebLifecycleStateParams{State: state})
		must(t, err)
	}
	setLifecycle("frozen")
	time.Sleep(8 * time.Second)
	setLifecycle("active")
	if back := s.isObeyed(t, "Guest"); back.ID != guest.ID {
		t.Errorf("player %d came back as %d", guest.ID, back.ID)
	}

	s.admin("kick Guest")
	b.fails("kicked")
	patiently(t, "the page to give up its lock", func() bool { return !eval[bool](b, holdsLock) })
}
