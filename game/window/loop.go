package window

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window/internal/config"
	"github.com/hindsight/hindsight/game/window/internal/console"
	"github.com/hindsight/hindsight/game/window/internal/host"
	"github.com/hindsight/hindsight/game/window/internal/overlay"
	"github.com/hindsight/hindsight/game/window/internal/ui"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/physics/maps"
	"github.com/hindsight/hindsight/render"
	"github.com/hindsight/hindsight/render/sound"
)

const headlessFrame = time.Second / 144

// app is a running client. All of it belongs to the main goroutine.
type app[I any] struct {
	view     View[I]
	flags    *flags
	settings *config.Store
	host     host.Host[I]
	scene    Scene[I]
	bot      func(*game.Senses) I

	window  *render.Window // nil if headless
	level   levelLoader
	console console.Console
	menu    ui.Menu
	camera  render.Camera
	trial   lagTrial
	keyCard keyCard
	web     webPage //nolint:unused // only in a page

	lagometer                    overlay.Lagometer
	clientTimings, serverTimings overlay.Timings

	started       time.Time
	now, playedAt time.Duration
	keptUntil     time.Duration // by keepPlaying
	keptErr       error
	// played is set once the first match has been on screen, and chosen once the player has picked another.
	played, chosen, quit   bool
	announced, downloading bool
	settingsChanged        bool
	accentPending          bool // the console key has typed nothing, so it may be a dead key
	consoleKeyLast         bool
	screenshotTo           string
}

func (a *app[I]) play(ctx context.Context) error {
	if !a.flags.headless {
		if err := a.openWindow(); err != nil {
			return err
		}
		defer a.window.Close()
		a.scene.Window, a.scene.Sound = a.window, sound.Open()
		defer a.scene.Sound.Close()
		a.takeOverPage()
		a.host.CanDraw = a.mayEnter
		a.askName()
	}
	a.applySettings()
	if err := a.firstMatch(); err != nil {
		return err
	}
	pace := time.NewTicker(headlessFrame)
	defer pace.Stop()
	for a.started = time.Now(); ctx.Err() == nil && !a.finished(); {
		if err := a.frame(); err != nil {
			return err
		}
		if a.window == nil {
			<-pace.C
		}
	}
	a.saveSettings()
	a.awaitVerdicts(pace)
	if a.flags.screenshot == "" {
		return nil
	}
	if a.scene.frame == nil {
		return errors.New("there is no screenshot, as no frame was drawn")
	}
	return a.window.SaveScreenshot(a.flags.screenshot)
}

func (a *app[I]) openWindow() (err error) {
	s := a.settings
	wanted := render.WindowConfig{Title: a.view.Title, Width: s.Width, Height: s.Height, Fullscreen: s.Fullscreen}
	wanted.Samples, _ = strconv.Atoi(s.Antialias)
	if s.Antialias == "auto" {
		wanted.Samples = 4
	}
	a.window, err = render.Open(wanted)
	if err == nil && s.Antialias == "auto" && !a.window.Accelerated() {
		a.window.Close()
		wanted.Samples = 0
		a.window, err = render.Open(wanted)
	}
	if err != nil {
		return fmt.Errorf("%w (--headless plays without a window)", err)
	}
	return nil
}

func (a *app[I]) firstMatch() error {
	switch f := a.flags; {
	case f.play != "":
		return a.host.Watch(f.play)
	case f.connect != "":
		target, err := host.ParseTarget(f.connect, f.fingerprint, f.password)
		if err != nil {
			return err
		}
		target.RejoinKey = pageRejoinKey()
		a.host.Join(target)
	default:
		if err := a.host.CheckMap(f.match.Map); err != nil {
			return err
		}
		a.host.Play(f.match)
	}
	return nil
}

func (a *app[I]) finished() bool {
	timeUp := a.played && a.flags.duration > 0 && a.now-a.playedAt >= a.flags.duration
	nothingLeft := a.window == nil && (!a.host.Active() || a.host.Demo != nil && a.host.Demo.Ended())
	return a.quit || timeUp || nothingLeft
}

// mayEnter keeps the player out of a level until it can be drawn, and a visitor to a page until they can aim. Otherwise
// they could be killed while the page still asks for a click.
func (a *app[I]) mayEnter(level *maps.Map) bool {
	return a.level.ready(level) && (!a.awaitsVisitor() || hasControls())
}

// awaitsVisitor reports whether a page has loaded its first level on a server, in a game that will take the mouse.
func (a *app[I]) awaitsVisitor() bool {
	if !inPage || a.played || a.flags.autoplay || a.view.FreeCursor || a.host.Address() == "" {
		return false
	}
	c := a.scene.Client
	return c != nil && a.state().Session.Loaded() && a.level.ready(c.Map())
}

// inPlay reports whether there is a match to show.
func (a *app[I]) inPlay() bool {
	c := a.scene.Client
	return c != nil && c == a.host.Client && c.Phase() == game.Playing && (a.window == nil || a.level.ready(c.Map()))
}

func (a *app[I]) frame() error {
	s := &a.scene
	elapsed := time.Since(a.started) - a.now
	a.now += elapsed
	if a.window != nil {
		meanwhile(a.keepPlaying, func() { a.quit = !a.window.Poll() })
		a.now = max(a.now, a.keptUntil)
		a.readControls()
		if err := a.followPage(); err != nil {
			return err
		}
	}
	if a.inPlay() && a.bot == nil && a.window != nil {
		s.Input = a.view.Input(s)
	}
	if a.host.Demo != nil && !a.inPlay() {
		elapsed = 0 // a demo waits for its level
	}
	a.host.Paused = a.inPlay() && (a.menu.IsOpen() && !s.ownMenu || a.bot == nil && !s.Self().IsZero() && awaitsClick())
	remote := a.host.Address() != ""
	covered, err := a.host.Advance(a.now, elapsed, s.Input)
	err = cmp.Or(a.keptErr, err)
	a.keptErr = nil
	if err != nil && inPage && remote {
		a.explainLostServer(err)
	} else if err != nil {
		// A script, or a command line that never got to play, gets an exit status. A player gets the menu.
		if a.window == nil || a.flags.duration > 0 || !a.played && !a.chosen {
			return err
		}
		a.console.Print(err.Error())
		a.openMenu()
		a.menu.Notice = err.Error()
	}
	s.Elapsed = covered
	s.Time = s.Time + covered
	if s.Client != a.host.Client {
		a.adopt(a.host.Client)
	}
	if s.Client != nil && a.window != nil && a.state().Session.Loaded() {
		a.level.load(s.Map(), s.MapAssets(), a.host.Log)
	}
	if s.Client != nil && s.Phase() == game.Playing {
		a.update()
	}
	if a.window != nil {
		a.draw()
		a.window.Present()
	}
	if s.Client != nil {
		s.Present(s.Input)
	}
	return a.announce()
}

// adopt starts on a new client, or on none.
func (a *app[I]) adopt(c *game.Client[I]) {
	var nothing I
	s := &a.scene
	s.CloseMenu()
	s.FreeCursor = false
	s.Client = c
	s.Input = nothing
	s.Zoom = 0
	s.prompt = nil
	a.bot = nil
	a.announced = a.announced && a.host.Demo != nil
	a.endTrial()
	if c == nil {
		return
	}
	if a.flags.autoplay && a.host.Demo == nil {
		a.bot = a.host.Game.NewBot()
	}
	if a.host.Demo != nil && !a.announced {
		s.watch = a.host.Demo.File.Player
	}
	a.lagometer.Listen(a.state())
	a.profile(false)
	a.applySettings()
}

func (a *app[I]) state() *client.Client { return (*engine.Handle)(a.scene.World).State().Client }

func (a *app[I]) update() {
	s := &a.scene
	if a.bot != nil {
		s.Input = a.bot(s.Senses())
	}
	if a.window == nil {
		return
	}
	a.lagometer.Frame()
	look := s.Look
	s.Look.Yaw += s.GroundYaw()
	if a.view.Update != nil {
		a.view.Update(s)
	}
	if a.bot == nil && (s.Look != look || !a.inPlay() || !a.announced) {
		s.repeated = true
		s.Input = a.view.Input(s)
		s.repeated = false
	}
}

// announce notes the start of a download, and the first frame of play in a match.
func (a *app[I]) announce() error {
	was := a.downloading
	a.downloading = false
	if a.scene.Client != nil {
		_, a.downloading = a.state().Session.Downloaded()
	}
	if a.downloading && !was {
		a.console.Printf("downloading the map %s (%d kB)", a.state().Session.Offer().Name, a.state().Session.Offer().PackedBytes/1000)
	}
	if a.announced || !a.inPlay() {
		return nil
	}
	a.announced = true
	a.console.Print(a.whereabouts())
	if a.played {
		return nil
	}
	a.played = true
	a.playedAt = a.now
	for _, line := range a.flags.exec {
		if err := a.console.Run(line); err != nil {
			return fmt.Errorf("--exec: %w", err)
		}
	}
	return nil
}

func (a *app[I]) whereabouts() string {
	text := "playing"
	if a.host.Demo != nil {
		text = "watching a demo"
	}
	if level := a.scene.Map(); level != nil {
		text += " on " + level.Name
	}
	if a.host.Demo != nil {
		return text
	}
	if address := a.host.Address(); address != "" {
		return text + " at " + address
	}
	return text + " in this process"
}

// awaitVerdicts lets the answers to the last shots arrive, which the report would otherwise count as denials.
func (a *app[I]) awaitVerdicts(pace *time.Ticker) {
	c := a.host.Client
	if c == nil || a.host.Demo != nil || c.Stats().Shots == 0 || !a.flags.json && a.flags.duration == 0 {
		return
	}
	var nothing I
	a.host.Paused = false
	for end := a.now + min(2*c.Stats().Ping+100*time.Millisecond, time.Second); a.now < end && c.Err() == nil; <-pace.C {
		a.now = time.Since(a.started)
		if _, err := a.host.Advance(a.now, 0, nothing); err != nil {
			return
		}
		c.Present(a.scene.Input)
	}
}
