package window

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window/internal/overlay"
	"github.com/hindsight/hindsight/game/window/internal/ui"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

func (a *app[I]) draw() {
	var canvas ui.Canvas
	if a.inPlay() {
		canvas = a.drawMatch()
	} else {
		canvas = a.drawWaiting()
	}
	a.scene.frame = canvas.Frame
	if a.menu.IsOpen() {
		a.menu.Touched = usesTouch()
		a.menu.Draw(canvas, a.view.Title)
	}
	if a.screenshotTo != "" {
		if err := a.window.SaveScreenshot(a.screenshotTo); err != nil {
			a.console.Print(err.Error())
		} else {
			a.console.Print("saved " + a.screenshotTo)
		}
		a.screenshotTo = ""
	}
	if a.console.Open {
		a.console.Draw(canvas)
	}
}

func (a *app[I]) drawMatch() ui.Canvas {
	s := &a.scene
	if a.view.Camera != nil {
		a.camera = a.view.Camera(s)
	} else {
		a.camera = s.FirstPerson(s.Look)
	}
	if level := s.Map(); a.camera.Far == 0 && level != nil {
		const usualFarUnits = 32768
		bounds := level.Collision.Bounds()
		a.camera.Far = max(bounds.Max.Dist(bounds.Min), usualFarUnits)
	}
	s.Sound.SetListener(a.camera.Position, a.camera.Angles)
	f := a.window.Begin(a.camera)
	f.SetTime(s.Time)
	f.SetBrightness(a.settings.Brightness)
	a.drawLevel(f)
	if a.settings.Collision {
		overlay.Collision(f, a.state().World.Level, a.camera.Position)
	}
	if a.settings.Navigation {
		overlay.Navigation(f, a.state().Wayfinder.Finder().Graph, a.camera.Position)
	}
	a.view.Draw(s, f)

	canvas := ui.On(f)
	a.drawKeyCard(canvas)
	a.drawOverlays(canvas)
	if a.state().Predictor.Holding() {
		drawWarning(canvas, "Connection interrupted: waiting for the server")
	} else if speed := a.host.Client.Speed(); speed < 1 {
		drawWarning(canvas, fmt.Sprintf("The server is overloaded: playing at %.0f%% speed", 100*speed))
	}
	if a.trial.running {
		a.drawTrial(canvas)
	}
	if a.host.Demo != nil {
		a.drawDemoBar(canvas)
	}
	if s.prompt != nil {
		s.prompt.draw(canvas)
	}
	return canvas
}

// drawLevel draws the map, with its doors and lifts.
func (a *app[I]) drawLevel(f *render.Frame) {
	s := &a.scene
	level := a.level.level
	if level == nil {
		return
	}

	f.Level(level)
	for e, mover := range game.Each[components.Mover](s) {
		pose, shown := s.Pose(e)
		ofThisMap := mover.Model > 0 && int(mover.Model) <= len(s.Map().Movers)
		if shown && ofThisMap {
			f.TurnedMover(level, int(mover.Model)-1, pose.Origin, pose.Angles)
		}
	}
}

func drawWarning(c ui.Canvas, text string) {
	c.Panel(c.Width/2-230, 168, 460, 40)
	c.Text(text, c.Width/2, 177, render.TextStyle{Font: render.FontBold, Size: 18, Color: ui.Bad, Align: render.AlignCenter})
}

func (p *prompt) draw(c ui.Canvas) {
	style := render.TextStyle{Font: render.FontMono, Size: 16, Color: ui.Accent}
	y := c.Height - 150
	c.Panel(20, y, 640, 34)
	labelWidth := c.Text(p.label+": ", 32, y+7, style)

	style.Color = ui.Ink
	p.line.Draw(c, 32+labelWidth, y+7, 616-labelWidth, style, true, false)
}

func (a *app[I]) drawOverlays(canvas ui.Canvas) {
	column := &overlay.Column{Canvas: canvas, X: 16, Y: 16, Top: 16}
	state := a.state()
	if a.settings.Lagometer && a.host.Demo == nil {
		a.lagometer.Draw(column)
	}
	if a.settings.Hitboxes && a.host.Demo == nil {
		overlay.Shots(column, overlay.LiveShots(state))
	} else if a.settings.Hitboxes {
		player, _ := a.scene.Controller(a.scene.Watched())
		overlay.Shots(column, overlay.DemoShots(a.host.Demo.File, player.ID, a.scene.ViewTime().Tick()))
	}
	if a.settings.Misses && a.host.Demo == nil {
		overlay.Misses(column, a.scene.Stats())
		overlay.TrailOf(state).Draw(column, a.camera.Angles.Yaw)
	}
	a.clientTimings.Draw(column, "Client systems", a.now)
	a.serverTimings.Draw(column, "Server systems", a.now)
}

func clockText(d time.Duration) string {
	return fmt.Sprintf("%d:%04.1f", int(d.Minutes()), (d % time.Minute).Truncate(time.Second/10).Seconds())
}

func (a *app[I]) drawDemoBar(c ui.Canvas) {
	const width = 520
	s := &a.scene
	demo := a.host.Demo
	x, y := (c.Width-width)/2, c.Height-160
	c.Panel(x-14, y-10, width+28, 70)

	state := fmt.Sprintf("×%g", demo.Speed)
	switch {
	case demo.Ended() && demo.File.Truncated:
		state = "cut off here"
	case demo.Ended():
		state = "the end"
	case demo.Paused:
		state = "paused"
	}

	player, _ := s.Controller(s.Watched())
	c.Text(s.PlayerName(player.ID), x, y-2, render.TextStyle{Font: render.FontBold, Size: 15, Color: ui.Ink})
	right := ui.Mono(ui.Ink)
	right.Align = render.AlignRight
	c.Text(fmt.Sprintf("%s  %s / %s", state, clockText(demo.Position()), clockText(demo.Length())), x+width, y, right)

	c.Fill(x, y+24, width, 4, ui.Ink.Fade(0.2))
	c.Fill(x, y+24, width*float64(demo.Position())/float64(max(demo.Length(), 1)), 4, ui.Accent)

	hint := fmt.Sprintf("%s: pause     %s, %s: seek     %s, %s: speed     %s: next player", s.KeyName("demo-pause"),
		s.KeyName("demo-back"), s.KeyName("demo-forward"), s.KeyName("demo-slower"), s.KeyName("demo-faster"), s.KeyName("watch-next"))
	c.Text(hint, x+width/2, y+35, render.TextStyle{Size: 13, Color: ui.Dim, Align: render.AlignCenter})
}

// drawWaiting is the loading screen, and the menu's backdrop between matches.
func (a *app[I]) drawWaiting() ui.Canvas {
	f := a.window.Begin(render.Camera{Angles: physics.Angles{Pitch: -20, Yaw: a.now.Seconds()}})
	c := ui.On(f)
	if !a.host.Active() {
		f.Sky(render.Dusk())
		return c
	}
	f.Background(ui.Night)

	// The bar's lit part is given in shares of its width. It swings to and fro unless there is a download to show.
	const width = 320
	text := a.host.Status
	start := 0.4 * (1 + math.Sin(3*a.now.Seconds()))
	length := 0.2
	if a.scene.Client != nil {
		session := a.state().Session
		switch bytes, downloading := session.Downloaded(); {
		case downloading:
			const megabyte = 1e6
			have := float64(bytes)
			total := float64(session.Offer().PackedBytes)
			text = fmt.Sprintf("Downloading %s: %.1f of %.1f MB", session.Offer().Name, have/megabyte, total/megabyte)
			start = 0
			length = have / total
		case a.awaitsVisitor():
			text = session.Offer().Name + " is ready"
			start = 0
			length = 1
		case session.Offer().Name != "":
			text = "Loading " + session.Offer().Name
		}
	}

	x, y := c.Width/2, c.Height/2
	titleStyle := render.TextStyle{Font: render.FontBold, Size: 44, Color: ui.Ink, Align: render.AlignCenter}
	c.Text(strings.ToUpper(a.view.Title), x, y-84, titleStyle)
	c.Fill(x-width/2, y, width, 3, ui.Ink.Fade(0.15))
	c.Fill(x-width/2+width*start, y, width*length, 3, ui.Accent)
	c.Text(text, x, y+20, render.TextStyle{Size: 18, Color: ui.Dim, Align: render.AlignCenter})
	if a.scene.Client == nil && !usesTouch() && !a.menu.IsOpen() {
		c.Text("Escape opens the menu.", x, y+52, render.TextStyle{Size: 15, Color: ui.Dim.Fade(0.7), Align: render.AlignCenter})
	}
	return c
}
