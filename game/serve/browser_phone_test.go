//go:build browser

package serve

import (
	"fmt"
	"math"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/physics"
)

const phoneWidth, phoneHeight = 844, 390

// openPhone is a first visitor's tab with a touch screen, and no pointer lock.
func openPhone(t *testing.T) *tab {
	b := openFreshTab(t, phoneWidth, phoneHeight)
	b.resize(phoneWidth, phoneHeight, draftRatio)
	_, err := chromedp.Call(b.ctx, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true})
	must(t, err)
	b.beforeEachPage("delete Element.prototype.requestPointerLock")
	return b
}

func (b *tab) finger(kind input.DispatchTouchEventType, x, y float64) {
	b.t.Helper()
	points := []*input.TouchPoint{{X: x, Y: y}}
	if kind == "touchEnd" {
		points = points[:0]
	}
	_, err := chromedp.Call(b.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points})
	must(b.t, err)
}

func (b *tab) touch(x, y float64) {
	b.t.Helper()
	b.finger("touchStart", x, y)
	b.finger("touchEnd", x, y)
}

func (b *tab) swipe(x, y, right, down float64) {
	b.t.Helper()
	const pastSlopPixels = 30 // a browser reports no move until a finger has gone some way
	b.finger("touchStart", x, y)
	b.finger("touchMove", x+right+math.Copysign(pastSlopPixels, right), y+down)
	b.finger("touchMove", x+right, y+down)
	b.finger("touchEnd", 0, 0)
}

func touchButton(label string) string {
	return fmt.Sprintf("[...document.querySelectorAll('#touch [role=button]')].find(button => button.textContent === %q)", label)
}

func (b *tab) touchOn(label string) {
	b.t.Helper()
	b.touch(b.middleOf(touchButton(label)))
}

func TestBrowserPhoneMovesAimsHitsABotAndUsesTheMenu(t *testing.T) {
	g := arena.New()
	g.NewBot = func() func(*game.Senses) arena.Input { return func(*game.Senses) (still arena.Input) { return still } }
	s := serveGame(t, g, Config{}, webFlags(t, arenaClient, "--bots=1")...)
	b := openPhone(t)
	b.visit(s.link)
	b.focuses("name")
	b.compose("Thumbs")
	b.touch(b.middleOf("document.getElementById('again')"))
	b.until("!document.getElementById('hint').hidden")
	mustContain(t, b.text("hint"), "Tap")
	b.touch(phoneWidth/2, phoneHeight/2)
	b.until("hindsight.report().snapshots")
	b.plays()
	guest := s.playerNamed("Thumbs")

	bot := s.playerNamed(look(s, func() string { return s.state.Roster.All()[0].Name }))
	start := s.body(guest)
	spot := start.Origin.AddScaled(physics.Angles{Yaw: start.Angles.Yaw + 20}.Forward(), 70)
	s.withBody(bot, func(at *components.Transform) { at.Teleport(spot) })
	const degreesPerPixel = 0.022 * 2.5 * 5
	patiently(t, "a drag to turn the player", func() bool {
		at := s.body(guest)
		wrong := math.Remainder(at.Angles.Yaw-physics.AnglesOf(s.body(bot).Origin.Sub(at.Origin)).Yaw, 360)
		if math.Abs(wrong) < 2 {
			return true
		}
		b.swipe(500, 150, math.Round(max(-100, min(wrong/degreesPerPixel, 100))), 0)
		b.plays()
		return false
	})
	b.sharpPicture("phone", phoneWidth, phoneHeight)
	patiently(t, "a confirmed hit", func() bool {
		b.touchOn("Fire")
		b.plays()
		return b.count("hits_confirmed") > 0
	})

	from := s.body(guest).Origin
	b.finger("touchStart", 120, 260)
	b.finger("touchMove", 120, 210)
	patiently(t, "the stick to move the player", func() bool { return s.body(guest).Origin.Dist(from) > 20 })
	b.finger("touchEnd", 0, 0)

	b.touchOn("More")
	b.sharpPicture("phone-more", phoneWidth, phoneHeight)
	b.touchOn("Chat")
	b.focuses("typing")
	b.compose("hello", "h", "helo")
	b.do(chromedp.KeyEvent("!?\b"))
	b.sharpPicture("phone-chat", phoneWidth, phoneHeight)
	b.tap("Enter")
	b.prints("Thumbs: hello!\n")

	b.touchOn("Menu")
	b.middleOf(touchButton("Back"))
	b.sharpPicture("phone-menu", phoneWidth, phoneHeight)
	const settingsRow, playerRow, nameRow = 4, 1, 0
	b.touchRow(settingsRow)
	b.touchRow(playerRow)
	b.touchRow(nameRow)
	b.focuses("typing")
	b.compose("Up")
	b.sharpPicture("phone-settings", phoneWidth, phoneHeight)
	b.touchOn("Back")
	s.playerNamed("ThumbsUp")
}

func TestBrowserPhoneScrollsAMenuAndDragsASlider(t *testing.T) {
	b := openPhone(t)
	b.visit(staticArena(t) + "?bots=0")
	b.until("!document.getElementById('hint').hidden")
	b.middleOf(touchButton("Fire")) // before any touch
	b.resize(phoneHeight, phoneWidth, draftRatio)
	b.middleOf("document.getElementById('sideways')")
	b.sharpPicture("phone-upright", phoneHeight, phoneWidth)
	b.resize(phoneWidth, phoneHeight, draftRatio)
	b.until("!document.getElementById('sideways').offsetWidth")

	b.touch(phoneWidth/2, phoneHeight/2)
	b.until("hindsight.report().snapshots")
	b.touchOn("Menu")
	b.middleOf(touchButton("Back"))
	b.drawsOn()
	const settingsRow, keysRow, playerRow, lastVisibleRow = 3, 0, 1, 8
	b.touchRow(settingsRow)
	b.touchRow(keysRow)
	for range 5 { // which is far beyond the end
		b.swipe(100, 350, 0, -300)
		b.drawsOn()
	}
	b.sharpPicture("phone-keys", phoneWidth, phoneHeight)
	b.touchRow(lastVisibleRow) // Back
	b.touchRow(playerRow)

	const volumeRow, volumeKnobX = 3, 344
	y := rowMiddle(volumeRow)
	b.finger("touchStart", volumeKnobX, y)
	for _, x := range []float64{volumeKnobX + 30, volumeKnobX + 100} {
		b.finger("touchMove", x, y)
		b.drawsOn()
	}
	b.finger("touchEnd", 0, 0)
	b.sharpPicture("phone-slider", phoneWidth, phoneHeight)
	for range 3 {
		b.touchOn("Back")
		b.drawsOn()
	}
	b.until(`/volume = 1\b/.test(hindsight.load("/hindsight/arena.toml"))`)
}

// touchRow taps a row of the menu, counted from 0.
func (b *tab) touchRow(row int) {
	b.t.Helper()
	b.touch(100, rowMiddle(row))
	b.drawsOn()
}

func rowMiddle(row int) (y float64) {
	const topPixels, rowPixels = 42, 31.5
	return topPixels + rowPixels*(float64(row)+0.5)
}
