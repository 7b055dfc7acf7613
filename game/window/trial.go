package window

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window/internal/ui"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/render"
)

const trialRoundTrip = 200 * time.Millisecond

// lagTrial is a solo match on a slow link, with compensation switched off and on. None of it is saved.
type lagTrial struct {
	running, uncompensated bool
	linkBefore             transport.Link
	// since is the client's statistics at the last switch.
	since game.Stats
}

// switchTrial starts the trial with compensation off. Each later call switches compensation.
func (a *app[I]) switchTrial() error {
	if !a.host.Solo() || !a.inPlay() {
		return errors.New("the lag trial needs a match on this computer")
	}

	if !a.trial.running {
		before := a.host.Link()
		slow := transport.Symmetric(transport.Conditions{Delay: trialRoundTrip / 2}, before.Seed)
		if err := a.host.SetLink(slow); err != nil {
			return err
		}
		a.trial = lagTrial{running: true, linkBefore: before}
	}

	a.trial.uncompensated = !a.trial.uncompensated
	a.trial.since = a.scene.Stats()
	a.applySettings()
	return nil
}

func (a *app[I]) endTrial() {
	if a.trial.running {
		a.complain(a.host.SetLink(a.trial.linkBefore))
		a.trial = lagTrial{}
		a.applySettings()
	}
}

func (a *app[I]) drawTrial(c ui.Canvas) {
	state := "on"
	color := ui.Good
	if a.trial.uncompensated {
		state = "off"
		color = ui.Bad
	}

	stats := a.scene.Stats()
	seen := stats.HitsSeen - a.trial.since.HitsSeen
	confirmed := stats.HitsConfirmed - a.trial.since.HitsConfirmed
	title := fmt.Sprintf("%d ms of lag, compensation %s", stats.Ping.Round(10*time.Millisecond).Milliseconds(), state)
	hits := fmt.Sprintf("%d hits on your screen, %d of them counted", seen, confirmed)
	hint := strings.ToUpper(a.scene.KeyName("lag-trial")) + " switches it. End the trial in the menu."

	x := c.Width / 2
	c.Panel(x-240, 64, 480, 76)
	c.Text(title, x, 70, render.TextStyle{Font: render.FontBold, Size: 20, Color: color, Align: render.AlignCenter})
	c.Text(hits, x, 97, render.TextStyle{Size: 15, Color: ui.Ink, Align: render.AlignCenter})
	c.Text(hint, x, 118, render.TextStyle{Size: 13, Color: ui.Dim, Align: render.AlignCenter})
}
